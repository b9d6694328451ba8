//! The fleet as CSV, in which a spreadsheet finds dates and numbers only where they are meant.

use holdfast_commands::fleet::{Database, Report};
use jiff::civil::Date;

use super::render::{self, UNKNOWN};
use crate::output::Plain;

type Column = (&'static str, fn(&Database) -> String);

const COLUMNS: [Column; 15] = [
    ("region", |it| text(&it.region)),
    ("kind", |it| it.kind.noun().into()),
    ("name", |it| text(&it.name)),
    ("stack", |it| it.stack.as_deref().map(text).unwrap_or_default()),
    ("logicalId", |it| it.logical_id.as_deref().map(text).unwrap_or_default()),
    ("managed", |it| it.is_managed.to_string()),
    ("engine", |it| text(&it.engine)),
    // Without its engine, 16.10 would be read as the number 16.1.
    ("version", |it| text(&render::version(it))),
    ("supportEnds", |it| date(it.support_ends)),
    ("extendedSupportEnds", |it| date(it.extended_support_ends)),
    ("estimatedSurchargeNow", |it| render::surcharge(it.surcharge_now, "")),
    ("estimatedSurchargeLater", |it| render::surcharge(it.surcharge_later, "")),
    ("surchargeLaterFrom", |it| it.surcharge_later_from.map(|from| from.to_string()).unwrap_or_default()),
    ("forced", |it| text(&render::forced(it).collect::<Vec<_>>().join("; "))),
    ("route", |it| text(&render::route(it))),
];

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub(super) fn csv(report: &Report) -> String {
    let headings = COLUMNS.map(|(heading, _)| heading).join(",");
    let rows = report.databases.iter().map(|database| COLUMNS.map(|(_, cell)| quoted(cell(database))).join(","));
    std::iter::once(headings).chain(rows).collect::<Vec<_>>().join("\n")
}

/// No cell holds a line break, since [`text`] spells those out.
fn quoted(cell: String) -> String {
    if cell.contains([',', ';', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

fn date(date: Option<Date>) -> String {
    date.map_or_else(|| UNKNOWN.into(), |date| date.to_string())
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula, a number, a truth value or a date.
fn text(text: &str) -> String {
    let shown = Plain(text).to_string();
    let lower = shown.to_lowercase();
    let (word, rest) = lower.split_at(lower.find(|next: char| !next.is_alphabetic()).unwrap_or(lower.len()));
    let is_month = word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
    let is_misread = match rest {
        "" => ["true", "false"].contains(&word),
        _ => word.is_empty() || (is_month && !rest.contains(char::is_alphabetic)),
    };
    if is_misread { format!("'{shown}") } else { shown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_would_be_misread_gets_an_apostrophe() {
        for misread in ["=1+1", "+a", "-a", "@a", " =a", "\u{ff1d}1", "007", "1E5", "TRUE", "dec-1", "March-2024"] {
            assert_eq!(text(misread), format!("'{misread}"));
        }
        for plain in ["", "orders", "db-1", "may", "mar-orders", "true-north", "to 16.10"] {
            assert_eq!(text(plain), plain);
        }
        assert_eq!(text("\t=1\r\n"), r"'\t=1\r\n");
    }
}
