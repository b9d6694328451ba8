//! `holdfast watch`.

mod live;
mod render;

use holdfast_aws::Aws;
use holdfast_commands::watch::{self, IfAtRest};
use jiff::SignedDuration;

use self::live::Live;
use crate::arguments::{AwsArguments, Format, FormatArguments};
use crate::exit::Outcome;
use crate::output;

/// Follow a deployment: each database's step, what remains, and the time so far
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The stack, which need not exist yet
    #[arg(long, value_name = "NAME")]
    stack: String,
    /// How long to wait for a deployment to begin
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = parse_wait)]
    wait: SignedDuration,
    /// If no deployment runs, report the last one and do not wait
    #[arg(long, conflicts_with = "wait")]
    last: bool,
    #[command(flatten)]
    format: FormatArguments,
    #[command(flatten)]
    aws: AwsArguments,
}

fn parse_wait(text: &str) -> Result<SignedDuration, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &SignedDuration| !time.is_negative())
        .ok_or("expected a time such as 90s, 15m or 2h")
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let aws = Aws::new(&arguments.aws.load().await?);
    let if_at_rest = if arguments.last { IfAtRest::ReportTheLast } else { IfAtRest::WaitFor(arguments.wait) };
    let mut live = Live::new(&arguments.stack);
    let report = watch::watch(&aws, &arguments.stack, if_at_rest, move |progress| live.show(&progress)).await?;
    match arguments.format.format {
        Format::Text => output::print(render::text(&report)),
        Format::Markdown => output::print(render::markdown(&report)),
        Format::Json => output::print_json(&report),
    }?;
    Ok(if report.is_success == Some(true) { Outcome::Success } else { Outcome::Failure })
}
