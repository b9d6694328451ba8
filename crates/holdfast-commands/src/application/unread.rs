//! The parts of an application that could not be read.

use std::fmt;
use std::path::PathBuf;

use holdfast_template::{Unevaluated, UnevaluatedKind};

/// Transforms that make no database, and change none.
const HARMLESS_TRANSFORMS: [&str; 1] = ["AWS::Serverless-2016-10-31"];

/// A nested stack, module, include, macro or loop whose content is not known. It displays as a clause.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Unread {
    /// What and where it is. An include is a macro that is named `AWS::Include`.
    pub part: Unevaluated,
    pub reason: Reason,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Reason {
    /// It names a local file that does not exist.
    Missing(PathBuf),
    /// It is at this URL, which [`Sources::urls`](super::Sources::urls) lacks.
    Remote(String),
    /// Fetching it failed, for this cause.
    Unavailable(String),
    /// Its location, or a loop's collection, depends on a value that is not known.
    UnknownValue,
    /// Only CloudFormation can expand it.
    Opaque,
}

impl Unread {
    /// `None` for a part that cannot hide a database.
    pub(super) fn new(part: &Unevaluated, reason: Option<Reason>) -> Option<Self> {
        let reason = match part.kind {
            UnevaluatedKind::Transform if HARMLESS_TRANSFORMS.contains(&part.name.as_str()) => return None,
            UnevaluatedKind::ForEach => Reason::UnknownValue,
            _ => reason.unwrap_or(Reason::Opaque),
        };
        Some(Self { part: part.clone(), reason })
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = &self.part;
        match &self.reason {
            Reason::Missing(file) => write!(f, "{part}: there is no file {}", file.display()),
            // A presigned URL carries credentials in its query.
            Reason::Remote(url) => write!(f, "{part}: it is at {}", url.split('?').next().unwrap_or(url)),
            Reason::Unavailable(cause) => write!(f, "{part}: {cause}"),
            Reason::UnknownValue => write!(f, "{part}: it depends on a value that is not known"),
            Reason::Opaque => write!(f, "{part}"),
        }
    }
}
