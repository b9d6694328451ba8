//! `holdfast install`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use holdfast_commands::install::{self, Change, EXPORT, Function, Installation, Progress, Request};

use crate::arguments::{AwsArguments, Format, FormatArguments, ParameterArguments};
use crate::exit::{self, Outcome};
use crate::output::{self, Markdown, Plain, style};

const HOW_TO_GET_A_FUNCTION: &str = "Pass --function with the holdfast-lambda of this version's release archive, \
    or build one in a checkout:\n  cargo zigbuild --profile dist --target x86_64-unknown-linux-gnu.2.34 --bin holdfast-lambda";

/// Create or update the provider, once for each account and region
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The function's binary [default: the holdfast-lambda beside this program]
    #[arg(long, value_name = "PATH")]
    function: Option<PathBuf>,
    /// The name of the provider's stack
    #[arg(long, value_name = "NAME", default_value = "holdfast")]
    stack_name: String,
    /// The bucket for the function's code [default: the one in use, or else holdfast-ACCOUNT-REGION]
    #[arg(long, value_name = "NAME")]
    bucket: Option<String>,
    /// An SNS topic for each failure, incomplete rollback, retained database and kept blue, or '' for none
    /// [default: the one in use]
    #[arg(long, value_name = "TOPIC_ARN", value_parser = |arn: &str| install::check_topic(arn).map(|()| arn.to_owned()))]
    notify: Option<String>,
    #[command(flatten)]
    parameters: ParameterArguments,
    #[command(flatten)]
    format: FormatArguments,
    #[command(flatten)]
    aws: AwsArguments,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut parameters = arguments.parameters.load()?;
    if let Some(topic) = arguments.notify {
        let other = parameters.insert(install::TOPIC.into(), topic.clone()).filter(|other| *other != topic);
        ensure!(other.is_none(), "--notify and the parameter {} disagree\nGive only one of them.", install::TOPIC);
    }
    let path = arguments.function.map_or_else(function_beside_this_program, Ok)?;
    let binary = std::fs::read(&path)
        .map_err(|error| anyhow::anyhow!("cannot read {}: {error}\n{HOW_TO_GET_A_FUNCTION}", path.display()))?;
    let function = match Function::new(binary) {
        Ok(function) => function,
        Err(unfit) => {
            exit::report(&anyhow::anyhow!("Lambda cannot start {}: {unfit}\n{HOW_TO_GET_A_FUNCTION}", path.display()));
            return Ok(Outcome::Failure);
        }
    };

    let request = Request { function, stack_name: arguments.stack_name, bucket: arguments.bucket, parameters };
    let installation = match install::install(&arguments.aws.load().await?, request, show_progress).await {
        Ok(installation) => installation,
        Err(error) if error.is_verdict() => {
            exit::report(&error.into());
            return Ok(Outcome::Failure);
        }
        Err(error) => return Err(error.into()),
    };

    let (summary, lines) = (summary(&installation), lines_to_paste());
    match arguments.format.format {
        Format::Text => output::print(format_args!("{}\n\n{lines}", Plain(summary))),
        Format::Markdown => output::print(format_args!("{}\n\n```yaml\n{lines}\n```", Markdown(summary))),
        Format::Json => output::print_json(&installation),
    }?;
    Ok(Outcome::Success)
}

fn function_beside_this_program() -> anyhow::Result<PathBuf> {
    let program = std::env::current_exe().and_then(std::fs::canonicalize);
    Ok(program.context("cannot tell where this program is\nPass --function.")?.with_file_name("holdfast-lambda"))
}

fn show_progress(progress: Progress) {
    let line = match progress {
        Progress::Starting { account, region } => format!("Installing in account {account}, {region}"),
        Progress::WaitingForStack { status } => format!("Waiting for the stack, which is in {status}"),
        Progress::CreatingBucket { bucket } => format!("Creating the private bucket {bucket}"),
        Progress::Uploading { bucket, key } => format!("Uploading s3://{bucket}/{key}"),
        Progress::Event(event) => {
            let reason = event.reason.map(|reason| style::paint(style::FAINT, format_args!("  {}", Plain(reason))));
            let (logical_id, status) = (Plain(event.logical_id), Plain(event.status));
            return output::progress(format_args!("  {logical_id:<16}  {status}{}", reason.unwrap_or_default()));
        }
    };
    output::progress(Plain(line));
}

fn summary(Installation { change, version, account, region, .. }: &Installation) -> String {
    let state = match change {
        Change::Created => "is installed",
        Change::Updated => "is updated",
        Change::Unchanged => "is already installed",
    };
    format!("Holdfast {version} {state} in account {account}, {region}. Use it in a template like this:")
}

fn lines_to_paste() -> String {
    format!(
        "  Database:
    Type: Custom::RdsCluster   # or Custom::RdsInstance, or Custom::OpenSearchDomain
    Properties:
      ServiceToken: !ImportValue {EXPORT}
      # and the properties of AWS::RDS::DBCluster, AWS::RDS::DBInstance or AWS::OpenSearchService::Domain"
    )
}
