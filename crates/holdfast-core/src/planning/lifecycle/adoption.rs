//! Taking over a database that exists. Nothing changes but its tags.

use std::collections::BTreeSet;

use super::forward::wait_until_idle;
use super::{compare, safeguards, tag_limit, versions};
use crate::model::stack::{Declarations, Declared, Listed, StackId};
use crate::model::{Owner, Refusal, Tagged, Unanswered};
use crate::planning::ownership::Ownership;
use crate::planning::{Context, Departure, Draft, Kind};

/// CloudFormation puts this on the resources of its own types.
const NATIVE_STACK_TAG: &str = "aws:cloudformation:stack-id";

pub(super) fn plan<K: Kind>(
    context: &Context<'_, K>,
    live: &K::Live,
    ownership: &Ownership,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let database = K::database(live);
    let claim = if ownership.is_ours() {
        None
    } else {
        if let Ownership::Theirs(owner) = ownership {
            check_owner_has_left(context, owner, draft)?;
        }
        check_rivals(context, database.tagged().owner().as_ref(), draft)?;
        check_native_holders(context, database.tagged(), |type_name| K::INFO.is_native(type_name), draft)?;
        safeguards::check(context, Some(live), draft)?;
        database.tagged().claim(context.request, &context.spec.tags())
    };
    wait_until_idle(context, K::activity(context, live), draft);

    compare(context, live, draft)?;
    match context.spec.version().map(|wanted| (wanted, database.version.against(wanted))) {
        Some((wanted, order)) if order.is_lt() => {
            draft.differences.push(versions::difference(context, &database.version, wanted));
        }
        Some((wanted, order)) if order.is_gt() => draft.note(versions::ahead(context, &database.version, wanted)),
        _ => {}
    }
    let parts = K::claim_parts(context, live, draft)?;
    if !draft.differences.is_empty() {
        let listed: Vec<_> = draft.differences.iter().map(ToString::to_string).collect();
        let refusal = Refusal::new(
            format!("The template disagrees with the {} {}: {}", K::NOUN, context.name, listed.join("; ")),
            "Adopt it with its live values, and change them in a later deployment.",
        );
        let paths = draft.differences.iter().map(|difference| difference.path.as_str());
        draft.refuse(refusal.decided_by(paths.chain(["Adopt"])).may_be_stale());
    }
    // The database goes first, so that a rollback finds it ours and hands back whichever parts followed.
    draft.retag(claim.into_iter().chain(parts));
    tag_limit::check(context, Some(live), draft);
    Ok(())
}

fn check_owner_has_left<K: Kind>(context: &Context<'_, K>, owner: &Owner, draft: &mut Draft) -> Result<(), Unanswered> {
    const REMOVE_IT: &str = "Remove that resource first, without an OnDelete other than Retain.";
    let (facts, own_stack) = (context.facts, &context.request.owner.stack);
    let (obstacle, way_forward) = match facts.templates.ask(&owner.stack)?.get(&owner.logical_id) {
        Ok(None) if owner.stack != *own_stack && *facts.returns.ask(&(owner.clone(), own_stack.clone()))? => {
            ("whose deployment may still be rolled back".into(), "Deploy again when that has ended.")
        }
        Ok(None) => return Ok(()),
        _ if safeguards::leaves_with_its_stack(context, owner)? => return Ok(()),
        Ok(Some(_)) => ("which its template still declares".into(), REMOVE_IT),
        Err(reason) => (format!("whose template cannot be read ({reason})"), REMOVE_IT),
    };
    let cause = format!("The {} {} belongs to {}, {obstacle}", K::NOUN, context.name, owner.seen_from(own_stack));
    draft.refuse(Refusal::new(cause, way_forward).may_be_stale());
    Ok(())
}

