//! Deleting an instance. Its replicas go first, since RDS would promote them.

use super::{Action, Context, Live, replicas};
use crate::kinds::rds::roster::declared_members;
use crate::kinds::rds::{DeclaredMember, Member, delete, snapshot};
use crate::model::{Activity, Occasion, WaitReason};
use crate::planning::Draft;
use crate::planning::ownership::Origin;
use crate::properties::OnDelete;

pub(super) fn plan(context: &Context<'_>, live: &Live, how: OnDelete, draft: &mut Draft) {
    let (leaving, staying): (Vec<_>, Vec<_>) = live.rds.members.iter().partition(|it| it.status.is_deleting());
    let remote = live.remote_replicas.iter().map(|replica| replicas::promotion(context.name, replica));
    let obstacles = staying.iter().flat_map(|replica| replicas::obstacles_to_removal(live, replica)).chain(remote);
    if !delete::prepare(context, &live.rds, how, obstacles.collect(), draft) {
        return;
    }
    delete::wait_for(live.rds.status.activity(context.name), draft);
    // Replicas are removed side by side, so those that are leaving hold up only the source.
    let busy = if staying.is_empty() { &leaving } else { &staying };
    busy.iter().for_each(|replica| delete::wait_for(activity(replica), draft));
    staying.iter().for_each(|replica| draft.act(Action::RemoveReplica { replica: replica.id.clone() }));
    wait_for_hidden_replicas(context, live, draft);
    let final_snapshot = (how == OnDelete::Snapshot).then(|| snapshot::expect_final(context, draft));
    let deletes_backups = context.spec.settings.is_on("DeleteAutomatedBackups");
    draft.act(Action::Delete { instance: context.name.into(), final_snapshot, deletes_backups });
}

/// A stale read can hide a replica that the last deployment built, and deleting the source would promote it.
fn wait_for_hidden_replicas(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    if !draft.actions.is_empty() || context.facts.occasion == Occasion::Forecast || !context.may_read_the_past() {
        return;
    }
    for DeclaredMember { id, .. } in declared_members(context.spec, context.name) {
        let is_listed = live.rds.members.iter().any(|member| member.id == id);
        if !is_listed && !context.journal.has_written(&Action::RemoveReplica { replica: id.clone() }.key()) {
            draft.wait(WaitReason::MemberNotListed { member: id });
        }
    }
}

pub(super) fn remove_new_replicas(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    let is_new = |replica: &&Member| replica.tagged().ownership(context.request).is_newly(Origin::Created);
    for replica in live.rds.members.iter().filter(is_new).filter(|replica| !replica.status.is_deleting()) {
        match replicas::obstacles_to_removal(live, replica).first() {
            Some(obstacle) => draft.note(format!("The new replica {} is kept. {obstacle}", replica.id)),
            None => {
                delete::wait_for(activity(replica), draft);
                draft.act(Action::RemoveReplica { replica: replica.id.clone() });
            }
        }
    }
}

fn activity(replica: &Member) -> Activity {
    replica.status.activity(&format!("the replica {}", replica.id))
}
