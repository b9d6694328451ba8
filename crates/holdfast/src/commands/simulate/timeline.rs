//! Turns the simulator's record into the lines of a timeline.

use std::time::Duration;

use holdfast_sim::{Entry, Event, Record};
use holdfast_template::MASK;
use serde::Serialize;
use serde_json::{Map, Value};

/// The parameters that are shown for a Create or Restore call, which has too many to show all.
const SHOWN_PARAMETERS: [&str; 9] = [
    "DBClusterSnapshotIdentifier",
    "DBInstanceClass",
    "EngineVersion",
    "RestoreType",
    "SnapshotIdentifier",
    "SourceDBClusterIdentifier",
    "TargetDBClusterParameterGroupName",
    "TargetDBParameterGroupName",
    "TargetEngineVersion",
];
/// A shorter `NoEcho` value is not masked.
/// It would match inside ordinary words, and the gaps in those words would reveal it.
const SHORTEST_HIDDEN: usize = 4;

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
    /// The stack, a logical id, or a name in AWS. A warning has none.
    pub(super) subject: String,
    /// A status, an action, or a sentence.
    pub(super) event: String,
    /// A status's reason, or a write's parameters.
    pub(super) details: Vec<String>,
}

impl Line {
    pub(super) fn clock(&self) -> String {
        format!("{}:{:02}:{:02}", self.seconds / 3600, self.seconds / 60 % 60, self.seconds % 60)
    }
}

pub(super) struct TimelineReader {
    hidden: Vec<String>,
    entries_read: usize,
}

impl TimelineReader {
    pub(super) fn hiding(mut hidden: Vec<String>) -> Self {
        hidden.retain(|value| value.len() >= SHORTEST_HIDDEN);
        hidden.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self { hidden, entries_read: 0 }
    }

    /// What has happened since the last call.
    pub(super) fn catch_up(&mut self, record: &Record, start: Duration) -> Vec<Line> {
        let entries = &record.timeline[std::mem::replace(&mut self.entries_read, record.timeline.len())..];
        let next = entries.iter().skip(1).map(Some).chain([None]);
        let shown =
            entries.iter().zip(next).filter(|(entry, next)| !next.is_some_and(|next| is_superseded(entry, next)));
        let mut lines: Vec<_> = shown.map(|(entry, _)| line(entry, start)).collect();
        for detail in lines.iter_mut().flat_map(|line| &mut line.details) {
            *detail = self.hidden.iter().fold(std::mem::take(detail), |detail, value| detail.replace(value, MASK));
        }
        lines
    }
}

/// Whether `next` replaces this in-progress status at the same instant, so that it is not worth a line.
fn is_superseded(entry: &Entry, next: &Entry) -> bool {
    entry.at == next.at
        && match (&entry.event, &next.event) {
            (Event::Resource { logical_id, status, .. }, Event::Resource { logical_id: other, .. }) => {
                status.is_in_progress() && logical_id == other
            }
            (Event::Stack { status, reason: None, .. }, Event::Stack { .. }) => status.is_in_progress(),
            _ => false,
        }
}

fn line(entry: &Entry, start: Duration) -> Line {
    let lines = |reason: &Option<String>| reason.iter().flat_map(|reason| reason.lines()).map(str::to_owned).collect();
    let (kind, subject, event, details) = match &entry.event {
        Event::Stack { status, reason, .. } => (Kind::Stack, "Stack", status.as_str(), lines(reason)),
        Event::Resource { logical_id, status, reason, .. } => {
            (Kind::Resource, &**logical_id, status.as_str(), lines(reason))
        }
        Event::Write { action, subject, error: Some(error), .. } => {
            (Kind::Write, &**subject, &**action, vec![format!("AWS declined: {error}")])
        }
        Event::Write { action, subject, parameters, .. } => {
            (Kind::Write, &**subject, &**action, shown_parameters(action, parameters))
        }
        Event::Aws { subject, message } => (Kind::Aws, &**subject, &**message, Vec::new()),
        Event::Warning(message) => (Kind::Warning, "", &**message, Vec::new()),
    };
    Line {
        seconds: entry.at.saturating_sub(start).as_secs(),
        kind,
        subject: subject.to_owned(),
        event: event.to_owned(),
        details,
    }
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
