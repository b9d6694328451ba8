//! A stack's status for a terminal and for a job summary.

use anstyle::Style;
use holdfast_commands::status::{Database, Drift, Report, Withheld};

use crate::output::style::{self, paint};
use crate::output::{Markdown, Plain};

const LEFTOVERS: &str = "Leftovers that cost money";
const WITHHELD: &str = "In use, or not known to be a leftover";

pub(super) fn text(report: &Report) -> String {
    let mut blocks = vec![format!("Stack {} is {}.", paint(style::STRONG, Plain(&report.stack)), Plain(state(report)))];
    for database in &report.databases {
        let heading = format!("{} {}", paint(style::STRONG, Plain(label(report, database))), Plain(identity(database)));
        let lines =
            findings(database).map(|(tone, label, text)| format!("\n    {} {}", paint(tone, label), Plain(text)));
        blocks.push(heading + &lines.collect::<String>());
    }
    blocks.extend((!report.withheld.is_empty()).then(|| paint(style::STRONG, format!("{WITHHELD}:"))));
    blocks.extend(report.withheld.iter().map(|it| Plain(why_it_stays(it)).to_string()));
    blocks.extend((!report.leftovers.is_empty()).then(|| paint(style::STRONG, format!("{LEFTOVERS}:"))));
    for leftover in &report.leftovers {
        let commands: String = leftover.removal.iter().map(|command| format!("\n    {}", Plain(command))).collect();
        blocks.push(format!("{} is {}. To remove it:{commands}", Plain(&leftover.name), Plain(&leftover.description)));
    }
    blocks.push(paint(if report.is_well { style::GOOD } else { style::BAD }, summary(report)));
    blocks.join("\n\n")
}

pub(super) fn markdown(report: &Report) -> String {
    let mut blocks =
        vec![format!("**Stack {} is {}. {}**", Markdown(&report.stack), Markdown(state(report)), summary(report))];
    let databases = report.databases.iter().map(|database| {
        let lines: String =
            findings(database).map(|(_, label, text)| format!("\n  - {label} {}", Markdown(text))).collect();
        format!("- **{}** {}{lines}", Markdown(label(report, database)), Markdown(identity(database)))
    });
    blocks.push(databases.collect::<Vec<_>>().join("\n"));
    blocks.extend((!report.withheld.is_empty()).then(|| format!("### {WITHHELD}")));
    blocks.extend(report.withheld.iter().map(|it| Markdown(why_it_stays(it)).to_string()));
    blocks.extend((!report.leftovers.is_empty()).then(|| format!("### {LEFTOVERS}")));
    for leftover in &report.leftovers {
        blocks.push(format!("{} is {}. To remove it:", Markdown(&leftover.name), Markdown(&leftover.description)));
        blocks.push(leftover.removal.iter().map(|it| format!("    {}", Plain(it))).collect::<Vec<_>>().join("\n"));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn why_it_stays(Withheld { name, description, reason }: &Withheld) -> String {
    format!("{name} is {description}. Leave it, since {reason}.")
}

fn state(report: &Report) -> &str {
    report.stack_status.as_deref().unwrap_or("deleted")
}

/// The logical id, after those of the nested stacks that lead to it.
fn label(report: &Report, database: &Database) -> String {
    let path = format!("{}/{}", database.stack, database.logical_id);
    path.strip_prefix(&format!("{}/", report.stack)).unwrap_or(&path).to_owned()
}

fn identity(Database { type_name, name, version, .. }: &Database) -> String {
    let version = version.as_ref().map(|version| format!(" is on {version}")).unwrap_or_default();
    format!("({type_name} {name}){version}")
}

fn findings(database: &Database) -> impl Iterator<Item = (Style, &'static str, String)> {
    let shown = |Drift { property, live, template }: &Drift| {
        format!("{property} is {}, and the template says {template}", live.as_deref().unwrap_or("not set"))
    };
    let lists = [
        (style::BAD, "problem:", database.problems.clone()),
        (style::BAD, "drift:", database.drift.iter().map(shown).collect()),
        (style::WARNING, "running:", database.running.clone()),
        (style::WARNING, "pending:", database.pending.iter().map(shown).collect()),
        (style::FAINT, "note:", database.notes.clone()),
    ];
    lists.into_iter().flat_map(|(tone, label, texts)| texts.into_iter().map(move |text| (tone, label, text)))
}

fn summary(report: &Report) -> String {
    let is_managed = |database: &Database| database.type_name.starts_with("Custom::");
    let count = report.databases.iter().filter(|it| !it.drift.is_empty() || !it.problems.is_empty()).count();
    let verdict = match count {
        0 if report.databases.iter().any(is_managed) => "No drift.".into(),
        0 => "Holdfast manages no database here.".into(),
        1 => "1 database needs a look.".into(),
        count => format!("{count} databases need a look."),
    };
    let has_native = !report.databases.iter().all(is_managed);
    verdict + if has_native { " For the native ones, run CloudFormation's drift detection." } else { "" }
}
