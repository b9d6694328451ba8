//! `Fn::GetAtt` of an attribute that a Holdfast resource does not have. CloudFormation finds out only once the
//! database is built.

use std::collections::HashMap;

use holdfast_core::property::nearest;
use holdfast_template::{Node, Resource};

use super::branches::{sides, sides_at};
use super::relays::OPERATION;
use super::{Context, Diagnostic, ResourceClass, Rule};
use crate::resources::members::member_in;

struct Attributes {
    names: Vec<String>,
    /// The list of members, if a function gives some member's name. The list of names may then be incomplete.
    open_list: Option<&'static str>,
}

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let of = |(resource, class)| Some((Resource::logical_id(resource), (resource, attributes(resource, class)?)));
    let known: HashMap<_, _> = context.resources().filter_map(of).collect();
    let mut diagnostics = Vec::new();
    for reference in context.template.references() {
        let (Some((resource, attributes)), Some(name)) = (known.get(reference.target), reference.attribute) else {
            continue;
        };
        let may_be_member =
            attributes.open_list.is_some_and(|list| name.starts_with(list)) && member_in(name).is_some();
        if may_be_member || attributes.names.iter().any(|known| known == name) {
            continue;
        }
        let fix = match nearest(name, attributes.names.iter().map(String::as_str)) {
            Some(meant) => format!("Did you mean {meant}?"),
            None => format!("Use one of {}.", attributes.names.join(", ")),
        };
        let message = format!("{name} is not one of its attributes");
        diagnostics.push(Diagnostic::error(Rule::Attribute, reference.span, message, fix).about(*resource));
    }
    diagnostics
}

fn attributes(resource: Resource<'_>, class: ResourceClass) -> Option<Attributes> {
    let (own, members) = match class {
        ResourceClass::Holdfast(resource_type) => (resource_type.attributes, resource_type.info.members.as_ref()),
        ResourceClass::Relay => (&["Notes", OPERATION][..], None),
        ResourceClass::Native(_) | ResourceClass::Instance => return None,
    };
    let mut attributes = Attributes { names: own.iter().map(ToString::to_string).collect(), open_list: None };
    if let Some(members) = members {
        let list = members.property;
        for name in member_names(resource, list) {
            match name {
                Some(name) => {
                    attributes.names.extend(members.attributes.iter().map(|it| format!("{list}.{name}.{it}")))
                }
                None => attributes.open_list = Some(list),
            }
        }
    }
    Some(attributes)
}

/// The name of every member that some side of a `Fn::If` declares, or `None` where a function gives it.
fn member_names<'t>(resource: Resource<'t>, list: &str) -> Vec<Option<&'t str>> {
    let is_present = |node: &&Node| node.get("Ref").and_then(Node::as_text) != Some("AWS::NoValue");
    let lists = sides_at(resource.properties(), list);
    let members = lists.into_iter().flat_map(Node::one_or_many).flat_map(sides).filter(is_present);
    let names = members.flat_map(|member| sides(member.get("Name").unwrap_or(member)));
    let is_expanded = resource.properties().is_some_and(|it| it.entries().any(|entry| entry.key().starts_with("Fn::")));
    names.map(Node::as_text).chain(is_expanded.then_some(None)).collect()
}
