//! Relays that add no time.

use std::collections::HashMap;

use holdfast_template::{Cause, Value};

use super::{Alarm, Rule, Sort, Subject};

pub(super) const OPERATION: &str = "Operation";

pub(super) fn check(subject: &Subject<'_>) -> Vec<Alarm> {
    let mut alarms = Vec::new();
    let mut readers = HashMap::new();
    for (relay, _) in subject.resources().filter(|(_, sort)| matches!(sort, Sort::Relay)) {
        let Some(node) = relay.property(OPERATION) else { continue };
        let Some(value) = subject.value(Some(node)).filter(|value| !value.is_absent()) else { continue };
        let sources: Vec<_> = value.alternatives().into_iter().map(|side| source_of(subject, side)).collect();
        let alarm = if sources.iter().all(Option::is_none) {
            let message = "it reads no Operation of a Holdfast resource, so no database hands over to it";
            let fix = "Set Operation to !GetAtt <the database or the relay before this one>.Operation.";
            Alarm::warning(Rule::Relay, node.span(), message, fix)
        } else if let [Some(source)] = sources[..]
            && subject.exists(relay) == Some(true)
            && let Some(earlier) = readers.insert(source.to_owned(), relay.logical_id())
        {
            let message = format!("it waits beside {earlier}, not after it, and so adds no time");
            Alarm::warning(Rule::Relay, node.span(), message, format!("Set Operation to !GetAtt {earlier}.Operation."))
        } else {
            continue;
        };
        alarms.push(alarm.about(relay));
    }
    alarms
}

/// The database or relay whose `Operation` this is. One that a loop or a macro may declare counts.
fn source_of<'v>(subject: &Subject<'_>, value: &'v Value) -> Option<&'v str> {
    match value.as_unknown()?.as_cause()? {
        Cause::Resource { logical_id, attribute: Some(attribute) } if attribute == OPERATION => {
            let resource = subject.template.resource(logical_id);
            resource.is_none_or(|it| Sort::of(it.type_name()).is_some_and(Sort::is_custom)).then_some(logical_id)
        }
        _ => None,
    }
}
