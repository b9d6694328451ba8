//! `holdfast simulate`.

mod account;
mod databases;
mod markdown;
mod no_echo;
mod report;
mod stacks;
mod text;
mod timeline;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::anyhow;
use holdfast_sim::{OnFailure, Settings};

use self::account::Account;
use self::no_echo::Mask;
use self::report::{DeploymentReport, Report};
use self::stacks::Step;
use crate::arguments::{Format, FormatArguments, ParameterArguments};
use crate::exit::Outcome;
use crate::output;

/// Far beyond the 36 hours that an operation may take, and far from any overflow.
const LONGEST_UPGRADE: Duration = Duration::from_hours(1000);

/// Deploy templates in turn on simulated AWS, with the real provider and no account
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The templates or cdk.out directories, each an edit of the one before
    #[arg(required = true, value_name = "TEMPLATE")]
    templates: Vec<PathBuf>,
    /// Fail the last deployment after its databases are done, to show what a rollback leaves
    #[arg(long)]
    fail_last: bool,
    /// Leave a failed deployment as it is, as --disable-rollback does, so that the next template retries it
    #[arg(long)]
    no_rollback: bool,
    /// How long each hop of an upgrade takes, such as 90m or 3h
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    upgrade_time: Option<Duration>,
    /// When the first deployment begins, which decides whether a maintenance window is open [default: 2026-01-05T09:00Z]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    start: Option<SystemTime>,
    #[command(flatten)]
    parameters: ParameterArguments,
    #[command(flatten)]
    format: FormatArguments,
}

fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = text.parse::<jiff::SignedDuration>().ok().and_then(|signed| Duration::try_from(signed).ok());
    let most = LONGEST_UPGRADE.as_secs() / 3600;
    duration
        .filter(|it| *it <= LONGEST_UPGRADE)
        .ok_or_else(|| format!("expected a time such as 90m or 3h, of at most {most}h"))
}

fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    let seconds = text.parse::<jiff::Timestamp>().ok().and_then(|time| u32::try_from(time.as_second()).ok());
    let time = seconds.map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into()));
    time.ok_or("expected a time such as 2026-01-11T02:30Z, between 1970 and 2106")
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<Outcome> {
    let report = simulate(arguments)?;
    match arguments.format.format {
        Format::Text => output::print(text::render(&report))?,
        Format::Json => output::print_json(&report)?,
        Format::Markdown => output::print(markdown::render(&report))?,
    }
    Ok(if report.is_success() { Outcome::Success } else { Outcome::Failure })
}

fn simulate(arguments: &Arguments) -> anyhow::Result<Report> {
    let mut steps = stacks::load(&arguments.templates, &arguments.parameters.load()?)?;
    if let Some(last) = steps.last_mut().and_then(Step::stack_to_fail) {
        last.deployment.fail_at_the_end = arguments.fail_last;
    }
    if arguments.no_rollback {
        let stacks = steps.iter_mut().flat_map(|step| &mut step.stacks);
        stacks.for_each(|stack| stack.deployment.on_failure = OnFailure::DoNothing);
    }
    let mut settings = Settings::default();
    settings.start = arguments.start.unwrap_or(settings.start);
    if let Some(time) = arguments.upgrade_time {
        settings.durations = settings.durations.with_upgrades_of(time);
    }
    let delimiters = no_echo::delimiters(steps.iter().flat_map(Step::templates));
    let mut accounts = BTreeMap::new();
    let deployments = deploy(steps, &mut accounts, &settings);
    let mask = Mask::new(accounts.values().flat_map(Account::no_echo_values), &delimiters);
    // The context names only files and stacks, and a gap in such a name would give the value away.
    let hidden = |error: anyhow::Error| anyhow!(mask.hide(&error.root_cause().to_string())).context(error.to_string());
    let mut report = Report::new(deployments.map_err(hidden)?);
    for account in accounts.into_values() {
        let (afterwards, databases) = account.conclude();
        report.afterwards.extend(afterwards);
        report.databases.extend(databases);
    }
    report.hide(&mask);
    Ok(report)
}

/// Each environment of a cloud assembly gets an account of its own, since names repeat between them.
fn deploy(
    steps: Vec<Step>,
    accounts: &mut BTreeMap<Option<String>, Account>,
    settings: &Settings,
) -> anyhow::Result<Vec<DeploymentReport>> {
    let mut reports = Vec::new();
    for (step, number) in steps.into_iter().zip(1..) {
        for stack in step.stacks {
            let account = accounts.entry(stack.environment.clone()).or_insert_with(|| Account::new(settings.clone()));
            let report = account.deploy(&step.source, number, stack)?;
            let has_failed = !report.succeeded;
            reports.push(report);
            // As `cdk deploy` does.
            if has_failed {
                break;
            }
        }
    }
    Ok(reports)
}