/// Two resources that adopt one database at once would each read its own claim at some time, and both succeed.
fn check_rivals<K: Kind>(context: &Context<'_, K>, owner: Option<&Owner>, draft: &mut Draft) -> Result<(), Unanswered> {
    let (adopter, property) = (&context.request.owner, context.spec.resource_type.name_property());
    let Declarations::Read(declared) = context.facts.templates.ask(&adopter.stack)? else { return Ok(()) };
    let adopts_it = |it: &Declared| {
        K::INFO.has_type(&it.type_name)
            && !it.may_be_absent
            && context.spec.resource_type.parse(&it.literals).adopts()
            && it.literals[property].as_str().is_some_and(|name| name.eq_ignore_ascii_case(context.name))
    };
    let others = declared.iter().filter(|(logical_id, it)| **logical_id != adopter.logical_id && adopts_it(it));
    for (logical_id, _) in others {
        // The owner has a refusal of its own.
        if owner != Some(&Owner { stack: adopter.stack.clone(), logical_id: logical_id.clone() }) {
            let cause = format!("{logical_id} adopts the {} {} too", K::NOUN, context.name);
            draft.refuse(Refusal::new(cause, "Keep one of the two.").decided_by(["Adopt", property]).may_be_stale());
        }
    }
    Ok(())
}

/// Whether the resource that a database was adopted from is back in its template, and its stack still lists it.
///
/// With rollback disabled, a failed deployment keeps both resources. Going back to the first template then sends only
/// a Delete for the adopter, which may have dropped `Adopt` by then.
pub(super) fn is_reverted<K: Kind>(
    context: &Context<'_, K>,
    live: &K::Live,
    departure: Departure,
) -> Result<bool, Unanswered> {
    if departure != Departure::LeftTemplate {
        return Ok(false);
    }
    let (facts, adopter, held) = (context.facts, &context.request.owner, K::database(live).tagged());
    let native_stack = held.tags.get(NATIVE_STACK_TAG).map(StackId::new);
    let holds_it =
        |each: &&Listed| K::INFO.has_type(&each.type_name) && each.physical_id.eq_ignore_ascii_case(held.name);
    for stack in
        BTreeSet::from_iter([Some(adopter.stack.clone()), held.former_stack(), native_stack].into_iter().flatten())
    {
        for Listed { logical_id, .. } in facts.resources.ask(&stack)?.iter().filter(holds_it) {
            let is_adopter = stack == adopter.stack && *logical_id == adopter.logical_id;
            if !is_adopter && !matches!(facts.templates.ask(&stack)?.get(logical_id), Ok(None)) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Refuses to claim something that a stack holds as a native resource, and would delete.
pub(crate) fn check_native_holders<K: Kind>(
    context: &Context<'_, K>,
    held: Tagged<'_>,
    is_native: impl Fn(&str) -> bool,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (facts, own_stack) = (context.facts, &context.request.owner.stack);
    // A search by physical id finds only one stack, and another resource may share the name.
    let by_tag = held.tags.get(NATIVE_STACK_TAG).map(StackId::new);
    let by_id = facts.holders.ask(&held.name.to_owned())?.clone();
    let stacks: BTreeSet<_> = [Some(own_stack.clone()), by_tag, by_id].into_iter().flatten().collect();

    let holds_it = |each: &&Listed| is_native(&each.type_name) && each.physical_id.eq_ignore_ascii_case(held.name);
    for stack in stacks {
        for Listed { logical_id, type_name, .. } in facts.resources.ask(&stack)?.iter().filter(holds_it) {
            let obstacle = match facts.templates.ask(&stack)?.get(logical_id) {
                Ok(Some(declared)) if declared.is_retained => continue,
                Ok(_) => "which CloudFormation would delete when it leaves the template".into(),
                Err(reason) => format!("whose template cannot be read ({reason})"),
            };
            let holder = Owner { stack: stack.clone(), logical_id: logical_id.clone() }.seen_from(own_stack);
            draft.refuse(
                Refusal::new(
                    format!("{} is the {type_name} {holder}, {obstacle}", held.name),
                    format!(
                        "Keep {logical_id} for this deployment, with DeletionPolicy: Retain, and remove it in the next."
                    ),
                )
                .may_be_stale(),
            );
        }
    }
    Ok(())
}
