//! A plan on the lines of a pull request.

use std::path::Path;

use holdfast_commands::plan::Report;

use super::render::{is_quiet, label, wording};
use crate::output::sarif::{self, Finding, Level};

/// A result's rule is its verdict. What has no place in a file is shown at the top of `application`.
pub(super) fn log(report: &Report, application: &Path) -> serde_json::Value {
    let top = if application.is_dir() { application.join("manifest.json") } else { application.into() };
    let entries = report.resources.iter().filter(|entry| !is_quiet(entry) || !entry.assumptions.is_empty());
    let entries = entries.map(|entry| {
        let changes = entry.changes.iter().map(|it| format!("{}: {} -> {}", it.property, it.old, it.new));
        let lines = [format!("{} {}.", label(entry), wording(entry.verdict).1)].into_iter().chain(changes);
        let lines = lines.chain(entry.reasons.iter().chain(&entry.notes).cloned());
        let interrupts = entry.steps.iter().any(|step| step.interrupts);
        Finding {
            rule: entry.verdict.name(),
            level: match entry.is_safe {
                false => Level::Error,
                true if interrupts => Level::Warning,
                true => Level::Note,
            },
            message: Vec::from_iter(
                lines
                    .chain(interrupts.then(|| "This interrupts service.".into()))
                    .chain(entry.assumptions.iter().map(|clause| assumption(clause))),
            )
            .join("\n"),
            file: entry.location.as_ref().map_or(&top, |it| &it.file),
            position: entry.location.as_ref().map(|it| (it.line, it.column)),
            resource: Some(entry.path()),
        }
    });
    let general = |rule, level, message| Finding { rule, level, message, file: &top, position: None, resource: None };
    let warnings = report.warnings.iter().map(|warning| general("warning", Level::Warning, warning.clone()));
    let assumptions = report.assumptions.iter().map(|clause| general("assumption", Level::Note, assumption(clause)));
    sarif::log("plan", &Vec::from_iter(entries.chain(warnings).chain(assumptions)), &[])
}

fn assumption(clause: &str) -> String {
    format!("This assumes that {clause}.")
}
