//! Bounds on input, so that no file can exhaust the stack or the memory.

use crate::{Error, ErrorKind, Span};

/// The largest file read: sixteen times what CloudFormation itself accepts.
pub const MAX_BYTES: usize = 16 << 20;
/// The deepest nesting read. It keeps every recursive walk well inside a thread's stack.
pub const MAX_DEPTH: usize = 128;
/// The most nodes read, with aliases expanded: more than fit in a template that CloudFormation accepts.
pub const MAX_NODES: usize = 1_000_000;

pub(super) fn check_length(bytes: usize) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        return Err(ErrorKind::Limit.of_file(format!("the file is larger than {} MB", MAX_BYTES >> 20)));
    }
    Ok(())
}

pub(super) fn check_depth(depth: usize, span: Span) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(too_deep(span));
    }
    Ok(())
}

pub(super) fn too_deep(span: Span) -> Error {
    ErrorKind::Limit.at(span, format!("the template is nested more than {MAX_DEPTH} levels deep"))
}

/// How much has been read, with aliases expanded.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    nodes: usize,
    bytes: usize,
}

impl Size {
    pub(super) fn node(bytes: usize) -> Self {
        Self { nodes: 1, bytes }
    }

    pub(super) fn since(self, earlier: Self) -> Self {
        Self { nodes: self.nodes - earlier.nodes, bytes: self.bytes - earlier.bytes }
    }

    pub(super) fn grow(&mut self, by: Self, span: Span) -> Result<(), Error> {
        self.nodes += by.nodes;
        self.bytes += by.bytes;
        if self.nodes > MAX_NODES {
            return Err(ErrorKind::Limit.at(span, "the template expands to more than a million nodes"));
        }
        if self.bytes > MAX_BYTES {
            return Err(ErrorKind::Limit.at(span, format!("the template expands to more than {} MB", MAX_BYTES >> 20)));
        }
        Ok(())
    }
}
