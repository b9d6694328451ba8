//! Which parameter groups an upgrade carries, and who must be rebooted for them.

use super::properties::{CLUSTER_GROUP, UPGRADE_MEMBER_GROUP};
use super::{Cluster, Context, Groups, Level, Live, declared_members};
use crate::kinds::rds::groups::{
    Families, group_path, is_custom_group, is_group_edited, loss, refuse_groupless_stop, uses_custom,
};
use crate::kinds::rds::properties::{CLASS, MEMBER_GROUP};
use crate::kinds::rds::reboots::{self, REGROUPED};
use crate::kinds::rds::roster::{MemberPlan, Roster};
use crate::kinds::rds::route::Leg;
use crate::model::{Unanswered, WaitReason};
use crate::planning::action::MODIFY;
use crate::planning::{Draft, Mode};
use crate::properties::Changes;

/// The groups that each leg carries. A cluster with custom groups never lands on default ones.
pub(super) fn along(
    context: &Context<'_>,
    live: &Live,
    legs: &[Leg],
    roster: &Roster<'_>,
    draft: &mut Draft,
) -> Result<Vec<Groups>, Unanswered> {
    let mut carried = vec![Groups::default(); legs.len()];
    let Some(last_major) = legs.iter().rposition(|leg| leg.is_major) else { return Ok(carried) };
    let families = Families { context, version: Some(&legs[last_major].to) };
    let [cluster, for_all] = [CLUSTER_GROUP, UPGRADE_MEMBER_GROUP].map(|key| context.spec.settings.text(key));
    families.vet_all(roster, draft)?;
    if let Some(name) = for_all {
        families.vet(Level::Member, UPGRADE_MEMBER_GROUP, name, false, draft)?;
    }
    if uses_custom::<Cluster>(live) {
        refuse_groupless_stop(&legs[..last_major], draft);
    }

    let mut refuse_loss =
        |property: &str, holder: &str, group: &str| draft.refuse(loss(&legs[last_major], property, holder, group));
    if let (None, Some(group)) = (cluster, live.database.settings.text(CLUSTER_GROUP).filter(|it| is_custom_group(it)))
    {
        refuse_loss(CLUSTER_GROUP, context.name, group);
    }
    let members = for_all.or_else(|| shared_member_group(roster));
    for (plan, group) in
        roster.members.iter().filter_map(|plan| Some((plan, plan.member.group().filter(|it| is_custom_group(it))?)))
    {
        let is_dispensable = plan.is_leaving || plan.member.is_autoscaled();
        match &plan.declared {
            _ if for_all.is_some() || (is_dispensable && members.is_some()) => {}
            Some(declared) if declared.group().is_some() => {}
            Some(declared) => refuse_loss(&group_path(declared), &plan.member.id, group),
            None => refuse_loss(UPGRADE_MEMBER_GROUP, &plan.member.id, group),
        }
    }
    carried[last_major] = Groups { cluster: cluster.map(Into::into), members: members.map(Into::into) };
    Ok(carried)
}

/// An upgrade gives all members one group. It needs one only if some member's is custom, and then takes the writer's.
fn shared_member_group<'a>(roster: &'a Roster<'_>) -> Option<&'a str> {
    let has_custom = roster.members.iter().any(|plan| plan.member.group().is_some_and(is_custom_group));
    let is_writer = |id: &str| roster.members.iter().any(|plan| plan.member.id == id && plan.member.is_writer);
    let groups = roster.declared().filter_map(|declared| Some((declared.group()?, is_writer(&declared.id))));
    groups
        .max_by_key(|(group, is_writer)| (is_custom_group(group), *is_writer))
        .map(|(group, _)| group)
        .filter(|_| has_custom)
}

/// Drops the changes that an upgrade makes by carrying `groups`.
pub(super) fn leave_to_upgrade(groups: &Groups, changes: &mut Changes, roster: &mut Roster<'_>) {
    if groups.cluster.is_some() {
        changes.take(CLUSTER_GROUP);
    }
    for plan in &mut roster.members {
        if groups.members.is_some() && plan.changes.payload.text(MEMBER_GROUP) == groups.members.as_deref() {
            plan.changes.take(MEMBER_GROUP);
        }
    }
}

/// Decides who is rebooted: whoever waits, or will wait, for a reboot because of this request.
///
/// `carried` are the groups that an upgrade in place is still to attach.
pub(super) fn assign_reboots(
    context: &Context<'_>,
    live: &Live,
    carried: &Groups,
    changes: &Changes,
    roster: &mut Roster<'_>,
    draft: &mut Draft,
) {
    let is_edited =
        |key| context.mode == Mode::Update && context.spec.settings.get(key) != context.previous.settings.get(key);
    let regroups_cluster =
        changes.payload.has(CLUSTER_GROUP) || carried.cluster.as_deref().is_some_and(is_custom_group);
    if regroups_cluster || (is_edited(CLUSTER_GROUP) && context.spec.settings.has(CLUSTER_GROUP)) {
        draft.mark(REGROUPED);
    }
    // The new group shows at once, but the need for a reboot only when RDS has got round to it.
    if context.journal.has_mark(REGROUPED) && !roster.members.is_empty() && context.has_just_written(MODIFY) {
        draft.wait(WaitReason::RebootsNotShown { cluster: context.name.into() });
    }
    for MemberPlan { member, declared, changes, needs_reboot, .. } in &mut roster.members {
        let regroups_member =
            changes.payload.has(MEMBER_GROUP) || carried.members.as_deref().is_some_and(is_custom_group);
        let was_declared = declared_members(context.previous, context.name).iter().any(|it| it.id == member.id);
        let has_edited_group = declared.as_ref().is_some_and(|it| it.group().is_some() && is_group_edited(context, it));
        let upgrades_group = is_edited("EngineVersion") && is_edited(UPGRADE_MEMBER_GROUP);
        let is_edited = upgrades_group || (context.mode == Mode::Update && was_declared && has_edited_group);
        let waits = reboots::is_owed(
            context,
            member,
            live.database.settings.text(CLUSTER_GROUP),
            regroups_member || is_edited,
            draft,
        );
        // A resize restarts the member by itself. If a reboot is still due after it, the next look finds that.
        let is_spared = member.is_autoscaled() || changes.payload.has(CLASS);
        *needs_reboot = !is_spared && (waits || regroups_cluster || regroups_member);
    }
}
