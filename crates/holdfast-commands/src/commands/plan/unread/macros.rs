//! Transforms, includes and loops that were not expanded, and what each of them is made from.
//!
//! One inside a resource's properties cannot hide a resource. It is an unknown value, and is compared as one.

use std::collections::BTreeMap;

use holdfast_template::{Entry, Evaluator, Node, Span, UnevaluatedKind};

use super::super::edit::Edit;
use super::super::place::Version;
use super::super::update::Update;
use super::{Fate, Part};
use crate::application::Unread;
use crate::resources::native::NativeType;

const CALL: &str = "Fn::Transform";
const LOOP: &str = "Fn::ForEach";
/// The attributes that CloudFormation gives a resource. Any other one is addressed to a macro.
const ATTRIBUTES: &str =
    "Type Properties Condition DependsOn Metadata CreationPolicy DeletionPolicy UpdatePolicy UpdateReplacePolicy";
/// AWS's own transforms that add no database, and change none.
const HARMLESS: [&str; 3] = ["AWS::SecretsManager-", "AWS::CodeDeployBlueGreen", "AWS::ServiceCatalog"];

/// One template's use of a macro or a loop.
struct Use<'t> {
    name: &'t str,
    type_name: &'static str,
    description: String,
    span: Span,
    /// The text that it is given, by path.
    input: BTreeMap<String, &'t Node>,
}

pub(super) fn parts(edit: &Edit<'_>) -> Vec<Part> {
    let (mut old, new) = (uses(edit.place.old), uses(edit.place.new));
    let pairs: Vec<_> = new.into_iter().map(|(key, new)| (old.remove(&key), Some(new))).collect();
    let pairs = pairs.into_iter().chain(old.into_values().map(|old| (Some(old), None)));
    let parts = pairs.filter_map(|(old, new)| {
        let fate = match (&old, &new) {
            (None, _) if edit.place.old.is_none() => Fate::Added,
            (None, _) => Fate::Changed("It is added".into()),
            (_, None) if edit.place.is_retained => Fate::Retained,
            (_, None) => Fate::Changed("It leaves".into()),
            (Some(old), Some(new)) if old.input != new.input => Fate::Changed("It is given other text".into()),
            _ => changed_context(edit).map_or(Fate::Same, Fate::Changed),
        };
        let span = new.as_ref().map(|it| it.span);
        let Use { name, type_name, description, .. } = new.or(old)?;
        Some(Part { name: name.into(), type_name: type_name.into(), description, span, fate })
    });
    parts.chain(stale_loops(edit)).collect()
}

/// Whether a part that changes may rewrite the resource, or declare something that it refers to.
pub(super) fn may_affect(edit: &Edit<'_>, update: &Update<'_>) -> bool {
    let (template, Some(after)) = (edit.new.template(), &update.after) else { return false };
    if !edit.place.new.is_some_and(|it| it.stack.unread.iter().any(|it| !super::is_child(it.part.kind))) {
        return false;
    }
    let is_declared = |name: &str| {
        name.starts_with("AWS::") || template.resource(name).is_some() || template.parameter(name).is_some()
    };
    let reads_undeclared = after.resource.node().references().iter().any(|it| !is_declared(it.target));
    let mut changed = parts(edit).into_iter().filter(|part| matches!(part.fate, Fate::Changed(_)));
    changed.any(|part| reads_undeclared || part.type_name == "Transform")
}

/// An include or a macro in the resource's own properties.
pub(super) fn within<'t>(edit: &Edit<'t>, update: &Update<'_>) -> Option<&'t Unread> {
    let properties = update.after.as_ref()?.resource.properties()?.span().range();
    let mut unread = edit.place.new?.stack.unread.iter();
    unread.find(|it| it.part.kind == UnevaluatedKind::Macro && properties.contains(&it.part.span.start))
}

