//! A view of a template's parameter.

use crate::{Entry, Node, Span};

/// The type of a parameter whose value is the name of an entry in Systems Manager's Parameter Store.
const SSM_VALUE: &str = "AWS::SSM::Parameter::Value<";

/// An entry of `Parameters`.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<'t>(pub(crate) &'t Entry);

impl<'t> Parameter<'t> {
    /// The parameter's name.
    pub fn name(self) -> &'t str {
        self.0.key()
    }

    /// Where the name stands.
    pub fn span(self) -> Span {
        self.0.key_span()
    }

    /// The whole declaration.
    pub fn node(self) -> &'t Node {
        self.0.value()
    }

    /// The `Type`.
    pub fn type_name(self) -> &'t str {
        self.node().get("Type").and_then(Node::as_text).unwrap_or("String")
    }

    /// The `Default`.
    pub fn default(self) -> Option<&'t Node> {
        self.node().get("Default").filter(|default| !default.is_null())
    }

    /// Whether `NoEcho` is set.
    pub fn no_echo(self) -> bool {
        self.node().get("NoEcho").and_then(Node::as_text).is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
    }

    /// The `AllowedValues`; none if any value is allowed.
    pub fn allowed_values(self) -> &'t [Node] {
        self.node().get("AllowedValues").and_then(Node::as_list).unwrap_or_default()
    }

    /// Whether a `Ref` to it gives a list.
    pub fn is_list(self) -> bool {
        let value_type = self.type_name().trim_start_matches(SSM_VALUE);
        value_type.starts_with("List<") || value_type.starts_with("CommaDelimitedList")
    }

    /// Whether its value only names an entry of the Parameter Store, which a `Ref` resolves.
    pub fn is_ssm(self) -> bool {
        self.type_name().starts_with(SSM_VALUE)
    }
}
