//! An upgrade in place: resize whoever needs it, take a snapshot, then hop by hop.
//!
//! Replicas take each hop first, one at a time. In a major upgrade of PostgreSQL, RDS takes them along instead.

use super::engine::POSTGRESQL;
use super::settings::target;
use super::{Action, Context, Groups, Instance, Live};
use crate::kinds::rds::groups::{Families, is_custom_group, loss, refuse_groupless_stop, uses_custom};
use crate::kinds::rds::properties::{CLASS, MEMBER_GROUP, OPTION_GROUP};
use crate::kinds::rds::roster::{MemberPlan, Roster};
use crate::kinds::rds::route::Leg;
use crate::kinds::rds::{Purpose, classes, events, queue, snapshot};
use crate::model::{Refusal, Unanswered, path};
use crate::planning::{Draft, Mode, action};

/// Plans every leg. The work that the legs do, or that must precede one, is taken out of the plans.
pub(super) fn plan<'a>(
    context: &Context<'_>,
    live: &Live,
    legs: &[Leg],
    (source, roster): (&mut MemberPlan<'a>, &mut Roster<'a>),
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Some(first) = legs.first() else { return Ok(()) };
    let mut plans: Vec<_> = roster.members.iter_mut().chain([source]).collect();
    let stops: Vec<_> = legs.iter().map(|leg| &leg.to).collect();
    let mut resize_before = Vec::new();
    for plan in &plans {
        vet(context, live, legs, plan, draft)?;
        resize_before.push(classes::legs_before_resize(context, plan, &stops, draft)?);
    }
    events::check_last_upgrade(context, None, first, draft)?;
    vet_remote_replicas(context, live, legs, draft);

    let last_major = legs.iter().rposition(|leg| leg.is_major);
    for (index, leg) in legs.iter().enumerate() {
        for (plan, _) in plans.iter_mut().zip(&resize_before).filter(|(_, before)| **before == index) {
            resize(context, plan, leg, draft)?;
        }
        // An instance that this request restored has its source to go back to.
        if index == 0 && context.mode != Mode::Create {
            snapshot::take(context, Purpose::BeforeUpgrade, draft)?;
        }
        for plan in plans.iter_mut().filter(|plan| takes_its_own_hop(context, live, leg, plan)) {
            let groups = if last_major == Some(index) { carry_groups(plan) } else { Groups::default() };
            let from = live.version_of(&plan.member.id).max(&leg.from).clone();
            draft.act(Action::Upgrade {
                target: target(plan),
                from,
                to: leg.to.clone(),
                is_major: leg.is_major,
                groups,
            });
        }
    }
    Ok(())
}

fn takes_replicas_along(context: &Context<'_>, leg: &Leg) -> bool {
    leg.is_major && context.engine() == POSTGRESQL
}

fn takes_its_own_hop(context: &Context<'_>, live: &Live, leg: &Leg, plan: &MemberPlan<'_>) -> bool {
    plan.member.is_writer || (!takes_replicas_along(context, leg) && *live.version_of(&plan.member.id) < leg.to)
}

/// Checks that an instance can take the hops which it needs a call for.
fn vet(
    context: &Context<'_>,
    live: &Live,
    legs: &[Leg],
    plan: &MemberPlan<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (id, pending) = (&plan.member.id, &live.rds.pending);
    let Some(leg) = legs.iter().find(|leg| takes_its_own_hop(context, live, leg, plan)) else { return Ok(()) };
    let Some(declared) = &plan.declared else {
        let refusal = Refusal::new(
            format!("The replica {id} must be on {} before its source, and is not in Replicas", leg.to),
            "Declare it there, or upgrade it first.",
        );
        draft.refuse(refusal.decided_by(["EngineVersion", "Replicas"]));
        return Ok(());
    };
    let queued = if plan.member.is_writer { Some(&pending.settings) } else { pending.members.get(id) };
    queued.into_iter().for_each(|queued| queue::spare_from_upgrade(id, queued, declared.settings, draft));
    if context.journal.has_written(&action::member_upgrade_key(id, &leg.to)) {
        let leg = Leg { from: live.version_of(id).clone(), ..leg.clone() };
        events::check_last_upgrade(context, Some(id), &leg, draft)?;
    }
    Ok(())
}

/// Holdfast cannot see their version, so RDS is left to judge a hop that they only have to precede.
fn vet_remote_replicas(context: &Context<'_>, live: &Live, legs: &[Leg], draft: &mut Draft) {
    for replica in &live.remote_replicas {
        if legs.iter().any(|leg| takes_replicas_along(context, leg)) {
            let cause = format!("A major upgrade of {} cannot take its replica {replica} along", context.name);
            draft.refuse(Refusal::new(cause, "Delete or promote that replica first.").decided_by(["EngineVersion"]));
        } else {
            draft.note(format!("RDS upgrades {} only after its replica {replica}.", context.name));
        }
    }
}

fn resize(context: &Context<'_>, plan: &mut MemberPlan<'_>, before: &Leg, draft: &mut Draft) -> Result<(), Unanswered> {
    let changes = plan.changes.split_off(CLASS);
    let Some(declared) = plan.declared.as_ref().filter(|_| !changes.is_empty()) else { return Ok(()) };
    classes::vet_change(context, declared, &before.from, Some(plan.member), draft)?;
    events::check_last_resize(context, (&declared.id, &action::member_change_key(&declared.id)), &changes, draft)?;
    draft.act(Action::Resize { target: target(plan), changes });
    Ok(())
}

/// Moves an instance's new groups from its changes to its major upgrade.
fn carry_groups(plan: &mut MemberPlan<'_>) -> Groups {
    let [parameters, options] =
        [MEMBER_GROUP, OPTION_GROUP].map(|key| Some(plan.changes.take(key)?.as_text()?.to_owned()));
    plan.needs_reboot = parameters.as_deref().is_some_and(is_custom_group);
    Groups { parameters, options }
}

/// A major upgrade, in place or on a green, never lands an instance with a custom group on a default one.
pub(super) fn vet_groups(
    context: &Context<'_>,
    live: &Live,
    legs: &[Leg],
    (source, roster): (&MemberPlan<'_>, &Roster<'_>),
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Some(last_major) = legs.iter().rposition(|leg| leg.is_major) else { return Ok(()) };
    let leg = &legs[last_major];
    Families { context, version: Some(&leg.to) }.vet_all(roster, draft)?;
    if uses_custom::<Instance>(&live.rds) {
        refuse_groupless_stop(&legs[..last_major], draft);
    }
    let behind = roster.members.iter().chain([source]).filter(|plan| *live.version_of(&plan.member.id) < leg.to);
    for (plan, key) in behind.flat_map(|plan| [(plan, MEMBER_GROUP), (plan, OPTION_GROUP)]) {
        let id = &plan.member.id;
        let Some(group) = plan.member.settings.text(key).filter(|group| is_custom_group(group)) else { continue };
        match &plan.declared {
            Some(declared) if declared.settings.has(key) => {}
            // It follows its source, whose own declaration is vetted.
            Some(_) if !plan.member.is_writer && live.source.settings.text(key) == Some(group) => {}
            Some(declared) => draft.refuse(loss(leg, &path::join(&declared.path, key), id, group)),
            None => draft.refuse(Refusal::new(
                format!("The replica {id} would lose the settings of its group {group} in a major upgrade"),
                "Declare it in Replicas, with a group of the new family.",
            )),
        }
    }
    Ok(())
}
