//! When a change to a native database interrupts service. For Holdfast's types, the planner marks the steps.

use super::super::Entry;
use super::super::changes::PropertyChange;
use super::super::declaration::{Declaration, is_blank};
use super::super::edit::Edit;
use super::super::native::is_retained;
use super::super::presence::Presence;
use super::super::update::Update;
use crate::resources::class::{CLUSTER_PROPERTY, ResourceClass};

/// The properties whose change restarts a cluster or an instance.
const RESTARTING: [&str; 7] = [
    "CACertificateIdentifier",
    "DBClusterInstanceClass",
    "DBInstanceClass",
    "DBParameterGroupName",
    "DedicatedLogVolume",
    "NetworkType",
    "Port",
];
/// The one of those that does not wait for the maintenance window.
const NEVER_DEFERRED: &str = "Port";

pub(super) fn of_change(
    edit: &Edit<'_>,
    update: &Update<'_>,
    class: ResourceClass,
    after: &Declaration<'_>,
    entry: &mut Entry,
) {
    let defers = |instance: &Declaration<'_>| instance.at("ApplyImmediately").as_bool() == Some(false);
    let edited = || update.changes.iter().filter(|change| !change.new.is_absent());
    let restarting =
        edited().filter(|change| restarts(change, class) && (!defers(after) || change.path == NEVER_DEFERRED));
    let paths: Vec<_> = restarting.map(|change| change.path.as_str()).collect();
    if !paths.is_empty() {
        entry.notes.push(format!("The change to {} restarts it, which interrupts service.", paths.join(" and ")));
    }
    if defers(after) && edited().any(|change| !["Tags", "ApplyImmediately"].contains(&change.property())) {
        entry.notes.push(
            "ApplyImmediately is false, so the deployment succeeds while most changes still wait for the maintenance \
             window."
                .into(),
        );
    }
    let version = class.resource_type().map_or("EngineVersion", |it| it.version_property());
    if edited().any(|change| change.path == version) {
        let interruption = if class.info().upgrade_interrupts { "interrupts service, and " } else { "" };
        entry.notes.push(format!("A change of version {interruption}must be one that AWS offers as a single upgrade."));
        if edit.native_members(update.logical_id).filter_map(|member| member.after.as_ref()).any(defers) {
            entry.notes.push("The cluster upgrades at once: its members' ApplyImmediately does not defer that.".into());
        }
    }
}

fn restarts(change: &PropertyChange, class: ResourceClass) -> bool {
    let starts_backups = change.path == "BackupRetentionPeriod" && change.old.as_text() == Some("0");
    RESTARTING.contains(&change.path.as_str()) || (starts_backups && matches!(class, ResourceClass::Instance))
}

/// Says so if a member that is replaced or deleted leaves none of the cluster's members running.
pub(super) fn of_departure(edit: &Edit<'_>, update: &Update<'_>, before: &Declaration<'_>, entry: &mut Entry) {
    if before.is_replica() {
        entry.notes.push("Its endpoint goes with it, which interrupts service for its readers.".into());
    }
    let Some(cluster) = edit.cluster_of(before).filter(|_| before.is_member() && update.was_deployed()) else { return };
    let has_its_own = cluster.after.as_ref().is_some_and(|after| is_blank(after.at("Instances")) != Some(true));
    let keeps_running = |member: &Update<'_>| match member.condition.presence {
        Presence::Leaves => member.before.as_ref().is_some_and(|it| is_retained(edit, it)),
        _ => !member.replacement.is_certain(),
    };
    if has_its_own || cluster.replacement.is_certain() || edit.native_members(cluster.logical_id).any(keeps_running) {
        return;
    }
    let joins = |(other, _): (&Update<'_>, _)| {
        let is_deployed = !matches!(other.condition.presence, Presence::Leaves) && !other.condition.is_switched_off;
        let after = other.after.as_ref().filter(|after| is_deployed && after.is_member());
        after.is_some_and(|after| after.at(CLUSTER_PROPERTY) == before.at(CLUSTER_PROPERTY))
    };
    let id = cluster.logical_id;
    if edit.databases().any(joins) {
        entry.notes.push(format!(
            "Every member of {id} is replaced, which interrupts service: the writer fails over, and each member's \
             endpoint changes."
        ));
    } else if !matches!(cluster.condition.presence, Presence::Leaves)
        || cluster.before.as_ref().is_some_and(|it| is_retained(edit, it))
    {
        entry
            .notes
            .push(format!("{id} is left without a member. Its data stays, but the outage lasts until it has one."));
    }
}
