//! Blue/green: building a green, switching over to it, and removing one that is no longer wanted.

use std::collections::BTreeSet;

use jiff::SignedDuration;

use super::action::SWITCH_OVER;
use super::member_properties::MEMBER_GROUP;
use super::properties::{CLUSTER_GROUP, UPGRADE_MEMBER_GROUP};
use super::roster::Roster;
use super::{Action, Cluster, Context, Deployment, GreenStatus, Groups, Live, declared_members, is_major_upgrade};
use crate::ownership::Owner;
use crate::property::Changes;
use crate::staleness::WRITE_SURELY_SHOWS;
use crate::{Draft, Kind, Mode, Refusal, Unanswered, Version, WaitReason, name};

/// On the deployment, the version that green is built for. Green itself is on blue's version at first.
pub const VERSION_TAG: &str = "holdfast:version";
/// Followed by the name that blue has after the switchover.
const BLUE: &str = "blue:";
const LONGEST_DEPLOYMENT_NAME: usize = 60;
/// How long a deployment may stay as it was after an accepted switchover.
const LONGEST_SILENCE: SignedDuration = WRITE_SURELY_SHOWS;
const TO_REMOVE: &str = "To remove green, set EngineVersion and the parameter groups back to their live values.";

/// A cluster has at most one deployment of ours, so a later request finds it by name. A stored format.
pub fn deployment_name(owner: &Owner, cluster: &str) -> String {
    name::compose(&format!("holdfast-{cluster}"), &[owner.stack.as_str(), &owner.logical_id], LONGEST_DEPLOYMENT_NAME)
}

pub(super) fn build(context: &Context<'_>, live: &Live, version: &Version, groups: Groups, draft: &mut Draft) {
    let owner = &context.request.owner;
    let mut tags = owner.tags();
    tags.insert(VERSION_TAG.into(), version.to_string());
    let (name, source_arn) = (deployment_name(owner, context.name), live.database.arn.clone());
    draft.act(Action::BuildGreen { name: name.clone(), source_arn, version: version.clone(), groups, tags });
    if !holds(context) {
        // AWS gives the deployment its id, so until then its name stands in.
        draft.act(Action::SwitchOver { deployment: name.clone() });
        draft.act(Action::CloseDeployment { deployment: name });
    }
    let tables = if context.is_mysql() { "" } else { "large objects, unlogged tables, schema changes, " };
    draft.note(format!(
        "Green does not get blue's {tables}autoscaling policies or undeclared roles, and IAM authentication policies \
         need its new resource id."
    ));
}

fn holds(context: &Context<'_>) -> bool {
    context.spec.settings.text("Switchover") == Some("Hold")
}

/// In a major upgrade the new groups fit only green.
pub(super) fn leave_groups_to_green(blue: &Version, green: &Version, changes: &mut Changes, roster: &mut Roster<'_>) {
    if is_major_upgrade(blue, green) {
        changes.take(CLUSTER_GROUP);
        roster.seats.iter_mut().for_each(|seat| drop(seat.changes.take(MEMBER_GROUP)));
    }
}

/// Whether the spec still looks forward to this deployment's green.
pub(super) fn is_wanted(context: &Context<'_>, live: &Live, deployment: &Deployment) -> bool {
    let ahead = context.spec.version().filter(|wanted| live.database.version.against(wanted).is_lt());
    ahead.is_some_and(|wanted| match deployment.status {
        GreenStatus::Deleting => false,
        GreenStatus::Switched => is_for(deployment, wanted),
        _ => context.mode != Mode::Rollback || Cluster::upgrades_a_copy(context.spec),
    })
}

fn is_for(deployment: &Deployment, wanted: &Version) -> bool {
    deployment.version.as_ref().is_none_or(|version| version.satisfies(wanted))
}

