//! The policies that decide whether a database's data survives CloudFormation.

use holdfast_template::{Node, Offline, Resource};

use super::branches::sides;
use super::{Context, Diagnostic, ResourceClass, Rule};
use crate::resources::class::{DEPENDENCY_PROPERTIES, RESTORE_PROPERTIES};
use crate::resources::native::{NativeType, Trigger};

const DELETION: &str = "DeletionPolicy";
const REPLACEMENT: &str = "UpdateReplacePolicy";

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (resource, class) in context.resources() {
        let mut found = refused_snapshots(context, resource, class);
        if !class.is_custom() {
            found.extend(unsaved_data(context, resource, class));
            found.extend(replaced_on_upgrade(context, resource));
            found.extend(unevaluable(context, resource));
        }
        diagnostics.extend(found.into_iter().map(|diagnostic| diagnostic.about(resource)));
    }
    diagnostics
}

/// Whether a native resource holds data of its own.
pub(super) fn holds_data(resource: Resource<'_>, class: ResourceClass) -> bool {
    let is_restored = RESTORE_PROPERTIES.iter().any(|key| resource.property(key).is_some());
    let is_dependent = DEPENDENCY_PROPERTIES.iter().any(|key| resource.property(key).is_some());
    !matches!(class, ResourceClass::Instance) || is_restored || !is_dependent
}

/// The values of a native resource's `DeletionPolicy` that leave no copy of its data.
/// `None` stands for no policy, under which RDS's types take a snapshot and a domain does not.
pub(super) fn deleting_policies(class: ResourceClass) -> &'static [Option<&'static str>] {
    if class.info().leaves_snapshot { &[Some("Delete")] } else { &[Some("Delete"), None] }
}

fn refused_snapshots(context: &Context<'_>, resource: Resource<'_>, class: ResourceClass) -> Vec<Diagnostic> {
    let of_its_kind = format!("a {}", class.info().noun);
    let (whose, fix) = match class {
        ResourceClass::Holdfast(_) if class.info().leaves_snapshot => {
            ("a custom resource", "Remove it. The property OnDelete: Snapshot takes a final snapshot.")
        }
        ResourceClass::Holdfast(_) | ResourceClass::Relay => ("a custom resource", "Remove it."),
        ResourceClass::Native(_) if !class.info().leaves_snapshot => (of_its_kind.as_str(), "Use Retain."),
        ResourceClass::Native(_) | ResourceClass::Instance => return Vec::new(),
    };
    let policies = [DELETION, REPLACEMENT].into_iter().filter_map(|name| Some((name, resource.node().get(name)?)));
    let written = policies.flat_map(|(name, policy)| sides(policy).into_iter().map(move |side| (name, side)));
    let snapshots = written.filter(|(_, side)| context.may_be(Some(side), &[Some("Snapshot")]));
    let diagnostic = |(name, side): (&str, &Node)| {
        Diagnostic::error(Rule::Policy, side.span(), format!("CloudFormation refuses {name}: Snapshot on {whose}"), fix)
    };
    snapshots.map(diagnostic).collect()
}

fn unsaved_data(context: &Context<'_>, resource: Resource<'_>, class: ResourceClass) -> Option<Diagnostic> {
    let (deletion, replacement) = (resource.deletion_policy(), resource.update_replace_policy());
    let on_deletion = context.may_be(deletion, deleting_policies(class));
    let on_replacement = context.may_be(replacement, &[Some("Delete"), None]);
    let keeps = if class.info().leaves_snapshot { "Snapshot" } else { "Retain" };
    let (when, written, policies) = match (on_deletion, on_replacement) {
        _ if !holds_data(resource, class) => return None,
        (false, false) => return None,
        (true, false) => ("it is deleted", deletion, DELETION.to_owned()),
        (false, true) => ("a change replaces it", replacement, REPLACEMENT.to_owned()),
        (true, true) => (
            "it is deleted, or a change replaces it",
            deletion.or(replacement),
            format!("{DELETION} and {REPLACEMENT}"),
        ),
    };
    let span = written.map_or(resource.span(), Node::span);
    let message = format!("nothing saves its data when {when}");
    Some(Diagnostic::warning(Rule::UnsavedData, span, message, format!("Set {policies} to {keeps}.")))
}

fn replaced_on_upgrade(context: &Context<'_>, resource: Resource<'_>) -> Option<Diagnostic> {
    NativeType::named(resource.type_name())?.triggers().find(|(_, trigger)| *trigger == Trigger::Version)?;
    let policy = context.value(resource.update_policy())?;
    let flags = policy.alternatives().into_iter().filter(|side| side.as_unknown().is_none());
    let mut flags = flags.map(|side| side.get("EnableVersionUpgrade"));
    let is_off = flags.any(|flag| {
        flag.is_none_or(|flag| flag.alternatives().iter().any(|side| side.is_known() && side.as_bool() != Some(true)))
    });
    let written = resource.update_policy().and_then(|policy| policy.get("EnableVersionUpgrade"));
    is_off.then(|| {
        Diagnostic::warning(
            Rule::DomainUpgrade,
            written.map_or(resource.span(), Node::span),
            "a change of version replaces the domain with an empty one",
            "Set UpdatePolicy: { EnableVersionUpgrade: true }, beside Properties.",
        )
    })
}

fn unevaluable(context: &Context<'_>, resource: Resource<'_>) -> Option<Diagnostic> {
    let error = match context.evaluator.exists(resource) {
        Ok(truth) if truth.known() == Some(false) => return None,
        Ok(_) => context.evaluator.properties(resource, &Offline).err()?,
        Err(error) => error,
    };
    Diagnostic::unevaluable(&error)
}
