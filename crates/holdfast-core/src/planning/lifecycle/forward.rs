//! A Create, or an Update that is not a rollback.

use jiff::SignedDuration;

use super::rollback::unseen_writes;
use super::{adoption, compare, interruptions, safeguards, tag_limit, versions};
use crate::model::{Activity, Refusal, Settings, Unanswered, WaitReason};
use crate::planning::action::CREATE;
use crate::planning::ownership::{Origin, Ownership};
use crate::planning::{Action, Context, Draft, Intent, Kind, Mode, Situation, Wanted};
use crate::properties::{Change, Property, Spec};

/// A database can be missing for a moment just after its creation, and while a switchover renames it.
const LONGEST_ABSENCE: SignedDuration = SignedDuration::from_mins(5);
/// An accepted change starts within this time. One that is still pending then is queued for the maintenance window.
pub(super) const START_OF_WORK: SignedDuration = SignedDuration::from_mins(3);

pub(super) fn plan<K: Kind>(
    situation: &Situation<'_, K>,
    previous: &Spec,
    live: Option<&K::Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (request, spec) = (situation.request, &situation.request.spec);
    let is_create = matches!(request.intent, Intent::Create);
    let update = situation.meeting(spec, previous, Mode::Update);
    let found = live.map(|live| (live, K::database(live).tagged().ownership(request)));

    if !spec.problems.is_empty() {
        spec.problems.iter().cloned().for_each(|problem| draft.refuse(problem));
        if let Some((live, Ownership::Ours { .. })) = found {
            // The causes that need no further fact join the answer.
            let _ = compare(&update, live, draft);
        }
        return Ok(());
    }
    let Some((live, ownership)) = found else { return plan_without_database(situation, is_create, draft) };

    if let Activity::Leaving(leaving) = K::activity(&update, live) {
        if is_create && !spec.adopts() && !situation.journal.has_written(CREATE) {
            draft.wait_while(leaving);
        } else {
            draft.refuse(gone(situation, "is being deleted"));
        }
        return Ok(());
    }
    if spec.adopts() && (!ownership.is_ours() || ownership.is_newly(Origin::Adopted)) {
        adoption::plan(&situation.meeting(spec, spec, Mode::Claim), live, &ownership, draft)?;
        // The last deployment adopted it, and a read may be older than that.
        if !is_create && previous.adopts() && !ownership.is_ours() && situation.may_read_the_past() {
            situation.wait_for_a_second_read(unseen_writes(situation), draft);
        }
        // A claim is dated by the stack's operation. On a stale view, this Update would pass for the one that claimed.
        if !is_create && !situation.reads_have_caught_up() {
            draft.wait(WaitReason::OperationNotShown);
        }
        return Ok(());
    }
    if !ownership.is_ours() {
        draft.refuse(taken(situation, &ownership));
        return Ok(());
    }
    if is_create && ownership.is_newly(Origin::Created) {
        // A restore cannot take every setting, so none counts as sent.
        let blank = Spec { settings: Settings::new(), ..spec.clone() };
        let sent = if spec.has_origin() { &blank } else { spec };
        return converge(&situation.meeting(spec, sent, Mode::Create), live, draft);
    }
    safeguards::check(&update, Some(live), draft)?;
    converge(&update, live, draft)?;
    interruptions::keep_to_window(&update, K::database(live), draft)?;
    if is_create {
        note_what_a_pick_up_skips(situation, draft);
    }
    // A stale stack can make a rollback look like an update. A rollback hands back whatever the failed update claimed,
    // where an update would keep a claimed database, and remove a claimed member.
    let differs_from_a_rollback =
        (previous.adopts() && !spec.adopts()) || draft.actions.iter().any(Action::removes_a_part);
    if differs_from_a_rollback && !situation.reads_have_caught_up() {
        draft.wait(WaitReason::RollbackNotShown);
    }
    Ok(())
}

