//! Property values, declared or live.

use std::collections::BTreeMap;
use std::fmt;

use super::{Reference, Secret, Version, name, path};

/// A policy or a certificate would crowd everything else out of a reply.
const LONGEST_SHOWN: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    Secret(Secret),
    Version(Version),
    List(Vec<Value>),
    Object(Settings),
    /// An expression that only a deployment can evaluate. It equals itself.
    Unknown(String),
}

/// Values by key. The getters take a path with dots, and give `None` for a value of another type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(BTreeMap<String, Value>);

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_object(&self) -> Option<&Settings> {
        match self {
            Self::Object(settings) => Some(settings),
            _ => None,
        }
    }

    pub fn holds_unknown(&self) -> bool {
        match self {
            Self::Unknown(_) => true,
            Self::List(items) => items.iter().any(Self::holds_unknown),
            Self::Object(settings) => settings.iter().any(|(_, value)| value.holds_unknown()),
            _ => false,
        }
    }

    /// As a switch: anything but `false` and `0`.
    pub fn is_on(&self) -> bool {
        !matches!(self, Self::Boolean(false) | Self::Integer(0))
    }
}

impl Settings {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Adds a value if there is one.
    #[must_use]
    pub fn with(mut self, key: &str, value: Option<impl Into<Value>>) -> Self {
        if let Some(value) = value {
            self.insert(key, value);
        }
        self
    }

    pub fn insert(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.into(), value.into());
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key)
    }

    /// Gives the key the value that it has in `other`, or none.
    pub(crate) fn copy_from(&mut self, other: &Self, key: &str) {
        match other.entry(key) {
            Some(value) => self.insert(key, value.clone()),
            None => drop(self.remove(key)),
        }
    }

    /// A copy in which each reference to a secret is unknown, for whoever plans without reading secrets.
    #[must_use]
    pub fn without_references(&self) -> Self {
        let withheld = |value: &Value| match value {
            Value::Secret(secret) if Reference::occurs_in(secret.expose()) => {
                Value::Unknown(name::hash(&[secret.expose()], 32))
            }
            Value::Object(inner) => inner.without_references().into(),
            other => other.clone(),
        };
        self.iter().map(|(key, value)| (key, withheld(value))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The value under exactly this key, which may hold dots.
    pub fn entry(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    pub fn get(&self, path: &str) -> Option<&Value> {
        let mut keys = path::keys(path);
        let top = self.entry(keys.next()?)?;
        keys.try_fold(top, |value, key| value.as_object()?.entry(key))
    }

    pub fn has(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_text()
    }

    pub fn object(&self, path: &str) -> Option<&Self> {
        self.get(path)?.as_object()
    }

    pub fn boolean(&self, path: &str) -> Option<bool> {
        match self.get(path)? {
            Value::Boolean(value) => Some(*value),
            _ => None,
        }
    }

    pub fn is_on(&self, path: &str) -> bool {
        self.boolean(path) == Some(true)
    }

    pub fn integer<T: TryFrom<i64>>(&self, path: &str) -> Option<T> {
        match self.get(path)? {
            Value::Integer(value) => T::try_from(*value).ok(),
            _ => None,
        }
    }

    pub fn number(&self, path: &str) -> Option<f64> {
        match self.get(path)? {
            Value::Number(value) => Some(*value),
            _ => None,
        }
    }

    pub fn list(&self, path: &str) -> Option<&[Value]> {
        match self.get(path)? {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// Text for a call to AWS, secret or not.
    pub fn exposed(&self, path: &str) -> Option<String> {
        match self.get(path)? {
            Value::Text(text) => Some(text.clone()),
            Value::Secret(secret) => Some(secret.expose().into()),
            _ => None,
        }
    }

    pub fn texts(&self, path: &str) -> Option<Vec<String>> {
        Some(self.list(path)?.iter().filter_map(Value::as_text).map(String::from).collect())
    }
}

/// As a message shows it: text in quotes and cut short, secrets masked.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Version(version) => version.fmt(f),
            Self::Text(text) => match text.char_indices().nth(LONGEST_SHOWN) {
                Some((end, _)) => write!(f, "{:?}…", &text[..end]),
                None => write!(f, "{text:?}"),
            },
            Self::Secret(_) => f.write_str("(hidden)"),
            Self::Unknown(_) => f.write_str("(known at deployment)"),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Object(settings) => {
                let entries: Vec<_> = settings.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from! {
    bool => Boolean, i32 => Integer, i64 => Integer, f64 => Number, &str => Text, String => Text,
    Version => Version, Settings => Object,
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<K: Into<String>, V: Into<Value>> FromIterator<(K, V)> for Settings {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}
