//! An upgrade in place: resize whoever needs it, take a snapshot, then hop by hop.

use jiff::SignedDuration;

use super::groups::Families;
use super::member_properties::CLASS;
use super::roster::{Roster, Seat};
use super::route::Leg;
use super::{Action, Context, Groups, Live, action, classes, events, rolling, snapshot};
use crate::{Draft, Mode, Refusal, Unanswered, WaitReason};

/// How long a cluster may sit `available` on its old version after an accepted upgrade, without a word from AWS.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_mins(5);
/// Enough of a cluster's latest events to explain a failure.
const EVENTS_TO_QUOTE: usize = 3;

/// Plans every leg with its `groups`. The work on members that must precede a leg is taken out of the roster.
pub(super) fn plan(
    context: &Context<'_>,
    live: &Live,
    legs: &[Leg],
    groups: &[Groups],
    roster: &mut Roster<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Some(first) = legs.first() else { return Ok(()) };
    check_last_try(context, first, draft)?;

    let stops: Vec<_> = legs.iter().map(|leg| &leg.to).collect();
    if live.members.is_empty() && roster.unlisted.is_none() {
        add_members_first(context, legs, roster, draft)?;
    }
    let mut resize_before = Vec::new();
    for seat in &roster.seats {
        let legs = classes::legs_before_resize(context, seat, &stops, draft)?;
        if legs == 0 {
            classes::vet_early_resize(context, live, seat, draft)?;
        }
        resize_before.push(legs);
    }

    for (index, (leg, groups)) in legs.iter().zip(groups).enumerate() {
        let resizes = roster.seats.iter_mut().zip(&resize_before).map(|(seat, before)| Seat {
            member: seat.member,
            declared: seat.declared.clone(),
            changes: if *before == index { seat.changes.split_off(CLASS) } else { Default::default() },
            needs_reboot: false,
            is_leaving: false,
        });
        rolling::change(context, &resizes.collect::<Vec<_>>(), &[], draft)?;
        // A cluster that this request restored has its source to go back to.
        if index == 0 && context.mode != Mode::Create {
            snapshot::before_upgrade(context, draft)?;
        }
        let Leg { from, to, is_major, .. } = leg.clone();
        draft.act(Action::Upgrade { cluster: context.name.into(), from, to, is_major, groups: groups.clone() });
    }
    Ok(())
}

pub(super) fn lacks_a_writer(context: &Context<'_>) -> Refusal {
    let refusal = Refusal::new(
        format!("{} has no member, and RDS upgrades a cluster only through its writer", context.name),
        "Declare Instances, or add a member before the deployment that upgrades.",
    );
    refusal.decided_by(["EngineVersion", "Instances"])
}

/// One is enough. The others start on the new version, with their declared groups.
fn add_members_first(
    context: &Context<'_>,
    legs: &[Leg],
    roster: &mut Roster<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if roster.additions.is_empty() {
        draft.refuse(lacks_a_writer(context).may_be_stale());
        return Ok(());
    }
    let declared = roster.additions.remove(0);
    let stops: Vec<_> = legs.iter().map(|leg| &leg.to).collect();
    classes::vet(context, &declared, &stops, draft)?;
    let families = Families { context, version: legs.first().map(|leg| &leg.from) };
    draft.act(declared.addition(context, families.suits_member(&declared)?));
    Ok(())
}

/// A failed upgrade ends in `available` on the old version, so only the events tell. It is not tried again.
fn check_last_try(context: &Context<'_>, leg: &Leg, draft: &mut Draft) -> Result<(), Unanswered> {
    let journal = context.journal;
    if !context.reads_have_caught_up() && !journal.has_attempted() {
        return Ok(());
    }
    let events = context.kind_facts.events.ask(&journal.horizon())?;
    let not_started = WaitReason::UpgradeNotStarted { database: context.name.into(), to: leg.to.to_string() };
    let reason = if let Some(words) = events::failed_upgrade(events) {
        format!("AWS says: {words}")
    } else if !journal.has_written(&action::upgrade_key(&leg.to))
        || context.waits_up_to(LONGEST_SILENCE, not_started, draft)
    {
        return Ok(());
    } else {
        let latest = &events[events.len().saturating_sub(EVENTS_TO_QUOTE)..];
        format!("AWS gave no reason. Its latest events: {}", latest.join(" "))
    };
    draft.fail(format!("The upgrade to {} failed, and {} is on {}. {reason}", leg.to, context.name, leg.from));
    Ok(())
}
