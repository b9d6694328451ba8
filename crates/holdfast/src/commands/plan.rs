//! `holdfast plan`.

mod render;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use holdfast_aws::{Aws, stacks};
use holdfast_commands::plan::{self, Report};
use holdfast_template::{Inputs, Template};

use crate::arguments::{self, AwsArguments, Format, FormatArguments, ParameterArguments, load_stack, read_template};
use crate::exit::Outcome;
use crate::output;

/// Show what a deployment will do to each database
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("baseline").required(true))]
pub(super) struct Arguments {
    /// The template to deploy
    #[arg(value_name = "NEW")]
    template: PathBuf,
    /// Compare with this template, without AWS
    #[arg(long, value_name = "OLD", group = "baseline")]
    from: Option<PathBuf>,
    /// Compare with this stack and its live databases
    #[arg(long, value_name = "NAME", group = "baseline")]
    stack: Option<String>,
    #[command(flatten)]
    parameters: ParameterArguments,
    /// A parameter's value for OLD, where it had another; may be repeated
    #[arg(long, value_name = "KEY=VALUE", conflicts_with = "stack")]
    from_parameter: Vec<String>,
    /// The file of parameters that OLD was deployed with, if that was another
    #[arg(long, value_name = "FILE", conflicts_with = "stack")]
    from_parameters: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArguments,
    #[command(flatten)]
    aws: AwsArguments,
}

pub(super) async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let (new, given) = (read_template(&arguments.template)?, arguments.parameters.load()?);
    let report = match (&arguments.from, &arguments.stack) {
        (Some(old), _) => offline(&arguments, old, &new, given)?,
        (None, stack) => live(&arguments.aws, stack.as_deref().unwrap_or_default(), &new, &given).await?,
    };
    match arguments.format.format {
        Format::Text => output::print(render::text(&report)),
        Format::Markdown => output::print(render::markdown(&report)),
        Format::Json => output::print_json(&report),
    }?;
    Ok(if report.is_safe { Outcome::Success } else { Outcome::Failure })
}

fn offline(
    arguments: &Arguments,
    old: &Path,
    new: &Template,
    given: BTreeMap<String, String>,
) -> anyhow::Result<Report> {
    let old = read_template(old)?;
    let mut before = given.clone();
    before.extend(arguments::load_parameters(arguments.from_parameters.as_deref(), &arguments.from_parameter)?);
    if let Some(name) = before.keys().find(|name| old.parameter(name).or(new.parameter(name)).is_none()) {
        bail!("neither template declares the parameter {name}");
    }
    let [before, after] = [before, given].map(|values| match arguments.aws.region() {
        Some(region) => Inputs::new(values).with_pseudo_parameter("AWS::Region", region),
        None => Inputs::new(values),
    });
    check_values(&after, new)?;
    Ok(plan::offline((&old, before), (new, after)))
}

async fn live(
    aws: &AwsArguments,
    stack: &str,
    new: &Template,
    given: &BTreeMap<String, String>,
) -> anyhow::Result<Report> {
    let aws = Aws::new(&aws.load().await?);
    let deployed = load_stack(&aws, stack).await?;
    let old = stacks::original_template_text(&aws, &deployed.stack.id).await?;
    let old = stacks::parse_returned(&old).with_context(|| format!("cannot read the template of the stack {stack}"))?;
    let inputs = deployed.inputs_for(new, given);
    if let Some(name) = inputs.undeclared(new).first() {
        bail!("the template has no parameter {name}");
    }
    check_values(&inputs, new)?;
    Ok(plan::live(&aws, &deployed, &old, (new, inputs)).await?)
}

/// Fails if a given value is outside its `AllowedValues`.
/// CloudFormation would reject that deployment, so there is nothing to plan.
fn check_values(inputs: &Inputs, template: &Template) -> anyhow::Result<()> {
    let given = template.parameters().filter(|parameter| inputs.parameters.contains_key(parameter.name()));
    let spans: Vec<_> = given.map(|parameter| Some(parameter.span())).collect();
    inputs
        .disallowed(template)
        .into_iter()
        .find(|fault| spans.contains(&fault.span))
        .map_or(Ok(()), |fault| Err(fault.into()))
}
