//! What `plan` reports. No field holds a password or a `NoEcho` value.

use std::path::PathBuf;

use holdfast_template::{MASK, Value};
use serde::Serialize;

use super::changes::PropertyChange;
use super::edit::Edit;
use super::place::Place;
use super::update::Update;
use crate::resources::passwords::suggests_secret;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// Every resource is safe.
    #[serde(rename = "safe")]
    pub is_safe: bool,
    /// Each cluster, instance and domain, stack by stack: those of the new template in its order, then those that
    /// leave. After them come the parts that could not be read, and the exports that fail the deployment.
    pub resources: Vec<Entry>,
    pub warnings: Vec<String>,
    /// What the plan as a whole assumes. Each is a clause.
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// The path of its stack, which is empty for the top-level stack of a lone template.
    pub stack: String,
    pub logical_id: String,
    /// The CDK construct that made it.
    pub construct_path: Option<String>,
    /// Where to show it among the new application's files.
    #[serde(skip)]
    pub location: Option<Location>,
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
    /// The smaller size, in GiB, into which it assumes that the data fits.
    #[serde(skip)]
    pub assumed_size: Option<i32>,
}

/// A position in a file, with the line and the column from 1.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Location {
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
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

impl Report {
    /// Draws the conclusion, once every entry has been judged.
    pub(super) fn concluded(self) -> Self {
        Self { is_safe: self.resources.iter().all(|entry| entry.is_safe), ..self }
    }

    /// The report on a template that CloudFormation would not take.
    pub(super) fn of_failure(error: &dyn std::error::Error) -> Self {
        let causes = std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string);
        let mut entry = Entry::new(String::new(), "Resources", "Template");
        entry.mark_unknown(format!("There is no plan: {}.", Vec::from_iter(causes).join(": ")));
        Self { is_safe: false, resources: vec![entry], warnings: Vec::new(), assumptions: Vec::new() }
    }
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
    /// Its logical id, after the path of its stack.
    pub fn path(&self) -> String {
        if self.stack.is_empty() { self.logical_id.clone() } else { format!("{}/{}", self.stack, self.logical_id) }
    }

    /// A database's entry before it is judged. It points at the change that replaces it, or else at the first.
    pub(super) fn unchanged(edit: &Edit<'_>, update: &Update<'_>) -> Self {
        let replaces = |change: &PropertyChange| update.replacement.covers(&change.path);
        let change = update.changes.iter().find(|change| replaces(change)).or(update.changes.first());
        let span = update.after.as_ref().map(|after| {
            let property = change.and_then(|change| after.resource.properties()?.entry(change.property()));
            property.map_or(after.resource.span(), |property| property.key_span())
        });
        Self {
            location: edit.place.locate(span),
            name: edit.name_of(update.logical_id),
            changes: update.changes.iter().map(|change| Change::new(change, replaces(change))).collect(),
            construct_path: edit.place.construct_path(update.logical_id),
            ..Self::new(edit.place.path.to_string(), update.logical_id, update.type_name())
        }
    }

    /// The entry of something in a stack that is no database.
    pub(super) fn of_part(place: &Place<'_>, name: &str, type_name: &str) -> Self {
        Self { construct_path: place.construct_path(name), ..Self::new(place.path.to_string(), name, type_name) }
    }

    pub(super) fn new(stack: String, logical_id: &str, type_name: &str) -> Self {
        Self {
            stack,
            logical_id: logical_id.into(),
            construct_path: None,
            location: None,
            type_name: type_name.into(),
            name: None,
            verdict: Verdict::Unchanged,
            is_safe: true,
            survivor: None,
            changes: Vec::new(),
            steps: Vec::new(),
            reasons: Vec::new(),
            notes: Vec::new(),
            assumptions: Vec::new(),
            assumed_size: None,
        }
    }

    pub(super) fn is_about_the_same(&self, other: &Self) -> bool {
        (&self.logical_id, &self.stack, &self.type_name) == (&other.logical_id, &other.stack, &other.type_name)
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
