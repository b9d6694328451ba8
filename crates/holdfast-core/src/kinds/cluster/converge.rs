//! The order in which a cluster meets its spec: ownership, version, settings, members, tags.

use super::{Action, Cluster, Context, Groups, Live, classes, green_prerequisites, groups, rolling, settings, upgrade};
use crate::kinds::rds::groups::{Families, uses_custom};
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::{green, queue, route, snapshot};
use crate::model::{Refusal, Retag, Unanswered, Version};
use crate::planning::route::Fewest;
use crate::planning::{Draft, Kind, Mode, Wanted};
use crate::properties::Changes;

pub(super) fn plan(
    context: &Context<'_>,
    live: &Live,
    wanted: Wanted<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    refuse_unsupported(live, draft);
    snapshot::mention(context, draft);
    green::mention_blue(context, draft);
    green::mention_loss(context, live, draft);
    let mut roster = Roster::of(context, live, draft)?;
    plan_in_order(context, live, wanted, &mut roster, draft)?;
    roster.wait_for_new_members(draft);
    Ok(())
}

fn plan_in_order(
    context: &Context<'_>,
    live: &Live,
    Wanted { version, mut changes, retag }: Wanted<'_>,
    roster: &mut Roster<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if let Some(deployment) = &live.deployment {
        if green::is_wanted(context, live, deployment) {
            return green::advance(context, live, deployment, (changes, roster), draft);
        }
        green::retire(context, deployment, draft);
    }
    draft.retag(std::mem::take(&mut roster.claims));

    let legs = match version {
        Some(version) => {
            let fewest = if uses_custom::<Cluster>(live) { Fewest::MajorHops } else { Fewest::Hops };
            route::find(context, &live.database.version, version, fewest, draft)?
        }
        None => Vec::new(),
    };
    let Some(last) = legs.last() else {
        if version.is_none() {
            let here = Rest { version: &live.database.version, carried: &Groups::default(), changes, retag };
            return plan_the_rest(context, live, here, roster, draft);
        }
        return Ok(());
    };
    if let Some(name) = &live.foreign_deployment {
        let cause =
            format!("{} is part of the blue/green deployment {name}, which Holdfast did not make", context.name);
        draft.refuse(Refusal::new(cause, "Switch it over or delete it first."));
    }

    let along = groups::along(context, live, &legs, roster, draft)?;
    let carried = along.iter().rfind(|groups| **groups != Groups::default()).cloned().unwrap_or_default();
    if Cluster::upgrades_a_copy(context.spec) && context.mode == Mode::Update {
        // Green copies blue, so everything else changes first.
        green::leave_groups_to_green::<Cluster>(&live.database.version, &last.to, &mut changes, roster);
        green_prerequisites::check(context, live, &legs, &changes, roster, draft)?;
        let before = Rest { version: &live.database.version, carried: &Groups::default(), changes, retag };
        plan_the_rest(context, live, before, roster, draft)?;
        snapshot::before_upgrade(context, draft)?;
        build_green(context, live, &last.to, carried, draft);
        return Ok(());
    }
    queue::spare_from_upgrade(context, live, draft);
    upgrade::plan(context, live, &legs, &along, roster, draft)?;
    groups::leave_to_upgrade(&carried, &mut changes, roster);
    plan_the_rest(context, live, Rest { version: &last.to, carried: &carried, changes, retag }, roster, draft)
}

fn build_green(context: &Context<'_>, live: &Live, version: &Version, groups: Groups, draft: &mut Draft) {
    let source_arn = live.database.arn.clone();
    let action = |name, tags| Action::BuildGreen { name, source_arn, version: version.clone(), groups, tags }.into();
    green::build(context, version, action, draft);
    let tables = if context.is_mysql() { "" } else { "large objects, unlogged tables, schema changes, " };
    draft.note(format!(
        "Green does not get blue's {tables}autoscaling policies or undeclared roles, and IAM authentication policies \
         need its new resource id."
    ));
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
    groups::assign_reboots(context, carried, &changes, roster, draft);
    settings::plan(context, live, changes, draft)?;
    rolling::plan(context, roster, &families, draft)?;
    draft.retag(retag.into_iter().chain(std::mem::take(&mut roster.retags)));
    Ok(())
}

pub(super) fn refuse_unsupported(live: &Live, draft: &mut Draft) {
    if let Some(what) = &live.unsupported {
        let cause = format!("{} is {what}, which Holdfast does not support", live.database.name);
        draft.refuse(Refusal::new(cause, "Manage it with AWS::RDS::DBCluster."));
        draft.halt();
    }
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
