//! The rollback of an Update. It puts back what it can, notes the rest, and neither refuses nor fails.

use super::{compare, delete, forward, has_no_effect, versions};
use crate::model::{Activity, Unanswered, Version, WaitReason};
use crate::planning::ownership::Origin;
use crate::planning::{Action, Context, Draft, Kind, Mode, Situation, Wanted};
use crate::properties::Spec;

/// The failed update may have written, so there is no need to ask again whether it was refused.
const UNDOING: &str = "undoing";

pub(super) fn plan<K: Kind>(
    situation: &Situation<'_, K>,
    failed: &Spec,
    live: Option<&K::Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (request, restored) = (situation.request, &situation.request.spec);
    // A faulty update wrote nothing. Faulty properties to restore were never deployed, so this is no true rollback.
    let Some(live) = live.filter(|_| failed.problems.is_empty() && restored.problems.is_empty()) else { return Ok(()) };
    let database = K::database(live);
    let ownership = database.tagged().ownership(request);
    if ownership.is_newly(Origin::Adopted) && failed.adopts() {
        delete::hand_back::<K>(request, live, draft);
        return Ok(());
    }
    if !ownership.is_ours() {
        if failed.adopts() && situation.may_miss_what_it_undoes() {
            draft.wait(unseen_writes(situation));
        }
        return Ok(());
    }
    if !situation.journal.has_mark(UNDOING) && !K::has_copy(live) && was_refused(situation, failed, live)? {
        return Ok(());
    }
    draft.mark(UNDOING);

    let context = situation.meeting(restored, failed, Mode::Rollback);
    let activity = K::activity(&context, live);
    note_version(&context, &database.version, &activity, draft);
    let changes = compare(&context, live, draft)?;
    let retag = context.retag(database.tagged(), &restored.tags(), &failed.tags());
    K::converge(&context, live, Wanted { version: None, changes, retag }, draft)?;

    give_up_the_impossible(&context, &activity, draft);
    wait_if_needed(&context, activity, draft);
    Ok(())
}

fn note_version<K: Kind>(context: &Context<'_, K>, live: &Version, activity: &Activity, draft: &mut Draft) {
    let Some(restored) = context.spec.version() else { return };
    match activity {
        Activity::Upgrading(work)
        | Activity::Pending { cause: WaitReason::Pending { upgrade: Some(_), .. }, description: work } => {
            draft.not_undone(format!("{work}, which a rollback cannot stop. The template is back on {restored}."));
        }
        _ if !live.against(restored).is_gt() => {}
        // It was ahead before the failed update, which did not ask for a version.
        _ if context.previous.version() == Some(restored) => draft.note(versions::ahead(context, live, restored)),
        _ => draft.not_undone(versions::ahead(context, live, restored)),
    }
}

/// A refused update wrote nothing, so whatever differs now is drift and not its doing.
fn was_refused<K: Kind>(situation: &Situation<'_, K>, failed: &Spec, live: &K::Live) -> Result<bool, Unanswered> {
    let replay = situation.meeting(failed, &situation.request.spec, Mode::Update);
    if matches!(K::activity(&replay, live), Activity::Stuck(_)) {
        // It may have broken after the update wrote to it, and then the reply must say what is left.
        return Ok(false);
    }
    let mut draft = Draft::default();
    let drafted = forward::converge(&replay, live, &mut draft);
    if draft.refusals.is_empty() && draft.waiting.is_none() {
        drafted?;
    }
    Ok(!draft.refusals.is_empty())
}

fn give_up_the_impossible<K: Kind>(context: &Context<'_, K>, activity: &Activity, draft: &mut Draft) {
    let causes = std::mem::take(&mut draft.refusals).into_iter().map(|refusal| refusal.cause);
    for cause in causes.chain(draft.failure.take()) {
        draft.not_undone(format!("Not put back: {}.", cause.trim_end_matches('.')));
    }
    let abandoned = context.journal.abandoned();
    let mut has_given_up = !abandoned.is_empty();
    for action in std::mem::take(&mut draft.actions) {
        let reason = match (abandoned.get(&action.key()), activity) {
            (Some(reason), _) | (None, Activity::Stuck(reason) | Activity::Leaving(reason)) => reason,
            _ if has_no_effect(context, &action) => "AWS accepts the call, but does not show the result",
            // A restart or a removal may be safe only after the step that was given up, such as adding a member.
            _ if action.is_disruptive() && has_given_up => "an earlier step was given up",
            _ => {
                draft.actions.push(action);
                continue;
            }
        };
        has_given_up = true;
        draft.not_undone(format!("Could not {action}: {}.", reason.trim_end_matches('.')));
    }
}

/// With nothing to write there is nothing to wait for, unless a write may be under way and not show yet.
fn wait_if_needed<K: Kind>(context: &Context<'_, K>, activity: Activity, draft: &mut Draft) {
    let has_work = !draft.actions.is_empty() || context.journal.has_attempted();
    let may_be_unseen = context.spec.differs_reversibly_from(context.previous)
        || (K::upgrades_a_copy(context.previous) && context.spec.version() != context.previous.version());
    let needs_idle = draft.actions.iter().any(|action| !matches!(action, Action::Retag(_)));
    match activity {
        Activity::Changing(work) if has_work || may_be_unseen => draft.wait_while(work),
        Activity::Upgrading(work) | Activity::Busy(work) if needs_idle => draft.wait_while(work),
        Activity::Pending { cause, .. }
            if (has_work || may_be_unseen) && context.waits_up_to(forward::START_OF_WORK, cause.clone(), draft) => {}
        _ if may_be_unseen && !has_work && context.may_miss_what_it_undoes() => draft.wait(unseen_writes(context)),
        _ => {}
    }
}

pub(super) fn unseen_writes<K: Kind>(situation: &Situation<'_, K>) -> WaitReason {
    WaitReason::WritesNotShown { database: situation.name.into() }
}
