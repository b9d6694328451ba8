//! `holdfast rehearse`.

mod render;
mod terminal;

use std::path::{Path, PathBuf};

use holdfast_aws::Aws;
use holdfast_commands::rehearse::{self, Afterwards, Disposal, Location, Target};

use crate::arguments::{AwsArguments, Format, FormatArguments, ParameterArguments, read_template};
use crate::exit::{self, Outcome};
use crate::output::{self, Markdown, Plain};

/// Try a database's upgrade on a clone, and leave the database as it is
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The template with the new version
    #[arg(value_name = "NEW", required_unless_present = "discard")]
    template: Option<PathBuf>,
    /// The stack that holds the cluster or instance
    #[arg(long, value_name = "NAME")]
    stack: String,
    /// The database's logical id, if there are several to choose from
    #[arg(long, value_name = "LOGICAL_ID")]
    resource: Option<String>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    /// Keep the clone, to test against it
    #[arg(long)]
    keep: bool,
    /// Only remove the clone that an earlier run left
    #[arg(long, conflicts_with_all = ["template", "keep"])]
    discard: bool,
    #[command(flatten)]
    parameters: ParameterArguments,
    #[command(flatten)]
    format: FormatArguments,
    #[command(flatten)]
    aws: AwsArguments,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let target = Target { stack: &arguments.stack, logical_id: arguments.resource.as_deref() };
    match &arguments.template {
        Some(path) => rehearse(&arguments, target, path).await,
        None => discard(&arguments, target).await,
    }
}

async fn rehearse(arguments: &Arguments, target: Target<'_>, path: &Path) -> anyhow::Result<Outcome> {
    let template = read_template(path)?;
    let parameters = arguments.parameters.load()?;
    let aws = Aws::new(&arguments.aws.load().await?);
    let rehearsal = match rehearse::prepare(&aws, target, &template, &parameters).await {
        Ok(rehearsal) => rehearsal,
        Err(error) if error.is_verdict() => {
            exit::report(&error.into());
            return Ok(Outcome::Failure);
        }
        Err(error) => return Err(error.into()),
    };

    let afterwards = if arguments.keep { Afterwards::Keep } else { Afterwards::Remove };
    let location = rehearsal.location();
    announce("Rehearsing", &location);
    output::progress(render::proposal(rehearsal.proposal(), afterwards));
    if !arguments.yes {
        terminal::confirm()?;
    }
    let report = rehearsal.run(&aws, afterwards, terminal::interruptions()?, terminal::progress(&aws)).await;
    let flags = format!(" --region {}{}", location.region, arguments.aws.profile_flag());
    match arguments.format.format {
        Format::Text => output::print(render::text(&report, &flags)),
        Format::Markdown => output::print(render::markdown(&report, &flags)),
        Format::Json => output::print_json(&report),
    }?;
    Ok(if report.is_success() { Outcome::Success } else { Outcome::Failure })
}

async fn discard(arguments: &Arguments, target: Target<'_>) -> anyhow::Result<Outcome> {
    let aws = Aws::new(&arguments.aws.load().await?);
    let mut ended = None;
    let mut sentence = format!("No rehearsal in the stack {} has left anything.", target.stack);
    if let Some(leftover) = rehearse::find_leftover(&aws, target).await? {
        let (clone, noun) = (leftover.name().to_owned(), leftover.method().noun());
        announce("Discarding", &leftover.location());
        output::progress(format_args!("This deletes the {noun} {}, and leaves no snapshot of it.", Plain(&clone)));
        if !arguments.yes {
            terminal::confirm()?;
        }
        let disposal = leftover.remove(&aws, terminal::interruptions()?, terminal::progress(&aws)).await;
        sentence = render::disposal(noun, &clone, &disposal);
        ended = Some((clone, disposal));
    }
    let (clone, disposal) = ended.unzip();
    match arguments.format.format {
        Format::Text => output::print(Plain(sentence)),
        Format::Markdown => output::print(Markdown(sentence)),
        Format::Json => output::print_json(&serde_json::json!({ "clone": clone, "disposal": disposal })),
    }?;
    Ok(if matches!(disposal, Some(Disposal::LeftBehind { .. })) { Outcome::Failure } else { Outcome::Success })
}

/// Names the account and the region.
/// Call it before the confirmation and any write, so that a wrong profile is seen in time.
fn announce(activity: &str, Location { account, region }: &Location) {
    output::progress(format_args!("{activity} in account {}, {}", Plain(account), Plain(region)));
}
