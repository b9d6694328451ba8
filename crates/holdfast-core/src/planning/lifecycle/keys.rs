//! A snapshot, and a retained database, die with their KMS key. So a key in the same stack must be retained.

use crate::model::stack::{Declarations, Declared, Listed};
use crate::model::{AlertKind, Refusal, Unanswered, WaitReason, key};
use crate::planning::{Context, Draft, Intent, Kind};
use crate::properties::OnDelete;

/// Comes before the ARN of a key that is not retained. The last step of a Delete no longer sees the database.
const EXPOSED: &str = "exposed-key:";

/// Checks the key that the database has, or is created with. Waits while a stale read may hide a danger.
pub(super) fn check<K: Kind>(
    context: &Context<'_, K>,
    live: Option<&K::Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let live_key = live.and_then(key_of::<K>);
    let key = live_key.or(context.spec.settings.text(K::STORAGE_KEY));
    let Some(key) = key.filter(|_| context.spec.on_delete() != Some(OnDelete::Delete)) else { return Ok(()) };
    let Some(logical_id) = key_in_stack(context, key)? else {
        wait_if(live_key.is_none() && may_miss_a_new_key(context)?, draft);
        return Ok(());
    };
    let danger = match template(context)?.get(logical_id) {
        Ok(Some(declared)) if !declared.is_retained => "would be deleted with the stack".into(),
        Err(reason) => format!("may be deleted with the stack, whose template cannot be read ({reason})"),
        Ok(_) => {
            wait_if(may_show_the_earlier_template(context)?, draft);
            return Ok(());
        }
    };
    let refusal = Refusal::new(
        format!("The {}'s KMS key, {logical_id}, {danger}, and no copy of the data could then be read", K::NOUN),
        format!("Give {logical_id} DeletionPolicy: Retain, or set OnDelete to Delete."),
    );
    draft.refuse(refusal.decided_by(["OnDelete"]));
    Ok(())
}

/// A key that a green gives to existing data may be new in this deployment, whose rollback cannot undo the switchover.
pub(crate) fn check_new_key<K: Kind>(context: &Context<'_, K>, key: &str, draft: &mut Draft) -> Result<(), Unanswered> {
    let outlasts_a_rollback = |declared: &Declared| declared.is_retained && !declared.is_lost_in_a_rollback;
    match key_in_stack(context, key)? {
        None => wait_if(may_miss_a_new_key(context)?, draft),
        Some(logical_id) if template(context)?.get(logical_id).is_ok_and(|it| it.is_none_or(outlasts_a_rollback)) => {
            wait_if(may_show_the_earlier_template(context)?, draft);
        }
        Some(logical_id) => {
            let danger = "may be deleted by a rollback while the data needs it";
            let refusal = Refusal::new(
                format!("The {}'s new KMS key, {logical_id}, {danger}", K::NOUN),
                format!("Give {logical_id} DeletionPolicy: Retain."),
            );
            draft.refuse(refusal.decided_by([K::STORAGE_KEY]));
        }
    }
    Ok(())
}

fn wait_if(is_in_doubt: bool, draft: &mut Draft) {
    if is_in_doubt {
        draft.wait(WaitReason::OperationNotShown);
    }
}

/// For a Delete that leaves data behind. No answer stops a stack from deleting a key, but KMS can undo it for a while.
pub(super) fn warn_if_exposed<K: Kind>(
    context: &Context<'_, K>,
    live: Option<&K::Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let key = match (context.journal.mark_after(EXPOSED), live.and_then(key_of::<K>)) {
        (Some(key), _) => key,
        (None, Some(key)) if is_exposed(context, key)? => key,
        (None, _) => return Ok(()),
    };
    draft.mark(format!("{EXPOSED}{key}"));
    let warning = format!(
        "The stack does not retain the KMS key of {}, and without it no copy of the data can be read. Within the \
         key's waiting period, aws kms cancel-key-deletion and then enable-key bring it back (--key-id {key}).",
        context.name
    );
    draft.alert(AlertKind::DeletedKey, warning);
    Ok(())
}

/// A stack deletes a key that nothing refers to without waiting for the database, and then no longer holds it.
fn is_exposed<K: Kind>(context: &Context<'_, K>, key: &str) -> Result<bool, Unanswered> {
    let Declarations::Read(declared) = template(context)? else { return Ok(false) };
    let is_an_unretained_key = |it: &Declared| key::TYPES.contains(&it.type_name.as_str()) && !it.is_retained;
    if !declared.values().any(is_an_unretained_key) {
        return Ok(false);
    }
    match key_in_stack(context, key)? {
        Some(logical_id) => Ok(declared.get(logical_id).is_some_and(is_an_unretained_key)),
        None => context.facts.key_deletions.ask(&key.to_owned()).copied(),
    }
}

fn key_of<K: Kind>(live: &K::Live) -> Option<&str> {
    K::database(live).settings.text(K::STORAGE_KEY)
}

/// The logical id of the key, if the request's stack lists it.
fn key_in_stack<'a, K: Kind>(context: &Context<'a, K>, key: &str) -> Result<Option<&'a str>, Unanswered> {
    let facts = context.facts;
    let listed = facts.resources.ask(&context.request.owner.stack)?;
    for Listed { logical_id, physical_id, .. } in listed.iter().filter(|it| key::TYPES.contains(&it.type_name.as_str()))
    {
        let resolved = if key::is_alias(key) { facts.keys.ask(&key.to_owned())?.as_deref() } else { Some(key) };
        if resolved.is_some_and(|key| key::id_in(key) == key::id_in(physical_id)) {
            return Ok(Some(logical_id));
        }
    }
    Ok(None)
}

/// Whether a key that the stack does not list may be one that this deployment has just made.
fn may_miss_a_new_key<K: Kind>(context: &Context<'_, K>) -> Result<bool, Unanswered> {
    if !context.can_outwait_the_lag() {
        return Ok(false);
    }
    let Declarations::Read(declared) = template(context)? else { return Ok(false) };
    let declares_a_key = declared.values().any(|it| key::TYPES.contains(&it.type_name.as_str()));
    Ok(declares_a_key || may_show_the_earlier_template(context)?)
}

/// A template has no date. It is surely this deployment's only if it spells out something that the request brings.
fn may_show_the_earlier_template<K: Kind>(context: &Context<'_, K>) -> Result<bool, Unanswered> {
    if !context.can_outwait_the_lag() {
        return Ok(false);
    }
    let Ok(declared) = template(context)?.get(&context.request.owner.logical_id) else { return Ok(false) };
    let (Some(Declared { literals, .. }), Intent::Update { previous }) = (declared, &context.request.intent) else {
        return Ok(declared.is_none());
    };
    let shown = context.spec.resource_type.parse(literals).settings;
    let (new, old) = (&context.spec.settings, &previous.settings);
    // What the template alone does not tell is null there, and reads as if it were left out.
    let is_spelt_out = |key: &&str| literals.get(key).is_none_or(|value| !value.is_null() && new.has(key));
    let mut keys = new.iter().chain(old.iter()).map(|(key, _)| key).filter(is_spelt_out);
    Ok(!keys.any(|key| new.get(key) != old.get(key) && new.get(key) == shown.get(key)))
}

fn template<'a, K: Kind>(context: &Context<'a, K>) -> Result<&'a Declarations, Unanswered> {
    context.facts.templates.ask(&context.request.owner.stack)
}
