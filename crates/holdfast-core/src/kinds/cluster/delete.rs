//! Deleting a cluster, and the members that a rolled-back Create added.

use super::{Action, Context, Live, Member};
use crate::kinds::rds::{delete, snapshot};
use crate::model::Activity;
use crate::planning::Draft;
use crate::planning::ownership::Origin;
use crate::properties::OnDelete;

pub(super) fn plan(context: &Context<'_>, live: &Live, how: OnDelete, draft: &mut Draft) {
    if !delete::prepare(context, live, how, Vec::new(), draft) {
        return;
    }
    let members = live.members.iter().map(|member| member.status.activity(&format!("the member {}", member.id)));
    [live.status.activity(context.name)].into_iter().chain(members).for_each(|it| delete::wait_for(it, draft));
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
