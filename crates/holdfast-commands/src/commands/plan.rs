//! `plan`: what a deployment will do to each cluster, instance and domain.
//!
//! First the two templates are compared as CloudFormation would, following references. A native database is then
//! judged by CloudFormation's rules, and one of Holdfast's by the planner that deploys.

mod changes;
mod declaration;
mod doubt;
mod edit;
mod heritage;
mod interpret;
mod keys;
mod lookups;
mod managed;
mod names;
mod native;
mod presence;
mod references;
mod replacement;
mod report;
mod surroundings;
#[cfg(test)]
mod tests;
mod unconfirmed;
mod update;

use std::collections::{BTreeSet, HashMap, HashSet};

use holdfast_aws::{Aws, stacks};
use holdfast_core::forecast::{Forecast, forecast};
use holdfast_template::{Evaluator, Inputs, Template};

use self::edit::Edit;
use self::managed::Question;
use self::presence::Presence;
pub use self::report::{Change, Entry, Report, Step, Survivor, Verdict};
use self::update::Update;
use crate::application::deployed::Deployed;
use crate::application::lost_text;
use crate::resources::class::Sort;
use crate::resources::passwords::secret_parameters;
use crate::resources::secure_parameters::{REJECTED, USE_OWN};

/// A template, and what it is deployed with.
pub type Side<'t> = (&'t Template, Inputs);

/// Plans the way from `old` to `new`, with `old` standing in for the live databases.
pub fn offline(old: Side<'_>, new: Side<'_>) -> Report {
    let [old, new] = evaluators([old, new]);
    let edit = Edit::new(&old, &new, None);
    let entries = edit.databases().map(|(update, sort)| match open(&edit, update, sort) {
        (entry, None) => entry,
        (entry, Some(question)) => foresee(&edit, update, entry, question),
    });
    report(&edit, entries.collect())
}

/// Plans the way from a stack, whose template is `old`, to `new`. It only reads, and it reads no secret.
pub async fn live(aws: &Aws, stack: &Deployed, old: &Template, new: Side<'_>) -> Result<Report, holdfast_aws::Error> {
    let old = lost_text::restore(old, new.0);
    let [old, new] = evaluators([(&old, stack.inputs_before(&new.1)), new]);
    let edit = Edit::new(&old, &new, Some(stack));
    let mut entries = Vec::new();
    for (update, sort) in edit.databases() {
        let entry = match open(&edit, update, sort) {
            (entry, None) => entry,
            (entry, Some(question)) if question.is_hypothetical => foresee(&edit, update, entry, question),
            (entry, Some(Question { request, around, sketch, .. })) => {
                let plan = holdfast_aws::preview(aws, &request, around).await?;
                interpret::conclude(&edit, update, entry, (&request, sketch.as_ref()), plan)
            }
        };
        entries.push(with_lost_text_stated(update, sort, entry));
    }
    Ok(report(&edit, entries))
}

/// Says what a verdict takes for granted about characters that the stack's template has lost.
fn with_lost_text_stated(update: &Update<'_>, sort: Sort, mut entry: Entry) -> Entry {
    if update.unconfirmed.is_empty() {
        return entry;
    }
    let properties = Vec::from_iter(update.unconfirmed.iter().map(String::as_str)).join(", ");
    let text = format!("the text outside ASCII behind {properties}, which GetTemplate does not return,");
    match sort.is_custom() {
        false => entry.assumptions.push(format!("{text} has not changed")),
        // The planner has compared the template with the live database, which has lost nothing.
        true if !update.changes.is_empty() => {}
        true if entry.verdict == Verdict::Unchanged => entry.notes = Vec::from_iter(update.condition.remark.clone()),
        true => entry.assumptions.push(format!("{text} has changed; otherwise CloudFormation sends no request")),
    }
    entry
}

/// What is a secret in one template is one in the other.
fn evaluators(sides: [Side<'_>; 2]) -> [Evaluator<'_>; 2] {
    let secrets: BTreeSet<_> = sides.iter().flat_map(|(template, _)| secret_parameters(template)).collect();
    sides.map(|(template, inputs)| Evaluator::new(template, &Inputs { secrets: &secrets | &inputs.secrets, ..inputs }))
}

fn foresee(edit: &Edit<'_>, update: &Update<'_>, mut entry: Entry, question: Question) -> Entry {
    let Question { request, name, sketch, around, .. } = question;
    let Forecast { plan, assumptions } = forecast(&request, &name, sketch.as_ref(), around);
    entry.assumptions.extend(assumptions);
    interpret::conclude(edit, update, entry, (&request, sketch.as_ref()), plan)
}

/// What the templates tell of a database, and what only the planner can.
fn open(edit: &Edit<'_>, update: &Update<'_>, sort: Sort) -> (Entry, Option<Question>) {
    let mut entry = Entry::unchanged(update, edit.name_of(update.logical_id));
    entry.notes.extend(update.condition.remark.clone());
    let faults = update.new_faults();
    let question = match (&update.condition.presence, sort) {
        (Presence::Absent, _) => None,
        (Presence::MayLeave(doubt), _) => {
            entry.doubt(doubt.explain(edit));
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
        (_, Sort::Holdfast(_)) if update.has_rejected_reference() => {
            entry.refuse(format!("{REJECTED}. {USE_OWN}"));
            None
        }
        (_, Sort::Holdfast(resource_type)) => managed::prepare(edit, update, resource_type, &mut entry),
        _ => {
            native::judge(edit, update, sort, &mut entry);
            None
        }
    };
    (entry, question)
}

fn report(edit: &Edit<'_>, mut resources: Vec<Entry>) -> Report {
    for (entry, (update, sort)) in resources.iter_mut().zip(edit.databases()) {
        keys::check_survival(edit, update, sort, entry);
        // The stack does not have it, and will not.
        entry.is_safe |= update.condition.is_dormant && edit.stack.is_some();
    }
    doubt_rivals(edit, &mut resources);
    Report { is_safe: resources.iter().all(|entry| entry.is_safe), resources, warnings: warnings(edit) }
}

/// Of two new resources for one database, whichever CloudFormation starts second is refused.
fn doubt_rivals(edit: &Edit<'_>, entries: &mut [Entry]) {
    let mut claims: HashMap<_, Vec<&mut Entry>> = HashMap::new();
    for (entry, (update, sort)) in entries.iter_mut().zip(edit.databases()) {
        let is_claim = entry.verdict == Verdict::Create && sort.is_custom() && !update.condition.is_dormant;
        // Two conditions that are unknown may well exclude each other.
        if let Some(name) = entry.name.clone().filter(|_| is_claim && update.condition.remark.is_none()) {
            claims.entry((sort.is_domain(), name)).or_default().push(entry);
        }
    }
    for entry in claims.into_values().filter(|rivals| rivals.len() > 1).flatten() {
        entry.doubt("Another new resource has the same name, and one of the two will be refused. Keep only one.");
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
    let supporting = edit.updates().filter(|update| Sort::of(update.type_name()).is_none());
    warnings.extend(supporting.filter(|update| edit.keeps_name_through_replacement(update)).map(|update| {
        format!("{} needs replacement but keeps its name, so CloudFormation fails the deployment.", update.logical_id)
    }));
    warnings
}
