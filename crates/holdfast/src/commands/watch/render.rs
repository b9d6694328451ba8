//! A deployment as text and as Markdown.

use std::fmt::Write;

use holdfast_commands::watch::{Report, State, Task, Work};

use crate::output::{Markdown, Plain, style};

/// The deployment as it stands, with its time so far.
pub(super) fn picture(report: &Report) -> String {
    let time = style::paint(style::FAINT, time_so_far(report));
    // A terminal shows only the top of a picture that is too tall, so what still runs comes first.
    let (running, ended): (Vec<_>, Vec<_>) = report.work.iter().partition(|work| work.state == State::Running);
    format!("{time}  {}{}", headline(report), running.into_iter().chain(ended).map(block).collect::<String>())
}

pub(super) fn text(report: &Report) -> String {
    if report.work.is_empty() {
        return format!("{}\n\nNo Holdfast resource got a request.", headline(report));
    }
    headline(report) + &report.work.iter().map(block).collect::<String>()
}

pub(super) fn markdown(report: &Report) -> String {
    let mut text = format!("**{}** is in `{}`.", Markdown(&report.stack), report.stack_status);
    text.extend(report.reason.as_ref().map(|reason| format!(" {}", Markdown(reason))));
    if !report.work.is_empty() {
        text.push_str("\n\n| Resource | Request | Time | Notes |\n| --- | --- | --- | --- |");
    }
    for work in &report.work {
        let (name, notes) = (Markdown(name(work)), Markdown(&work.text));
        let _ = write!(text, "\n| {name} | {} | {} | {notes} |", phase(work), clock(work.seconds));
    }
    text
}

pub(super) fn headline(report: &Report) -> String {
    let tone = match report.is_success {
        None => style::STRONG,
        Some(true) => style::GOOD,
        Some(false) => style::BAD,
    };
    let reason = report.reason.as_ref().map(|reason| format!("  {}", Plain(reason))).unwrap_or_default();
    format!("{}  {}{reason}", Plain(&report.stack), style::paint(tone, &report.stack_status))
}

/// One request on one line. It has no time, so that it changes only when the request does.
pub(super) fn line(work: &Work) -> String {
    let mut line = format!("{}  {}", Plain(&work.resource), painted_phase(work));
    if !work.text.is_empty() {
        let _ = write!(line, ": {}", Plain(&work.text));
    }
    if !work.remaining.is_empty() {
        line += &style::paint(style::FAINT, format_args!(". To do: {}", Plain(work.remaining.join("; "))));
    }
    line
}

fn block(work: &Work) -> String {
    let (name, time) =
        (style::paint(style::STRONG, Plain(name(work))), style::paint(style::FAINT, clock(work.seconds)));
    let mut block = format!("\n\n{name}  {}  {time}", painted_phase(work));
    if !work.text.is_empty() {
        let lead = if work.state == State::Running { "now    " } else { "" };
        let _ = write!(block, "\n  {lead}{}", Plain(&work.text));
    }
    for action in &work.remaining {
        let _ = write!(block, "\n  {}", style::paint(style::FAINT, format_args!("to do  {}", Plain(action))));
    }
    block
}

fn name(Work { resource, database, .. }: &Work) -> String {
    database.as_ref().map_or_else(|| resource.clone(), |database| format!("{resource} ({database})"))
}

fn painted_phase(work: &Work) -> String {
    match work.state {
        State::Running => Plain(phase(work)).to_string(),
        State::Succeeded => style::paint(style::GOOD, phase(work)),
        State::Failed => style::paint(style::BAD, phase(work)),
    }
}

/// A Delete that succeeds may have kept its database, so no task is put in the past tense.
fn phase(work: &Work) -> String {
    let task = match work.task {
        Task::Create => "create",
        Task::Update => "update",
        Task::Rollback => "rollback",
        Task::Delete => "delete",
        Task::Relay => "relay",
    };
    match (work.state, &work.relay) {
        (State::Running, Some(relay)) => format!("{task} (relay {relay})"),
        (State::Running, None) => task.into(),
        (State::Succeeded, _) => format!("{task} done"),
        (State::Failed, _) => format!("{task} failed"),
    }
}

pub(super) fn time_so_far(report: &Report) -> String {
    clock(report.observed.duration_since(report.began).as_secs().try_into().unwrap_or(0))
}

fn clock(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

#[cfg(test)]
pub(super) mod tests {
    use anstream::adapter::strip_str;

    use super::*;

    pub(crate) fn upgrading() -> Report {
        let cluster = Work {
            resource: "Data/Database".into(),
            database: Some("orders".into()),
            operation: "shop-data-database-1".into(),
            task: Task::Update,
            state: State::Running,
            text: "orders is upgrading".into(),
            remaining: vec!["upgrade orders to 17.6".into(), "reboot orders-a".into()],
            relay: Some("Hour2".into()),
            seconds: 3900,
        };
        let domain = Work {
            resource: "Search".into(),
            database: None,
            operation: "shop-search-1".into(),
            state: State::Failed,
            text: "AWS says: a|b <i>\u{1b}[2J".into(),
            remaining: Vec::new(),
            relay: None,
            seconds: 75,
            ..cluster.clone()
        };
        Report {
            stack: "shop".into(),
            stack_status: "UPDATE_IN_PROGRESS".into(),
            reason: None,
            is_success: None,
            began: "2026-12-01T10:00:00Z".parse().unwrap(),
            observed: "2026-12-01T11:05:10Z".parse().unwrap(),
            work: vec![domain, cluster],
        }
    }

    #[test]
    fn the_picture_puts_what_runs_first_and_keeps_text_as_text() {
        insta::assert_snapshot!(strip_str(&picture(&upgrading())));
    }

    #[test]
    fn markdown_keeps_text_as_text() {
        insta::assert_snapshot!(markdown(&upgrading()));
    }
}
