//! Validates each twin as the provider will, so that the user sees a refusal now and not during a deployment.

use std::collections::HashSet;

use holdfast_core::{ResourceType, path};
use holdfast_template::{Evaluator, Inputs, Offline, Reference, Resource, Template, Truth};

use super::Note;
use super::twin::Twin;
use crate::resources::policies;
use crate::resources::secure_parameters::{NATIVE, REJECTED, USE_OWN, occurs_in};
use crate::resources::spec::spec_of;

pub(super) fn problems([first, second]: &[Template; 2], inputs: &Inputs, twins: &[Twin]) -> Vec<Note> {
    let evaluator = Evaluator::new(first, inputs);
    let refusals = twins.iter().filter_map(|twin| refusals(&evaluator, &twin.moved.twin)).flatten();
    let keys = twins.iter().flat_map(|twin| &twin.unwritten_keys).filter_map(|key| deleted_key(&evaluator, key));
    refusals.chain(keys).chain(missing_attributes(second)).chain(stale_references(second, twins)).collect()
}

fn deleted_key(evaluator: &Evaluator<'_>, key: &str) -> Option<Note> {
    let policy = evaluator.deletion_policy(evaluator.template().resource(key)?).ok()?;
    let message = "a loop or an included file makes this key. Give it DeletionPolicy: Retain there.";
    (!policy.as_text().is_some_and(policies::retains)).then(|| Note::new(key, message))
}

/// References to what has left the second template, in places that cannot be edited.
fn stale_references(second: &Template, twins: &[Twin]) -> Vec<Note> {
    let references = second.references().into_iter().map(|reference| reference.target);
    let named: HashSet<_> = references.chain(second.resources().flat_map(Resource::depends_on)).collect();
    let mut notes = Vec::new();
    for Twin { moved, .. } in twins {
        let message = format!(
            "an included file or a computed name still refers to it. For the second deployment, point that at {}.",
            moved.twin
        );
        let stale = [&moved.logical_id].into_iter().chain(&moved.members).filter(|it| named.contains(it.as_str()));
        notes.extend(stale.map(|logical_id| Note::new(logical_id, &message)));
    }
    notes
}

/// Attributes that the second template reads, but that a Holdfast type does not give.
fn missing_attributes(second: &Template) -> Vec<Note> {
    let check = |reference: Reference<'_>| {
        let resource_type = ResourceType::named(second.resource(reference.target)?.type_name()).ok()?;
        let is_of_member =
            |name: &str| resource_type.info.members.as_ref().is_some_and(|it| it.property == path::top(name));
        let is_given = |name: &&str| resource_type.attributes.contains(name) || is_of_member(name);
        let missing = reference.attribute.filter(|name| !is_given(name))?;
        Some(Note::new(reference.target, format!("{} has no attribute {missing}.", resource_type.name)))
    };
    second.references().into_iter().filter_map(check).collect()
}

/// Why the provider would refuse the twin. `None` if the twin will not be deployed.
fn refusals(evaluator: &Evaluator<'_>, logical_id: &str) -> Option<Vec<Note>> {
    let twin = evaluator.template().resource(logical_id).filter(|twin| evaluator.exists(*twin) != Ok(Truth::False))?;
    let properties = match evaluator.properties(twin, &Offline) {
        Ok(properties) => properties,
        Err(error) => return Some(vec![Note::new(logical_id, error.message)]),
    };
    let spec = spec_of(ResourceType::named(twin.type_name()).ok()?, &properties);
    // An `ssm-secure` reference that comes from a parameter or a mapping is outside the twin's text, so it still has
    // the native spelling.
    let rejection = occurs_in(&properties, NATIVE).then(|| format!("{REJECTED}. {USE_OWN}"));
    let problems = spec.problems.iter().map(ToString::to_string).chain(rejection);
    Some(problems.map(|problem| Note::new(logical_id, problem)).collect())
}
