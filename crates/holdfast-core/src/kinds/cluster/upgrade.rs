//! An upgrade in place: resize whoever needs it, take a snapshot, then hop by hop.

use super::classes::vet_early_resize;
use super::{Action, Context, Groups, Live, Purpose, members, rolling};
use crate::kinds::rds::groups::Families;
use crate::kinds::rds::properties::CLASS;
use crate::kinds::rds::roster::{MemberPlan, Roster};
use crate::kinds::rds::route::Leg;
use crate::kinds::rds::{classes, events, snapshot};
use crate::model::{Refusal, Unanswered};
use crate::planning::{Draft, Mode};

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
    events::check_last_upgrade(context, None, first, draft)?;

    let stops: Vec<_> = legs.iter().map(|leg| &leg.to).collect();
    if live.members.is_empty() && roster.unlisted.is_none() {
        add_members_first(context, legs, roster, draft)?;
    }
    let mut resize_before = Vec::new();
    for plan in &roster.members {
        let legs = classes::legs_before_resize(context, plan, &stops, draft)?;
        if legs == 0 {
            vet_early_resize(context, live, plan, draft)?;
        }
        resize_before.push(legs);
    }

    for (index, (leg, groups)) in legs.iter().zip(groups).enumerate() {
        let resizes = roster.members.iter_mut().zip(&resize_before).map(|(plan, before)| MemberPlan {
            member: plan.member,
            declared: plan.declared.clone(),
            changes: if *before == index { plan.changes.split_off(CLASS) } else { Default::default() },
            needs_reboot: false,
            is_leaving: false,
        });
        rolling::change(context, &resizes.collect::<Vec<_>>(), &[], draft)?;
        // A cluster that this request restored has its source to go back to.
        if index == 0 && context.mode != Mode::Create {
            snapshot::take(context, Purpose::BeforeUpgrade, draft)?;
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
    draft.act(members::addition(context, &declared, families.suits_member(&declared)?));
    Ok(())
}
