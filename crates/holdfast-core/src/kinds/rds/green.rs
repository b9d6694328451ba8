//! Blue/green: building a green, switching over to it, and removing one that is no longer wanted.

use std::collections::BTreeSet;

use super::properties::MEMBER_GROUP;
use super::roster::Roster;
use super::{Deployment, GreenStatus, Live, RdsKind, declared_members, is_major_upgrade};
use crate::model::{Owner, Refusal, Tags, Unanswered, Version, WaitReason, name};
use crate::planning::action::SWITCH_OVER;
use crate::planning::{Action, Context, Draft, Mode};
use crate::properties::Changes;

/// On the deployment, the version that green is built for. Green itself is on blue's version at first.
pub const VERSION_TAG: &str = "holdfast:version";
/// Followed by the name that blue has after the switchover.
const BLUE: &str = "blue:";
const LONGEST_DEPLOYMENT_NAME: usize = 60;
/// For MySQL and for PostgreSQL, the parameter by which green follows blue, and a value that turns it on.
pub(crate) const REPLICATION: [(&str, &str); 2] = [("binlog_format", "ROW"), ("rds.logical_replication", "1")];
const TO_REMOVE: &str = "To remove green, set EngineVersion and the parameter groups back to their live values.";

/// A call about a green that exists.
pub(crate) enum GreenStep {
    SwitchOver {
        deployment: String,
    },
    Unprotect {
        green: String,
    },
    Discard {
        deployment: String,
    },
    /// Removes the record of a finished deployment. Blue stays.
    Close {
        deployment: String,
    },
}

/// A database has at most one deployment of ours, so a later request finds it by name. A stored format.
pub fn deployment_name(owner: &Owner, database: &str) -> String {
    name::compose(&format!("holdfast-{database}"), &[owner.stack.as_str(), &owner.logical_id], LONGEST_DEPLOYMENT_NAME)
}

/// Plans a green on `version` and, unless the spec holds it, the switchover. `action` gets the deployment's name and tags.
pub(crate) fn build<K: RdsKind>(
    context: &Context<'_, K>,
    version: &Version,
    action: impl FnOnce(String, Tags) -> Action,
    draft: &mut Draft,
) {
    let owner = &context.request.owner;
    let mut tags = owner.tags();
    tags.insert(VERSION_TAG.into(), version.to_string());
    let name = deployment_name(owner, context.name);
    draft.act(action(name.clone(), tags));
    // AWS gives the deployment its id, so until then its name stands in.
    switch_over_unless_held(context, &name, draft);
}

fn switch_over_unless_held<K: RdsKind>(context: &Context<'_, K>, deployment: &str, draft: &mut Draft) {
    if !holds(context) {
        draft.act(K::green_action(GreenStep::SwitchOver { deployment: deployment.into() }));
        draft.act(K::green_action(GreenStep::Close { deployment: deployment.into() }));
    }
}

fn holds<K: RdsKind>(context: &Context<'_, K>) -> bool {
    context.spec.settings.text("Switchover") == Some("Hold")
}

/// In a major upgrade the new groups fit only green.
pub(crate) fn leave_groups_to_green<K: RdsKind>(
    blue: &Version,
    green: &Version,
    changes: &mut Changes,
    roster: &mut Roster<'_>,
) {
    if is_major_upgrade(blue, green) {
        changes.take(K::GROUP.1);
        roster.members.iter_mut().for_each(|plan| drop(plan.changes.take(MEMBER_GROUP)));
    }
}

/// Whether the spec still looks forward to this deployment's green.
pub(crate) fn is_wanted<K: RdsKind>(context: &Context<'_, K>, live: &Live, deployment: &Deployment) -> bool {
    let ahead = context.spec.version().filter(|wanted| live.database.version.against(wanted).is_lt());
    ahead.is_some_and(|wanted| match deployment.status {
        GreenStatus::Deleting => false,
        GreenStatus::Switched => is_for(deployment, wanted),
        _ => context.mode != Mode::Rollback || K::upgrades_a_copy(context.spec),
    })
}

fn is_for(deployment: &Deployment, wanted: &Version) -> bool {
    deployment.version.as_ref().is_none_or(|version| version.satisfies(wanted))
}

