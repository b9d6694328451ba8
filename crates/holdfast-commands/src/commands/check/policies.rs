//! The policies that decide whether a database's data survives CloudFormation.

use holdfast_template::{Node, Offline, Resource};

use super::branches::sides;
use super::{Alarm, Rule, Sort, Subject};
use crate::resources::class::{DEPENDENT, RESTORED};

const DELETION: &str = "DeletionPolicy";
const REPLACEMENT: &str = "UpdateReplacePolicy";

pub(super) fn check(subject: &Subject<'_>) -> Vec<Alarm> {
    let mut alarms = Vec::new();
    for (resource, sort) in subject.resources() {
        let mut found = refused_snapshots(subject, resource, sort);
        if !sort.is_custom() {
            found.extend(unsaved_data(subject, resource, sort));
            found.extend(replaced_on_upgrade(subject, resource, sort));
            found.extend(unevaluable(subject, resource));
        }
        alarms.extend(found.into_iter().map(|alarm| alarm.about(resource)));
    }
    alarms
}

/// Whether a native resource holds data of its own.
pub(super) fn holds_data(resource: Resource<'_>, sort: Sort) -> bool {
    let is_restored = RESTORED.iter().any(|key| resource.property(key).is_some());
    let is_dependent = DEPENDENT.iter().any(|key| resource.property(key).is_some());
    !matches!(sort, Sort::Instance) || is_restored || !is_dependent
}

/// The values of a native resource's `DeletionPolicy` that leave nothing. RDS's types take a snapshot by default.
pub(super) fn deleting_policies(sort: Sort) -> &'static [Option<&'static str>] {
    if sort.is_domain() { &[Some("Delete"), None] } else { &[Some("Delete")] }
}

fn refused_snapshots(subject: &Subject<'_>, resource: Resource<'_>, sort: Sort) -> Vec<Alarm> {
    let (whose, fix) = match sort {
        Sort::Holdfast(_) if !sort.is_domain() => {
            ("a custom resource", "Remove it. The property OnDelete: Snapshot takes a final snapshot.")
        }
        Sort::Holdfast(_) | Sort::Relay => ("a custom resource", "Remove it."),
        Sort::Native(_) if sort.is_domain() => ("a domain", "Use Retain."),
        Sort::Native(_) | Sort::Instance => return Vec::new(),
    };
    let policies = [DELETION, REPLACEMENT].into_iter().filter_map(|name| Some((name, resource.node().get(name)?)));
    let written = policies.flat_map(|(name, policy)| sides(policy).into_iter().map(move |side| (name, side)));
    let snapshots = written.filter(|(_, side)| subject.may_be(Some(side), &[Some("Snapshot")]));
    let alarm = |(name, side): (&str, &Node)| {
        Alarm::error(Rule::Policy, side.span(), format!("CloudFormation refuses {name}: Snapshot on {whose}"), fix)
    };
    snapshots.map(alarm).collect()
}

fn unsaved_data(subject: &Subject<'_>, resource: Resource<'_>, sort: Sort) -> Option<Alarm> {
    let (deletion, replacement) = (resource.deletion_policy(), resource.update_replace_policy());
    let on_deletion = subject.may_be(deletion, deleting_policies(sort));
    let on_replacement = subject.may_be(replacement, &[Some("Delete"), None]);
    let keeps = if sort.is_domain() { "Retain" } else { "Snapshot" };
    let (when, written, policies) = match (on_deletion, on_replacement) {
        _ if !holds_data(resource, sort) => return None,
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
    Some(Alarm::warning(Rule::UnsavedData, span, message, format!("Set {policies} to {keeps}.")))
}

fn replaced_on_upgrade(subject: &Subject<'_>, resource: Resource<'_>, sort: Sort) -> Option<Alarm> {
    let policy = subject.value(resource.update_policy()).filter(|_| sort.is_domain())?;
    let flags = policy.alternatives().into_iter().filter(|side| side.as_unknown().is_none());
    let mut flags = flags.map(|side| side.get("EnableVersionUpgrade"));
    let is_off = flags.any(|flag| {
        flag.is_none_or(|flag| flag.alternatives().iter().any(|side| side.is_known() && side.as_bool() != Some(true)))
    });
    let written = resource.update_policy().and_then(|policy| policy.get("EnableVersionUpgrade"));
    is_off.then(|| {
        Alarm::warning(
            Rule::DomainUpgrade,
            written.map_or(resource.span(), Node::span),
            "a change of version replaces the domain with an empty one",
            "Set UpdatePolicy: { EnableVersionUpgrade: true }, beside Properties.",
        )
    })
}

fn unevaluable(subject: &Subject<'_>, resource: Resource<'_>) -> Option<Alarm> {
    let error = match subject.evaluator.exists(resource) {
        Ok(truth) if truth.known() == Some(false) => return None,
        Ok(_) => subject.evaluator.properties(resource, &Offline).err()?,
        Err(error) => error,
    };
    Alarm::unevaluable(&error)
}
