//! The fleet for a terminal and for a job summary.

use anstyle::Style;
use holdfast_commands::fleet::{Database, Kind, Maintenance, Report, Surcharge};
use jiff::civil::Date;

use crate::output::style::{self, paint};
use crate::output::{Markdown, Plain};

pub(super) const UNKNOWN: &str = "unknown";
const HEADINGS: [&str; 6] = ["Database", "Version", "Support ends", "Surcharge", "Later", "Stack"];
/// The position of the date among the [`HEADINGS`].
const DATE_COLUMN: usize = 2;

/// `limit` is the last day that `--within` covers.
pub(super) fn text(report: &Report, limit: Option<Date>) -> String {
    let rows: Vec<_> = report.databases.iter().map(|it| cells(report, it).map(|it| Plain(it).to_string())).collect();
    let widths: [_; HEADINGS.len()] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(HEADINGS[column].len(), usize::max)
    });
    let line = |row: &[String], date_tone: Style| {
        let padded = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        let toned = padded.enumerate().map(|(at, cell)| if at == DATE_COLUMN { paint(date_tone, cell) } else { cell });
        toned.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    let mut lines = Vec::new();
    for (database, row) in report.databases.iter().zip(&rows) {
        let tone = match database.support_ends {
            Some(end) if end < report.date => style::BAD,
            Some(end) if limit.is_some_and(|limit| end <= limit) => style::WARNING,
            _ => Style::new(),
        };
        lines.push(line(row, tone));
        lines.push(format!("    {} {}", paint(style::FAINT, "route:"), Plain(route(database))));
        lines.extend(forced(database).map(|it| format!("    {} {}", paint(style::WARNING, "forced:"), Plain(it))));
    }
    if !lines.is_empty() {
        lines.insert(0, paint(style::STRONG, line(&HEADINGS.map(String::from), Style::new())));
        lines.push(String::new());
    }
    lines.extend(summary(report, limit).into_iter().map(|sentence| Plain(sentence).to_string()));
    lines.join("\n")
}

pub(super) fn markdown(report: &Report, limit: Option<Date>) -> String {
    let summary = summary(report, limit).join(" ");
    let mut lines = vec![Markdown(summary).to_string(), String::new()];
    if !report.databases.is_empty() {
        lines.push(format!("| {} | Route | Forced |", HEADINGS.join(" | ")));
        lines.push("| --- ".repeat(HEADINGS.len() + 2) + "|");
    }
    for database in &report.databases {
        let more = [route(database), forced(database).collect::<Vec<_>>().join("; ")];
        let row = cells(report, database).into_iter().chain(more).map(|cell| format!("| {} ", Markdown(cell)));
        lines.push(row.collect::<String>() + "|");
    }
    lines.extend((!report.unread.is_empty()).then(|| "\n### Not read\n".into()));
    lines.extend(report.unread.iter().map(|unread| format!("- {}", Markdown(unread))));
    lines.join("\n")
}

fn cells(report: &Report, database: &Database) -> [String; HEADINGS.len()] {
    let Database { name, region, .. } = database;
    let stack = database.stack.as_ref().zip(database.logical_id.as_ref());
    let manager = if database.is_managed { " (Holdfast)" } else { "" };
    [
        if report.regions.len() > 1 { format!("{region}/{name}") } else { name.clone() },
        version(database),
        match database.support_ends {
            Some(end) if end < report.date => format!("{end} (over)"),
            Some(end) => end.to_string(),
            None => UNKNOWN.into(),
        },
        surcharge(database.surcharge_now, "$"),
        match (surcharge(database.surcharge_later, "$"), database.surcharge_later_from) {
            (later, Some(from)) => format!("{later} from {from}"),
            (later, None) => later,
        },
        stack.map_or_else(|| "none".into(), |(stack, logical_id)| format!("{stack}/{logical_id}{manager}")),
    ]
}

/// With its engine, which a domain's version already names.
pub(super) fn version(Database { kind, engine, version, .. }: &Database) -> String {
    match (kind, version) {
        (_, None) => UNKNOWN.into(),
        (Kind::Domain, Some(version)) => version.clone(),
        (_, Some(version)) => format!("{engine} {version}"),
    }
}

pub(super) fn surcharge(surcharge: Surcharge, currency: &str) -> String {
    match surcharge {
        Surcharge::Unknown => UNKNOWN.into(),
        Surcharge::Dollars { least, most } if least == most => format!("{currency}{most}"),
        Surcharge::Dollars { least, most } => format!("{currency}{least} to {currency}{most}"),
        Surcharge::InstancePrice => "instance price".into(),
    }
}

pub(super) fn route(database: &Database) -> String {
    let major = if database.route_is_major { " (major)" } else { "" };
    match database.route.as_deref() {
        None => UNKNOWN.into(),
        Some([]) => "no upgrade offered".into(),
        Some([newest]) => format!("to {newest}{major}"),
        Some([stops @ .., newest]) => format!("via {} to {newest}{major}", stops.join(", ")),
    }
}

/// What AWS will do unasked.
pub(super) fn forced(database: &Database) -> impl Iterator<Item = String> {
    let maintenance = database.maintenance.iter().map(|Maintenance { date, resource, action, description }| {
        let member = if *resource == database.name { String::new() } else { format!(" of {resource}") };
        let description = description.as_ref().map(|text| format!(" ({text})")).unwrap_or_default();
        format!("{action}{member} from {date}{description}")
    });
    let end = database.support_ends.filter(|_| database.lacks_extended_support());
    maintenance.chain(end.map(|end| format!("a major upgrade after {end}, for lack of extended support")))
}

fn summary(report: &Report, limit: Option<Date>) -> Vec<String> {
    let having = |test: &dyn Fn(&Database) -> bool| report.databases.iter().filter(|it| test(it)).count();
    let found = format!("{} in {}", count(report.databases.len(), "database"), report.regions.join(", "));
    let mut sentences = vec![if report.unread.is_empty() {
        format!("{found}.")
    } else {
        format!("{found}, as far as could be read. The list is incomplete.")
    }];
    if report.databases.is_empty() {
        return sentences;
    }
    let over = having(&|it| it.support_ends.is_some_and(|end| end < report.date));
    let soon = limit.map(|limit| format!(", and ends by {limit} for {} more", report.ending_by(limit) - over));
    let undated = having(&|it| it.support_ends.is_none());
    let undated = (undated > 0).then(|| format!(" Its end is unknown for {undated}."));
    sentences.push(format!(
        "Standard support is over for {over}{}.{}",
        soon.unwrap_or_default(),
        undated.unwrap_or_default()
    ));

    let (least, most) = report.databases.iter().fold((0, 0), |sum, database| match database.surcharge_now {
        Surcharge::Dollars { least, most } => (sum.0 + least, sum.1 + most),
        Surcharge::Unknown | Surcharge::InstancePrice => sum,
    });
    let plus = |surcharge, what, noun| match having(&|it| it.surcharge_now == surcharge) {
        0 => String::new(),
        number => format!(", plus {what} {}", count(number, noun)),
    };
    sentences.push(format!(
        "The surcharge is now about {} a month{}{}.",
        surcharge(Surcharge::Dollars { least, most }, "$"),
        plus(Surcharge::InstancePrice, "the instance price of", "domain"),
        plus(Surcharge::Unknown, "whatever is due for", "database"),
    ));
    sentences.push(format!("Surcharges are estimates for a month, from list prices of {}.", report.table_date));
    sentences
}

pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
