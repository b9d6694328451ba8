//! Two ways in which the rest of a template can lose a database's data: a renamed resource, and a deleted key.

use super::keys;
use crate::model::stack::{Listed, NESTED_STACK_TYPE, StackId};
use crate::model::{Owner, Refusal, Unanswered, WaitReason};
use crate::planning::{Context, Draft, Intent, Kind};

/// The template does not change during an operation, so one look is enough.
const TEMPLATE_CHECKED: &str = "template-checked";

pub(super) fn check<K: Kind>(
    context: &Context<'_, K>,
    live: Option<&K::Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if context.journal.has_mark(TEMPLATE_CHECKED) {
        return Ok(());
    }
    let is_new = matches!(context.request.intent, Intent::Create) && !context.spec.adopts();
    if is_new {
        check_for_rename(context, draft)?;
    }
    keys::check(context, live, draft)?;
    if is_new && may_miss_a_move(context)? {
        draft.wait(WaitReason::OperationNotShown);
    }
    if draft.refusals.is_empty() && draft.waiting.is_none() {
        draft.mark(TEMPLATE_CHECKED);
    }
    Ok(())
}

/// A renamed database arrives as a Create and a Delete, which would swap it for an empty one. So does one whose nested
/// stack is renamed, or one that moves to another stack under the same root.
fn check_for_rename<K: Kind>(context: &Context<'_, K>, draft: &mut Draft) -> Result<(), Unanswered> {
    let owner = &context.request.owner;
    for Held { resource, physical_id, parents, may_be_a_part } in under_the_root(context)? {
        let seen = resource.seen_from(&owner.stack);
        if resource != *owner
            && let Some(leaves) = departure(context, &[parents, vec![resource]].concat())?
            && !(may_be_a_part && *context.facts.dependents.ask(&physical_id)?)
        {
            let name = context.spec.resource_type.name_property();
            let refusal = Refusal::new(
                format!(
                    "{} would be a new, empty {} in the deployment in which {seen} ({physical_id}) {leaves}",
                    owner.logical_id,
                    K::NOUN,
                ),
                format!(
                    "If this is a rename, set {name} to {physical_id} and Adopt to true. Otherwise use two deployments."
                ),
            );
            draft.refuse(refusal.decided_by(["Adopt", name]));
        }
    }
    Ok(())
}

/// Whether a stale read could hide that a database leaves another stack under the same root. Only the new resource's
/// own stack proves that it is current. Any other may show its earlier template, or not list its database yet.
fn may_miss_a_move<K: Kind>(context: &Context<'_, K>) -> Result<bool, Unanswered> {
    let Some(root) = context.facts.root.as_ref().filter(|_| context.may_read_the_past()) else { return Ok(false) };
    Ok(context.facts.resources.ask(root)?.iter().any(|listed| listed.type_name == NESTED_STACK_TYPE))
}

/// Whether this deployment surely removes a nested stack above `owner`, whose own template then counts for nothing.
pub(super) fn leaves_with_its_stack<K: Kind>(context: &Context<'_, K>, owner: &Owner) -> Result<bool, Unanswered> {
    let held = under_the_root(context)?.into_iter().filter(|held| held.resource == *owner);
    for Owner { stack, logical_id } in held.flat_map(|held| held.parents) {
        if matches!(context.facts.templates.ask(&stack)?.get(&logical_id), Ok(None)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A database that a stack lists.
struct Held {
    resource: Owner,
    physical_id: String,
    /// The nested stacks that lead to it from the root, as resources of their parents.
    parents: Vec<Owner>,
    /// Its type also stands for members and replicas, which hold no data of their own.
    may_be_a_part: bool,
}

/// The databases of this kind, native or not, that the root stack and the stacks below it list.
fn under_the_root<K: Kind>(context: &Context<'_, K>) -> Result<Vec<Held>, Unanswered> {
    let root = context.facts.root.as_ref().unwrap_or(&context.request.owner.stack);
    let (mut stacks, mut databases) = (vec![(root.clone(), Vec::new())], Vec::new());
    while let Some((stack, parents)) = stacks.pop() {
        for Listed { logical_id, type_name, physical_id } in context.facts.resources.ask(&stack)? {
            let resource = Owner { stack: stack.clone(), logical_id: logical_id.clone() };
            if type_name == NESTED_STACK_TYPE {
                stacks.push((StackId::new(physical_id), [parents.clone(), vec![resource]].concat()));
            } else if K::INFO.has_type(type_name) {
                let may_be_a_part = K::INFO.members.as_ref().is_some_and(|members| members.native == type_name);
                let (physical_id, parents) = (physical_id.clone(), parents.clone());
                databases.push(Held { resource, physical_id, parents, may_be_a_part });
            }
        }
    }
    Ok(databases)
}

/// How the resource at the end of `path` leaves, by itself or with a nested stack before it. `None` if it stays.
fn departure<K: Kind>(context: &Context<'_, K>, path: &[Owner]) -> Result<Option<String>, Unanswered> {
    for (depth, Owner { stack, logical_id }) in (1..).zip(path) {
        let template =
            if depth == path.len() { "the template".into() } else { format!("the template of {}", stack.name()) };
        let along = if depth == path.len() { String::new() } else { format!(" with the nested stack {logical_id}") };
        return Ok(Some(match context.facts.templates.ask(stack)?.get(logical_id) {
            Ok(Some(declared)) if declared.may_be_absent => format!(
                "may be leaving {template}{along}, by a condition that cannot be read until its text is all ASCII"
            ),
            Ok(Some(_)) => continue,
            Ok(None) => format!("leaves {template}{along}"),
            Err(reason) => format!("may be leaving {template}, which cannot be read ({reason})"),
        }));
    }
    Ok(None)
}
