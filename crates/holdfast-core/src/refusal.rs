//! Why a request cannot be carried out, and what to do instead.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    /// Where in the resource's properties the cause lies, such as `Instances[0].Name`.
    pub property: Option<String>,
    pub cause: String,
    pub way_forward: String,
}

impl Refusal {
    pub fn new(cause: impl Into<String>, way_forward: impl Into<String>) -> Self {
        Self { property: None, cause: cause.into(), way_forward: way_forward.into() }
    }

    /// A refusal whose cause is a sentence about one property: `predicate` follows its name.
    pub fn of(property: &str, predicate: impl fmt::Display, way_forward: impl Into<String>) -> Self {
        Self { property: Some(property.into()), ..Self::new(format!("{property} {predicate}"), way_forward) }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.cause.trim_end_matches('.'))?;
        if self.way_forward.is_empty() { Ok(()) } else { write!(f, " {}", self.way_forward) }
    }
}
