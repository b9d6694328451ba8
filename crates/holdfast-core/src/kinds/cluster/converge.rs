//! The order in which a cluster meets its spec: ownership, version, settings, members, tags.

use super::{Cluster, Context, Groups, Live, classes, green, groups, rolling, settings, upgrade};
use crate::kinds::rds::green::prerequisites::Prerequisites;
use crate::kinds::rds::green::{Goal, leave_groups_to_green, tend};
use crate::kinds::rds::groups::Families;
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::{self, queue, reboots, route, snapshot};
use crate::model::{Refusal, Retag, Unanswered, Version};
use crate::planning::{Draft, Wanted};
use crate::properties::Changes;

pub(super) fn plan(
    context: &Context<'_>,
    live: &Live,
    wanted: Wanted<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    refuse_unsupported(live, draft);
    snapshot::mention(context, draft);
    let mut roster = Roster::of(context, live, draft)?;
    plan_in_order(context, live, wanted, &mut roster, draft)?;
    reboots::look_again_if_none(context, draft);
    roster.wait_for_new_members::<Cluster>(draft);
    Ok(())
}

fn plan_in_order(
    context: &Context<'_>,
    live: &Live,
    Wanted { version, mut changes, retag }: Wanted<'_>,
    roster: &mut Roster<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if tend(context, live, (&mut changes, roster), draft)? {
        return Ok(());
    }
    draft.retag(std::mem::take(&mut roster.claims));

    let Some(legs) = route::of_upgrade(context, live, version, draft)? else { return Ok(()) };
    let last = legs.last().map(|leg| &leg.to);
    let goal = Goal::of_new_green(context, live, last)?;
    if last.is_some() || goal.is_some() {
        rds::refuse_foreign_deployment(live, draft);
    }
    let along = groups::along(context, live, &legs, roster, draft)?;
    let carried = along.iter().rfind(|groups| **groups != Groups::default()).cloned().unwrap_or_default();
    if let Some(goal) = &goal {
        // Green copies blue, so everything else changes first.
        leave_groups_to_green::<Cluster>(goal, &mut changes, roster);
        green::check(&Prerequisites { context, live, goal, changes: &changes }, &legs, roster, draft)?;
        let before = Rest { version: &live.database.version, carried: &Groups::default(), changes, retag };
        plan_the_rest(context, live, before, roster, draft)?;
        return green::build(context, live, goal, carried, draft);
    }
    if last.is_some() {
        queue::spare_from_upgrade(context.name, &live.pending.settings, &context.spec.settings, draft);
        upgrade::plan(context, live, &legs, &along, roster, draft)?;
        groups::leave_to_upgrade(&carried, &mut changes, roster);
    }
    let version = last.unwrap_or(&live.database.version);
    plan_the_rest(context, live, Rest { version, carried: &carried, changes, retag }, roster, draft)
}

/// Everything but the version.
struct Rest<'a> {
    /// The version that the cluster is on by then.
    version: &'a Version,
    /// The groups that an upgrade attaches before.
    carried: &'a Groups,
    changes: Changes,
    retag: Option<Retag>,
}

fn plan_the_rest(
    context: &Context<'_>,
    live: &Live,
    rest: Rest<'_>,
    roster: &mut Roster<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Rest { version, carried, mut changes, retag } = rest;
    let families = Families { context, version: Some(version) };
    families.vet_changes(&mut changes, roster, draft)?;
    classes::vet_changes(context, roster, Some(version), Some(live), draft)?;
    queue::spare_database(context, live, *version != live.database.version, &mut changes, draft);
    refuse_to_empty_a_replica(live, roster, draft);
    groups::assign_reboots(context, live, carried, &changes, roster, draft);
    settings::plan(context, live, changes, draft)?;
    rolling::plan(context, roster, &families, draft)?;
    draft.retag(retag.into_iter().chain(std::mem::take(&mut roster.retags)));
    Ok(())
}

pub(super) fn refuse_unsupported(live: &Live, draft: &mut Draft) {
    rds::refuse_unsupported(live, "Manage it with AWS::RDS::DBCluster.", draft);
}

/// RDS keeps the last member of a replica for as long as it replicates.
fn refuse_to_empty_a_replica(live: &Live, roster: &Roster<'_>, draft: &mut Draft) {
    let is_emptied =
        !roster.members.is_empty() && roster.additions.is_empty() && roster.members.iter().all(|plan| plan.is_leaving);
    if live.is_replica() && is_emptied {
        let predicate = format!("would leave no member in {}, which is a replica", live.database.name);
        draft.refuse(Refusal::of("Instances", predicate, "Keep one, or promote the cluster first."));
    }
}
