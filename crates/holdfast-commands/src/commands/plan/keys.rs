//! A KMS key that the deployment deletes while a database, or a snapshot of it, still needs it.

use holdfast_template::Value;

use super::edit::Edit;
use super::native::survivor;
use super::presence::{Condition, Presence};
use super::update::Update;
use super::{Entry, Survivor};
use crate::resources::class::ResourceClass;

pub(super) fn check_survival(edit: &Edit<'_>, update: &Update<'_>, class: ResourceClass, entry: &mut Entry) {
    let was_there = !matches!(update.condition.presence, Presence::Absent | Presence::Arrives);
    let Some(before) = update.before.as_ref().filter(|it| was_there && it.holds_data()) else { return };
    if entry.survivor == Some(Survivor::Nothing) || before.at(class.info().storage_key) == &Value::ABSENT {
        return;
    }
    for key in edit.old_keys.of(before.resource, class) {
        let id = key.logical_id();
        let replaced = edit.update(id).filter(|it| it.replacement.is_certain()).and_then(|it| it.after.as_ref());
        let (is_sure, policy) = match (Condition::of(id, edit.old, edit.new, edit.stack).presence, replaced) {
            (Presence::Leaves, _) => (true, edit.old.deletion_policy(key)),
            (Presence::MayLeave(_), _) => (false, edit.old.deletion_policy(key)),
            (_, Some(after)) => (true, edit.new.update_replace_policy(after.resource)),
            _ => continue,
        };
        let (fate, remains) = match survivor(&policy, Survivor::Nothing) {
            Survivor::Database => continue,
            Survivor::Nothing if is_sure => ("is", Survivor::Nothing),
            _ => ("may be", Survivor::Unknown),
        };
        entry.survivor = entry.survivor.map(|_| remains);
        entry.mark_unsafe(format!(
            "Its KMS key {id} {fate} deleted, and then neither the database nor a snapshot of it can be read. First \
             deploy with DeletionPolicy: Retain on {id}."
        ));
    }
}
