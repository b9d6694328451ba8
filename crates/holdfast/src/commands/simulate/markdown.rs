//! The report for a pull request or a job summary.

use super::report::{NO_DATABASES, NO_UPDATES, Report};
use super::timeline::{Kind, Line};
use crate::output::Markdown;

pub(super) fn render(report: &Report) -> String {
    let mut rows = vec![report.note.to_owned()];
    for (heading, lines) in report.sections() {
        rows.push(format!("\n### {}\n", Markdown(heading)));
        rows.push(
            if lines.is_empty() { NO_UPDATES } else { "| Time | Who | What | Details |\n| --: | --- | --- | --- |" }
                .to_owned(),
        );
        rows.extend(lines.iter().map(row));
    }
    rows.push("\n### In the end\n".to_owned());
    rows.extend(report.databases.is_empty().then(|| NO_DATABASES.to_owned()));
    for database in &report.databases {
        rows.push(format!("- **{}**: {}", Markdown(&database.name), Markdown(database.sentences().join(" "))));
    }
    rows.join("\n")
}

fn row(line: &Line) -> String {
    let (subject, event) = (Markdown(&line.subject), Markdown(&line.event));
    let (who, what) = match line.kind {
        Kind::Stack => ("CloudFormation", format!("**{subject} {event}**")),
        Kind::Resource => ("CloudFormation", format!("{subject} {event}")),
        Kind::Write => ("Holdfast", format!("{event} {subject}")),
        Kind::Aws => ("AWS", format!("{subject} {event}")),
        Kind::Warning => ("Simulator", format!("**Warning:** {event}")),
    };
    let details: Vec<_> = line.details.iter().map(|detail| Markdown(detail).to_string()).collect();
    format!("| {} | {who} | {what} | {} |", line.clock(), details.join("<br>"))
}
