//! `holdfast eject`.

mod render;
mod script;

use std::path::PathBuf;

use anyhow::{Context, bail};
use holdfast_aws::Aws;
use holdfast_commands::eject::{self, Account, Ejection, Error};
use holdfast_template::Inputs;

use self::render::Report;
use self::script::Script;
use crate::arguments::{AwsArguments, Format, FormatArguments, ParameterArguments, load_stack, read_template};
use crate::exit::Outcome;
use crate::output::{self, files, sections, shell};

/// Write the templates and the import file that move databases back to AWS's own types
#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    /// The template that the stack was last deployed from
    template: PathBuf,
    /// The directory for the four files; created if need be
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Read parameters and names from this stack and its databases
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
    let (template, given) = (read_template(&arguments.template)?, arguments.parameters.load()?);
    let (mut account, mut region) = (None, arguments.aws.region().map(str::to_owned));
    if let Some(name) = &arguments.stack {
        let aws = Aws::new(&arguments.aws.load().await?);
        let read = Account::read(&aws, load_stack(&aws, name).await?).await;
        account = Some(read.with_context(|| format!("cannot read the databases of {name}"))?);
        region = aws.config().region().map(ToString::to_string);
    }
    let inputs =
        account.as_ref().map_or_else(|| Inputs::new(given.clone()), |it| it.stack.inputs_for(&template, &given));
    if let Some(name) = inputs.undeclared(&template).first() {
        bail!("the template has no parameter {name}");
    }

    let report = match eject::eject(&template, &inputs, account.as_ref()) {
        Ok(ejection) => {
            let region = region.map(|region| format!(" --region {}", shell::word(&region))).unwrap_or_default();
            let script = Script {
                templates: Ejection::file_names(&arguments.template).map(|name| arguments.out.join(name)),
                import_file: arguments.out.join("resources-to-import.json"),
                stack: arguments.stack.as_deref(),
                flags: region + &arguments.aws.profile_flag(),
                template: &template,
            };
            write(&ejection, &script)?;
            Report::of_ejection(ejection, &script)
        }
        Err(error @ (Error::Cdk | Error::NothingToMove { .. })) => Report::of_refusal(error),
        Err(error) => return Err(error.into()),
    };
    match arguments.format.format {
        Format::Text => output::print(sections::text(report.refusal.as_deref(), report.sections())),
        Format::Markdown => output::print(sections::markdown(report.refusal.as_deref(), report.sections())),
        Format::Json => output::print_json(&report),
    }?;
    Ok(if report.is_ready() { Outcome::Success } else { Outcome::Failure })
}

fn write(ejection: &Ejection, script: &Script<'_>) -> anyhow::Result<()> {
    let imports = serde_json::to_string_pretty(&ejection.imports)? + "\n";
    let templates = script.templates.iter().zip(&ejection.steps).map(|(path, step)| (path.as_path(), step.source()));
    files::write(&Vec::from_iter(templates.chain([(script.import_file.as_path(), imports.as_str())])))
}
