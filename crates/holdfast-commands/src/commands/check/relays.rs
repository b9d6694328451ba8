//! Relays that are wired so that they give their database no extra time.

use std::collections::HashMap;

use holdfast_template::{Cause, Value};

use super::{Context, Diagnostic, ResourceClass, Rule};

pub(super) const OPERATION: &str = "Operation";

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut readers = HashMap::new();
    for (relay, _) in context.resources().filter(|(_, class)| matches!(class, ResourceClass::Relay)) {
        let Some(node) = relay.property(OPERATION) else { continue };
        let Some(value) = context.value(Some(node)).filter(|value| !value.is_absent()) else { continue };
        let sources: Vec<_> = value.alternatives().into_iter().map(|side| source_of(context, side)).collect();
        let diagnostic = if sources.iter().all(Option::is_none) {
            let message = "it reads no Operation of a Holdfast resource, so no database hands over to it";
            let fix = "Set Operation to !GetAtt <the database or the relay before this one>.Operation.";
            Diagnostic::warning(Rule::Relay, node.span(), message, fix)
        } else if let [Some(source)] = sources[..]
            && context.exists(relay) == Some(true)
            && let Some(earlier) = readers.insert(source.to_owned(), relay.logical_id())
        {
            let message = format!("it waits beside {earlier}, not after it, and so adds no time");
            Diagnostic::warning(
                Rule::Relay,
                node.span(),
                message,
                format!("Set Operation to !GetAtt {earlier}.Operation."),
            )
        } else {
            continue;
        };
        diagnostics.push(diagnostic.about(relay));
    }
    diagnostics
}

/// The database or relay whose `Operation` this value reads.
/// A logical id that the template does not show is accepted, since a loop or a macro may declare it.
fn source_of<'v>(context: &Context<'_>, value: &'v Value) -> Option<&'v str> {
    match value.as_unknown()?.as_cause()? {
        Cause::Resource { logical_id, attribute: Some(attribute) } if attribute == OPERATION => {
            let resource = context.template.resource(logical_id);
            resource
                .is_none_or(|it| ResourceClass::of(it.type_name()).is_some_and(ResourceClass::is_custom))
                .then_some(logical_id)
        }
        _ => None,
    }
}
