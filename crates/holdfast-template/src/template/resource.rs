//! Views of a template's resources and outputs.

use crate::{Entry, Node, Span};

/// An entry of `Resources`.
#[derive(Clone, Copy, Debug)]
pub struct Resource<'t>(pub(crate) &'t Entry);

impl<'t> Resource<'t> {
    /// The logical id.
    pub fn logical_id(self) -> &'t str {
        self.0.key()
    }

    /// Where the logical id stands.
    pub fn span(self) -> Span {
        self.0.key_span()
    }

    /// The whole declaration.
    pub fn node(self) -> &'t Node {
        self.0.value()
    }

    /// The `Type`. It is empty if a macro supplies it.
    pub fn type_name(self) -> &'t str {
        self.attribute("Type").and_then(Node::as_text).unwrap_or_default()
    }

    /// The `Properties` mapping.
    pub fn properties(self) -> Option<&'t Node> {
        self.attribute("Properties")
    }

    /// One property, as written.
    pub fn property(self, name: &str) -> Option<&'t Node> {
        self.properties()?.get(name)
    }

    /// The name of the `Condition`.
    pub fn condition(self) -> Option<&'t str> {
        self.attribute("Condition")?.as_text()
    }

    /// The logical ids under `DependsOn`.
    pub fn depends_on(self) -> impl Iterator<Item = &'t str> + Clone {
        self.attribute("DependsOn").map_or(&[][..], Node::one_or_many).iter().filter_map(Node::as_text)
    }

    /// The `DeletionPolicy`, which may be an intrinsic function.
    pub fn deletion_policy(self) -> Option<&'t Node> {
        self.attribute("DeletionPolicy")
    }

    /// The `UpdateReplacePolicy`, which may be an intrinsic function.
    pub fn update_replace_policy(self) -> Option<&'t Node> {
        self.attribute("UpdateReplacePolicy")
    }

    /// The `UpdatePolicy`.
    pub fn update_policy(self) -> Option<&'t Node> {
        self.attribute("UpdatePolicy")
    }

    /// The `Metadata`.
    pub fn metadata(self) -> Option<&'t Node> {
        self.attribute("Metadata")
    }

    fn attribute(self, name: &str) -> Option<&'t Node> {
        self.node().get(name).filter(|node| !node.is_null())
    }
}

/// An entry of `Outputs`.
#[derive(Clone, Copy, Debug)]
pub struct Output<'t>(pub(crate) &'t Entry);

impl<'t> Output<'t> {
    /// The output's name.
    pub fn name(self) -> &'t str {
        self.0.key()
    }

    /// The whole declaration.
    pub fn node(self) -> &'t Node {
        self.0.value()
    }

    /// The `Value`.
    pub fn value(self) -> Option<&'t Node> {
        self.node().get("Value")
    }

    /// The name of the `Condition`.
    pub fn condition(self) -> Option<&'t str> {
        self.node().get("Condition")?.as_text()
    }

    /// The `Name` under `Export`.
    pub fn export_name(self) -> Option<&'t Node> {
        self.node().get("Export")?.get("Name")
    }
}
