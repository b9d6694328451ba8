//! The KMS keys behind a database. It dies with its key, and so does every snapshot of it.

use holdfast_template::{Evaluator, Node, Resource, Value};

use super::edit::Edit;
use super::native::survivor;
use super::presence::{Condition, Presence};
use super::update::Update;
use super::{Entry, Survivor};
use crate::sort::{ALIAS_TYPE, KEY_TYPES, Sort};

/// The template's keys that a database's storage key refers to, directly or through an alias.
pub(super) fn behind<'t>(side: &Evaluator<'t>, database: Resource<'t>, sort: Sort) -> Vec<Resource<'t>> {
    let template = side.template();
    let targets = |node: Option<&'t Node>| {
        node.into_iter().flat_map(Node::references).filter_map(move |reference| template.resource(reference.target))
    };
    let (property, _) = sort.storage_key().split_once('.').unwrap_or((sort.storage_key(), ""));
    let mut named: Vec<_> = targets(database.property(property)).collect();
    let aliases = named.iter().filter(|resource| resource.type_name() == ALIAS_TYPE);
    let through_aliases: Vec<_> = aliases.flat_map(|alias| targets(alias.property("TargetKeyId"))).collect();
    named.extend(through_aliases);
    named.retain(|resource| KEY_TYPES.contains(&resource.type_name()));
    named
}

/// Reports a key that the deployment deletes while the database, or a snapshot of it, still needs it.
pub(super) fn check_survival(edit: &Edit<'_>, update: &Update<'_>, sort: Sort, entry: &mut Entry) {
    let was_there = !matches!(update.condition.presence, Presence::Absent | Presence::Arrives);
    let Some(before) = update.before.as_ref().filter(|it| was_there && it.holds_data()) else { return };
    if entry.survivor == Some(Survivor::Nothing) || before.at(sort.storage_key()) == &Value::ABSENT {
        return;
    }
    for key in behind(edit.old, before.resource, sort) {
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
        entry.endanger(format!(
            "Its KMS key {id} {fate} deleted, and then neither the database nor a snapshot of it can be read. First \
             deploy with DeletionPolicy: Retain on {id}."
        ));
    }
}
