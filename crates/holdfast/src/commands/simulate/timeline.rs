//! Turns the simulator's record into the lines of a timeline.

use std::time::Duration;

use holdfast_sim::{Account, Cloud, Entry, Event};
use serde::Serialize;
use serde_json::{Map, Value};

use super::no_echo::Mask;

/// The parameters that are shown for a Create or Restore call, which has too many to show all.
const SHOWN_PARAMETERS: [&str; 13] = [
    "DBClusterSnapshotIdentifier",
    "DBInstanceClass",
    "DBSnapshotIdentifier",
    "EngineVersion",
    "RestoreType",
    "SnapshotIdentifier",
    "SourceDBClusterIdentifier",
    "SourceDBInstanceIdentifier",
    "SourceDbiResourceId",
    "TargetAllocatedStorage",
    "TargetDBClusterParameterGroupName",
    "TargetDBParameterGroupName",
    "TargetEngineVersion",
];

#[derive(Clone, Copy, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Kind {
    Stack,
    Resource,
    /// A call by Holdfast that changes something.
    Write,
    Aws,
    Warning,
}

#[derive(Serialize)]
pub(super) struct Line {
    /// The time since its deployment began.
    pub(super) seconds: u64,
    pub(super) kind: Kind,
    /// The stack, a logical id after those of the stacks that it is nested in, or a name in AWS. A warning has none.
    pub(super) subject: String,
    /// A status, an action, or a sentence.
    pub(super) event: String,
    /// A status's reason, or a write's parameters.
    pub(super) details: Vec<String>,
}

impl Line {
    pub(super) fn warning(message: String) -> Self {
        Self { seconds: 0, kind: Kind::Warning, subject: String::new(), event: message, details: Vec::new() }
    }

    /// Logical ids, statuses and actions hold no value, and gaps in them would only hint at one.
    pub(super) fn hide(&mut self, mask: &Mask) {
        mask.hide_all(&mut self.details);
        match self.kind {
            Kind::Stack | Kind::Resource => {}
            Kind::Write => mask.hide_all([&mut self.subject]),
            Kind::Aws | Kind::Warning => mask.hide_all([&mut self.subject, &mut self.event]),
        }
    }

    pub(super) fn clock(&self) -> String {
        format!("{}:{:02}:{:02}", self.seconds / 3600, self.seconds / 60 % 60, self.seconds % 60)
    }
}

#[derive(Default)]
pub(super) struct TimelineReader {
    entries_read: usize,
}

impl TimelineReader {
    /// What has happened since the last call.
    pub(super) fn catch_up(&mut self, Cloud { record, account, .. }: &Cloud, start: Duration) -> Vec<Line> {
        let entries = &record.timeline[std::mem::replace(&mut self.entries_read, record.timeline.len())..];
        let next = entries.iter().skip(1).map(Some).chain([None]);
        let shown =
            entries.iter().zip(next).filter(|(entry, next)| !next.is_some_and(|next| is_superseded(entry, next)));
        shown.map(|(entry, _)| line(entry, account, start)).collect()
    }
}

/// Whether `next` replaces this in-progress status at the same instant, so that it is not worth a line.
fn is_superseded(entry: &Entry, next: &Entry) -> bool {
    entry.at == next.at
        && match (&entry.event, &next.event) {
            (
                Event::Resource { stack, logical_id, status, reason: None, .. },
                Event::Resource { stack: other_stack, logical_id: other, .. },
            ) => status.is_in_progress() && (stack, logical_id) == (other_stack, other),
            (Event::Stack { stack, status, reason: None }, Event::Stack { stack: other, .. }) => {
                status.is_in_progress() && stack == other
            }
            _ => false,
        }
}

fn line(entry: &Entry, account: &Account, start: Duration) -> Line {
    let path = |name: &str| account.stacks.iter().find(|it| it.name == name).and_then(|it| it.path.strip_prefix('/'));
    let lines = |reason: &Option<String>| reason.iter().flat_map(|reason| reason.lines()).map(str::to_owned).collect();
    let (kind, subject, event, details) = match &entry.event {
        Event::Stack { stack, status, reason } => {
            let subject = path(stack).map_or_else(|| "Stack".to_owned(), |path| format!("Stack {path}"));
            (Kind::Stack, subject, status.as_str(), lines(reason))
        }
        Event::Resource { stack, logical_id, status, reason, .. } => {
            let subject = path(stack).map_or_else(|| logical_id.clone(), |path| format!("{path}/{logical_id}"));
            (Kind::Resource, subject, status.as_str(), lines(reason))
        }
        Event::Write { action, subject, error: Some(error), .. } => {
            (Kind::Write, subject.clone(), &**action, vec![format!("AWS declined: {error}")])
        }
        Event::Write { action, subject, parameters, .. } => {
            (Kind::Write, subject.clone(), &**action, shown_parameters(action, parameters))
        }
        Event::Aws { subject, message } => (Kind::Aws, subject.clone(), &**message, Vec::new()),
        Event::Warning(message) => (Kind::Warning, String::new(), &**message, Vec::new()),
    };
    Line { seconds: entry.at.saturating_sub(start).as_secs(), kind, subject, event: event.to_owned(), details }
}

fn shown_parameters(action: &str, parameters: &Map<String, Value>) -> Vec<String> {
    let makes_something = action.starts_with("Create") || action.starts_with("Restore");
    let is_shown =
        |name: &str| if makes_something { SHOWN_PARAMETERS.contains(&name) } else { name != "ApplyImmediately" };
    parameters
        .iter()
        .filter(|(name, _)| is_shown(name))
        .map(|(name, value)| format!("{name}: {}", brief(value)))
        .collect()
}

/// A value on one line. Of a tag, only the key is shown.
fn brief(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            format!("[{}]", joined(items.iter().map(|item| brief(item.get("Key").unwrap_or(item))).collect()))
        }
        Value::Object(fields) => {
            format!("{{{}}}", joined(fields.iter().map(|(name, field)| format!("{name}: {}", brief(field))).collect()))
        }
        other => other.to_string(),
    }
}
