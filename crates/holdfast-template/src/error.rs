//! Why a template cannot be read, evaluated or rewritten.

use crate::Span;

/// A fault in a template. Its text names the line, and never holds the value of a `NoEcho` parameter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", span.map(|span| format!("line {}: ", span.line)).unwrap_or_default())]
pub struct Error {
    /// The kind of fault.
    pub kind: ErrorKind,
    /// The cause, without the position.
    pub message: String,
    /// Where it is, unless it concerns the whole file.
    pub span: Option<Span>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The bytes are neither UTF-8 nor UTF-16.
    Encoding,
    /// The text is neither YAML nor JSON.
    Syntax,
    /// A mapping has a key twice.
    DuplicateKey,
    /// The input is too large or too deep.
    Limit,
    /// The document does not have the shape of a template.
    Structure,
    /// An intrinsic function, a condition or a parameter cannot be evaluated.
    Evaluation,
    /// An edit cannot be made without changing something else.
    Rewrite,
}

impl ErrorKind {
    pub(crate) fn at(self, span: Span, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into(), span: Some(span) }
    }

    pub(crate) fn of_file(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into(), span: None }
    }
}
