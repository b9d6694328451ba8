//! `holdfast adopt`.

mod files;
mod render;

use std::path::PathBuf;

use holdfast_aws::Aws;
use holdfast_commands::adopt::{self, Error};
use holdfast_template::Inputs;

use self::render::Report;
use crate::arguments::{AwsArguments, Format, FormatArguments, ParameterArguments, load_stack, read_template};
use crate::exit::Outcome;
use crate::output;

/// Write the two templates that move native databases to Holdfast
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The template that the stack was last deployed from
    template: PathBuf,
    /// The directory for the two templates; created if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Read parameters, and names that the template does not hold, from this stack
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,
    #[command(flatten)]
    parameters: ParameterArguments,
    #[command(flatten)]
    format: FormatArguments,
    #[command(flatten)]
    aws: AwsArguments,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let path = &arguments.template;
    let template = read_template(path)?;
    let parameters = arguments.parameters.load()?;
    let (inputs, listed) = match &arguments.stack {
        Some(name) => {
            let deployed = load_stack(&Aws::new(&arguments.aws.load().await?), name).await?;
            (deployed.inputs_for(&template, &parameters), Some(deployed.resources))
        }
        None => (Inputs::new(parameters), None),
    };

    let report = match adopt::adopt(&template, &inputs, listed.as_deref()) {
        Ok(adoption) => {
            let templates = files::write(path, &arguments.out, &adoption.steps)?;
            Report::of_adoption(adoption, &templates)
        }
        Err(error @ (Error::Cdk | Error::NothingToMove { .. })) => Report::of_refusal(error),
        Err(error) => return Err(error.into()),
    };
    match arguments.format.format {
        Format::Text => output::print(report.text()),
        Format::Markdown => output::print(report.markdown()),
        Format::Json => output::print_json(&report),
    }?;
    Ok(if report.is_ready() { Outcome::Success } else { Outcome::Failure })
}
