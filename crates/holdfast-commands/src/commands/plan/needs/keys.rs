//! A KMS key that the deployment deletes or disables while a database, or a snapshot of it, still needs it.

use holdfast_core::key;
use holdfast_template::Value;

use super::super::changes::PropertyChange;
use super::super::declaration::Declaration;
use super::super::directory::spelling;
use super::super::edit::Edit;
use super::super::locator::{Located, Locator};
use super::super::{Entry, Survivor};
use super::{Deletion, is_or_may_be};
use crate::resources::class::{ALIAS_TYPE, KEY_TYPES, ResourceClass};

const UNREADABLE: &str = "neither the database nor a snapshot of it can be read";
/// The properties that are fixed when a key is made, each with its default.
const FIXED: [(&str, &str); 4] = [
    ("KeySpec", "SYMMETRIC_DEFAULT"),
    ("KeyUsage", "ENCRYPT_DECRYPT"),
    ("MultiRegion", "false"),
    ("Origin", "AWS_KMS"),
];

pub(super) fn check(locator: Locator<'_>, before: &Declaration<'_>, class: ResourceClass, entry: &mut Entry) {
    for key in named_at(locator, before, class.info().storage_key) {
        if let Some(deletion) = check_key(key, UNREADABLE, entry) {
            let remains = if deletion.is_certain { Survivor::Nothing } else { Survivor::Unknown };
            entry.survivor = entry.survivor.map(|_| remains);
        }
    }
}

/// Checks the key at `path`, which encrypts the secret with the database's password.
pub(super) fn check_for_password(locator: Locator<'_>, holder: &Declaration<'_>, path: &str, entry: &mut Entry) {
    for key in named_at(locator, holder, path) {
        check_key(key, "its password cannot be read", entry);
    }
}

/// The keys that a property may name, directly or through an alias.
fn named_at<'a>(locator: Locator<'a>, holder: &Declaration<'_>, path: &str) -> Vec<Located<'a>> {
    let value = holder.at(path);
    if value.is_absent() {
        return Vec::new();
    }
    let behind = |named: Located<'a>| match named.before().filter(|it| it.resource.type_name() == ALIAS_TYPE) {
        Some(alias) => named_by(named.locator, alias.at("TargetKeyId")),
        None => vec![named],
    };
    let mut keys: Vec<_> = named_by(locator, value).into_iter().flat_map(behind).collect();
    keys.retain(|it| KEY_TYPES.contains(&it.resource.type_name()));
    keys.dedup();
    if keys.is_empty() && !value.is_known() {
        // A function may hide which key is named, but not which ones the template mentions.
        keys.extend(locator.edit.old_keys.at(holder.resource, path).into_iter().map(|key| locator.own(key)));
    }
    keys
}

/// What a value may name: by a reference, by an id, by an alias's name, or by the ARN of either.
fn named_by<'a>(locator: Locator<'a>, value: &Value) -> Vec<Located<'a>> {
    let by_name = value.alternatives().into_iter().map(spelling).flat_map(|text| {
        let alias = text.find(":alias/").map(|colon| &text[colon + 1..]);
        locator.named(alias.unwrap_or_else(|| key::id_in(&text)))
    });
    by_name.chain(locator.mentioned_in(value)).collect()
}

fn check_key(key: Located<'_>, consequence: &str, entry: &mut Entry) -> Option<Deletion> {
    let deletion = Deletion::of(key);
    if let Some(deletion) = &deletion {
        entry.mark_unsafe(deletion.explain("KMS key", key, consequence));
    }
    let changes = key.update().changes;
    for path in changes.iter().filter(|change| is_fixed(change)).map(|change| &change.path) {
        entry.refuse(format!("CloudFormation fails a change to {path} of its KMS key {key}. Put it back."));
    }
    if let Some(switch) = changes.iter().find(|change| may_disable(change)) {
        let (id, verb) = (key.id(), is_or_may_be(switch.new.as_bool() == Some(false)));
        entry.mark_unsafe(format!("Its KMS key {key} {verb} disabled, and then {consequence}. Keep {id} enabled."));
    }
    deletion
}

/// Whether it surely gives one of the [`FIXED`] properties another value.
fn is_fixed(change: &PropertyChange) -> bool {
    let Some((_, default)) = FIXED.iter().find(|(path, _)| *path == change.path) else { return false };
    let [old, new] = [&change.old, &change.new].map(|it| if it.is_absent() { Some(*default) } else { it.as_text() });
    old.zip(new).is_some_and(|(old, new)| !old.eq_ignore_ascii_case(new))
}

/// A key of this stack that the deployment may disable.
pub(in super::super) fn disabled_key(edit: &Edit<'_>) -> Option<String> {
    let mut keys = edit.new.template().resources().filter(|it| KEY_TYPES.contains(&it.type_name()));
    let key = keys.find(|it| edit.compare(it.logical_id()).changes.iter().any(may_disable))?;
    Some(edit.place.label(key.logical_id()))
}

fn may_disable(change: &PropertyChange) -> bool {
    let is_on = |value: &&Value| value.is_absent() || value.as_bool() == Some(true);
    change.path == "Enabled" && !change.new.alternatives().iter().all(is_on)
}
