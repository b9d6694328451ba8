//! What a command that rewrites a template has to say about a part of it.

use serde::Serialize;

/// A remark on one part of the template.
#[derive(Clone, Debug, Serialize)]
pub struct Note {
    /// The logical id or the line that the remark is about.
    pub subject: String,
    pub message: String,
}

impl Note {
    pub(crate) fn new(subject: &str, message: impl Into<String>) -> Self {
        Self { subject: subject.into(), message: message.into() }
    }
}
