//! Turning encryption on and changing the key, which only a green can do. Encryption is never turned off.

use super::{Live, RdsKind, green};
use crate::model::{Refusal, Settings, Unanswered, Value, key};
use crate::planning::{Context, Draft, Intent, Mode};

pub(crate) const ENCRYPTED: &str = "StorageEncrypted";
pub(crate) const KEY: &str = "KmsKeyId";
/// Encrypts a database whose template names no key.
pub(crate) const DEFAULT_KEY: &str = "alias/aws/rds";

/// A key implies encryption, whether the settings are declared or live.
pub(crate) fn is_on(settings: &Settings) -> bool {
    settings.has(KEY) || settings.get(ENCRYPTED).is_some_and(Value::is_on)
}

/// The key that a green must give the database, if any.
pub(super) fn key_for_green<K: RdsKind>(context: &Context<'_, K>, live: &Live) -> Result<Option<String>, Unanswered> {
    let (declared, settings) = (&context.spec.settings, &live.database.settings);
    if !is_on(declared) || green::has_switched(context) {
        return Ok(None);
    }
    let own_key = declared.get(KEY);
    let key = own_key.map_or(DEFAULT_KEY.into(), |key| key.as_text().map_or_else(|| key.to_string(), String::from));
    // The retry of a refused update may carry the refused key as the old one, and add only the strategy.
    let is_new = is_edited(context, KEY) || !K::upgrades_a_copy(context.previous);
    let is_asked_for =
        live.pending.green.key.as_ref() == Some(&key) || (green::may_build(context) && (is_new || !is_on(settings)));
    let is_due = is_asked_for
        && match own_key {
            Some(own_key) => !is_same_key(context, own_key, settings.get(KEY))?,
            None => !is_on(settings),
        };
    Ok(is_due.then_some(key))
}

/// A Create that picks up a retained database has no earlier declaration, so all that it declares is new.
fn is_edited<K: RdsKind>(context: &Context<'_, K>, key: &str) -> bool {
    matches!(context.request.intent, Intent::Create)
        || context.spec.settings.get(key) != context.previous.settings.get(key)
}

fn is_same_key<K: RdsKind>(
    context: &Context<'_, K>,
    declared: &Value,
    live: Option<&Value>,
) -> Result<bool, Unanswered> {
    Ok(match (declared, live) {
        _ if Some(declared) == live => true,
        (Value::Text(alias), Some(Value::Text(live))) if key::is_alias(alias) => {
            context.facts.keys.ask(alias)?.as_ref() == Some(live)
        }
        (Value::Text(id), Some(Value::Text(live))) => key::id_in(live) == id,
        _ => false,
    })
}

/// Takes out of `wanted` what is left to a green, and what a green has overtaken.
pub(crate) fn settle<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    wanted: &mut Settings,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (name, settings) = (context.name, &live.database.settings);
    if context.mode == Mode::Create && is_on(wanted) && !is_on(settings) {
        let predicate = format!("is asked for, but RDS has made {name} without encryption");
        draft.refuse(Refusal::of(ENCRYPTED, predicate, "Restore it as it is, and encrypt it with BlueGreen."));
    }
    if context.mode != Mode::Claim && key_for_green(context, live)?.is_some() {
        wanted.copy_from(settings, ENCRYPTED);
        wanted.copy_from(settings, KEY);
        return Ok(());
    }
    // After a switchover, a rollback takes the template back and leaves the database as it is.
    let is_unedited = |key| context.mode == Mode::Update && !is_edited(context, key);
    let is_newly_encrypted = is_unedited(ENCRYPTED) && wanted.boolean(ENCRYPTED) == Some(false) && is_on(settings);
    let has_new_key = match (wanted.get(KEY), settings.get(KEY)) {
        (Some(Value::Text(declared)), Some(Value::Text(live))) if is_unedited(KEY) && !key::is_alias(declared) => {
            key::id_in(declared) != key::id_in(live)
        }
        _ => false,
    };
    for (property, _) in [(ENCRYPTED, is_newly_encrypted), (KEY, has_new_key)].into_iter().filter(|(_, it)| *it) {
        draft.note(format!("{name} keeps its live {property}, which differs from the template's."));
        wanted.copy_from(settings, property);
    }
    Ok(())
}
