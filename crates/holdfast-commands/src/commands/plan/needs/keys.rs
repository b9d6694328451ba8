//! A KMS key that the deployment deletes or disables while a database, or a snapshot of it, still needs it.

use holdfast_core::key;
use holdfast_template::{Resource, Value};

use super::super::declaration::Declaration;
use super::super::edit::Edit;
use super::super::{Entry, Survivor};
use super::{Deletion, is_or_may_be};
use crate::resources::class::{KEY_TYPES, ResourceClass};

const UNREADABLE: &str = "neither the database nor a snapshot of it can be read";

pub(super) fn check<'t>(edit: &Edit<'t>, before: &Declaration<'t>, class: ResourceClass, entry: &mut Entry) {
    for key in named_at(edit, before, class.info().storage_key) {
        check_for_data(edit, key, entry);
    }
}

/// Checks a key that encrypts the database's storage.
pub(super) fn check_for_data<'t>(edit: &Edit<'t>, key: Resource<'t>, entry: &mut Entry) {
    if let Some(deletion) = check_key(edit, key, UNREADABLE, entry) {
        let remains = if deletion.is_certain { Survivor::Nothing } else { Survivor::Unknown };
        entry.survivor = entry.survivor.map(|_| remains);
    }
}

/// Checks the key at `path`, which encrypts the secret with the database's password.
pub(super) fn check_for_password<'t>(edit: &Edit<'t>, holder: &Declaration<'t>, path: &str, entry: &mut Entry) {
    for key in named_at(edit, holder, path) {
        check_for_secret(edit, key, entry);
    }
}

pub(super) fn check_for_secret<'t>(edit: &Edit<'t>, key: Resource<'t>, entry: &mut Entry) {
    check_key(edit, key, "its password cannot be read", entry);
}

/// The template's keys that a property names: by a reference, through an alias, or by the id that the stack shows.
fn named_at<'t>(edit: &Edit<'t>, holder: &Declaration<'t>, path: &str) -> Vec<Resource<'t>> {
    let value = holder.at(path);
    if value.is_absent() {
        return Vec::new();
    }
    let by_id = value.as_text().into_iter().flat_map(|text| edit.directory.in_old(key::id_in(text)));
    let mut keys: Vec<_> = by_id.filter(|it| KEY_TYPES.contains(&it.type_name())).collect();
    if keys.is_empty() {
        keys = edit.old_keys.at(holder.resource, path);
    }
    keys
}

fn check_key<'t>(edit: &Edit<'t>, key: Resource<'t>, consequence: &str, entry: &mut Entry) -> Option<Deletion> {
    let deletion = Deletion::of(edit, key);
    if let Some(deletion) = &deletion {
        entry.mark_unsafe(deletion.explain("KMS key", key, consequence));
    }
    let id = key.logical_id();
    let is_on = |value: &&Value| value.is_absent() || value.as_bool() == Some(true);
    let switch = edit.compare(id).changes.into_iter().find(|change| change.path == "Enabled");
    if let Some(switch) = switch.filter(|it| !it.new.alternatives().iter().all(is_on)) {
        let verb = is_or_may_be(switch.new.as_bool() == Some(false));
        entry.mark_unsafe(format!("Its KMS key {id} {verb} disabled, and then {consequence}. Keep {id} enabled."));
    }
    deletion
}
