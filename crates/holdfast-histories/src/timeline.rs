//! A history as text.

use std::fmt::Write;
use std::time::Duration;

use holdfast_sim::{Event, Record};
use serde_json::Value;

use crate::evidence::Evidence;

pub(crate) fn render(evidence: &Evidence) -> String {
    let notes = evidence.notes.iter().map(|it| (it.at, it.kind.name(), format!("{} {}", it.name, it.detail)));
    let log = evidence.log.iter().map(|(at, line)| (*at, "log", line.clone()));
    in_order(notes.chain(log).chain(events(&evidence.record)).collect())
}

pub(crate) fn of_record(record: &Record) -> String {
    in_order(events(record).collect())
}

fn events(record: &Record) -> impl Iterator<Item = (Duration, &'static str, String)> {
    record.timeline.iter().map(|entry| {
        let (source, text) = describe(&entry.event);
        (entry.at, source, text)
    })
}

fn in_order(mut lines: Vec<(Duration, &str, String)>) -> String {
    lines.sort_by_key(|(at, ..)| *at);
    lines.into_iter().fold(String::new(), |mut text, (at, source, line)| {
        let _ = writeln!(text, "{} {source:<8} {}", clock(at), line.trim_end());
        text
    })
}

pub(crate) fn clock(at: Duration) -> String {
    let seconds = at.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn describe(event: &Event) -> (&'static str, String) {
    let or_nothing = |reason: &Option<String>| reason.clone().unwrap_or_default();
    match event {
        Event::Stack { stack, status, reason } => ("stack", format!("{stack} {status} {}", or_nothing(reason))),
        Event::Resource { stack, logical_id, status, reason, .. } => {
            ("resource", format!("{stack}/{logical_id} {status} {}", or_nothing(reason)))
        }
        Event::Write { action, subject, parameters, error, .. } => {
            let refusal = or_nothing(&error.as_ref().map(|error| format!("fails with {error}")));
            ("write", format!("{action} {subject} {} {refusal}", Value::from(parameters.clone())))
        }
        Event::Aws { subject, message } => ("aws", format!("{subject} {message}")),
        Event::Warning(warning) => ("warning", warning.clone()),
    }
}
