//! Reads each twin as the function will, so that a refusal comes now and not in a deployment.

use holdfast_core::ResourceType;
use holdfast_core::property::{UNKNOWN, Unknowns};
use holdfast_template::{Evaluator, Inputs, Offline, Reference, Template, Truth, Value};
use serde_json::json;

use super::Note;
use super::twin::Twin;

pub(super) fn problems([first, second]: &[Template; 2], inputs: &Inputs, twins: &[Twin]) -> Vec<Note> {
    let evaluator = Evaluator::new(first, inputs);
    let of_twin = |twin: &Twin| refusals(&evaluator, &twin.moved.twin).unwrap_or_default();
    twins.iter().flat_map(of_twin).chain(missing_attributes(second)).collect()
}

/// Attributes that the second template reads, but that a Holdfast type does not give.
fn missing_attributes(second: &Template) -> Vec<Note> {
    let check = |reference: Reference<'_>| {
        let resource_type = ResourceType::named(second.resource(reference.target)?.type_name()).ok()?;
        let is_given = |name: &&str| resource_type.attributes.contains(name) || name.starts_with("Instances.");
        let missing = reference.attribute.filter(|name| !is_given(name))?;
        Some(Note::new(reference.target, format!("{} has no attribute {missing}.", resource_type.name)))
    };
    second.references().into_iter().filter_map(check).collect()
}

/// `None` if the twin will not be deployed, or has properties that do not evaluate with the parameters at hand.
fn refusals(evaluator: &Evaluator<'_>, logical_id: &str) -> Option<Vec<Note>> {
    let twin = evaluator.template().resource(logical_id).filter(|twin| evaluator.exists(*twin) != Ok(Truth::False))?;
    // A refusal quotes its value, so a `NoEcho` one goes in as unknown.
    let leaf = |value: &Value| match value.as_text().filter(|text| text.is_empty() || !value.is_secret()) {
        Some(text) => Some(text.into()),
        None => Some(json!({ UNKNOWN: value.to_string() })),
    };
    let properties = evaluator.properties(twin, &Offline).ok()?.json(&leaf)?;
    let spec = ResourceType::named(twin.type_name()).ok()?.parse_with(&properties, Unknowns::Allowed);
    Some(spec.problems.iter().map(|problem| Note::new(logical_id, problem.to_string())).collect())
}
