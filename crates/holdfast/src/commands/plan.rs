//! `holdfast plan`.

mod render;
mod sarif;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use holdfast_aws::Aws;
use holdfast_commands::application::account::{Comparison, Draft};
use holdfast_commands::application::{Application, Sources, Stack};
use holdfast_commands::plan::{self, Report};
use holdfast_template::Inputs;

use crate::arguments::{self, AwsArguments, ParameterArguments, ReviewFormat, ReviewFormatArguments};
use crate::exit::Outcome;
use crate::output;

/// Show what a deployment will do to each database
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("baseline").required(true))]
pub(super) struct Arguments {
    /// The template to deploy, or a directory such as cdk.out
    #[arg(value_name = "NEW")]
    template: PathBuf,
    /// Compare with this template or directory, without AWS
    #[arg(long, value_name = "OLD", group = "baseline")]
    from: Option<PathBuf>,
    /// Compare with this stack and its live databases
    #[arg(long, value_name = "NAME", group = "baseline")]
    stack: Option<String>,
    /// Compare each stack of a cdk.out with the deployed stack of its name
    #[arg(long, group = "baseline")]
    deployed: bool,
    #[command(flatten)]
    parameters: ParameterArguments,
    /// A parameter's value for OLD, where it had another; may be repeated
    #[arg(long, value_name = "KEY=VALUE", conflicts_with_all = ["stack", "deployed"])]
    from_parameter: Vec<String>,
    /// The file of parameters that OLD was deployed with, if that was another
    #[arg(long, value_name = "FILE", conflicts_with_all = ["stack", "deployed"])]
    from_parameters: Option<PathBuf>,
    #[command(flatten)]
    format: ReviewFormatArguments,
    #[command(flatten)]
    aws: AwsArguments,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let given = arguments.parameters.load()?;
    let report = match &arguments.from {
        Some(old) => offline(&arguments, old, given)?,
        None => live(&arguments, &given).await?,
    };
    match arguments.format.format {
        ReviewFormat::Text => output::print(render::text(&report)),
        ReviewFormat::Markdown => output::print(render::markdown(&report)),
        ReviewFormat::Json => output::print_json(&report),
        ReviewFormat::Sarif => output::print_json(&sarif::log(&report, &arguments.template)),
    }?;
    Ok(if report.is_safe { Outcome::Success } else { Outcome::Failure })
}

fn offline(arguments: &Arguments, old: &Path, given: BTreeMap<String, String>) -> anyhow::Result<Report> {
    let former = arguments::load_parameters(arguments.from_parameters.as_deref(), &arguments.from_parameter)?;
    let read = |path, values| {
        let mut inputs = Inputs::new(values);
        inputs.pseudo_parameters.extend(arguments.aws.region().map(|region| ("AWS::Region".into(), region.into())));
        Application::read(path, &inputs, &Sources::default())
    };
    let before: BTreeMap<_, _> = given.clone().into_iter().chain(former.clone()).collect();
    let (new, old) = (read(&arguments.template, given.clone())?, read(old, before.clone())?);
    ensure!(
        new.roots().chain(old.roots()).map(|root| root.path.is_empty()).collect::<BTreeSet<_>>().len() == 1,
        "one side is a template, and the other a directory of stacks\nPass two templates, or two directories."
    );
    if let Some(name) = before.keys().find(|name| !declares(old.roots().chain(new.roots()), name)) {
        bail!("neither template declares the parameter {name}");
    }
    new.roots().try_for_each(check_values)?;

    let mut report = plan::between(&old, &new);
    let carried_over = given.into_keys().filter(|name| !former.contains_key(name) && declares(old.roots(), name));
    if let names @ [_, ..] = &Vec::from_iter(carried_over)[..] {
        let names = names.join(", ");
        report.assumptions.push(format!("the stack already has the given {names}; if not, pass --from-parameter"));
    }
    Ok(report)
}

async fn live(arguments: &Arguments, given: &BTreeMap<String, String>) -> anyhow::Result<Report> {
    // A fault in the files is reported even where there is no account to call.
    let draft = Draft::read(&arguments.template, given)?;
    let aws = Aws::new(&arguments.aws.load().await?);
    let comparison = Comparison::load(&aws, draft, arguments.stack.as_deref()).await?;
    if let Some(name) = given.keys().find(|name| !declares(comparison.roots(), name)) {
        bail!("the template has no parameter {name}");
    }
    comparison.roots().try_for_each(check_values)?;
    Ok(plan::against_account(&comparison).await?)
}

fn declares<'a>(mut stacks: impl Iterator<Item = &'a Stack>, parameter: &str) -> bool {
    stacks.any(|stack| stack.template.parameter(parameter).is_some())
}

/// Fails if a given value is outside its `AllowedValues`.
/// CloudFormation would reject that deployment, so there is nothing to plan.
fn check_values(Stack { template, inputs, .. }: &Stack) -> anyhow::Result<()> {
    let given = template.parameters().filter(|parameter| inputs.parameters.contains_key(parameter.name()));
    let spans: Vec<_> = given.map(|parameter| Some(parameter.span())).collect();
    inputs
        .disallowed(template)
        .into_iter()
        .find(|fault| spans.contains(&fault.span))
        .map_or(Ok(()), |fault| Err(fault.into()))
}
