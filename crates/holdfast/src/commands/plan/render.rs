//! A plan for a terminal and for a pull request.

use std::collections::BTreeMap;

use anstyle::Style;
use holdfast_commands::plan::{Change, Entry, Report, Verdict};

use crate::output::style::{self, paint};
use crate::output::{Markdown, Plain};

pub(super) fn text(report: &Report) -> String {
    let (quiet, told): (Vec<_>, Vec<_>) = report.resources.iter().partition(|entry| is_quiet(entry));
    let mut blocks: Vec<_> = told.into_iter().map(block).collect();
    if !quiet.is_empty() {
        let names: Vec<_> = quiet.iter().map(|entry| Plain(label(entry)).to_string()).collect();
        blocks.push(paint(style::FAINT, format!("Unchanged: {}", names.join(", "))));
    }
    let assumptions = other_assumptions(report).map(|it| format!("{} {}", paint(style::FAINT, "assumes:"), Plain(it)));
    blocks.extend(Some(Vec::from_iter(assumptions).join("\n")).filter(|block| !block.is_empty()));
    blocks.extend(report.warnings.iter().map(|it| format!("{} {}", paint(style::WARNING, "warning:"), Plain(it))));
    blocks.push(paint(if report.is_safe { style::STRONG } else { style::BAD }, summary(report)));
    blocks.join("\n\n")
}

fn block(entry: &Entry) -> String {
    let (sign, predicate) = wording(entry.verdict);
    let tone = tone(entry);
    let heading = format!(
        "{} {} {} {}",
        paint(tone, sign),
        paint(style::STRONG, Plain(label(entry))),
        paint(tone, predicate),
        paint(style::FAINT, format!("({})", Plain(identity(entry)))),
    );
    let width = entry.changes.iter().map(|change| change.property.chars().count()).max().unwrap_or_default();
    let changes = entry.changes.iter().map(|change| {
        let Change { property, old, new, .. } = change;
        let remark = remark(change).map(|remark| paint(style::WARNING, format!("  # {remark}"))).unwrap_or_default();
        format!("{:width$}  {} -> {}{remark}", Plain(property), Plain(old), Plain(new))
    });
    let steps = (1..).zip(&entry.steps).map(|(number, step)| {
        let remark = if step.interrupts { paint(style::WARNING, "  # interrupts service") } else { String::new() };
        format!("{number}. {}{remark}", Plain(capitalised(&step.action)))
    });
    let labelled = |label: &'static str, items: &[String]| -> Vec<_> {
        items.iter().map(|item| format!("{} {}", paint(style::FAINT, label), Plain(item))).collect()
    };
    let paragraphs = [
        changes.collect(),
        steps.collect(),
        entry.reasons.iter().map(|reason| Plain(reason).to_string()).collect(),
        [labelled("note:", &entry.notes), labelled("assumes:", &entry.assumptions)].concat(),
    ];
    let indented =
        paragraphs.iter().filter(|it: &&Vec<_>| !it.is_empty()).map(|it| format!("    {}", it.join("\n    ")));
    [heading].into_iter().chain(indented).collect::<Vec<_>>().join("\n\n")
}

