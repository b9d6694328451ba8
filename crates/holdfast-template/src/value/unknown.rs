//! Values that cannot be known before a deployment.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::{Data, MASK, Value};

/// An expression is cut to about a line, so that nesting cannot make it grow without bound.
const MAX_EXPRESSION_BYTES: usize = 120;

/// Why a value is unknown. It displays as a clause: "parameter Stage has no value".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// A parameter without a value.
    Parameter(String),
    /// A parameter that is resolved from the Parameter Store.
    SsmParameter(String),
    /// A pseudo parameter, such as `AWS::Region`.
    PseudoParameter(String),
    /// What `Ref` (no attribute) or `Fn::GetAtt` gives for a resource.
    Resource {
        /// The resource.
        logical_id: String,
        /// The attribute.
        attribute: Option<String>,
    },
    /// Another stack's export, by its name as a [`Value`] displays it.
    Import(String),
    /// `Fn::GetAZs`.
    AvailabilityZones,
    /// A macro, a loop or a foreign function, or a name that one of them may declare.
    Unevaluated(String),
    /// Any other reason, as a clause.
    Other(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Parameter(name) => write!(f, "parameter {name} has no value"),
            Self::SsmParameter(name) => write!(f, "parameter {name} is read from the Parameter Store"),
            Self::PseudoParameter(name) => write!(f, "{name} depends on where the stack is deployed"),
            Self::Resource { logical_id, attribute: None } => {
                write!(f, "the id of {logical_id} is known only to the stack")
            }
            Self::Resource { logical_id, attribute: Some(name) } => {
                write!(f, "{logical_id}.{name} is known only to the stack")
            }
            Self::Import(name) => write!(f, "the export {name} belongs to another stack"),
            Self::AvailabilityZones => f.write_str("the availability zones depend on the account"),
            Self::Unevaluated(name) => write!(f, "{name} is expanded only by CloudFormation"),
            Self::Other(clause) => f.write_str(clause),
        }
    }
}

/// A symbolic value. The same expression over the same unknowns is equal, also across templates.
///
/// It displays as an expression such as `"shop-${Stage}"`, with secrets masked.
#[derive(Clone)]
pub struct Unknown(Arc<Symbol>);

struct Symbol {
    /// A hash of the whole expression.
    /// The expression itself is not kept, since shared conditions could make it exponentially large.
    digest: [u8; 32],
    expression: String,
    causes: BTreeSet<Cause>,
    shape: Shape,
}

enum Shape {
    Atom(Cause),
    Call,
    Concatenation(Vec<Value>),
    Choice([Value; 2]),
}

impl Unknown {
    /// Everything that it depends on.
    pub fn causes(&self) -> &BTreeSet<Cause> {
        &self.0.causes
    }

    /// The cause, if the value is exactly that parameter or resource, and not something computed from it.
    pub fn as_cause(&self) -> Option<&Cause> {
        match &self.0.shape {
            Shape::Atom(cause) => Some(cause),
            _ => None,
        }
    }

    /// The values for true and for false, if it is a `Fn::If` whose condition is unknown.
    pub fn branches(&self) -> Option<&[Value; 2]> {
        match &self.0.shape {
            Shape::Choice(branches) => Some(branches),
            _ => None,
        }
    }

    /// A hash of the expression: equal for equal unknowns, and different otherwise.
    pub fn digest(&self) -> [u8; 32] {
        self.0.digest
    }

    /// Whether a macro makes it, and so could make it anything, or nothing.
    pub(crate) fn is_opaque(&self) -> bool {
        self.causes().iter().any(|cause| matches!(cause, Cause::Unevaluated(_)))
    }

    pub(crate) fn of(cause: Cause) -> Self {
        let expression = match &cause {
            Cause::Resource { logical_id, attribute: Some(attribute) } => format!("${{{logical_id}.{attribute}}}"),
            Cause::Parameter(name)
            | Cause::SsmParameter(name)
            | Cause::PseudoParameter(name)
            | Cause::Unevaluated(name)
            | Cause::Resource { logical_id: name, .. } => format!("${{{name}}}"),
            Cause::Import(_) | Cause::AvailabilityZones | Cause::Other(_) => "(unknown)".to_owned(),
        };
        Self::new(&format!("{cause:?}"), &[], Some(cause.clone()), expression, Shape::Atom(cause))
    }

