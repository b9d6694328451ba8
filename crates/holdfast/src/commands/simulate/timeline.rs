//! Chooses what a reader is told of the simulator's record, and in which words.

use std::time::Duration;

use holdfast_sim::{Entry, Event, Record};
use holdfast_template::MASK;
use serde::Serialize;
use serde_json::{Map, Value};

/// Of the many parameters of a call that makes something, these tell what it makes.
const TELLING: [&str; 9] = [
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
/// A shorter `NoEcho` value would match inside ordinary words, and masking those would spell it out.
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
    /// Since the start of its deployment.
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

pub(super) struct Narrator {
    hidden: Vec<String>,
    told: usize,
}

impl Narrator {
    pub(super) fn hiding(mut hidden: Vec<String>) -> Self {
        hidden.retain(|value| value.len() >= SHORTEST_HIDDEN);
        hidden.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self { hidden, told: 0 }
    }

    /// What has happened since the last call.
    pub(super) fn catch_up(&mut self, record: &Record, start: Duration) -> Vec<Line> {
        let entries = &record.timeline[std::mem::replace(&mut self.told, record.timeline.len())..];
        let next = entries.iter().skip(1).map(Some).chain([None]);
        let worth_telling =
            entries.iter().zip(next).filter(|(entry, next)| !next.is_some_and(|next| is_overtaken(entry, next)));
        let mut lines: Vec<_> = worth_telling.map(|(entry, _)| line(entry, start)).collect();
        for detail in lines.iter_mut().flat_map(|line| &mut line.details) {
            *detail = self.hidden.iter().fold(std::mem::take(detail), |detail, value| detail.replace(value, MASK));
        }
        lines
    }
}

/// A status that lasted no time at all.
fn is_overtaken(entry: &Entry, next: &Entry) -> bool {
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
            (Kind::Write, &**subject, &**action, telling_parameters(action, parameters))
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

fn telling_parameters(action: &str, parameters: &Map<String, Value>) -> Vec<String> {
    let makes_something = action.starts_with("Create") || action.starts_with("Restore");
    let is_telling = |name: &str| if makes_something { TELLING.contains(&name) } else { name != "ApplyImmediately" };
    parameters
        .iter()
        .filter(|(name, _)| is_telling(name))
        .map(|(name, value)| format!("{name}: {}", brief(value)))
        .collect()
}

/// A tag is shown by its key.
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
