//! Two ways in which the rest of a template can lose a database's data: a renamed logical id, and a deleted key.

use crate::stack::Listed;
use crate::{Context, Draft, Intent, Kind, OnDelete, Refusal, ResourceType, Unanswered};

/// The template does not change during an operation, so one look is enough.
const TEMPLATE_CHECKED: &str = "template-checked";
const KEY_TYPES: [&str; 2] = ["AWS::KMS::Key", "AWS::KMS::ReplicaKey"];

pub(super) fn check<K: Kind>(
    context: &Context<'_, K>,
    live: Option<&K::Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if context.journal.has_mark(TEMPLATE_CHECKED) {
        return Ok(());
    }
    let known = draft.refusals.len();
    if matches!(context.request.intent, Intent::Create) && !context.spec.adopts() {
        check_for_rename(context, draft)?;
    }
    let live_key = live.and_then(|live| K::database(live).settings.text(K::STORAGE_KEY));
    let key = live_key.or(context.spec.settings.text(K::STORAGE_KEY));
    if let Some(key) = key.filter(|_| context.spec.on_delete() != Some(OnDelete::Delete)) {
        check_key_is_retained(context, key, draft)?;
    }
    if draft.refusals.len() == known {
        draft.mark(TEMPLATE_CHECKED);
    }
    Ok(())
}

/// A renamed logical id arrives as a Create and a Delete, which would swap the database for an empty one.
fn check_for_rename<K: Kind>(context: &Context<'_, K>, draft: &mut Draft) -> Result<(), Unanswered> {
    let owner = &context.request.owner;
    let is_of_kind = |name: &str| {
        ResourceType::all().iter().any(|each| each.kind == K::ID && [each.name, each.native].contains(&name))
    };
    let is_sibling = |each: &&Listed| each.logical_id != owner.logical_id && is_of_kind(&each.type_name);
    for Listed { logical_id, physical_id, .. } in context.facts.resources.ask(&owner.stack)?.iter().filter(is_sibling) {
        let leaves = match context.facts.templates.ask(&owner.stack)?.get(logical_id) {
            Ok(Some(_)) => continue,
            Ok(None) => "leaves the template".into(),
            Err(reason) => format!("may be leaving the template, which cannot be read ({reason})"),
        };
        draft.refuse(Refusal::new(
            format!(
                "{} would be a new, empty {} in the deployment in which {logical_id} ({physical_id}) {leaves}",
                owner.logical_id,
                K::NOUN
            ),
            format!(
                "If this is a rename, set {} to {physical_id} and Adopt to true. Otherwise use two deployments.",
                context.spec.resource_type.name_property()
            ),
        ));
    }
    Ok(())
}

/// A snapshot, and a retained database, die with their key.
fn check_key_is_retained<K: Kind>(context: &Context<'_, K>, key: &str, draft: &mut Draft) -> Result<(), Unanswered> {
    let (facts, stack) = (context.facts, &context.request.owner.stack);
    for listed in facts.resources.ask(stack)?.iter().filter(|each| KEY_TYPES.contains(&each.type_name.as_str())) {
        let resolved = if key.contains("alias/") { facts.keys.ask(&key.to_owned())?.as_deref() } else { Some(key) };
        if resolved.is_none_or(|key| id_of(key) != id_of(&listed.physical_id)) {
            continue;
        }
        let danger = match facts.templates.ask(stack)?.get(&listed.logical_id) {
            Ok(Some(declared)) if !declared.is_retained => "would be deleted with the stack".into(),
            Err(reason) => format!("may be deleted with the stack, whose template cannot be read ({reason})"),
            Ok(_) => continue,
        };
        draft.refuse(Refusal::new(
            format!(
                "The {}'s KMS key, {}, {danger}, and no copy of the data could then be read",
                K::NOUN,
                listed.logical_id
            ),
            format!("Give {} DeletionPolicy: Retain, or set OnDelete to Delete.", listed.logical_id),
        ));
    }
    Ok(())
}

fn id_of(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}
