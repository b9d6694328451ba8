//! Properties that look unchanged against a stack, but depend on characters that `GetTemplate` does not return.

use std::collections::{BTreeSet, HashSet};

use holdfast_template::{Cause, Evaluator, Node, Value};

use super::declaration::Declaration;
use crate::application::lost_text::is_lossy;

pub(super) fn cause() -> Value {
    Value::unknown(Cause::Other("GetTemplate does not return characters outside ASCII".into()))
}

/// The top-level properties that hold text outside ASCII, or that a condition on such text chooses.
pub(super) fn properties(side: &Evaluator<'_>, declaration: &Declaration<'_>) -> BTreeSet<String> {
    let is_chosen = |node| rests_on_lost_text(side, node);
    let written = declaration.resource.properties();
    let entries = declaration.properties.as_map().into_iter().flatten();
    let holding = entries.filter(|(_, value)| has_text(value, &|text| !text.is_ascii())).map(|(key, _)| key.clone());
    let chosen: Vec<String> = match written.filter(|node| node.as_function().is_some()) {
        Some(all) if is_chosen(all) => {
            declaration.properties.as_map().into_iter().flat_map(|it| it.keys().cloned()).collect()
        }
        _ => written
            .into_iter()
            .flat_map(Node::entries)
            .filter(|it| is_chosen(it.value()))
            .map(|it| it.key().into())
            .collect(),
    };
    holding.chain(chosen).collect()
}

/// Whether the resource's own condition compares with text that `GetTemplate` does not return intact.
pub(super) fn has_such_condition(side: &Evaluator<'_>, logical_id: &str) -> bool {
    let name = side.template().resource(logical_id).and_then(|resource| resource.condition());
    name.and_then(|name| definition(side, name)).is_some_and(|node| rests_on_lost_text(side, node))
}

/// Whether the node, or a condition that it uses, compares with text that does not survive `GetTemplate`.
fn rests_on_lost_text<'t>(side: &Evaluator<'t>, node: &'t Node) -> bool {
    let is_lost = |operand: &Node| {
        let value = side.evaluate(operand).ok().filter(|_| operand.get("Ref").is_none());
        value.is_some_and(|value| has_text(&value, &is_lossy))
    };
    let (mut pending, mut seen) = (vec![node], HashSet::new());
    while let Some(node) = pending.pop() {
        if node.get("Fn::Equals").and_then(Node::as_list).is_some_and(|operands| operands.iter().any(is_lost)) {
            return true;
        }
        let name = node.get("Condition").or_else(|| node.get("Fn::If")?.as_list()?.first()).and_then(Node::as_text);
        pending.extend(name.filter(|name| seen.insert(*name)).and_then(|name| definition(side, name)));
        pending.extend(node.as_list().unwrap_or_default().iter().chain(node.entries().map(|entry| entry.value())));
    }
    false
}

fn definition<'t>(side: &Evaluator<'t>, condition: &str) -> Option<&'t Node> {
    side.template().root().get("Conditions")?.get(condition)
}

fn has_text(value: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    value.alternatives().into_iter().flat_map(Value::parts).any(|part| {
        part.as_text().is_some_and(test)
            || part.as_list().is_some_and(|items| items.iter().any(|item| has_text(item, test)))
            || part.as_map().is_some_and(|map| map.iter().any(|(key, it)| test(key) || has_text(it, test)))
    })
}
