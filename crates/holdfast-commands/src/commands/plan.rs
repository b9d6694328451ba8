//! `plan`: what a deployment will do to each cluster, instance and domain.
//!
//! First the two templates are compared as CloudFormation would, following references. A native database is then
//! judged by CloudFormation's rules, and one of Holdfast's by the planner that deploys.

mod adoptions;
mod changes;
mod declaration;
mod directory;
mod edit;
mod effects;
mod interpret;
mod managed;
mod members;
mod names;
mod native;
mod needs;
mod presence;
mod references;
mod replacement;
mod report;
mod stores;
mod surroundings;
#[cfg(test)]
mod tests;
mod uncertainty;
mod unconfirmed;
mod update;

use std::collections::{BTreeSet, HashMap, HashSet};

use holdfast_aws::{Aws, stacks};
use holdfast_core::forecast::{Forecast, forecast};
use holdfast_template::{Evaluator, Inputs, Template};

use self::edit::Edit;
use self::managed::PlannerInput;
use self::presence::Presence;
pub use self::report::{Change, Entry, Report, Step, Survivor, Verdict};
use self::update::Update;
use crate::application::deployed::Deployed;
use crate::application::lost_text;
use crate::resources::class::ResourceClass;
use crate::resources::passwords::secret_parameters;
use crate::resources::secure_parameters::{REJECTED, USE_OWN};

/// A template, and what it is deployed with.
pub type Side<'t> = (&'t Template, Inputs);

/// Plans the way from `old` to `new`, with `old` standing in for the live databases.
pub fn offline(old: Side<'_>, new: Side<'_>) -> Report {
    let [old, new] = evaluators([old, new]);
    let edit = Edit::new(&old, &new, None);
    let entries = edit.databases().map(|(update, class)| match judge_by_templates(&edit, update, class) {
        (entry, None) => entry,
        (entry, Some(input)) => judge_by_forecast(&edit, update, entry, input),
    });
    report(&edit, entries.collect())
}

/// Plans the way from a stack, whose template is `old`, to `new`. It only reads, and it reads no secret.
pub async fn live(aws: &Aws, stack: &Deployed, old: &Template, new: Side<'_>) -> Result<Report, holdfast_aws::Error> {
    let old = lost_text::restore(old, new.0);
    let [old, new] = evaluators([(&old, stack.inputs_before(&new.1)), new]);
    let edit = Edit::new(&old, &new, Some(stack));
    let mut entries = Vec::new();
    for (update, class) in edit.databases() {
        let entry = match judge_by_templates(&edit, update, class) {
            (entry, None) => entry,
            (entry, Some(input)) if input.is_hypothetical => judge_by_forecast(&edit, update, entry, input),
            (entry, Some(PlannerInput { request, around, sketch, .. })) => {
                let plan = holdfast_aws::preview(aws, &request, around).await?;
                interpret::conclude(&edit, update, entry, (&request, sketch.as_ref()), plan)
            }
        };
        entries.push(with_lost_text_assumptions(update, class, entry));
    }
    Ok(report(&edit, entries))
}

/// Adds what the verdict assumes about the characters that `GetTemplate` did not return.
fn with_lost_text_assumptions(update: &Update<'_>, class: ResourceClass, mut entry: Entry) -> Entry {
    if update.unconfirmed.is_empty() {
        return entry;
    }
    let properties = Vec::from_iter(update.unconfirmed.iter().map(String::as_str)).join(", ");
    let text = format!("the text outside ASCII behind {properties}, which GetTemplate does not return,");
    match class.is_custom() {
        false => entry.assumptions.push(format!("{text} has not changed")),
        // The request is sent anyway, and the planner compared the new template with the live database.
        true if !update.changes.is_empty() => {}
        true if entry.verdict == Verdict::Unchanged => entry.notes = Vec::from_iter(update.condition.remark.clone()),
        true => entry.assumptions.push(format!("{text} has changed; otherwise CloudFormation sends no request")),
    }
    entry
}

