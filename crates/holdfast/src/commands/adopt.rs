//! `holdfast adopt`.

mod account;
mod render;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use holdfast_aws::Aws;
use holdfast_commands::adopt::{self, Error, Move, Note};
use holdfast_commands::application::{Application, Sources, StackPath, is_assembly};
use holdfast_commands::deployed::Deployed;
use holdfast_template::Inputs;

use self::account::Account;
use self::render::Report;
use crate::arguments::{AwsArguments, Format, FormatArguments, ParameterArguments, read_template};
use crate::exit::Outcome;
use crate::output::{self, files};

/// Write the two templates that move native databases to Holdfast
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The template that the stack was last deployed from
    template: PathBuf,
    /// The directory for the two templates; created if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Read parameters and names from this stack, and compare the twins with its databases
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
    let parameters = arguments.parameters.load()?;
    let account = match &arguments.stack {
        Some(name) => Some(Account::load(Aws::new(&arguments.aws.load().await?), name).await?),
        None => None,
    };
    let no_stacks = HashMap::new();
    let deployed = account.as_ref().map_or(&no_stacks, |account| &account.stacks);
    let application = read(&arguments.template, parameters, deployed)?;

    let report = match adopt::adopt_application(&application, deployed, &arguments.out) {
        Ok(moved) => carry_out(moved, account.as_ref()).await?,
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

/// The application at `path`, in which each stack has the parameters that it is deployed with.
fn read(
    path: &Path,
    given: BTreeMap<String, String>,
    deployed: &HashMap<StackPath, Deployed>,
) -> anyhow::Result<Application> {
    let mut sources = Sources::default();
    for (stack_path, stack) in deployed.iter().filter(|_| !is_assembly(path)) {
        let inputs = if stack_path.is_empty() {
            let template = read_template(path)?;
            let inputs = stack.inputs_for(&template, &given);
            // The file is read only once, since it may be a pipe.
            sources.stacks.insert(StackPath::default(), Ok(template));
            inputs
        } else {
            stack.inputs_before(&Inputs::default())
        };
        sources.inputs.insert(stack_path.clone(), inputs);
    }
    Ok(Application::read(path, &Inputs::new(given), &sources)?)
}

async fn carry_out(Move { mut adoption, rewritten }: Move<'_>, account: Option<&Account>) -> anyhow::Result<Report> {
    let steps = rewritten.iter().flat_map(|it| it.files.iter().zip(&it.steps));
    files::write(&Vec::from_iter(steps.map(|(file, step)| (file.as_path(), step.source()))))?;
    let mut differences = Vec::new();
    for (account, stack) in account.into_iter().cycle().zip(&rewritten) {
        match account.differences(stack).await {
            Ok(found) => differences.extend(found),
            // The templates are right without this look, and `plan` takes it again.
            Err(error) => adoption.notes.push(Note {
                subject: stack.files[0].display().to_string(),
                message: format!("not compared with the live databases: {error}"),
            }),
        }
    }
    Ok(Report::of_adoption(adoption, &rewritten, differences))
}
