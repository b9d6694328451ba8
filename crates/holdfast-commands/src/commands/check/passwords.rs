//! Finds passwords that the template or the stack exposes, and the text that findings must mask.

use std::collections::HashSet;

use holdfast_core::Reference;
use holdfast_template::{Entry, Node, Parameter, Resource, Span, Value};

use super::branches::{sides, walk};
use super::{Context, Diagnostic, Role, Rule};
use crate::resources::dynamic_references;
use crate::resources::passwords::{PROPERTIES, suggests_secret};

const USE_A_SECRET: &str = "Use a {{resolve:secretsmanager:...}} reference, or a NoEcho parameter without a default. \
    Then change the password.";

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (resource, entry) in declared(context) {
        diagnostics
            .extend(sides(entry.value()).into_iter().filter_map(|side| exposure(context, resource, entry, side)));
    }
    diagnostics
}

/// Each password that a database has, or that a nested stack takes for one.
pub(super) fn declared<'t>(context: &Context<'t>) -> Vec<(Resource<'t>, &'t Entry)> {
    let entries =
        context.resources().flat_map(|(it, _)| entries_in(it.node()).into_iter().map(move |entry| (it, entry)));
    entries.filter(|(_, entry)| PROPERTIES.contains(&entry.key())).chain(context.passed(Role::Password)).collect()
}

fn exposure(context: &Context<'_>, resource: Resource<'_>, entry: &Entry, password: &Node) -> Option<Diagnostic> {
    if let Some(parameter) = password.get("Ref").and_then(Node::as_text).and_then(|it| context.template.parameter(it)) {
        return exposed_parameter(parameter);
    }
    let value = context.value(Some(password)).filter(|value| !value.is_secret())?;
    value.as_text().filter(|text| is_clear(text))?;
    let message = format!("{} stands in the template in clear", entry.key());
    Some(Diagnostic::warning(Rule::ClearPassword, entry.key_span(), message, USE_A_SECRET).about(resource))
}

fn exposed_parameter(parameter: Parameter<'_>) -> Option<Diagnostic> {
    let (name, default) = (parameter.name(), parameter.default().and_then(Node::as_text));
    let (message, fix) = match default {
        _ if parameter.is_ssm() => return None,
        Some(text) if is_clear(text) => (format!("the default of {name} is a password in clear"), USE_A_SECRET),
        Some(text) if !text.is_empty() => return None,
        _ if parameter.no_echo() => return None,
        _ => (format!("{name} is a password, and shows in the console and in DescribeStacks"), "Add NoEcho: true."),
    };
    Some(Diagnostic::warning(Rule::ClearPassword, parameter.span(), message, fix))
}

fn is_clear(text: &str) -> bool {
    !text.is_empty() && !dynamic_references::has_any(text) && !Reference::occurs_in(text)
}

/// The spans to mask: each password and `NoEcho` value, and every other place with the same text, such as an anchor or
/// a mapping.
pub(super) fn places(context: &Context<'_>) -> Vec<Span> {
    let mut secrets = secret_nodes(context);
    for parameter in hidden_parameters(context) {
        secrets.extend(parameter.default().into_iter().chain(parameter.allowed_values()));
    }

    let values: Vec<_> = secrets.iter().flat_map(|node| sides(node)).filter_map(|it| context.value(Some(it))).collect();
    let texts: HashSet<_> =
        values.iter().filter(|value| value.as_bool().is_none()).filter_map(Value::as_text).collect();
    let mut places: Vec<_> = secrets.iter().map(|node| node.span()).collect();
    walk(context.template.written(), &mut |node| {
        places.extend(node.as_text().filter(|text| is_clear(text) && texts.contains(text)).map(|_| node.span()));
    });
    places
}

/// The parameters whose values no output may show.
pub(super) fn hidden_parameters<'t>(context: &Context<'t>) -> Vec<Parameter<'t>> {
    let secrets = secret_nodes(context);
    let used: HashSet<_> = secrets.iter().flat_map(|node| node.references()).map(|it| it.target).collect();
    let is_hidden = |it: &Parameter<'_>| it.no_echo() || suggests_secret(it.name()) || used.contains(it.name());
    context.template.parameters().filter(is_hidden).collect()
}

fn secret_nodes<'t>(context: &Context<'t>) -> Vec<&'t Node> {
    let is_declaration = |entry: &Entry| entry.value().get("Type").is_some();
    let is_switch = |entry: &Entry| context.value(Some(entry.value())).is_some_and(|value| value.as_bool().is_some());
    let is_secret = |entry: &&Entry| suggests_secret(entry.key()) && !is_declaration(entry) && !is_switch(entry);
    // A loop without items leaves nothing in the expanded tree, but its text can still be shown.
    let entries = [context.template.root(), context.template.written()].into_iter().flat_map(entries_in);
    let passed = context.passed(Role::Secret).map(|(_, entry)| entry);
    entries.filter(is_secret).chain(passed).map(Entry::value).collect()
}

fn entries_in(node: &Node) -> Vec<&Entry> {
    let mut entries = Vec::new();
    walk(node, &mut |node| entries.extend(node.entries()));
    entries
}
