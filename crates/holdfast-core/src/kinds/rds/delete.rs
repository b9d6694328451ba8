//! What comes before a database is deleted. Everything is checked before anything is removed.

use super::{Live, RdsKind, green};
use crate::model::{Activity, Refusal};
use crate::planning::{Context, Draft};
use crate::properties::OnDelete;

/// Checks the database and removes its green. Says whether the database itself is still to be removed.
pub(crate) fn prepare<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    how: OnDelete,
    obstacles: Vec<Refusal>,
    draft: &mut Draft,
) -> bool {
    green::mention_blue(context, draft);
    let is_removed = how != OnDelete::Retain;
    if is_removed && live.status.is_deleting() {
        draft.wait_while(format!("{} is {}", context.name, live.status));
        return false;
    }
    if is_removed {
        check(context, live, how, draft);
        obstacles.into_iter().for_each(|obstacle| draft.refuse(obstacle));
    }
    if let Some(deployment) = &live.deployment {
        green::retire(context, deployment, draft);
    }
    is_removed
}

pub(crate) fn wait_for(activity: Activity, draft: &mut Draft) {
    if let Activity::Changing(work) | Activity::Upgrading(work) | Activity::Busy(work) | Activity::Leaving(work) =
        activity
    {
        draft.wait_while(work);
    }
}

/// `noun` is that of AWS's command line: `cluster` or `instance`.
pub(crate) fn protection(noun: &str, name: &str) -> Refusal {
    Refusal::new(
        format!("{name} has DeletionProtection, which Holdfast never lifts"),
        format!("Run `aws rds modify-db-{noun} --db-{noun}-identifier {name} --no-deletion-protection`."),
    )
}

fn check<K: RdsKind>(context: &Context<'_, K>, live: &Live, how: OnDelete, draft: &mut Draft) {
    let name = context.name;
    if live.database.settings.is_on("DeletionProtection") {
        draft.refuse(protection(K::NOUN, name));
    }
    let mut refuse = |cause: String, mend: &str| draft.refuse(Refusal::new(cause, mend));
    if live.status.is_stopped() {
        refuse(format!("{name} is {}", live.status), "Start it.");
    } else if live.status.is_stuck() && how == OnDelete::Snapshot {
        refuse(
            format!("{name} is {}, so no final snapshot can be taken", live.status),
            "Repair it, or delete it by hand.",
        );
    }
    if let Some(what) = &live.unsupported {
        refuse(format!("{name} is {what}"), "Delete it by hand.");
    }
    if let Some(deployment) = &live.foreign_deployment {
        refuse(format!("{name} is part of the blue/green deployment {deployment}"), "Delete that deployment.");
    }
    for member in live.members.iter().filter(|member| !member.is_autoscaled() && !member.status.is_deleting()) {
        if !member.tagged().ownership(context.request).is_ours() {
            refuse(format!("The {} {} does not belong to this resource", K::MEMBERS.noun, member.id), "Delete it.");
        }
    }
}
