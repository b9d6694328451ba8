//! A KMS key that would be deleted with the stack, and take with it every copy of a database's data.

use holdfast_template::{Cause, Node, Resource, Value};

use super::branches::sides_at;
use super::policies::{deleting_policies, holds_data};
use super::{Alarm, Rule, Sort, Subject};
use crate::sort::{ALIAS_TYPE, KEY_TYPES};

pub(super) fn check(subject: &Subject<'_>) -> Vec<Alarm> {
    let is_alias = |resource: &Resource<'_>| resource.type_name() == ALIAS_TYPE;
    let aliases: Vec<_> = subject.template.resources().filter(is_alias).collect();
    let mut alarms = Vec::new();
    for (database, sort) in subject.resources().filter(|&(database, sort)| leaves_a_copy(subject, database, sort)) {
        let path = sort.storage_key();
        let properties = subject.value(database.properties());
        let in_effect = properties.as_ref().and_then(|all| path.split('.').try_fold(all, |value, key| value.get(key)));
        for side in sides_at(database.properties(), path) {
            let is_in_effect =
                subject.exists(database) == Some(true) && subject.value(Some(side)).as_ref() == in_effect;
            let keys = keys_behind(subject, side, &aliases).into_iter();
            let doomed = keys.filter(|key| subject.may_be(key.deletion_policy(), &[Some("Delete"), None]));
            alarms.extend(doomed.map(|key| alarm(database, sort, key).only_warning_if(!is_in_effect)));
        }
    }
    alarms
}

/// Whether the database, or a snapshot of it, may outlive the stack.
fn leaves_a_copy(subject: &Subject<'_>, database: Resource<'_>, sort: Sort) -> bool {
    let (setting, deleting) = match sort {
        Sort::Relay => return false,
        Sort::Holdfast(_) => (database.property("OnDelete"), &[Some("Delete")][..]),
        Sort::Native(_) | Sort::Instance => (database.deletion_policy(), deleting_policies(sort)),
    };
    let keeps = |side: &&Value| {
        let is_same = |text: &Option<&str>| text.map(str::to_lowercase) == side.as_text().map(str::to_lowercase);
        side.is_known() && !deleting.iter().any(is_same)
    };
    holds_data(database, sort) && subject.value(setting).is_some_and(|value| value.alternatives().iter().any(keeps))
}

/// The template's keys that a `KmsKeyId` names: directly, through an alias, or by an alias's name.
fn keys_behind<'t>(subject: &Subject<'t>, key_id: &Node, aliases: &[Resource<'t>]) -> Vec<Resource<'t>> {
    let Some(value) = subject.value(Some(key_id)).filter(|value| !value.is_absent()) else { return Vec::new() };
    let mut named = resources_in(subject, &value);
    let is_used = |alias: &&Resource<'_>| {
        named.iter().any(|it| it.logical_id() == alias.logical_id())
            || subject.value(alias.property("AliasName")).as_ref() == Some(&value)
    };
    let targets = aliases.iter().filter(is_used).filter_map(|alias| subject.value(alias.property("TargetKeyId")));
    let behind_aliases: Vec<_> = targets.flat_map(|target| resources_in(subject, &target)).collect();
    named.extend(behind_aliases);
    named.retain(|resource| KEY_TYPES.contains(&resource.type_name()));
    named
}

fn resources_in<'t>(subject: &Subject<'t>, value: &Value) -> Vec<Resource<'t>> {
    let resources = value.causes().into_iter().filter_map(|cause| match cause {
        Cause::Resource { logical_id, .. } => subject.template.resource(logical_id),
        _ => None,
    });
    resources.collect()
}

fn alarm(database: Resource<'_>, sort: Sort, key: Resource<'_>) -> Alarm {
    let (name, span) = (database.logical_id(), key.deletion_policy().map_or(key.span(), Node::span));
    let message = format!("it is deleted with the stack, and no copy of {name}'s data can then be read");
    let alarm = if sort.is_custom() {
        let fix =
            format!("Set DeletionPolicy to Retain. Holdfast refuses {name} otherwise, unless OnDelete is Delete.");
        Alarm::error(Rule::DeletedKey, span, message, fix)
    } else {
        Alarm::warning(Rule::DeletedKey, span, message, "Set DeletionPolicy to Retain.")
    };
    alarm.about(key)
}
