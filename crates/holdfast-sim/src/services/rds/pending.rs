//! Changes that a database has accepted and does not show yet, except as `PendingModifiedValues`.

use serde_json::{Value, json};

use super::database::Database;
use super::fields::{self, Fields};
use super::properties::{self, PROPERTIES, Timing};
use crate::api::Input;

/// The parameters of a modify call that wait for the maintenance window without `ApplyImmediately`. The simulator has
/// no such window, so only a later call with `ApplyImmediately` applies them.
pub(super) struct Deferrable {
    /// Each with its name while it is pending.
    pub parameters: &'static [(&'static str, &'static str)],
    /// Those that belong to a change of `EngineVersion`, and are queued with it.
    pub with_version: &'static [&'static str],
}

impl Deferrable {
    /// Returns the parameters that take effect now, and queues the others in `deferred`. `ApplyImmediately` also applies
    /// all that was queued before.
    pub(super) fn split_off(&self, deferred: &mut Fields, input: Input<'_>) -> Value {
        let mut given = fields::from_json(input.0.clone());
        if input.is_on("ApplyImmediately") {
            return std::mem::take(deferred).into_iter().chain(given).collect();
        }
        let companions = self.with_version.iter().filter(|_| input.has("EngineVersion"));
        let names = self.parameters.iter().map(|(name, _)| name).chain(companions);
        deferred.extend(names.filter_map(|name| given.remove_entry(*name)));
        given.into()
    }

    /// What is queued, and what is `pending` until the current change is over.
    pub(super) fn show(&self, deferred: &Fields, pending: &Fields) -> Fields {
        let queued = |(name, shown): &(&str, &str)| Some(((*shown).to_owned(), deferred.get(*name)?.clone()));
        self.parameters.iter().filter_map(queued).chain(pending.clone()).collect()
    }
}

/// Whether a field differs that keeps the database busy for a while.
pub(super) fn takes_time(live: &dyn Database, next: &dyn Database) -> bool {
    let is_instant = |name: &str| properties::by_field(name).is_some_and(|property| property.timing == Timing::Instant);
    next.fields().iter().any(|(name, value)| live.field(name) != value && !is_instant(name))
}

/// Puts the old values of the late properties back in `next`, and shows the new ones as pending. Returns the new
/// values, to be stored when the change is over.
pub(super) fn hold_back(live: &dyn Database, next: &mut dyn Database) -> Fields {
    let late = PROPERTIES.iter().filter(|property| property.timing == Timing::Late);
    late.filter_map(|property| hold_back_field(live, next, property.field)).collect()
}

/// Does the same for one field, if it differs.
pub(super) fn hold_back_field(live: &dyn Database, next: &mut dyn Database, name: &str) -> Option<(String, Value)> {
    let (old, new) = (live.field(name), next.field(name).clone());
    let (shown, pending) = match (old, &new) {
        _ if *old == new => return None,
        (Value::Array(old), Value::Array(new)) => {
            let only_in = |these: &[Value], those: &[Value]| -> Value {
                these.iter().filter(|log| !those.contains(log)).cloned().collect()
            };
            let logs = json!({ "LogTypesToEnable": only_in(new, old), "LogTypesToDisable": only_in(old, new) });
            ("PendingCloudwatchLogsExports", logs)
        }
        _ => (name, new.clone()),
    };
    next.pending_mut().insert(shown.to_owned(), pending);
    next.fields_mut().insert(name.to_owned(), old.clone());
    Some((name.to_owned(), new))
}
