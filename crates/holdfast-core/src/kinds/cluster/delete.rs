//! Deleting a cluster. Everything is checked before anything is removed.

use super::{Action, Context, Live, Member};
use crate::kinds::rds::{green, snapshot};
use crate::model::{Activity, Refusal};
use crate::planning::Draft;
use crate::planning::ownership::Origin;
use crate::properties::OnDelete;

pub(super) fn plan(context: &Context<'_>, live: &Live, how: OnDelete, draft: &mut Draft) {
    green::mention_blue(context, draft);
    let is_removed = how != OnDelete::Retain;
    if is_removed && live.status.is_deleting() {
        return draft.wait_while(format!("{} is {}", context.name, live.status));
    }
    if is_removed {
        check(context, live, how, draft);
    }
    if let Some(deployment) = &live.deployment {
        green::retire(context, deployment, draft);
    }
    if !is_removed {
        return;
    }

    let members = live.members.iter().map(|member| member.status.activity(&format!("the member {}", member.id)));
    for activity in [live.status.activity(context.name)].into_iter().chain(members) {
        if let Activity::Changing(work) | Activity::Upgrading(work) | Activity::Busy(work) | Activity::Leaving(work) =
            activity
        {
            draft.wait_while(work);
        }
    }
    // RDS does not delete the last member of a replica.
    if live.is_replica() && !live.members.is_empty() {
        draft.act(Action::Promote { cluster: context.name.into() });
    }
    // One call removes the members too, so that a delete which AWS refuses leaves them all.
    let final_snapshot = (how == OnDelete::Snapshot).then(|| snapshot::expect_final(context, draft));
    let deletes_backups = context.spec.settings.is_on("DeleteAutomatedBackups");
    draft.act(Action::Delete { cluster: context.name.into(), final_snapshot, deletes_backups });
}

pub(super) fn remove_new_members(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    let is_new = |member: &&Member| member.tagged().ownership(context.request).is_newly(Origin::Created);
    for Member { id, status, is_writer, .. } in live.members.iter().filter(is_new) {
        match status.activity(&format!("the member {id}")) {
            _ if *is_writer => draft.note(format!("The new member {id} is kept, since it is the writer.")),
            Activity::Leaving(_) => {}
            Activity::Idle | Activity::Pending { .. } | Activity::Stuck(_) => {
                draft.act(Action::RemoveMember { member: id.clone(), is_writer: false })
            }
            Activity::Changing(work) | Activity::Upgrading(work) | Activity::Busy(work) => draft.wait_while(work),
        }
    }
}

fn check(context: &Context<'_>, live: &Live, how: OnDelete, draft: &mut Draft) {
    let name = context.name;
    let mut refuse = |cause: String, mend: &str| draft.refuse(Refusal::new(cause, mend));
    if live.database.settings.is_on("DeletionProtection") {
        let command = format!("aws rds modify-db-cluster --db-cluster-identifier {name} --no-deletion-protection");
        refuse(format!("{name} has DeletionProtection, which Holdfast never lifts"), &format!("Run `{command}`."));
    }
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
            refuse(format!("The member {} does not belong to this resource", member.id), "Delete it.");
        }
    }
}