/// An evaluator for each template. A parameter that is secret in either template is masked in both.
fn evaluators(sides: [Side<'_>; 2]) -> [Evaluator<'_>; 2] {
    let secrets: BTreeSet<_> = sides.iter().flat_map(|(template, _)| secret_parameters(template)).collect();
    sides.map(|(template, inputs)| Evaluator::new(template, &Inputs { secrets: &secrets | &inputs.secrets, ..inputs }))
}

fn judge_by_forecast(edit: &Edit<'_>, update: &Update<'_>, mut entry: Entry, input: PlannerInput) -> Entry {
    let PlannerInput { request, name, sketch, around, .. } = input;
    let Forecast { plan, assumptions } = forecast(&request, &name, sketch.as_ref(), around);
    entry.assumptions.extend(assumptions);
    interpret::conclude(edit, update, entry, (&request, sketch.as_ref()), plan)
}

/// Judges a database as far as the two templates allow.
/// Also returns the input for the planner, if that must decide the rest.
fn judge_by_templates(edit: &Edit<'_>, update: &Update<'_>, class: ResourceClass) -> (Entry, Option<PlannerInput>) {
    let mut entry = Entry::unchanged(update, edit.name_of(update.logical_id));
    entry.notes.extend(update.condition.remark.clone());
    let faults = update.new_faults();
    let input = match (&update.condition.presence, class) {
        (Presence::Absent, _) => None,
        (Presence::MayLeave(uncertainty), _) => {
            entry.mark_unknown(uncertainty.explain(edit));
            None
        }
        (Presence::Stays, _) if let Some(former) = update.former_type() => {
            entry.refuse(format!(
                "CloudFormation cannot change a resource's type (it was {former}). Give the new resource a logical id \
                 of its own; `holdfast adopt` moves a native database."
            ));
            None
        }
        _ if !faults.is_empty() => {
            faults.into_iter().for_each(|fault| entry.refuse(format!("It cannot be evaluated: {fault}.")));
            None
        }
        (_, ResourceClass::Holdfast(_)) if update.has_rejected_reference() => {
            entry.refuse(format!("{REJECTED}. {USE_OWN}"));
            None
        }
        (_, ResourceClass::Holdfast(resource_type)) => managed::prepare(edit, update, resource_type, &mut entry),
        _ => {
            native::judge(edit, update, class, &mut entry);
            None
        }
    };
    (entry, input)
}

fn report(edit: &Edit<'_>, mut resources: Vec<Entry>) -> Report {
    for (entry, (update, class)) in resources.iter_mut().zip(edit.databases()) {
        needs::check(edit, update, class, entry);
        effects::describe(edit, update, class, entry);
        // A condition keeps this resource out of the stack before and after, so it puts nothing at risk.
        entry.is_safe |= update.condition.is_switched_off && edit.stack.is_some();
    }
    flag_duplicate_names(edit, &mut resources);
    Report { is_safe: resources.iter().all(|entry| entry.is_safe), resources, warnings: warnings(edit) }
}

/// Marks new resources that claim the same database name.
/// CloudFormation starts them in any order, and the second is refused.
fn flag_duplicate_names(edit: &Edit<'_>, entries: &mut [Entry]) {
    let mut claims: HashMap<_, Vec<&mut Entry>> = HashMap::new();
    for (entry, (update, class)) in entries.iter_mut().zip(edit.databases()) {
        let is_claim = entry.verdict == Verdict::Create && class.is_custom() && !update.condition.is_switched_off;
        // Resources under unknown conditions are skipped, since their conditions may exclude each other.
        if let Some(name) = entry.name.clone().filter(|_| is_claim && update.condition.remark.is_none()) {
            claims.entry((class.kind(), name)).or_default().push(entry);
        }
    }
    for entry in claims.into_values().filter(|claimants| claimants.len() > 1).flatten() {
        entry
            .mark_unknown("Another new resource has the same name, and one of the two will be refused. Keep only one.");
    }
}

fn warnings(edit: &Edit<'_>) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(Deployed { stack, .. }) = edit.stack.filter(|it| stacks::is_running(&it.stack.status)) {
        warnings.push(format!("The stack is {}, so this plan may soon be out of date.", stack.status));
    }
    let [old, new] = [edit.old, edit.new].map(|side| side.template().unevaluated());
    let in_new: HashSet<_> = new.iter().map(|part| &part.name).collect();
    let only_in_old = old.iter().filter(|part| !in_new.contains(&part.name)).map(|part| ("the old template", part));
    for (template, part) in new.iter().map(|part| ("the new template", part)).chain(only_in_old) {
        let line = part.span.line;
        warnings.push(format!("In line {line} of {template}, {part}. What it does to databases is not in this plan."));
    }
    let supporting = edit.updates().filter(|update| ResourceClass::of(update.type_name()).is_none());
    warnings.extend(supporting.filter(|update| edit.keeps_name_through_replacement(update)).map(|update| {
        format!("{} needs replacement but keeps its name, so CloudFormation fails the deployment.", update.logical_id)
    }));
    warnings
}
