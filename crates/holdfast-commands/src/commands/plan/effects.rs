//! What a deployment that loses no data still means for clients: outages, and what they may expect but will not happen.

mod blue_green;
mod outages;
mod parameters;

use super::declaration::is_blank;
use super::edit::Edit;
use super::update::Update;
use super::{Entry, Verdict};
use crate::resources::class::ResourceClass;

/// Properties that tie a database to its source, each with what dropping it does.
const WHEN_DROPPED: [(&str, &str); 2] = [
    (
        "ReplicationSourceIdentifier",
        "does not promote the cluster, which stays a read-only replica. To promote it, run `aws rds \
         promote-read-replica-db-cluster`.",
    ),
    ("GlobalClusterIdentifier", "takes it out of its global database for good. A secondary is promoted, and restarts."),
];

pub(super) fn describe(edit: &Edit<'_>, update: &Update<'_>, class: ResourceClass, entry: &mut Entry) {
    let Some(before) = &update.before else { return };
    if matches!(entry.verdict, Verdict::Replace | Verdict::Delete) {
        return outages::of_departure(edit, update, before, entry);
    }
    let stays = matches!(entry.verdict, Verdict::Unchanged | Verdict::InPlace | Verdict::Unknown);
    let Some(after) = update.after.as_ref().filter(|_| stays) else { return };
    let is_dropped = |path| is_blank(before.at(path)) != Some(true) && is_blank(after.at(path)) == Some(true);
    for (path, effect) in WHEN_DROPPED.into_iter().filter(|(path, _)| is_dropped(path)) {
        entry.notes.push(format!("Dropping {path} {effect}"));
    }
    if before.is_replica() && after.holds_data() {
        entry.notes.push("Dropping its source promotes the replica, which restarts and never replicates again.".into());
    }
    parameters::describe(edit, update, class, (before, after), entry);
    if class.is_domain() {
        blue_green::describe(update, after, entry);
    }
    if !class.is_custom() {
        outages::of_change(edit, update, class, after, entry);
    }
}
