//! The report for a terminal.

use anstyle::Style;

use holdfast_aws::stacks::status;

use super::report::{NO_DATABASES, NO_UPDATES, Report};
use super::timeline::{Kind, Line};
use crate::output::Plain;
use crate::output::style::{BAD, FAINT, GOOD, STRONG, WARNING, paint};

/// Reasons are wrapped to this many characters, so that they fit a terminal of 120 beside their indent.
const WIDTH: usize = 90;
/// Wide enough for `99:59:59`.
const CLOCK_WIDTH: usize = 8;

pub(super) fn render(report: &Report) -> String {
    let mut rows = vec![
        paint(FAINT, report.note),
        paint(FAINT, "A line with -> is a write by Holdfast, and one with * is news from AWS."),
    ];
    for (heading, lines) in report.sections() {
        rows.extend([String::new(), paint(STRONG, Plain(heading))]);
        rows.extend(lines.is_empty().then(|| format!("  {NO_UPDATES}")));
        rows.extend(lines.iter().flat_map(timeline_rows));
    }
    rows.extend([String::new(), paint(STRONG, "In the end")]);
    rows.extend(report.databases.is_empty().then(|| format!("  {NO_DATABASES}")));
    for database in &report.databases {
        rows.push(format!("  {}", paint(if database.safe { STRONG } else { BAD }, Plain(&database.name))));
        rows.extend(database.sentences().iter().map(|sentence| format!("    {}", Plain(sentence))));
    }
    rows.join("\n")
}

fn timeline_rows(line: &Line) -> Vec<String> {
    let (subject, event) = (Plain(&line.subject), Plain(&line.event));
    let (indent, what) = match line.kind {
        Kind::Stack => (2, format!("{} {}", paint(STRONG, subject), paint(status_style(&line.event), event))),
        Kind::Resource => (4, format!("  {subject} {}", paint(status_style(&line.event), event))),
        Kind::Write => (9, format!("    -> {event} {subject}")),
        Kind::Aws => (9, format!("     * {subject} {event}")),
        Kind::Warning => (2, format!("  {} {event}", paint(WARNING, "warning:"))),
    };
    let clock = paint(FAINT, format_args!("{:>CLOCK_WIDTH$}", line.clock()));
    let style = if line.kind == Kind::Write { FAINT } else { Style::new() };
    let details = line.details.iter().flat_map(|detail| wrap(&Plain(detail).to_string()));
    let details = details.map(|row| format!("{:CLOCK_WIDTH$}  {:indent$}{}", "", "", paint(style, row)));
    [format!("{clock}  {what}")].into_iter().chain(details).collect()
}

fn status_style(status: &str) -> Style {
    match status {
        _ if status::has_failed(status) => BAD,
        _ if status::is_rollback(status) => WARNING,
        _ if status::is_complete(status) => GOOD,
        _ => Style::new(),
    }
}

fn wrap(text: &str) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match rows.last_mut().filter(|row| row.chars().count() + word.chars().count() < WIDTH) {
            Some(row) => row.extend([" ", word]),
            None => rows.push(word.to_owned()),
        }
    }
    rows
}
