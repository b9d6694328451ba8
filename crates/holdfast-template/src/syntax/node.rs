//! The tree of a template, as written.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::{Scalar, Span};

/// A scalar, list, mapping or null, with its position. Cloning is cheap.
///
/// Short forms read as long ones (`!Ref A` is the mapping `Ref: A`), and aliases and merge keys are resolved.
/// Two nodes are equal when they say the same.
/// Position, style and the order of keys do not count, and `7` equals `"7"`.
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) span: Span,
    pub(crate) content: Content,
    pub(crate) style: Style,
    /// A mapping's `<<` entry, whose keys `content` already has.
    pub(crate) merge: Option<Arc<Entry>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Null,
    Scalar(Scalar),
    List(Arc<[Node]>),
    Map(Arc<Entries>),
}

pub(crate) type Entries = IndexMap<Arc<str>, Entry>;

/// How a node is written, which only the rewriter cares about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// A scalar, or a collection in brackets or braces.
    Flow,
    /// A collection laid out by indentation.
    Block,
    /// A mapping of one entry without braces, as an item in brackets: `[Key: value]`.
    Pair,
    /// The mapping that a short form such as `!Ref` stands for.
    Tag,
    /// `*name`. The node has the alias's span, and its children keep their spans under the anchor.
    Alias,
}

/// A key of a mapping, and its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(crate) key: Arc<str>,
    pub(crate) key_span: Span,
    pub(crate) value: Node,
}

impl Entry {
    /// The key, as written.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Where the key stands.
    pub fn key_span(&self) -> Span {
        self.key_span
    }

    /// The value.
    pub fn value(&self) -> &Node {
        &self.value
    }
}

impl Node {
    pub(crate) fn new(span: Span, content: Content, style: Style) -> Self {
        Self { span, content, style, merge: None }
    }

    /// Where the node stands, with its tag and its quotes.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Whether it is null, or was left empty.
    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    /// Whether it is a mapping, which includes the call of an intrinsic function.
    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    /// Whether it is written as a YAML alias, so that its content stands elsewhere.
    pub fn is_alias(&self) -> bool {
        self.style == Style::Alias
    }

    /// The scalar, if it is one.
    pub fn as_scalar(&self) -> Option<&Scalar> {
        match &self.content {
            Content::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The [text](Scalar::text) of a string, number or boolean.
    pub fn as_text(&self) -> Option<&str> {
        self.as_scalar().map(Scalar::text)
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list, nothing for null, and otherwise the node itself: the forms that `DependsOn` takes.
    pub fn one_or_many(&self) -> &[Node] {
        match &self.content {
            Content::List(items) => items,
            Content::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// A mapping's entries, in order. Any other node has none.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + Clone {
        self.as_map().into_iter().flat_map(|entries| entries.values())
    }

    /// A mapping's entry for `key`, in constant time.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.as_map()?.get(key)
    }

    /// A mapping's value for `key`, in constant time.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(Entry::value)
    }

    /// The name (`Ref`, `Fn::If`) and the argument of the intrinsic function that this node calls.
    pub fn as_function(&self) -> Option<(&str, &Node)> {
        let (name, entry) = self.as_map().filter(|entries| entries.len() == 1)?.first()?;
        (&**name == "Ref" || name.starts_with("Fn::")).then_some((name, &entry.value))
    }

    /// The node as JSON, in long form and unevaluated.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.content {
            Content::Null => serde_json::Value::Null,
            Content::Scalar(scalar) => scalar.kind().to_json(scalar.text()),
            Content::List(items) => items.iter().map(Node::to_json).collect(),
            Content::Map(entries) => entries.values().map(|entry| (entry.key(), entry.value.to_json())).collect(),
        }
    }

    pub(crate) fn as_map(&self) -> Option<&Entries> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The same node with other content.
    pub(crate) fn with(&self, content: Content) -> Self {
        Self::new(self.span, content, self.style)
    }

    /// A list's items, or a mapping's values.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Node> {
        self.as_list().unwrap_or_default().iter().chain(self.entries().map(Entry::value))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Null, Content::Null) => true,
            (Content::Scalar(ours), Content::Scalar(theirs)) => ours.text() == theirs.text(),
            (Content::List(ours), Content::List(theirs)) => ours == theirs,
            (Content::Map(ours), Content::Map(theirs)) => {
                ours.len() == theirs.len() && ours.iter().all(|(key, entry)| other.get(key) == Some(&entry.value))
            }
            _ => false,
        }
    }
}

impl Eq for Node {}