/// The unexpanded parts of a template, by their paths in it.
fn uses(version: Option<Version<'_>>) -> BTreeMap<String, Use<'_>> {
    let mut uses = BTreeMap::new();
    let Some(Version { stack, .. }) = version.filter(|it| !it.stack.unread.is_empty()) else { return uses };
    let root = stack.template.root();
    for unread in stack.unread.iter().filter(|it| it.part.kind == UnevaluatedKind::Transform) {
        let (name, span) = (unread.part.name.as_str(), unread.part.span);
        if !HARMLESS.iter().any(|prefix| name.starts_with(prefix)) {
            let mut input = addressed_to_macros(root.get("Resources"));
            let sections = root.entries().filter(|it| !["Description", "Resources", "Outputs"].contains(&it.key()));
            input.extend(sections.map(|it| (format!("/{}", it.key()), it.value())));
            uses.insert(
                name.into(),
                Use { name, type_name: "Transform", description: unread.to_string(), span, input },
            );
        }
    }
    let mut pending = vec![(String::new(), root)];
    while let Some((path, holder)) = pending.pop() {
        for entry in holder.entries().filter(|it| !["Metadata", "Rules"].contains(&it.key())) {
            let path = format!("{path}/{}", entry.key());
            let type_name = [CALL, LOOP].into_iter().find(|name| entry.key().starts_with(name));
            match type_name.zip(stack.unread.iter().find(|it| it.part.span == entry.key_span())) {
                Some((type_name, unread)) => {
                    let name = unread.part.name.as_str();
                    let sees_siblings = type_name == CALL && name != "AWS::Include";
                    let mut input = addressed_to_macros(sees_siblings.then_some(holder));
                    input.insert(entry.key().into(), entry.value());
                    let (description, span) = (unread.to_string(), unread.part.span);
                    uses.insert(path, Use { name, type_name, description, span, input });
                }
                None if entry.key() == "Properties" && holder.get("Type").is_some() => {}
                None => pending.push((path, entry.value())),
            }
        }
    }
    uses
}

/// The entries of a mapping, but for the plain resources, which `plan` reads for itself.
fn addressed_to_macros(mapping: Option<&Node>) -> BTreeMap<String, &Node> {
    let is_plain = |entry: &&Entry| {
        let type_name = entry.value().get("Type").and_then(Node::as_text).unwrap_or_default();
        let is_attribute = |it: &Entry| ATTRIBUTES.split(' ').any(|attribute| attribute == it.key());
        ["AWS::", "Custom::"].iter().any(|it| type_name.starts_with(it)) && entry.value().entries().all(is_attribute)
    };
    let entries = mapping.into_iter().flat_map(Node::entries);
    entries.filter(|entry| !is_plain(entry)).map(|entry| (entry.key().to_owned(), entry.value())).collect()
}

/// Unread text may refer to anything in its template. This names the first such thing that changes or goes.
pub(super) fn changed_context(edit: &Edit<'_>) -> Option<String> {
    let (old, new) = (edit.old.template(), edit.new.template());
    let mapping = |side: &Evaluator<'_>, name| side.template().root().get("Mappings")?.get(name).cloned();
    let mappings = old.root().get("Mappings").into_iter().flat_map(Node::entries).map(Entry::key);
    let needed = old.resources().filter(|it| NativeType::named(it.type_name()).is_some()).map(|it| it.logical_id());
    let parameters = old.parameters().map(|it| it.name());
    let mut changed = (parameters.filter(|name| edit.old.parameter(name) != edit.new.parameter(name)))
        .chain(old.conditions().map(Entry::key).filter(|it| edit.old.condition(it).ok() != edit.new.condition(it).ok()))
        .chain(mappings.filter(|name| mapping(edit.old, name) != mapping(edit.new, name)))
        .chain(needed.filter(|id| new.resource(id).is_none()));
    changed.next().map(|name| format!("It may use {name}, which changes"))
}

/// Loops that were unrolled for other values than the comparison's, and whose collection changes.
fn stale_loops(edit: &Edit<'_>) -> Vec<Part> {
    let Some((old, new)) = edit.place.old.zip(edit.place.new) else { return Vec::new() };
    let loops = old.stack.unexpanded.root().get("Resources").into_iter().flat_map(Node::entries);
    let stale = loops.filter(|it| it.key().starts_with(LOOP)).filter_map(|entry| {
        let collection = |side: &Evaluator<'_>, node: &Node| side.evaluate(node.as_list()?.get(1)?).ok();
        let counterpart = new.stack.unexpanded.root().get("Resources")?.entry(entry.key());
        let in_new = |side: &Evaluator<'_>| collection(side, counterpart?.value());
        let unrolled = [collection(&old.stack.evaluator(), entry.value()), in_new(&new.stack.evaluator())];
        let compared = [collection(edit.old, entry.value()), in_new(edit.new)];
        let is_stale = unrolled[0].as_ref().is_some_and(|it| it.is_known()) && unrolled != compared;
        (is_stale && compared[0] != compared[1]).then(|| Part {
            name: entry.key().into(),
            type_name: LOOP.into(),
            description: "the loop was unrolled for other values".into(),
            span: counterpart.map(Entry::key_span),
            fate: Fate::Changed("Its collection changes".into()),
        })
    });
    stale.collect()
}
