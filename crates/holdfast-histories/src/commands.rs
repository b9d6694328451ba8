//! What `check`, `plan` and `status` say during a history, as plain data for the checker.

use std::collections::{BTreeMap, BTreeSet};

use holdfast_aws::Aws;
use holdfast_commands::check::{self, Rule};
use holdfast_commands::deployed::Deployed;
use holdfast_commands::{plan, status};
use holdfast_sim::Simulation;
use holdfast_template::{Inputs, Template};
use serde_json::Value;

/// What the author of a template could have read before deploying it.
#[derive(Default)]
pub(crate) struct Advice {
    /// The JSON of `plan --stack`. Null without an old template to compare with.
    pub(crate) plan: Value,
    /// By logical id, the sizes into which the plan assumes that the data fits.
    pub(crate) assumed_sizes: BTreeMap<String, i32>,
    /// The keys that `check` says would be deleted with the stack.
    pub(crate) exposed_keys: Vec<String>,
}

pub(crate) fn parse(template: &Value) -> Template {
    Template::parse(&template.to_string()).expect("a blueprint gives a template")
}

pub(crate) fn advice(simulation: &mut Simulation, stack: &str, old: Option<&Value>, new: &Value) -> Advice {
    let (aws, old, new) = (Aws::new(simulation.sdk_config()), old.map(parse), parse(new));
    let plan = simulation.run(async {
        let (old, deployed) = (old.as_ref()?, Deployed::load(&aws, stack).await.ok()??);
        Some(
            plan::live(&aws, &deployed, old, (&new, deployed.stack.inputs.clone()))
                .await
                .expect("no fault strikes a command"),
        )
    });
    let findings = check::check(&new, &Inputs::default()).into_iter();
    let exposed_keys = findings.filter(|it| it.rule == Rule::DeletedKey).filter_map(|it| it.logical_id).collect();
    let entries = plan.iter().flat_map(|plan| &plan.resources);
    let assumed_sizes = entries.filter_map(|it| Some((it.logical_id.clone(), it.assumed_size?))).collect();
    Advice { plan: serde_json::json!(plan), assumed_sizes, exposed_keys }
}

/// The names that `status` lists, as leftovers or as withheld.
pub(crate) fn leftovers(simulation: &mut Simulation) -> BTreeSet<String> {
    let stacks: BTreeSet<_> = simulation.cloud().account.stacks.iter().map(|stack| stack.name.clone()).collect();
    let aws = Aws::new(simulation.sdk_config());
    let reports = stacks.iter().filter_map(|stack| simulation.run(status::status(&aws, stack)).ok());
    let names = |report: status::Report| {
        report.leftovers.into_iter().map(|it| it.name).chain(report.withheld.into_iter().map(|it| it.name))
    };
    reports.flat_map(names).collect()
}
