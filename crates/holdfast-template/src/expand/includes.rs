//! `AWS::Include`.

use std::sync::Arc;

use crate::read::limits::{self, Size};
use crate::read::{self, insert_unique};
use crate::syntax::node::{Content, Entries};
use crate::{Entry, Error, ErrorKind, Node, Span, Template};

/// A call of `AWS::Include`.
#[derive(Clone, Copy, Debug)]
pub struct Include<'t> {
    /// The `Location`, as written.
    pub location: &'t Node,
    /// Where the call stands, as [`Template::unevaluated`] gives it.
    pub span: Span,
}

impl<'t> Include<'t> {
    fn of(entry: &'t Entry) -> Option<Self> {
        let call = Some(entry.value()).filter(|_| entry.key() == "Fn::Transform")?;
        let location = call.get("Parameters")?.get("Location")?;
        (call.get("Name")?.as_text()? == "AWS::Include").then_some(Self { location, span: entry.key_span })
    }
}

impl Node {
    /// Reads a file that is included in a template, in YAML or JSON.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(read::document(&read::normalised(&read::decode(bytes)?))?.0)
    }
}

impl Template {
    /// Every call of `AWS::Include` in the text, in order.
    pub fn includes(&self) -> Vec<Include<'_>> {
        fn collect<'t>(node: &'t Node, found: &mut Vec<Include<'t>>) {
            found.extend(node.entries().filter_map(Include::of));
            node.children().for_each(|child| collect(child, found));
        }
        let mut found = Vec::new();
        collect(self.written(), &mut found);
        found
    }

    /// The template with each include replaced by the content that `snippet` has for its location.
    /// As in CloudFormation, an include inside that content is not followed.
    pub fn with_includes(&self, snippet: &dyn Fn(&str) -> Option<Node>) -> Result<Self, Error> {
        self.expanded_to(Splicer { snippet, size: Size::of(self.root()) }.node(self.root(), 1)?)
    }
}

struct Splicer<'a> {
    snippet: &'a dyn Fn(&str) -> Option<Node>,
    size: Size,
}

impl Splicer<'_> {
    fn node(&mut self, node: &Node, depth: usize) -> Result<Node, Error> {
        let content = match &node.content {
            Content::Null | Content::Scalar(_) => return Ok(node.clone()),
            Content::List(items) => {
                Content::List(items.iter().map(|item| self.node(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            Content::Map(entries) => {
                let mut spliced = Entries::new();
                for entry in entries.values() {
                    match self.content_for(entry, depth)? {
                        None => {
                            let value = self.node(entry.value(), depth + 1)?;
                            insert_unique(&mut spliced, Entry { value, ..entry.clone() })?;
                        }
                        Some(content) if entries.len() == 1 => return Ok(content),
                        Some(content) if content.is_map() => {
                            content.entries().try_for_each(|it| insert_unique(&mut spliced, it.clone()))?;
                        }
                        Some(_) => {
                            let message = "what is included beside other keys must be a mapping";
                            return Err(ErrorKind::Structure.at(entry.key_span, message));
                        }
                    }
                }
                Content::Map(spliced.into())
            }
        };
        Ok(node.with(content))
    }

    fn content_for(&mut self, entry: &Entry, depth: usize) -> Result<Option<Node>, Error> {
        let content = Include::of(entry).and_then(|include| (self.snippet)(include.location.as_text()?));
        let Some(content) = content else { return Ok(None) };
        self.size.grow(Size::of(&content), entry.key_span)?;
        placed(&content, entry.key_span, depth).map(Some)
    }
}

/// A copy of a node from another file, all of which stands at `span`.
fn placed(node: &Node, span: Span, depth: usize) -> Result<Node, Error> {
    limits::check_depth(depth, span)?;
    let content = match &node.content {
        Content::List(items) => {
            Content::List(items.iter().map(|item| placed(item, span, depth + 1)).collect::<Result<_, _>>()?)
        }
        Content::Map(entries) => {
            let entries = entries.iter().map(|(key, entry)| {
                let value = placed(entry.value(), span, depth + 1)?;
                Ok((Arc::clone(key), Entry { key: Arc::clone(key), key_span: span, value }))
            });
            Content::Map(entries.collect::<Result<Entries, Error>>()?.into())
        }
        leaf => leaf.clone(),
    };
    Ok(Node::new(span, content, node.style))
}
