//! KMS keys that are deleted with the stack. Without its key, no copy of a database's data can be read.

use holdfast_core::path;
use holdfast_template::{Node, Resource, Value};

use super::branches::sides_at;
use super::policies::{deleting_policies, holds_data};
use super::{Context, Diagnostic, ResourceClass, Rule};
use crate::resources::keys::Keys;

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let keys = Keys::new(&context.evaluator);
    let mut diagnostics = Vec::new();
    for (database, class) in context.resources().filter(|&(database, class)| leaves_a_copy(context, database, class)) {
        let path = class.info().storage_key;
        let properties = context.value(database.properties());
        let in_effect = properties.as_ref().and_then(|all| path::keys(path).try_fold(all, |value, key| value.get(key)));
        for side in sides_at(database.properties(), path) {
            let is_in_effect =
                context.exists(database) == Some(true) && context.value(Some(side)).as_ref() == in_effect;
            let keys = keys.behind(side).into_iter();
            let deleted = keys.filter(|key| context.may_be(key.deletion_policy(), &[Some("Delete"), None]));
            diagnostics.extend(deleted.map(|key| diagnostic(database, class, key).only_warning_if(!is_in_effect)));
        }
    }
    diagnostics
}

/// Whether the database, or a snapshot of it, may outlive the stack.
fn leaves_a_copy(context: &Context<'_>, database: Resource<'_>, class: ResourceClass) -> bool {
    let (setting, deleting) = match class {
        ResourceClass::Relay => return false,
        ResourceClass::Holdfast(_) => (database.property("OnDelete"), &[Some("Delete")][..]),
        ResourceClass::Native(_) | ResourceClass::Instance => (database.deletion_policy(), deleting_policies(class)),
    };
    let keeps = |side: &&Value| {
        let is_same = |text: &Option<&str>| text.map(str::to_lowercase) == side.as_text().map(str::to_lowercase);
        side.is_known() && !deleting.iter().any(is_same)
    };
    holds_data(database, class) && context.value(setting).is_some_and(|value| value.alternatives().iter().any(keeps))
}

fn diagnostic(database: Resource<'_>, class: ResourceClass, key: Resource<'_>) -> Diagnostic {
    let (name, span) = (database.logical_id(), key.deletion_policy().map_or(key.span(), Node::span));
    let message = format!("it is deleted with the stack, and no copy of {name}'s data can then be read");
    let diagnostic = if class.is_custom() {
        let fix =
            format!("Set DeletionPolicy to Retain. Holdfast refuses {name} otherwise, unless OnDelete is Delete.");
        Diagnostic::error(Rule::DeletedKey, span, message, fix)
    } else {
        Diagnostic::warning(Rule::DeletedKey, span, message, "Set DeletionPolicy to Retain.")
    };
    diagnostic.about(key)
}
