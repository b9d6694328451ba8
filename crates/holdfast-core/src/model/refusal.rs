//! Why a request cannot be carried out, and what to do instead.

use std::fmt;

use serde::Serialize;

use super::path;

#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    /// Where in the resource's properties the cause lies, such as `Instances[0].Name`.
    pub property: Option<String>,
    pub cause: String,
    pub way_forward: String,
    #[serde(skip)]
    pub kind: RefusalKind,
    /// The top-level properties whose values decide it, as the template spells them.
    #[serde(skip)]
    pub properties: Vec<String>,
    #[serde(skip)]
    predicate: Option<Box<str>>,
}

/// What a caller may need to know of a refusal, beyond its words.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum RefusalKind {
    /// A required property is absent.
    Missing,
    /// The property is unknown or unsupported, so its value was not read. It may be a misplaced password.
    Unread,
    /// A read that lags behind a recent change would explain it, as when a new parameter group does not show.
    MayBeStale,
    Other,
}

impl Refusal {
    pub fn new(cause: impl Into<String>, way_forward: impl Into<String>) -> Self {
        let (cause, way_forward) = (cause.into(), way_forward.into());
        Self { property: None, cause, way_forward, kind: RefusalKind::Other, properties: Vec::new(), predicate: None }
    }

    /// A refusal whose cause is a sentence about one property: `predicate` follows its name.
    pub fn of(property: &str, predicate: impl fmt::Display, way_forward: impl Into<String>) -> Self {
        let whole = Self::new(format!("{property} {predicate}"), way_forward);
        Self { property: Some(property.into()), predicate: Some(predicate.to_string().into()), ..whole }
            .decided_by([property])
    }

    /// What the cause says of its property, without that property's name.
    pub fn predicate(&self) -> &str {
        self.predicate.as_deref().unwrap_or(&self.cause)
    }

    pub(crate) fn kind(self, kind: RefusalKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn may_be_stale(self) -> Self {
        self.kind(RefusalKind::MayBeStale)
    }

    /// Names further paths whose values could lift it.
    pub(crate) fn decided_by<'a>(mut self, paths: impl IntoIterator<Item = &'a str>) -> Self {
        self.properties.extend(paths.into_iter().map(path::top).map(String::from));
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.cause.trim_end_matches('.'))?;
        if self.way_forward.is_empty() { Ok(()) } else { write!(f, " {}", self.way_forward) }
    }
}
