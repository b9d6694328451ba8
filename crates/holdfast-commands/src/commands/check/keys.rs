//! A KMS key that would be deleted with the stack, and take with it every copy of a database's data.

use holdfast_template::{Node, Resource, Value};

use super::branches::sides_at;
use super::policies::{deleting_policies, holds_data};
use super::{Alarm, Rule, Sort, Subject};
use crate::resources::keys::Keys;

pub(super) fn check(subject: &Subject<'_>) -> Vec<Alarm> {
    let keys = Keys::new(&subject.evaluator);
    let mut alarms = Vec::new();
    for (database, sort) in subject.resources().filter(|&(database, sort)| leaves_a_copy(subject, database, sort)) {
        let path = sort.storage_key();
        let properties = subject.value(database.properties());
        let in_effect = properties.as_ref().and_then(|all| path.split('.').try_fold(all, |value, key| value.get(key)));
        for side in sides_at(database.properties(), path) {
            let is_in_effect =
                subject.exists(database) == Some(true) && subject.value(Some(side)).as_ref() == in_effect;
            let keys = keys.behind(side).into_iter();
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
