//! The order in which a cluster meets its spec: ownership, version, settings, members, tags.

use super::groups::{self, Families};
use super::roster::Roster;
use super::{
    Cluster, Context, Groups, Live, classes, green, green_prerequisites, rolling, route, settings, snapshot, upgrade,
};
use crate::property::Changes;
use crate::route::Fewest;
use crate::{Draft, Kind, Mode, Refusal, Retag, Unanswered, Version, Wanted};

pub(super) fn plan(
    context: &Context<'_>,
    live: &Live,
    wanted: Wanted<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Wanted { version, mut changes, retag } = wanted;
    refuse_unsupported(live, draft);
    snapshot::mention(context, draft);
    green::mention_blue(context, draft);
    green::mention_loss(context, live, draft);
    let mut roster = Roster::draw_up(context, live, draft)?;

    if let Some(deployment) = &live.deployment {
        if green::is_wanted(context, live, deployment) {
            return green::advance(context, live, deployment, (changes, roster), draft);
        }
        green::retire(context, deployment, draft);
    }
    draft.retag(std::mem::take(&mut roster.claims));

    let legs = match version {
        Some(version) => {
            let fewest = if groups::uses_custom(live) { Fewest::MajorHops } else { Fewest::Hops };
            route::find(context, &live.database.version, version, fewest, draft)?
        }
        None => Vec::new(),
    };
    let Some(last) = legs.last() else {
        if version.is_none() {
            refuse_to_flush_queued_upgrade(context, live, &mut changes, draft);
            let here = Rest { version: &live.database.version, carried: &Groups::default(), changes, retag };
            return plan_the_rest(context, live, here, &mut roster, draft);
        }
        return Ok(());
    };
    if let Some(name) = &live.foreign_deployment {
        let cause =
            format!("{} is part of the blue/green deployment {name}, which Holdfast did not make", context.name);
        draft.refuse(Refusal::new(cause, "Switch it over or delete it first."));
    }

    let along = groups::along(context, live, &legs, &roster, draft)?;
    let carried = along.iter().rfind(|groups| **groups != Groups::default()).cloned().unwrap_or_default();
    if Cluster::upgrades_a_copy(context.spec) && context.mode == Mode::Update {
        // Green copies blue, so everything else changes first.
        green::leave_groups_to_green(&live.database.version, &last.to, &mut changes, &mut roster);
        green_prerequisites::check(context, live, &legs, &changes, &roster, draft)?;
        let before = Rest { version: &live.database.version, carried: &Groups::default(), changes, retag };
        plan_the_rest(context, live, before, &mut roster, draft)?;
        snapshot::before_upgrade(context, draft)?;
        green::build(context, live, &last.to, carried, draft);
        return Ok(());
    }
    upgrade::plan(context, live, &legs, &along, &mut roster, draft)?;
    groups::leave_to_upgrade(&carried, &mut changes, &mut roster);
    plan_the_rest(context, live, Rest { version: &last.to, carried: &carried, changes, retag }, &mut roster, draft)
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

/// A change that applies at once may take along whatever is queued for the maintenance window.
fn refuse_to_flush_queued_upgrade(context: &Context<'_>, live: &Live, changes: &mut Changes, draft: &mut Draft) {
    if let Some(queued) = live.pending.version.as_ref().filter(|_| !changes.is_empty()) {
        draft.refuse(Refusal::new(
            format!(
                "{} has an upgrade to {queued} queued for its maintenance window, which a change would start",
                context.name
            ),
            format!("Set EngineVersion to {queued} to upgrade now, or deploy after the window."),
        ));
        if context.mode == Mode::Rollback {
            draft.note(format!("Could not set {}.", std::mem::take(changes)));
        }
    }
}
