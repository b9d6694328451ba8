//! The snapshots that Holdfast takes: one before an upgrade, and one when a database is deleted.

use super::RdsKind;
use crate::model::{Unanswered, WaitReason, name, tags};
use crate::planning::{Context, Draft, Request};

/// The snapshot before the upgrade has been seen finished.
const SAVED: &str = "saved";
/// This request deletes the database with a final snapshot.
const LEAVES_SNAPSHOT: &str = "leaves-snapshot";
const LONGEST_NAME: usize = 63;
const HASH_LENGTH: usize = 8;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Purpose {
    BeforeUpgrade,
    Final,
}

impl Purpose {
    fn infix(self) -> &'static str {
        match self {
            Self::BeforeUpgrade => "-before-upgrade-",
            Self::Final => "-final-",
        }
    }

    /// `<database><infix><hash of the request>`, so that a retry finds it and no other request does. A stored format.
    pub fn snapshot_name(self, database: &str, request: &Request) -> String {
        let room = LONGEST_NAME - self.infix().len() - HASH_LENGTH;
        let prefix = database.get(..room).unwrap_or(database).trim_end_matches('-');
        format!("{prefix}{}{}", self.infix(), name::hash(&[&request.id], HASH_LENGTH))
    }

    /// Why Holdfast took the snapshot of this name, if it did.
    pub fn of(snapshot: &str) -> Option<Self> {
        let stem = snapshot.get(..snapshot.len().checked_sub(HASH_LENGTH)?)?;
        [Self::BeforeUpgrade, Self::Final].into_iter().find(|purpose| stem.ends_with(purpose.infix()))
    }
}

/// Takes a snapshot, and holds everything back until it is finished.
pub(crate) fn before_upgrade<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) -> Result<(), Unanswered> {
    if context.journal.has_mark(SAVED) {
        return Ok(());
    }
    let snapshot = Purpose::BeforeUpgrade.snapshot_name(context.name, context.request);
    match context.kind_facts.sources.ask(&K::snapshot_id(snapshot.clone()))? {
        None => {
            let mut tags = tags::merged(&context.request.stack_tags, &context.spec.tags());
            tags.extend(context.request.owner.tags());
            draft.act(K::snapshot_action(context.name, snapshot, tags));
        }
        Some(found) if found.status.is_available() => draft.mark(SAVED),
        Some(found) if found.status.is_stuck() => {
            draft.fail(format!("The snapshot {snapshot} is {}, so the upgrade was not started.", found.status));
        }
        Some(found) => draft.wait_while(format!("the snapshot {snapshot} is {}", found.status)),
    }
    Ok(())
}

/// Names the snapshot in the reply, once there is one.
pub(crate) fn mention<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) {
    if context.journal.has_mark(SAVED) {
        let snapshot = Purpose::BeforeUpgrade.snapshot_name(context.name, context.request);
        draft.note(format!("The snapshot {snapshot} holds the data from before the upgrade."));
    }
}

pub(crate) fn expect_final<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) -> String {
    draft.mark(LEAVES_SNAPSHOT);
    Purpose::Final.snapshot_name(context.name, context.request)
}

/// The stack may delete more once this answers, so the final snapshot must be finished first.
pub(crate) fn confirm_final<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) -> Result<(), Unanswered> {
    if !context.journal.has_mark(LEAVES_SNAPSHOT) {
        return Ok(());
    }
    let snapshot = Purpose::Final.snapshot_name(context.name, context.request);
    let not_listed = WaitReason::SnapshotNotListed { snapshot: snapshot.clone() };
    let state = match context.kind_facts.sources.ask(&K::snapshot_id(snapshot.clone()))? {
        Some(found) if found.status.is_available() => {
            draft.note(format!("The data of {} is in the snapshot {snapshot}.", context.name));
            return Ok(());
        }
        Some(found) if found.status.is_stuck() => found.status.to_string(),
        Some(found) => {
            draft.wait_while(format!("the snapshot {snapshot} is {}", found.status));
            return Ok(());
        }
        None if context.waits_for_a_write_to_show(not_listed, draft) => return Ok(()),
        None => "missing".into(),
    };
    draft.fail(format!(
        "{} is gone, but its final snapshot {snapshot} is {state}. Look for its automated backups before you retry.",
        context.name
    ));
    Ok(())
}