/// Waits for a green that is wanted, and switches over unless told to hold.
pub(crate) fn advance<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    deployment: &Deployment,
    (mut changes, roster): (Changes, &mut Roster<'_>),
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Some(wanted) = context.spec.version().filter(|_| context.mode != Mode::Rollback) else { return Ok(()) };
    let (noun, name, status) = (K::NOUN, context.name, deployment.status.as_str());
    if matches!(deployment.status, GreenStatus::Switching | GreenStatus::Switched) {
        draft.wait_while(format!("{name} is switching over to its green on {wanted}"));
        return Ok(());
    }
    leave_groups_to_green::<K>(&live.database.version, wanted, &mut changes, roster);
    refuse_other_changes(context, deployment, wanted, (&changes, roster), draft);

    let reason = deployment.details.as_deref().unwrap_or("AWS gives no reason").trim_end_matches('.');
    let stays = format!("{name} still serves on {}. AWS says: {reason}.", live.database.version);
    let building = format!("the green {noun} on {wanted} is {status}");
    match &deployment.status {
        GreenStatus::Broken(_) => {
            draft.fail(format!("The green {noun} on {wanted} failed ({status}), and {stays} {TO_REMOVE}"))
        }
        GreenStatus::Building(_) if holds(context) => draft.wait_if_possible(building),
        GreenStatus::Building(_) => draft.wait_while(building),
        _ if holds(context) => {
            draft.note(format!("A green {noun} on {wanted} waits. Set Switchover to Automatic to switch."))
        }
        _ if context.journal.has_written(SWITCH_OVER) => {
            let has_failed = deployment.status == GreenStatus::SwitchoverFailed
                || !context.waits_for_a_write_to_show(WaitReason::SwitchoverNotStarted { cluster: name.into() }, draft);
            if has_failed {
                draft.fail(format!("The switchover to {wanted} failed, and {stays}"));
            }
            return Ok(());
        }
        _ => {}
    }
    switch_over_unless_held(context, &deployment.id, draft);
    Ok(())
}

/// Green was copied from blue, so the switchover would undo a change made since.
fn refuse_other_changes<K: RdsKind>(
    context: &Context<'_, K>,
    deployment: &Deployment,
    wanted: &Version,
    (changes, roster): (&Changes, &Roster<'_>),
    draft: &mut Draft,
) {
    let differences = roster.members.iter().flat_map(|plan| &plan.changes.differences).chain(&changes.differences);
    let mut properties: Vec<_> = differences.map(|difference| difference.path.as_str()).collect();
    if !roster.additions.is_empty() || !roster.claims.is_empty() || roster.members.iter().any(|plan| plan.is_leaving) {
        properties.push(K::MEMBERS.property);
    }
    if !is_for(deployment, wanted) {
        properties.push("EngineVersion");
    }
    if !K::upgrades_a_copy(context.spec) {
        properties.push("UpgradeStrategy");
    }
    if context.spec.tags() != context.previous.tags() && !context.journal.has_attempted() {
        properties.push("Tags");
    }
    // Green's groups are left out of the differences, so only the two declarations show an edit to them.
    if context.spec.version() == context.previous.version() {
        let groups = |spec| -> BTreeSet<_> {
            declared_members(spec, context.name)
                .iter()
                .map(|it| (it.id.clone(), it.group().map(String::from)))
                .collect()
        };
        let is_edited = |key: &&str| context.spec.settings.get(key) != context.previous.settings.get(key);
        properties.extend(K::GREEN_GROUPS.iter().copied().filter(is_edited));
        if groups(context.spec) != groups(context.previous) || !roster.retags.is_empty() {
            properties.push(K::MEMBERS.property);
        }
    }
    for property in properties {
        let way_forward = format!("Switch over first, with no other change. {TO_REMOVE}");
        let refusal = Refusal::of(property, format!("cannot change while a green {} waits", K::NOUN), way_forward);
        draft.refuse(refusal.decided_by(["EngineVersion"]).may_be_stale());
    }
}

/// Closes a deployment that has switched over, and discards one that has not. Blue is never deleted.
pub(crate) fn retire<K: RdsKind>(context: &Context<'_, K>, deployment: &Deployment, draft: &mut Draft) {
    let id = || deployment.id.clone();
    match deployment.status {
        GreenStatus::Switching => draft.wait_while(format!("{} is switching over", context.name)),
        GreenStatus::Deleting => {
            draft.wait_while(format!("the blue/green deployment {} is being deleted", deployment.id))
        }
        GreenStatus::Switched => {
            draft.mark(format!("{BLUE}{}", deployment.blue));
            draft.act(K::green_action(GreenStep::Close { deployment: id() }));
        }
        _ => {
            if let Some(green) = deployment.green.as_ref().filter(|green| green.is_protected) {
                draft.act(K::green_action(GreenStep::Unprotect { green: green.name.clone() }));
            }
            draft.act(K::green_action(GreenStep::Discard { deployment: id() }));
        }
    }
}

/// A rollback does not build again the green that its update removed.
pub(crate) fn mention_loss<K: RdsKind>(context: &Context<'_, K>, live: &Live, draft: &mut Draft) {
    let awaited = context.spec.version().filter(|wanted| live.database.version.against(wanted).is_lt());
    if let Some(wanted) =
        awaited.filter(|_| context.mode == Mode::Rollback && holds(context) && live.deployment.is_none())
    {
        let version = &live.database.version;
        draft.note(format!("No green on {wanted} waits any more. Declare {version}, then raise it to build another."));
    }
}

pub(crate) fn mention_blue<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) {
    if let Some(blue) = context.journal.mark_after(BLUE) {
        draft.note(format!("The former {} is kept as {blue}, and costs money until you delete it.", K::NOUN));
    }
}
