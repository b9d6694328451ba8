//! What `plan` reports. No field holds a password or a `NoEcho` value.

use holdfast_template::{MASK, Value};
use serde::Serialize;

use super::changes::PropertyChange;
use super::update::Update;
use crate::resources::passwords::suggests_secret;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// Every resource is safe.
    #[serde(rename = "safe")]
    pub is_safe: bool,
    /// Each cluster, instance and domain: those of the new template in its order, then those that leave.
    pub resources: Vec<Entry>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub logical_id: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// The database's name, if that is known.
    pub name: Option<String>,
    pub verdict: Verdict,
    /// It is known that nothing is refused, and that no database is lost or swapped for another.
    #[serde(rename = "safe")]
    pub is_safe: bool,
    /// What remains of a database that is replaced or leaves. `None` also for a member or a replica.
    pub survivor: Option<Survivor>,
    pub changes: Vec<Change>,
    /// Holdfast's writes, in order.
    pub steps: Vec<Step>,
    /// Why the verdict is what it is.
    pub reasons: Vec<String>,
    pub notes: Vec<String>,
    /// What the verdict assumes, since only AWS could have told. Each is a clause.
    pub assumptions: Vec<String>,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Create,
    InPlace,
    Retain,
    Replace,
    Delete,
    Refused,
    Unknown,
    Unchanged,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Survivor {
    Database,
    Snapshot,
    Nothing,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub property: String,
    pub old: String,
    pub new: String,
    /// If this is false, `old` and `new` may turn out to be equal.
    #[serde(rename = "certain")]
    pub is_certain: bool,
    /// This change makes CloudFormation replace the resource.
    pub replaces: bool,
    /// The templates agree, and `old` is the live value.
    #[serde(rename = "drift")]
    pub is_drift: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    /// A phrase in the imperative.
    pub action: String,
    /// Clients lose their connections, or cannot write for a while.
    pub interrupts: bool,
}

impl Verdict {
    /// The verdict's name in JSON output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::InPlace => "in-place",
            Self::Retain => "retain",
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Refused => "refused",
            Self::Unknown => "unknown",
            Self::Unchanged => "unchanged",
        }
    }
}

impl Change {
    /// Masks a value if it, or the property's name, suggests a password.
    pub(super) fn new(change: &PropertyChange, replaces: bool) -> Self {
        let shown = |value: &Value| {
            let text = value.to_string();
            let is_password = [&change.path, &text].iter().any(|it| suggests_secret(it));
            if is_password && !value.is_absent() && value.as_bool().is_none() { MASK.into() } else { text }
        };
        let (property, is_certain) = (change.path.clone(), change.is_certain);
        Self { property, old: shown(&change.old), new: shown(&change.new), is_certain, replaces, is_drift: false }
    }
}

impl Entry {
    pub(super) fn unchanged(update: &Update<'_>, name: Option<String>) -> Self {
        Self {
            logical_id: update.logical_id.into(),
            type_name: update.type_name().into(),
            name,
            verdict: Verdict::Unchanged,
            is_safe: true,
            survivor: None,
            changes: update
                .changes
                .iter()
                .map(|change| Change::new(change, update.replacement.covers(&change.path)))
                .collect(),
            steps: Vec::new(),
            reasons: Vec::new(),
            notes: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    pub(super) fn mark_unsafe(&mut self, reason: impl Into<String>) {
        self.is_safe = false;
        self.reasons.push(reason.into());
    }

    pub(super) fn refuse(&mut self, reason: impl Into<String>) {
        self.verdict = Verdict::Refused;
        self.mark_unsafe(reason);
    }

    /// Makes the verdict `unknown`, unless it is already `refused`.
    pub(super) fn mark_unknown(&mut self, reason: impl Into<String>) {
        if self.verdict != Verdict::Refused {
            self.verdict = Verdict::Unknown;
        }
        self.mark_unsafe(reason);
    }
}
