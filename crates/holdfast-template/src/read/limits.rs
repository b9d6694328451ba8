//! Bounds on input, so that no file can exhaust the stack or the memory.

use std::cell::Cell;

use saphyr_parser::Parser;

use crate::{Error, ErrorKind, Node, Span};

/// The largest file read: sixteen times what CloudFormation itself accepts.
pub const MAX_BYTES: usize = 16 << 20;
/// The deepest nesting read. It keeps every recursive walk well inside a thread's stack.
pub const MAX_DEPTH: usize = 128;
/// The most nodes read, with aliases expanded: more than fit in a template that CloudFormation accepts.
pub const MAX_NODES: usize = 1_000_000;

const TOO_MANY_NODES: &str = "the template expands to more than a million nodes";

pub(super) fn check_length(bytes: usize) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        return Err(ErrorKind::Limit.of_file(format!("the file is larger than {} MB", MAX_BYTES >> 20)));
    }
    Ok(())
}

pub(crate) fn check_depth(depth: usize, span: Span) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(too_deep(span));
    }
    Ok(())
}

pub(super) fn too_deep(span: Span) -> Error {
    ErrorKind::Limit.at(span, format!("the template is nested more than {MAX_DEPTH} levels deep"))
}

/// Refuses text that would make the YAML parser run out of memory. The parser buffers a whole bracketed collection
/// while that may still be a key, which for 16 MB takes gigabytes before any node is counted. So text with that much
/// punctuation first gets a trial run that limits the buffering.
pub(super) fn check_yaml_lookahead(text: &str) -> Result<(), Error> {
    let is_indicator = |character: char| ",:?[]{}&*!\"'".contains(character);
    if text.len() <= MAX_NODES || text.chars().filter(|character| is_indicator(*character)).count() <= MAX_NODES {
        return Ok(());
    }
    let held_back = Cell::new(0);
    let input = text.chars().take_while(|character| {
        held_back.set(held_back.get() + usize::from(is_indicator(*character)));
        held_back.get() <= MAX_NODES
    });
    let within_limit = |_: &_| held_back.get() <= MAX_NODES;
    let events = Parser::new_from_iter(input).map_while(Result::ok).take_while(within_limit);
    // The trial can stop here. A node makes at most two events, so the real run refuses any longer text.
    events.take(2 * MAX_NODES).for_each(|_| held_back.set(0));
    if held_back.get() > MAX_NODES { Err(ErrorKind::Limit.of_file(TOO_MANY_NODES)) } else { Ok(()) }
}

/// How much has been read, with aliases expanded.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    nodes: usize,
    bytes: usize,
}

impl Size {
    /// The size of a tree, keys included.
    pub fn of(node: &Node) -> Self {
        let keys = node.entries().map(|entry| entry.key().len()).sum::<usize>();
        node.children().map(Self::of).fold(Self::node(keys + node.as_text().map_or(0, str::len)), Self::plus)
    }

    /// The size of both together.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self { nodes: self.nodes + other.nodes, bytes: self.bytes + other.bytes }
    }

    /// Whether it is within [`MAX_NODES`] and [`MAX_BYTES`].
    pub fn is_allowed(self) -> bool {
        self.nodes <= MAX_NODES && self.bytes <= MAX_BYTES
    }

    pub(crate) fn node(bytes: usize) -> Self {
        Self { nodes: 1, bytes }
    }

    pub(crate) fn text(bytes: usize) -> Self {
        Self { nodes: 0, bytes }
    }

    pub(super) fn since(self, earlier: Self) -> Self {
        Self { nodes: self.nodes - earlier.nodes, bytes: self.bytes - earlier.bytes }
    }

    pub(crate) fn grow(&mut self, by: Self, span: Span) -> Result<(), Error> {
        *self = self.plus(by);
        if self.nodes > MAX_NODES {
            return Err(ErrorKind::Limit.at(span, TOO_MANY_NODES));
        }
        if self.bytes > MAX_BYTES {
            return Err(ErrorKind::Limit.at(span, format!("the template expands to more than {} MB", MAX_BYTES >> 20)));
        }
        Ok(())
    }
}