    /// The result of `function`, which is unknown because an argument is, or for a `cause` of its own.
    pub(crate) fn call(function: &str, arguments: &[Value], cause: Option<Cause>) -> Self {
        Self::new(function, arguments, cause, call_expression(function, arguments), Shape::Call)
    }

    /// The same, shown with only its first `shown` arguments.
    pub(crate) fn abridged_call(function: &str, arguments: &[Value], shown: usize, cause: Option<Cause>) -> Self {
        Self::new(function, arguments, cause, call_expression(function, &arguments[..shown]), Shape::Call)
    }

    pub(crate) fn choice(name: &str, condition: &Unknown, [if_true, if_false]: [Value; 2]) -> Self {
        let expression = format!("If({name}, {if_true}, {if_false})");
        let arguments = [condition.clone().into(), if_true.clone(), if_false.clone()];
        Self::new("Fn::If", &arguments, None, expression, Shape::Choice([if_true, if_false]))
    }

    /// Text made of `parts`, in which known text never stands next to known text.
    pub(crate) fn concatenation(parts: Vec<Value>) -> Self {
        let mut expression = String::from('"');
        for part in parts.iter().take(MAX_EXPRESSION_BYTES) {
            let _infallible = match part.as_text() {
                _ if part.is_secret() => expression.write_str(MASK),
                Some(text) => write!(expression, "{}", text.escape_debug()),
                None if part.as_unknown().is_some_and(|part| part.as_cause().is_some()) => write!(expression, "{part}"),
                None => write!(expression, "${{{part}}}"),
            };
        }
        expression.push('"');
        Self::new("concatenation", &parts, None, expression, Shape::Concatenation(parts.clone()))
    }

    fn new(function: &str, arguments: &[Value], cause: Option<Cause>, mut expression: String, shape: Shape) -> Self {
        let mut hasher = Sha256::new();
        hash_field(&mut hasher, b'f', function.as_bytes());
        arguments.iter().for_each(|argument| hash(&mut hasher, argument));
        let inherited: BTreeSet<_> = arguments.iter().flat_map(Value::causes).collect();
        let causes = inherited.into_iter().cloned().chain(cause).collect();
        if expression.len() > MAX_EXPRESSION_BYTES {
            expression = format!("{}...", &expression[..expression.floor_char_boundary(MAX_EXPRESSION_BYTES)]);
        }
        Self(Arc::new(Symbol { digest: hasher.finalize().into(), expression, causes, shape }))
    }
}

impl Value {
    /// A mapping's value for `key`, which is unknown if the mapping is.
    #[must_use]
    pub fn member(&self, key: &str) -> Value {
        match self.as_unknown() {
            Some(_) => Unknown::call("Member", &[self.clone(), key.into()], None).into(),
            None => self.get(key).cloned().unwrap_or(Value::ABSENT),
        }
    }

    /// The known and unknown pieces of a text that is partly unknown, or else the value itself.
    pub fn parts(&self) -> &[Value] {
        match self.as_unknown().map(|unknown| &unknown.0.shape) {
            Some(Shape::Concatenation(parts)) => parts,
            _ => std::slice::from_ref(self),
        }
    }
}

fn call_expression(function: &str, arguments: &[Value]) -> String {
    let arguments: Vec<_> = arguments.iter().map(Value::to_string).collect();
    format!("{}({})", function.trim_start_matches("Fn::"), arguments.join(", "))
}

fn hash(hasher: &mut Sha256, value: &Value) {
    match value.data() {
        Data::Absent => hash_field(hasher, b'a', &[]),
        Data::Scalar(text, _) => hash_field(hasher, b's', text.as_bytes()),
        Data::Unknown(unknown) => hash_field(hasher, b'u', &unknown.0.digest),
        Data::List(items) => {
            hash_field(hasher, b'l', &items.len().to_le_bytes());
            items.iter().for_each(|item| hash(hasher, item));
        }
        Data::Map(entries) => {
            hash_field(hasher, b'm', &entries.len().to_le_bytes());
            for (key, value) in entries.iter() {
                hash_field(hasher, b'k', key.as_bytes());
                hash(hasher, value);
            }
        }
    }
}

/// The tag and the length keep different expressions from hashing the same bytes.
fn hash_field(hasher: &mut Sha256, tag: u8, bytes: &[u8]) {
    hasher.update([tag]);
    hasher.update(bytes.len().to_le_bytes());
    hasher.update(bytes);
}

impl PartialEq for Unknown {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl Eq for Unknown {}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.expression)
    }
}

impl fmt::Debug for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
