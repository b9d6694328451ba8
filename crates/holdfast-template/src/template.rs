//! A whole template, and its sections.

mod parameter;
mod resource;
mod unevaluated;

pub use parameter::Parameter;
pub use resource::{Output, Resource};
pub use unevaluated::{Unevaluated, UnevaluatedKind};

use std::sync::Arc;

use crate::{Entry, Error, ErrorKind, Format, Node, Reference, read};

/// A CloudFormation template and its text.
#[derive(Clone, Debug)]
pub struct Template {
    source: Arc<str>,
    format: Format,
    /// The tree that the text holds.
    written: Node,
    /// The same, unless includes or loops were expanded.
    root: Node,
    unevaluated: Vec<Unevaluated>,
}

impl Template {
    /// Reads YAML or JSON, whichever the text is.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let source = read::normalised(text);
        let (root, format) = read::document(&source)?;
        check_structure(&root)?;
        Ok(Self { source: source.into(), format, unevaluated: unevaluated::find(&root), written: root.clone(), root })
    }

    /// The same text, standing for another tree.
    pub(crate) fn expanded_to(&self, root: Node) -> Result<Self, Error> {
        check_structure(&root)?;
        let (source, written) = (Arc::clone(&self.source), self.written.clone());
        Ok(Self { source, format: self.format, unevaluated: unevaluated::find(&root), written, root })
    }

    /// Reads a file's content, in UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(&read::decode(bytes)?)
    }

    /// The text that every [`Span`](crate::Span) points into. It has no byte order mark.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The language of the text.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The whole document.
    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The document as its text has it, before includes and loops are expanded.
    pub fn written(&self) -> &Node {
        &self.written
    }

    /// Whether the `Transform` section names this transform.
    pub fn has_transform(&self, name: &str) -> bool {
        self.written.get("Transform").map_or(&[][..], Node::one_or_many).iter().any(|it| it.as_text() == Some(name))
    }

    /// The resources, in order. A `Fn::ForEach` or `Fn::Transform` among them is listed by [`Self::unevaluated`].
    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> + Clone {
        self.section("Resources").map(Resource)
    }

    /// The resource with this logical id, in constant time.
    pub fn resource(&self, logical_id: &str) -> Option<Resource<'_>> {
        self.declaration("Resources", logical_id).map(Resource)
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<'_>> + Clone {
        self.section("Parameters").map(Parameter)
    }

    /// The parameter of this name.
    pub fn parameter(&self, name: &str) -> Option<Parameter<'_>> {
        self.declaration("Parameters", name).map(Parameter)
    }

    /// The outputs, in order.
    pub fn outputs(&self) -> impl Iterator<Item = Output<'_>> + Clone {
        self.section("Outputs").map(Output)
    }

    /// The conditions, in order.
    pub fn conditions(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.section("Conditions")
    }

    /// Every `Ref`, `Fn::GetAtt` and `Fn::Sub` variable in the template.
    pub fn references(&self) -> Vec<Reference<'_>> {
        self.root.references()
    }

    /// The transforms, macros, loops and nested stacks, whose effect only CloudFormation can work out.
    pub fn unevaluated(&self) -> &[Unevaluated] {
        &self.unevaluated
    }

    fn section(&self, name: &str) -> impl Iterator<Item = &Entry> + Clone + use<'_> {
        self.root.get(name).into_iter().flat_map(Node::entries).filter(|entry| is_declaration(entry))
    }

    fn declaration(&self, section: &str, name: &str) -> Option<&Entry> {
        self.root.get(section)?.entry(name).filter(|entry| is_declaration(entry))
    }
}

fn is_declaration(entry: &Entry) -> bool {
    !entry.key().starts_with("Fn::")
}

fn check_structure(root: &Node) -> Result<(), Error> {
    let Some(resources) = root.get("Resources") else {
        if root.get("service").is_some() && root.get("provider").is_some() {
            return Err(ErrorKind::Structure.of_file(
                "this is a configuration of the Serverless Framework, not a template\nRun `serverless package`, and \
                 pass .serverless/cloudformation-template-update-stack.json.",
            ));
        }
        return Err(ErrorKind::Structure.of_file("this is not a CloudFormation template: it has no Resources section"));
    };
    for name in ["Parameters", "Mappings", "Conditions", "Resources", "Outputs"] {
        if let Some(section) = root.get(name).filter(|section| !section.is_map() && !section.is_null()) {
            return Err(ErrorKind::Structure.at(section.span, format!("{name} must be a mapping")));
        }
    }
    for entry in resources.entries().filter(|entry| is_declaration(entry)) {
        let fault = |what| Err(ErrorKind::Structure.at(entry.key_span, format!("resource {:?} {what}", entry.key())));
        let resource = entry.value();
        if resource.get("Type").and_then(Node::as_text).is_none() && resource.entries().all(is_declaration) {
            return fault("has no Type");
        }
        if resource.get("Properties").is_some_and(|properties| !properties.is_map() && !properties.is_null()) {
            return fault("has Properties that are not a mapping");
        }
        if resource.get("Condition").is_some_and(|condition| condition.as_text().is_none()) {
            return fault("has a Condition that is not a condition's name");
        }
    }
    Ok(())
}
