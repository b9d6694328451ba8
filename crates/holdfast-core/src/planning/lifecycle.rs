//! From a request to a plan, by the rules for identity, ownership, versions, rollback and delete.

mod adoption;
mod audit;
mod delete;
mod forward;
mod interruptions;
mod keys;
mod rollback;
mod safeguards;
mod tag_limit;
mod versions;

pub(crate) use adoption::check_native_holders;
pub use audit::{Audit, audit};
pub(crate) use keys::check_new_key;

use super::action::MODIFY;
use super::{Action, Comparison, Context, Draft, Intent, Kind, Mode, Plan, Situation};
use crate::model::Unanswered;
use crate::properties::Changes;

/// A write that AWS has accepted this often without effect will not have one.
const MOST_TRIES: u32 = 3;

/// Every remaining action of a request. `live` is the database that has the situation's name, whoever owns it.
///
/// A plan that waits may leave a question open. Answering it and planning again only completes its list of actions.
pub fn plan<K: Kind>(situation: &Situation<'_, K>, live: Option<&K::Live>) -> Result<Plan, Unanswered> {
    let completed = live.map(|live| K::complete(situation.request, live));
    let situation = &Situation { request: completed.as_deref().unwrap_or(situation.request), ..*situation };
    let mut draft = Draft::default();
    let drafted = match &situation.request.intent {
        Intent::Create => forward::plan(situation, &situation.request.spec, live, &mut draft),
        Intent::Update { previous } => forward::plan(situation, previous, live, &mut draft),
        Intent::Rollback { failed } => rollback::plan(situation, failed, live, &mut draft),
        Intent::Delete(departure) => delete::plan(situation, *departure, live, &mut draft),
    };
    if draft.waiting.is_none() {
        drafted?;
    }
    if let Some(action) = draft.actions.first().cloned() {
        situation.doubt_a_repeat(&action, &mut draft);
        if has_no_effect(situation, &action) {
            draft.fail(format!("AWS accepted {MOST_TRIES} calls to {action}, but does not show the result."));
        }
    }
    Ok(draft.finish())
}

fn has_no_effect<K: Kind>(situation: &Situation<'_, K>, action: &Action) -> bool {
    situation.journal.times_written(&action.key()) >= MOST_TRIES
}

/// Compares the database's own settings with the spec.
fn compare<K: Kind>(context: &Context<'_, K>, live: &K::Live, draft: &mut Draft) -> Result<Changes, Unanswered> {
    let (spec, previous, database) = (context.spec, context.previous, K::database(live));
    // Settings follow an upgrade in place, so an update that never finished its upgrade never sent them.
    let were_never_sent = context.mode == Mode::Rollback
        && !K::upgrades_a_copy(previous)
        && previous.version().is_some_and(|version| database.version.against(version).is_lt());
    let wanted = K::wanted(context, live, draft)?;
    Comparison {
        arn: &database.arn,
        hidden_values_are_settled: were_never_sent || context.journal.has_written(MODIFY),
        is_copy: spec.has_origin() || previous.has_origin(),
        ..context.comparison(&spec.resource_type.properties, &wanted, &previous.settings, &database.settings)
    }
    .run(draft)
}