/// Waits for a green that is wanted, and switches over unless told to hold.
pub(super) fn advance(
    context: &Context<'_>,
    live: &Live,
    deployment: &Deployment,
    (mut changes, roster): (Changes, &mut Roster<'_>),
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Some(wanted) = context.spec.version().filter(|_| context.mode != Mode::Rollback) else { return Ok(()) };
    let (name, status) = (context.name, deployment.status.as_str());
    if matches!(deployment.status, GreenStatus::Switching | GreenStatus::Switched) {
        draft.wait_while(format!("{name} is switching over to its green on {wanted}"));
        return Ok(());
    }
    leave_groups_to_green(&live.database.version, wanted, &mut changes, roster);
    refuse_other_changes(context, deployment, wanted, (&changes, roster), draft);

    let reason = deployment.details.as_deref().unwrap_or("AWS gives no reason").trim_end_matches('.');
    let stays = format!("{name} still serves on {}. AWS says: {reason}.", live.database.version);
    let building = format!("the green cluster on {wanted} is {status}");
    match &deployment.status {
        GreenStatus::Broken(_) => {
            draft.fail(format!("The green cluster on {wanted} failed ({status}), and {stays} {TO_REMOVE}"))
        }
        GreenStatus::Building(_) if holds(context) => draft.wait_if_possible(building),
        GreenStatus::Building(_) => draft.wait_while(building),
        _ if holds(context) => {
            draft.note(format!("A green cluster on {wanted} waits. Set Switchover to Automatic to switch."))
        }
        _ if context.journal.has_written(SWITCH_OVER) => {
            let has_failed = deployment.status == GreenStatus::SwitchoverFailed
                || !context.waits_up_to(
                    LONGEST_SILENCE,
                    WaitReason::SwitchoverNotStarted { cluster: name.into() },
                    draft,
                );
            if has_failed {
                draft.fail(format!("The switchover to {wanted} failed, and {stays}"));
            }
            return Ok(());
        }
        _ => {}
    }
    if !holds(context) {
        draft.act(Action::SwitchOver { deployment: deployment.id.clone() });
        draft.act(Action::CloseDeployment { deployment: deployment.id.clone() });
    }
    Ok(())
}

/// Green was copied from blue, so the switchover would undo a change made since.
fn refuse_other_changes(
    context: &Context<'_>,
    deployment: &Deployment,
    wanted: &Version,
    (changes, roster): (&Changes, &Roster<'_>),
    draft: &mut Draft,
) {
    let differences = roster.seats.iter().flat_map(|seat| &seat.changes.differences).chain(&changes.differences);
    let mut properties: Vec<_> = differences.map(|difference| difference.path.as_str()).collect();
    if !roster.additions.is_empty() || !roster.claims.is_empty() || roster.seats.iter().any(|seat| seat.is_leaving) {
        properties.push("Instances");
    }
    if !is_for(deployment, wanted) {
        properties.push("EngineVersion");
    }
    if !Cluster::upgrades_a_copy(context.spec) {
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
        properties.extend([CLUSTER_GROUP, UPGRADE_MEMBER_GROUP].into_iter().filter(is_edited));
        if groups(context.spec) != groups(context.previous) || !roster.retags.is_empty() {
            properties.push("Instances");
        }
    }
    for property in properties {
        let way_forward = format!("Switch over first, with no other change. {TO_REMOVE}");
        let refusal = Refusal::of(property, "cannot change while a green cluster waits", way_forward);
        draft.refuse(refusal.decided_by(["EngineVersion"]).may_be_stale());
    }
}

/// Closes a deployment that has switched over, and discards one that has not. Blue is never deleted.
pub(super) fn retire(context: &Context<'_>, deployment: &Deployment, draft: &mut Draft) {
    let id = || deployment.id.clone();
    match deployment.status {
        GreenStatus::Switching => draft.wait_while(format!("{} is switching over", context.name)),
        GreenStatus::Deleting => {
            draft.wait_while(format!("the blue/green deployment {} is being deleted", deployment.id))
        }
        GreenStatus::Switched => {
            draft.mark(format!("{BLUE}{}", deployment.blue));
            draft.act(Action::CloseDeployment { deployment: id() });
        }
        _ => {
            if let Some(green) = deployment.green.as_ref().filter(|green| green.is_protected) {
                draft.act(Action::UnprotectGreen { green: green.name.clone() });
            }
            draft.act(Action::DiscardGreen { deployment: id() });
        }
    }
}

/// A rollback does not build again the green that its update removed.
pub(super) fn mention_loss(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    let awaited = context.spec.version().filter(|wanted| live.database.version.against(wanted).is_lt());
    if let Some(wanted) =
        awaited.filter(|_| context.mode == Mode::Rollback && holds(context) && live.deployment.is_none())
    {
        let version = &live.database.version;
        draft.note(format!("No green on {wanted} waits any more. Declare {version}, then raise it to build another."));
    }
}

pub(super) fn mention_blue(context: &Context<'_>, draft: &mut Draft) {
    if let Some(blue) = context.journal.mark_after(BLUE) {
        draft.note(format!("The former cluster is kept as {blue}, and costs money until you delete it."));
    }
}
