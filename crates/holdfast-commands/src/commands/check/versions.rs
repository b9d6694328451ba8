//! Versions that lose a digit for lack of quotes, and versions that are declared twice.

use holdfast_template::{Node, Resource};

use super::branches::{children, sides_at, walk};
use super::{Context, Diagnostic, ResourceClass, Role, Rule};

const VERSION: &str = "EngineVersion";

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (resource, version) in declared(context) {
        for (node, is_own) in sources(context, version) {
            let Some(scalar) = node.as_scalar().filter(|scalar| scalar.is_altered()) else { continue };
            let (written, read) = (scalar.written(), scalar.text());
            let message = format!("without quotes, the version {written} is a number, and reaches AWS as {read}");
            let is_in_effect = context.exists(resource) != Some(false) && context.may_be(Some(version), &[Some(read)]);
            let diagnostic =
                Diagnostic::error(Rule::UnquotedVersion, node.span(), message, format!("Write \"{written}\"."));
            diagnostics
                .push(if is_own { diagnostic.about(resource) } else { diagnostic }.only_warning_if(!is_in_effect));
        }
    }
    let members = context.resources().filter(|(_, class)| matches!(class, ResourceClass::Instance));
    diagnostics.extend(members.filter_map(|(member, _)| repeated_on_member(context, member)));
    diagnostics
}

/// Each version that a database has, or that a nested stack takes for one.
pub(super) fn declared<'t>(context: &Context<'t>) -> impl Iterator<Item = (Resource<'t>, &'t Node)> {
    let own = context.resources().filter_map(|(resource, class)| {
        Some((resource, resource.property(class.resource_type()?.version_property())?))
    });
    own.chain(context.passed(Role::Version).map(|(stack, entry)| (stack, entry.value())))
}

/// The nodes that a version may come from, and whether each stands in the resource itself.
fn sources<'t>(context: &Context<'t>, version: &'t Node) -> Vec<(&'t Node, bool)> {
    let mut own = Vec::new();
    walk(version, &mut |node| own.push(node));
    let parameters = version.references().into_iter().filter_map(|it| context.template.parameter(it.target));
    let offered = parameters
        .filter(|parameter| !parameter.no_echo())
        .flat_map(|parameter| parameter.default().into_iter().chain(parameter.allowed_values()));
    let mapped = own.iter().filter_map(|node| node.get("Fn::FindInMap")).flat_map(|keys| looked_up(context, keys));
    let elsewhere: Vec<_> = offered.chain(mapped).map(|node| (node, false)).collect();
    own.into_iter().map(|node| (node, true)).chain(elsewhere).collect()
}

/// Every entry that a `Fn::FindInMap` may find. A key that a function gives matches every entry at its level.
fn looked_up<'t>(context: &Context<'t>, keys: &Node) -> Vec<&'t Node> {
    let mappings = Vec::from_iter(context.template.root().get("Mappings"));
    keys.one_or_many().iter().take(3).fold(mappings, |nodes, key| match key.as_text() {
        Some(key) => nodes.into_iter().filter_map(|node| node.get(key)).collect(),
        None => nodes.into_iter().flat_map(children).collect(),
    })
}

fn repeated_on_member(context: &Context<'_>, member: Resource<'_>) -> Option<Diagnostic> {
    let version = member.properties()?.entry(VERSION)?;
    context.value(Some(version.value())).filter(|value| !value.is_absent())?;
    let references = sides_at(member.properties(), "DBClusterIdentifier").into_iter().flat_map(Node::references);
    let cluster = references.filter_map(|reference| context.template.resource(reference.target)).find(|cluster| {
        matches!(ResourceClass::of(cluster.type_name()), Some(ResourceClass::Holdfast(_) | ResourceClass::Native(_)))
            && cluster.property(VERSION).is_some()
    })?;
    let message = format!(
        "{VERSION} is on both this member and its cluster {}; raising both fails, and can strand the stack",
        cluster.logical_id()
    );
    let fix = "Remove it from the member, which follows its cluster.";
    Some(Diagnostic::warning(Rule::MemberVersion, version.key_span(), message, fix).about(member))
}
