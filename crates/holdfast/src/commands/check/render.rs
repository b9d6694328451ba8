//! Findings for a terminal, for a pull request, and as SARIF.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use holdfast_commands::check::Severity;

use super::{Located, Report};
use crate::output::{Markdown, Plain, sarif};

/// Wide enough that the renderer never shortens a line. An excerpt is already cut to size.
const WIDTH: usize = 2000;

pub(super) fn text(report: &Report) -> String {
    let findings = report.findings.iter().map(annotated);
    findings.chain([summary(report)]).collect::<Vec<_>>().join("\n\n")
}

fn annotated(located @ Located { file, finding, .. }: &Located) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let source = &finding.source;
    let [before, marked, after] = [&source.before, &source.marked, &source.after].map(|part| shown(part));
    let snippet = Snippet::source(format!("{before}{marked}{after}"))
        .line_start(finding.line)
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
    let title = level.primary_title(Plain(headline(located)).to_string()).id(finding.rule.name());
    let path = Plain(file).to_string();
    // The renderer derives the column from the snippet's text.
    // If that text is cut or masked, give the column explicitly.
    let group = if before.chars().count() + 1 == finding.column {
        title.element(snippet.path(path))
    } else {
        title.element(Origin::path(path).line(finding.line).char_column(finding.column)).element(snippet)
    };
    let group = group.element(Level::HELP.with_name("fix").message(Plain(&finding.fix).to_string()));
    Renderer::styled().term_width(WIDTH).render(&[group])
}

pub(super) fn markdown(report: &Report) -> String {
    let mut lines = vec![format!("**holdfast check:** {}", summary(report))];
    if !report.findings.is_empty() {
        lines.push("\n| Severity | Where | Finding | Source | Fix |\n| --- | --- | --- | --- | --- |".into());
    }
    lines.extend(report.findings.iter().map(|located @ Located { file, finding, .. }| {
        let severity = match finding.severity {
            Severity::Error => "**error**",
            Severity::Warning => "warning",
        };
        format!(
            "| {severity} | {}:{} | {} (`{}`) | {} | {} |",
            Markdown(file),
            finding.line,
            Markdown(headline(located)),
            finding.rule.name(),
            Markdown(finding.source.to_string().replace('\t', " ")),
            Markdown(&finding.fix),
        )
    }));
    lines.join("\n")
}

pub(super) fn sarif(report: &Report, failures: &[anyhow::Error]) -> serde_json::Value {
    let findings = report.findings.iter().map(|located @ Located { file, finding, .. }| sarif::Finding {
        rule: finding.rule.name(),
        level: match finding.severity {
            Severity::Error => sarif::Level::Error,
            Severity::Warning => sarif::Level::Warning,
        },
        message: format!("{}. {}", headline(located), finding.fix),
        file: Path::new(file),
        position: Some((finding.line, finding.column)),
        resource: located.resource(),
    });
    sarif::log("check", &Vec::from_iter(findings), &Vec::from_iter(failures.iter().map(|it| format!("{it:#}"))))
}

fn shown(source: &str) -> String {
    Plain(source.replace('\t', " ")).to_string()
}

fn headline(located: &Located) -> String {
    let message = &located.finding.message;
    located.resource().map_or_else(|| message.clone(), |resource| format!("{resource}: {message}"))
}

fn summary(report: &Report) -> String {
    let count = |number: usize, noun| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let checked = count(report.templates, "template");
    let found = match (report.errors, report.warnings) {
        (0, 0) => format!("No findings in {checked}."),
        (errors, warnings) => format!("{} and {} in {checked}.", count(errors, "error"), count(warnings, "warning")),
    };
    match report.unreadable.len() {
        0 => found,
        files => format!("{found} {} could not be read.", count(files, "other file")),
    }
}
