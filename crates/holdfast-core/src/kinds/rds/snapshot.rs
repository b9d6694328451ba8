//! The snapshots that Holdfast takes: before an upgrade or another change that cannot be undone, and when a database is deleted.

use super::RdsKind;
use crate::model::{Unanswered, WaitReason, name, tags};
use crate::planning::{Context, Draft, Request};

/// This request deletes the database with a final snapshot.
const LEAVES_SNAPSHOT: &str = "leaves-snapshot";
const LONGEST_NAME: usize = 63;
const HASH_LENGTH: usize = 8;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Purpose {
    BeforeUpgrade,
    Final,
    /// Before backups are turned off, or a green that is no upgrade is built.
    BeforeChange,
}

impl Purpose {
    fn infix(self) -> &'static str {
        match self {
            Self::BeforeUpgrade => "-before-upgrade-",
            Self::Final => "-final-",
            Self::BeforeChange => "-before-change-",
        }
    }

    /// The journal's mark for having seen the snapshot finished, and what the snapshot comes before.
    fn mark_and_work(self) -> (&'static str, &'static str) {
        if self == Self::BeforeUpgrade { ("saved", "upgrade") } else { ("saved-before-change", "change") }
    }

    /// `<database><infix><hash of the request>`, so that a retry finds it and no other request does. A stored format.
    pub fn snapshot_name(self, database: &str, request: &Request) -> String {
        self.name_from(database, &request.id)
    }

    /// The same for a snapshot that no request takes. `seed` tells it from the database's others.
    pub fn name_from(self, database: &str, seed: &str) -> String {
        let room = LONGEST_NAME - self.infix().len() - HASH_LENGTH;
        let prefix = database.get(..room).unwrap_or(database).trim_end_matches('-');
        format!("{prefix}{}{}", self.infix(), name::hash(&[seed], HASH_LENGTH))
    }

    /// Why Holdfast took the snapshot of this name, if it did.
    pub fn of(snapshot: &str) -> Option<Self> {
        let stem = snapshot.get(..snapshot.len().checked_sub(HASH_LENGTH)?)?;
        [Self::BeforeUpgrade, Self::Final, Self::BeforeChange]
            .into_iter()
            .find(|purpose| stem.ends_with(purpose.infix()))
    }
}

/// Takes a snapshot, and holds everything back until it is finished.
pub(crate) fn take<K: RdsKind>(
    context: &Context<'_, K>,
    purpose: Purpose,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (saved, work) = purpose.mark_and_work();
    if context.journal.has_mark(saved) {
        return Ok(());
    }
    let snapshot = purpose.snapshot_name(context.name, context.request);
    match context.kind_facts.sources.ask(&K::snapshot_id(snapshot.clone()))? {
        None => {
            let mut tags = tags::merged(&context.request.stack_tags, &context.spec.tags());
            tags.extend(context.request.owner.tags());
            draft.act(K::snapshot_action(context.name, snapshot, tags));
        }
        Some(found) if found.status.is_available() => draft.mark(saved),
        Some(found) if found.status.is_stuck() => {
            draft.fail(format!("The snapshot {snapshot} is {}, so the {work} was not started.", found.status));
        }
        Some(found) => draft.wait_while(format!("the snapshot {snapshot} is {}", found.status)),
    }
    Ok(())
}

/// Names the snapshots in the reply, once there are any.
pub(crate) fn mention<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) {
    for purpose in [Purpose::BeforeUpgrade, Purpose::BeforeChange] {
        let (saved, work) = purpose.mark_and_work();
        if context.journal.has_mark(saved) {
            let snapshot = purpose.snapshot_name(context.name, context.request);
            draft.note(format!("The snapshot {snapshot} holds the data from before the {work}."));
        }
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
