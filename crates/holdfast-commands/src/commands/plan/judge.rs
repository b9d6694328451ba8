//! The verdict on one database: first by the two templates, and for one of Holdfast's then by the planner.

use holdfast_core::forecast::{Forecast, forecast};
use holdfast_template::{Cause, Value};

use super::edit::Edit;
use super::managed::{self, PlannerInput};
use super::presence::Presence;
use super::update::Update;
use super::{Entry, Verdict, interpret, native};
use crate::conventions::export::EXPORT;
use crate::resources::class::ResourceClass;
use crate::resources::secure_parameters::{REJECTED, USE_OWN};

/// Judges a database with the old template standing in for it.
pub(super) fn offline(edit: &Edit<'_>, update: &Update<'_>, class: ResourceClass) -> Entry {
    match judge_by_templates(edit, update, class) {
        (entry, None) => entry,
        (entry, Some(input)) => judge_by_forecast(edit, update, entry, input),
    }
}

/// Judges a database as the account has it.
pub(super) async fn live(
    edit: &Edit<'_>,
    update: &Update<'_>,
    class: ResourceClass,
) -> Result<Entry, holdfast_aws::Error> {
    let entry = match (judge_by_templates(edit, update, class), edit.place.live) {
        ((entry, None), _) => entry,
        ((entry, Some(input)), Some(live)) if !input.is_hypothetical => {
            let PlannerInput { request, around, sketch, .. } = input;
            let plan = holdfast_aws::preview(&live.aws, &request, around).await?;
            interpret::conclude(edit, update, entry, (&request, sketch.as_ref()), plan)
        }
        ((entry, Some(input)), _) => judge_by_forecast(edit, update, entry, input),
    };
    Ok(with_lost_text_assumptions(update, class, entry))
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

fn judge_by_forecast(edit: &Edit<'_>, update: &Update<'_>, mut entry: Entry, input: PlannerInput) -> Entry {
    let PlannerInput { request, name, sketch, around, .. } = input;
    let Forecast { plan, assumptions } = forecast(&request, &name, sketch.as_ref(), around);
    entry.assumptions.extend(assumptions);
    interpret::conclude(edit, update, entry, (&request, sketch.as_ref()), plan)
}

/// Judges a database as far as the two templates allow.
/// Also returns the input for the planner, if that must decide the rest.
fn judge_by_templates(edit: &Edit<'_>, update: &Update<'_>, class: ResourceClass) -> (Entry, Option<PlannerInput>) {
    let mut entry = Entry::unchanged(edit, update);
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
        (_, ResourceClass::Holdfast(_)) if lacks_provider(edit, update) => {
            entry.refuse(format!(
                "No stack in this account and region exports {EXPORT}, so CloudFormation fails the deployment. Run \
                 `holdfast install` first."
            ));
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

/// Whether the resource imports the provider's export, and the account has none.
fn lacks_provider(edit: &Edit<'_>, update: &Update<'_>) -> bool {
    let missing = Cause::Import(Value::from(EXPORT).to_string());
    let token = update.deployed().filter(|_| edit.stack.is_some()).map(|after| after.at("ServiceToken"));
    token.is_some_and(|token| token.causes().contains(&missing))
}
