//! `holdfast fleet`.

mod render;
mod spreadsheet;

use anyhow::{Context, ensure};
use holdfast_aws::Aws;
use holdfast_commands::fleet;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::arguments::RegionsArguments;
use crate::exit::Outcome;
use crate::output::{self, Plain, style};

/// List every database with its end of support, its surcharge and its upgrade route
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// Exit with status 1 if any standard support ends within this time, such as 90d, 6mo or 1y, or has ended
    #[arg(long, value_name = "TIME", value_parser = period)]
    within: Option<Span>,
    /// Count from this day instead of today, such as 2027-03-01
    #[arg(long, value_name = "DATE")]
    on: Option<Date>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    aws: RegionsArguments,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For a program
    Json,
    /// For a pull request or a job summary
    Markdown,
    /// For a spreadsheet
    Csv,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let today = arguments.on.unwrap_or_else(|| TimeZone::UTC.to_datetime(Timestamp::now()).date());
    let limit = arguments.within.map(|span| today.checked_add(span)).transpose().context("--within is too long")?;
    let regions: Vec<_> = arguments.aws.load().await?.iter().map(Aws::new).collect();

    let note = |text: String| output::progress(style::paint(style::FAINT, Plain(text)));
    note(format!("Reading {}", render::count(regions.len(), "Region")));
    let report = fleet::fleet(&regions, today, |region, databases| {
        note(format!("{region}: {}", render::count(databases, "database")));
    })
    .await;

    match arguments.format {
        Format::Text => output::print(render::text(&report, limit)),
        Format::Markdown => output::print(render::markdown(&report, limit)),
        Format::Json => output::print_json(&report),
        Format::Csv => output::print(spreadsheet::csv(&report)),
    }?;
    let failures: String = report.unread.iter().map(|unread| format!("\n{unread}")).collect();
    ensure!(failures.is_empty(), "the list is incomplete{failures}");
    Ok(if limit.is_some_and(|limit| report.ending_by(limit) > 0) { Outcome::Failure } else { Outcome::Success })
}

fn period(text: &str) -> Result<Span, &'static str> {
    // `6m` is six minutes, which nobody means.
    let is_in_days = |span: &Span| span.years(0).months(0).weeks(0).days(0).is_zero() && !span.is_negative();
    text.parse().ok().filter(is_in_days).ok_or("write days, weeks, months or years, such as 90d, 12w, 6mo or 1y")
}
