//! `holdfast status`.

mod render;

use holdfast_aws::Aws;
use holdfast_commands::status;

use crate::arguments::{AwsArguments, Format, FormatArguments};
use crate::exit::Outcome;
use crate::output;

/// Show a stack's drift, running work, and leftovers that cost money
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The stack, which may have been deleted
    #[arg(long, value_name = "NAME")]
    stack: String,
    #[command(flatten)]
    format: FormatArguments,
    #[command(flatten)]
    aws: AwsArguments,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut report = status::status(&Aws::new(&arguments.aws.load().await?), &arguments.stack).await?;
    // Without `--profile`, a pasted command could delete a database of the same name in the default account.
    let profile = arguments.aws.profile_flag();
    report.leftovers.iter_mut().flat_map(|leftover| &mut leftover.removal).for_each(|command| *command += &profile);
    match arguments.format.format {
        Format::Text => output::print(render::text(&report)),
        Format::Markdown => output::print(render::markdown(&report)),
        Format::Json => output::print_json(&report),
    }?;
    Ok(if report.is_well { Outcome::Success } else { Outcome::Failure })
}