pub(super) fn markdown(report: &Report) -> String {
    let mut blocks = vec![format!("**{}**", summary(report))];
    let rows = report.resources.iter().map(|entry| {
        let verdict = entry.verdict.name();
        let verdict = if entry.is_safe { verdict.to_owned() } else { format!("**{verdict}**") };
        format!("\n| {} | {} | {verdict} |", Markdown(label(entry)), Markdown(identity(entry)))
    });
    if !report.resources.is_empty() {
        blocks.push(format!("| Resource | Database | Verdict |\n| --- | --- | --- |{}", rows.collect::<String>()));
    }
    blocks.extend(report.warnings.iter().map(|warning| format!("> **Warning:** {}", Markdown(warning))));
    let assumptions = other_assumptions(report).map(|clause| format!("- This assumes that {}.", Markdown(clause)));
    blocks.push(Vec::from_iter(assumptions).join("\n"));
    for entry in report.resources.iter().filter(|entry| !is_quiet(entry)) {
        blocks.push(format!("### {} {}", Markdown(label(entry)), wording(entry.verdict).1));
        blocks.extend(entry.reasons.iter().map(|reason| Markdown(reason).to_string()));
        let rows = entry.changes.iter().map(|change| {
            let [property, old, new] = [&change.property, &change.old, &change.new].map(Markdown);
            format!("\n| {property} | {old} | {new} | {} |", remark(change).unwrap_or_default())
        });
        let header =
            if entry.changes.is_empty() { "" } else { "| Property | Old | New | |\n| --- | --- | --- | --- |" };
        let steps = (1..).zip(&entry.steps).map(|(number, step)| {
            let remark = if step.interrupts { " **(interrupts service)**" } else { "" };
            format!("{number}. {}{remark}", Markdown(capitalised(&step.action)))
        });
        let notes = entry.notes.iter().map(|note| format!("- {}", Markdown(note)));
        let assumptions = entry.assumptions.iter().map(|clause| format!("- This assumes that {}.", Markdown(clause)));
        blocks.push(format!("{header}{}", rows.collect::<String>()));
        blocks.push(steps.collect::<Vec<_>>().join("\n"));
        blocks.push(notes.chain(assumptions).collect::<Vec<_>>().join("\n"));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

/// The construct that the user wrote, or else the logical id under its stack.
pub(super) fn label(entry: &Entry) -> String {
    entry.construct_path.clone().unwrap_or_else(|| entry.path())
}

/// The assumptions that no entry's own block shows.
fn other_assumptions(report: &Report) -> impl Iterator<Item = String> {
    let quiet = report.resources.iter().filter(|entry| is_quiet(entry));
    let of_entries = quiet.flat_map(|entry| entry.assumptions.iter().map(|it| format!("for {}, {it}", label(entry))));
    of_entries.chain(report.assumptions.iter().cloned())
}

pub(super) fn is_quiet(entry: &Entry) -> bool {
    entry.verdict == Verdict::Unchanged && entry.changes.is_empty() && entry.is_safe
}

pub(super) fn wording(verdict: Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Create => ("+", "is added"),
        Verdict::InPlace => ("~", "changes in place"),
        Verdict::Retain => ("<", "leaves the stack, and is kept"),
        Verdict::Replace => ("-/+", "is replaced"),
        Verdict::Delete => ("-", "is deleted"),
        Verdict::Refused => ("x", "is refused"),
        Verdict::Unknown => ("?", "has an unknown outcome"),
        Verdict::Unchanged => ("=", "stays as it is"),
    }
}

fn tone(entry: &Entry) -> Style {
    match entry.verdict {
        _ if !entry.is_safe => style::BAD,
        Verdict::Create | Verdict::Unchanged => style::GOOD,
        _ => style::WARNING,
    }
}

fn identity(entry: &Entry) -> String {
    let name = entry.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let path = entry.construct_path.as_ref().map(|_| format!(", {}", entry.path())).unwrap_or_default();
    format!("{}{name}{path}", entry.type_name)
}

fn remark(change: &Change) -> Option<&'static str> {
    let remarks = [
        (change.replaces, "forces replacement"),
        (change.is_drift, "undoes drift"),
        (!change.is_certain, "may be the same"),
    ];
    remarks.into_iter().find_map(|(applies, remark)| applies.then_some(remark))
}

fn capitalised(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn summary(report: &Report) -> String {
    if report.resources.is_empty() {
        return "Plan: neither template has a cluster, an instance or a domain.".into();
    }
    let mut counts = BTreeMap::new();
    report.resources.iter().for_each(|entry| *counts.entry(entry.verdict).or_insert(0) += 1);
    let counts: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} {}", verdict.name())).collect();
    let judgement = match report.resources.iter().filter(|entry| !entry.is_safe).count() {
        0 => "No data is lost.".into(),
        1 => "Not safe to deploy: 1 resource needs a look.".into(),
        count => format!("Not safe to deploy: {count} resources need a look."),
    };
    format!("Plan: {}. {judgement}", counts.join(", "))
}
