//! Passwords that anyone who can read the template or the stack can read too, and the text that no finding may show.

use std::collections::HashSet;

use holdfast_core::Reference;
use holdfast_template::{Entry, Node, Parameter, Resource, Span, Value};

use super::branches::{sides, walk};
use super::{Alarm, Rule, Subject};
use crate::resources::dynamic_references;
use crate::resources::passwords::{PROPERTIES, is_telling};

const USE_A_SECRET: &str = "Use a {{resolve:secretsmanager:...}} reference, or a NoEcho parameter without a default. \
    Then change the password.";

pub(super) fn check(subject: &Subject<'_>) -> Vec<Alarm> {
    let mut alarms = Vec::new();
    for (resource, _) in subject.resources() {
        for entry in entries_in(resource.node()).into_iter().filter(|entry| PROPERTIES.contains(&entry.key())) {
            alarms.extend(sides(entry.value()).into_iter().filter_map(|side| exposure(subject, resource, entry, side)));
        }
    }
    alarms
}

fn exposure(subject: &Subject<'_>, resource: Resource<'_>, entry: &Entry, password: &Node) -> Option<Alarm> {
    if let Some(parameter) = password.get("Ref").and_then(Node::as_text).and_then(|it| subject.template.parameter(it)) {
        return exposed_parameter(parameter);
    }
    let value = subject.value(Some(password)).filter(|value| !value.is_secret())?;
    value.as_text().filter(|text| is_clear(text))?;
    let message = format!("{} stands in the template in clear", entry.key());
    Some(Alarm::warning(Rule::ClearPassword, entry.key_span(), message, USE_A_SECRET).about(resource))
}

fn exposed_parameter(parameter: Parameter<'_>) -> Option<Alarm> {
    let (name, default) = (parameter.name(), parameter.default().and_then(Node::as_text));
    let (message, fix) = match default {
        _ if parameter.is_ssm() => return None,
        Some(text) if is_clear(text) => (format!("the default of {name} is a password in clear"), USE_A_SECRET),
        Some(text) if !text.is_empty() => return None,
        _ if parameter.no_echo() => return None,
        _ => (format!("{name} is a password, and shows in the console and in DescribeStacks"), "Add NoEcho: true."),
    };
    Some(Alarm::warning(Rule::ClearPassword, parameter.span(), message, fix))
}

fn is_clear(text: &str) -> bool {
    !text.is_empty() && !dynamic_references::has_any(text) && !Reference::occurs_in(text)
}

/// Where a password or a `NoEcho` value stands, and wherever else the same text does: in an anchor or a mapping.
pub(super) fn places(subject: &Subject<'_>) -> Vec<Span> {
    let root = subject.template.root();
    let is_declaration = |entry: &Entry| entry.value().get("Type").is_some();
    let is_switch = |entry: &Entry| subject.value(Some(entry.value())).is_some_and(|value| value.as_bool().is_some());
    let is_secret = |entry: &&Entry| is_telling(entry.key()) && !is_declaration(entry) && !is_switch(entry);
    let mut secrets: Vec<_> = entries_in(root).into_iter().filter(is_secret).map(Entry::value).collect();

    let used: HashSet<_> = secrets.iter().flat_map(|node| node.references()).map(|it| it.target).collect();
    for parameter in subject.template.parameters() {
        if parameter.no_echo() || is_telling(parameter.name()) || used.contains(parameter.name()) {
            secrets.extend(parameter.default().into_iter().chain(parameter.allowed_values()));
        }
    }

    let values: Vec<_> = secrets.iter().flat_map(|node| sides(node)).filter_map(|it| subject.value(Some(it))).collect();
    let texts: HashSet<_> =
        values.iter().filter(|value| value.as_bool().is_none()).filter_map(Value::as_text).collect();
    let mut places: Vec<_> = secrets.iter().map(|node| node.span()).collect();
    walk(root, &mut |node| {
        places.extend(node.as_text().filter(|text| is_clear(text) && texts.contains(text)).map(|_| node.span()));
    });
    places
}

fn entries_in(node: &Node) -> Vec<&Entry> {
    let mut entries = Vec::new();
    walk(node, &mut |node| entries.extend(node.entries()));
    entries
}
