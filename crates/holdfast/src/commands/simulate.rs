//! `holdfast simulate`.

mod databases;
mod markdown;
mod report;
mod text;
mod timeline;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use holdfast_sim::{Deployment, OnFailure, Rejection, Settings, Simulation, StackStatus};
use holdfast_template::Node;

use self::databases::History;
use self::report::{DeploymentReport, Report};
use self::timeline::TimelineReader;
use crate::arguments::{Format, FormatArguments, ParameterArguments, read_template};
use crate::exit::Outcome;
use crate::{output, simulation};

const STACK: &str = "demo";
/// Far beyond the 36 hours that an operation may take, and far from any overflow.
const LONGEST_UPGRADE: Duration = Duration::from_hours(1000);

/// Deploy templates in turn on simulated AWS, with the real provider and no account
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The templates, each an edit of the one before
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

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<Outcome> {
    let report = simulate(arguments)?;
    match arguments.format.format {
        Format::Text => output::print(text::render(&report))?,
        Format::Json => output::print_json(&report)?,
        Format::Markdown => output::print(markdown::render(&report))?,
    }
    Ok(if report.deployments.iter().all(|deployment| deployment.succeeded) {
        Outcome::Success
    } else {
        Outcome::Failure
    })
}

fn simulate(arguments: &Arguments) -> anyhow::Result<Report> {
    let mut deployments = load(&arguments.templates, &arguments.parameters.load()?)?;
    if let Some(last) = deployments.last_mut() {
        last.fail_at_the_end = arguments.fail_last;
    }
    if arguments.no_rollback {
        deployments.iter_mut().for_each(|deployment| deployment.on_failure = OnFailure::DoNothing);
    }
    let mut settings = Settings::default();
    if let Some(time) = arguments.upgrade_time {
        settings.durations = settings.durations.with_upgrades_of(time);
    }
    let mut simulation = simulation::with_provider(settings);
    let mut timeline = TimelineReader::hiding(deployments.iter().flat_map(no_echo_values).collect());
    let mut history = History::default();
    let mut reports = Vec::new();
    for (path, deployment) in arguments.templates.iter().zip(deployments) {
        let start = simulation.cloud().elapsed();
        let status =
            deploy(&mut simulation, deployment).with_context(|| format!("cannot deploy {}", path.display()))?;
        let cloud = simulation.cloud();
        history.observe(&cloud.account);
        reports.push(DeploymentReport {
            template: path.display().to_string(),
            status: status.map(StackStatus::as_str),
            succeeded: status.is_none_or(StackStatus::is_success),
            seconds: (cloud.elapsed() - start).as_secs(),
            timeline: timeline.catch_up(&cloud.record, start),
        });
    }
    let start = simulation.cloud().elapsed();
    simulation.settle();
    let cloud = simulation.cloud();
    history.observe(&cloud.account);
    Ok(Report {
        note: report::NOTE,
        deployments: reports,
        afterwards: timeline.catch_up(&cloud.record, start),
        databases: history.conclude(&cloud),
    })
}

/// Each template gets the parameters that it declares.
fn load(paths: &[PathBuf], parameters: &BTreeMap<String, String>) -> anyhow::Result<Vec<Deployment>> {
    let mut deployments = Vec::new();
    for path in paths {
        let mut deployment = Deployment::new(STACK, read_template(path)?);
        deployment.parameters = parameters.clone();
        deployment.parameters.retain(|name, _| deployment.template.parameter(name).is_some());
        deployments.push(deployment);
    }
    for name in parameters.keys() {
        ensure!(
            deployments.iter().any(|it| it.parameters.contains_key(name)),
            "no template declares the parameter {name}"
        );
    }
    Ok(deployments)
}

fn no_echo_values(deployment: &Deployment) -> impl Iterator<Item = String> {
    deployment.template.parameters().filter(|parameter| parameter.no_echo()).filter_map(|parameter| {
        let default = parameter.default().and_then(Node::as_text).map(str::to_owned);
        deployment.parameters.get(parameter.name()).cloned().or(default)
    })
}

/// Deploys one template, and returns the stack's final status. `None` if there was nothing to update.
fn deploy(simulation: &mut Simulation, deployment: Deployment) -> anyhow::Result<Option<StackStatus>> {
    // A stack whose creation failed can only be deleted, which is what the SAM and CDK commands do too.
    if simulation.cloud().account.stack(STACK).is_some_and(|stack| stack.status == StackStatus::RollbackComplete) {
        simulation.delete(STACK)?;
    }
    match simulation.deploy(deployment) {
        Err(Rejection::NoUpdates) => Ok(None),
        Err(missing @ Rejection::MissingParameters(_)) => bail!("{missing}\nPass each as --parameter KEY=VALUE."),
        status => Ok(Some(status?)),
    }
}
