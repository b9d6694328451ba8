//! What a node evaluates to.

mod difference;
mod unknown;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

pub use difference::Difference;
pub use unknown::{Cause, Unknown};

use crate::{Scalar, ScalarKind};

/// What is shown in place of a secret. CloudFormation reports `NoEcho` parameters the same way.
pub const MASK: &str = "****";

/// An evaluated node, parts of which may be unknown or secret. Cloning is cheap.
///
/// Values compare as CloudFormation compares properties: `7` equals `"7"`, and `false` differs from omitted.
/// `Display` and `Debug` mask secrets; the accessors do not.
#[derive(Clone)]
pub struct Value {
    data: Data,
    secret: bool,
}

/// The content of a [`Value`].
#[derive(Clone, Debug)]
pub enum Data {
    /// `AWS::NoValue` or null. Lists and mappings never hold it.
    Absent,
    /// A string, number or boolean, as text.
    Scalar(Arc<str>, ScalarKind),
    /// A list.
    List(Arc<[Value]>),
    /// A mapping.
    Map(Arc<BTreeMap<String, Value>>),
    /// A value that depends on something that the evaluator was not told.
    Unknown(Unknown),
}

impl Value {
    /// `AWS::NoValue`.
    pub const ABSENT: Self = Self { data: Data::Absent, secret: false };

    /// A list, without its absent items.
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Data::List(items.into_iter().filter(|item| !item.is_absent()).collect()).into()
    }

    /// A mapping, without its absent values.
    pub fn map(entries: impl IntoIterator<Item = (String, Value)>) -> Self {
        Data::Map(Arc::new(entries.into_iter().filter(|(_, value)| !value.is_absent()).collect())).into()
    }

    /// The unknown that `cause` stands for. It equals any other made from an equal cause.
    pub fn unknown(cause: Cause) -> Self {
        Unknown::of(cause).into()
    }

    /// The same value, marked as secret if `secret` is set, and with it everything inside.
    #[must_use]
    pub fn secret_if(self, secret: bool) -> Self {
        let hide = |value: &Value| value.clone().secret_if(true);
        let data = match &self.data {
            _ if !secret => return self,
            Data::List(items) => Data::List(items.iter().map(hide).collect()),
            Data::Map(entries) => {
                Data::Map(Arc::new(entries.iter().map(|(key, value)| (key.clone(), hide(value))).collect()))
            }
            _ => self.data,
        };
        Self { data, secret }
    }

    /// The content, to match on.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// Whether it is `AWS::NoValue` or null.
    pub fn is_absent(&self) -> bool {
        matches!(self.data, Data::Absent)
    }

    /// Whether no part of it is unknown.
    pub fn is_known(&self) -> bool {
        self.as_unknown().is_none() && self.children().all(Value::is_known)
    }

    /// Whether any part of it derives from a `NoEcho` parameter.
    pub fn is_secret(&self) -> bool {
        self.secret || self.children().any(Value::is_secret)
    }

    /// The text of a string, number or boolean.
    pub fn as_text(&self) -> Option<&str> {
        match &self.data {
            Data::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// A boolean, or a string that spells one.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_text()?.to_ascii_lowercase().parse().ok()
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(items) => Some(items),
            _ => None,
        }
    }

    /// The entries, if it is a mapping.
    pub fn as_map(&self) -> Option<&BTreeMap<String, Value>> {
        match &self.data {
            Data::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The unknown, if the value as a whole is one.
    pub fn as_unknown(&self) -> Option<&Unknown> {
        match &self.data {
            Data::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    /// A mapping's value for `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    /// Why parts of it are unknown: the parameters, resources and imports that they depend on.
    pub fn causes(&self) -> BTreeSet<&Cause> {
        match &self.data {
            Data::Unknown(unknown) => unknown.causes().iter().collect(),
            _ => self.children().flat_map(Value::causes).collect(),
        }
    }

    /// What it may turn out to be: both sides of every undecided `Fn::If` at its top, or else the value itself.
    pub fn alternatives(&self) -> Vec<&Value> {
        match self.as_unknown().and_then(Unknown::branches) {
            Some(branches) => branches.iter().flat_map(Value::alternatives).collect(),
            None => vec![self],
        }
    }

    /// The value as JSON, secrets included, or `None` if part of it is unknown.
    pub fn to_json(&self) -> Option<serde_json::Value> {
        self.json(&|value| match &value.data {
            Data::Scalar(text, kind) => Some(kind.to_json(text)),
            _ => None,
        })
    }

    /// The same with every scalar as a string, which is how a custom resource receives its properties.
    pub fn to_stringified_json(&self) -> Option<serde_json::Value> {
        self.json(&|value| value.as_text().map(Into::into))
    }

    /// The value as JSON, with `leaf` converting each scalar and each unknown. It fails where `leaf` does.
    pub fn json(&self, leaf: &impl Fn(&Value) -> Option<serde_json::Value>) -> Option<serde_json::Value> {
        match &self.data {
            Data::Absent => Some(serde_json::Value::Null),
            Data::List(items) => items.iter().map(|item| item.json(leaf)).collect(),
            Data::Map(entries) => entries.iter().map(|(key, value)| Some((key, value.json(leaf)?))).collect(),
            Data::Scalar(..) | Data::Unknown(_) => leaf(self),
        }
    }

    fn children(&self) -> impl Iterator<Item = &Value> {
        self.as_list().unwrap_or_default().iter().chain(self.as_map().into_iter().flat_map(BTreeMap::values))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (&self.data, &other.data) {
            (Data::Absent, Data::Absent) => true,
            (Data::Scalar(ours, _), Data::Scalar(theirs, _)) => ours == theirs,
            (Data::List(ours), Data::List(theirs)) => ours == theirs,
            (Data::Map(ours), Data::Map(theirs)) => ours == theirs,
            (Data::Unknown(ours), Data::Unknown(theirs)) => ours == theirs,
            _ => false,
        }
    }
}

impl Eq for Value {}

/// One line like JSON, with strings quoted and escaped, unknowns as expressions, and secrets masked.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match &self.data {
            Data::Absent => f.write_str("(not set)"),
            _ if self.secret => f.write_str(MASK),
            Data::Scalar(text, ScalarKind::Text) => write!(f, "{text:?}"),
            Data::Scalar(text, _) => f.write_str(text),
            Data::Unknown(unknown) => write!(f, "{unknown}"),
            Data::List(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", comma(index)))?;
                f.write_str("]")
            }
            Data::Map(entries) => {
                f.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(index), key.escape_debug())?;
                }
                f.write_str("}")
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, secret: false }
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Self {
        Data::Unknown(unknown).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::Scalar(text.into(), ScalarKind::Text).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Data::Scalar(flag.to_string().into(), ScalarKind::Bool).into()
    }
}

impl From<&Scalar> for Value {
    fn from(scalar: &Scalar) -> Self {
        Data::Scalar(scalar.shared_text(), scalar.kind()).into()
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::Null => Self::ABSENT,
            serde_json::Value::Bool(flag) => (*flag).into(),
            serde_json::Value::Number(number) => Data::Scalar(number.to_string().into(), ScalarKind::Number).into(),
            serde_json::Value::String(text) => text.as_str().into(),
            serde_json::Value::Array(items) => Self::list(items.iter().map(Self::from)),
            serde_json::Value::Object(entries) => {
                Self::map(entries.iter().map(|(key, value)| (key.clone(), value.into())))
            }
        }
    }
}