/// A Create that finds its database has no earlier declaration to compare with, so it sends nothing that AWS hides.
fn note_what_a_pick_up_skips<K: Kind>(situation: &Situation<'_, K>, draft: &mut Draft) {
    let spec = &situation.request.spec;
    let is_hidden = |property: &&Property| matches!(property.change, Change::WriteOnly | Change::Origin);
    let hidden = spec.resource_type.properties.iter().filter(is_hidden);
    let declared: Vec<_> = hidden.filter(|it| spec.settings.has(it.key)).map(|it| it.name).collect();
    if !declared.is_empty() {
        let (name, declared) = (situation.name, declared.join(" and "));
        draft.note(format!("{name} already existed and was picked up with its data, so {declared} had no effect."));
    }
}

/// Plans the way from a database that is ours to its spec.
pub(super) fn converge<K: Kind>(context: &Context<'_, K>, live: &K::Live, draft: &mut Draft) -> Result<(), Unanswered> {
    let database = K::database(live);
    let changes = compare(context, live, draft)?;
    let activity = K::activity(context, live);
    let is_upgrading = matches!(activity, Activity::Upgrading(_)) || K::has_copy(live);
    wait_until_idle(context, activity, draft);
    let version = versions::judge(context, &database.version, is_upgrading, draft);
    let retag = context.retag(database.tagged(), &context.spec.tags(), &context.previous.tags());
    K::converge(context, live, Wanted { version, changes, retag }, draft)?;
    tag_limit::check(context, Some(live), draft);
    Ok(())
}

pub(super) fn wait_until_idle<K: Kind>(situation: &Situation<'_, K>, activity: Activity, draft: &mut Draft) {
    match activity {
        Activity::Idle => {}
        Activity::Stuck(state) => draft.refuse(Refusal::new(state, "Start or repair it, then deploy again.")),
        Activity::Changing(work) | Activity::Upgrading(work) | Activity::Busy(work) | Activity::Leaving(work) => {
            draft.wait_while(work);
        }
        Activity::Pending { cause, .. } => {
            situation.waits_up_to(START_OF_WORK, cause, draft);
        }
    }
}

fn plan_without_database<K: Kind>(
    situation: &Situation<'_, K>,
    is_create: bool,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (spec, journal) = (&situation.request.spec, situation.journal);
    let was_there = journal.has_written(CREATE) || (journal.has_attempted() && !is_create);
    let not_listed = WaitReason::DatabaseNotListed { database: situation.name.into() };
    if was_there && situation.waits_up_to(LONGEST_ABSENCE, not_listed, draft) {
        return Ok(());
    }
    if was_there || !is_create {
        draft.refuse(gone(situation, "no longer exists"));
    } else if spec.adopts() {
        let cause = format!("Adopt is true, but there is no {} named {}", K::NOUN, situation.name);
        let name = spec.resource_type.name_property();
        let refusal = Refusal::new(cause, format!("Check {name}, or drop Adopt to create one."));
        draft.refuse(refusal.decided_by(["Adopt", name]).may_be_stale());
    } else {
        let context = situation.meeting(spec, spec, Mode::Create);
        safeguards::check(&context, None, draft)?;
        K::create(&context, draft)?;
        tag_limit::check(&context, None, draft);
    }
    Ok(())
}

fn gone<K: Kind>(situation: &Situation<'_, K>, state: &str) -> Refusal {
    Refusal::new(
        format!("The {} {} {state}, and Holdfast never puts an empty one in its place", K::NOUN, situation.name),
        "Restore it under the same name and set Adopt to true, or remove the resource from the template.",
    )
    .decided_by(["Adopt"])
    .may_be_stale()
}

fn taken<K: Kind>(situation: &Situation<'_, K>, ownership: &Ownership) -> Refusal {
    let owner = &situation.request.owner;
    let whose = match ownership {
        Ownership::Theirs(other) => format!("belongs to {}", other.seen_from(&owner.stack)),
        _ => format!("does not belong to {}", owner.logical_id),
    };
    let or_rename = if matches!(situation.request.intent, Intent::Create) { ", or choose another name" } else { "" };
    Refusal::new(
        format!("The {} {} exists and {whose}", K::NOUN, situation.name),
        format!("Set Adopt to true to take it over{or_rename}."),
    )
    .decided_by(["Adopt"])
    .may_be_stale()
}
