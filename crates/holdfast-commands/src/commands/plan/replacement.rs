//! Whether an edit makes CloudFormation replace a resource of its own types.

use std::collections::BTreeSet;

use holdfast_core::path;
use holdfast_template::{Difference, Evaluator, Value};

use super::changes::Comparer;
use super::declaration::{Declaration, is_blank};
use super::uncertainty::Uncertainty;
use super::unconfirmed;
use crate::resources::native::{ENGINE_SUCCESSORS, NativeType, Trigger};

#[derive(Clone, Debug, Default)]
pub(super) struct Replacement {
    /// The changes that surely replace it.
    pub causes: Vec<(&'static str, Trigger)>,
    pub uncertainties: Vec<Uncertainty>,
}

impl Replacement {
    pub(super) fn judge(
        native: &NativeType,
        (before, after): (&Declaration<'_>, &Declaration<'_>),
        unconfirmed: &BTreeSet<String>,
        comparer: Comparer<'_>,
        evaluator: &Evaluator<'_>,
    ) -> Self {
        let policy = after.resource.update_policy().and_then(|policy| evaluator.evaluate(policy).ok());
        let mut replacement = Self::default();
        for (path, trigger) in native.triggers() {
            let (old, new) = (before.at(path), after.at(path));
            let loss = unconfirmed.contains(path::top(path)).then(unconfirmed::cause);
            let least = if loss.is_some() { Difference::Possible } else { Difference::None };
            let outcome = match (
                comparer.difference(old, new).max(least),
                replaces(trigger, path, (before, after), policy.as_ref()),
            ) {
                (Difference::None, _) | (_, Some(false)) => continue,
                (Difference::Certain, Some(true)) => {
                    replacement.causes.push((path, trigger));
                    continue;
                }
                (Difference::Possible, Some(true)) => format!("{path} may change, which would replace it"),
                (Difference::Certain, None) => format!("{path} changes, for which CloudFormation may replace it"),
                (Difference::Possible, None) => {
                    format!("{path} may change, for which CloudFormation may replace it")
                }
            };
            let depends_on = policy.iter().filter(|_| trigger == Trigger::Version);
            replacement.uncertainties.push(Uncertainty::new(outcome, depends_on.chain([old, new]).chain(&loss)));
        }
        replacement
    }

    pub(super) fn is_certain(&self) -> bool {
        !self.causes.is_empty()
    }

    /// Whether a change at this path is among the causes.
    pub(super) fn covers(&self, path: &str) -> bool {
        self.causes.iter().any(|(cause, _)| path::is_within(path, cause))
    }
}

/// Whether the change at `path` replaces the resource, if that is known.
fn replaces(
    trigger: Trigger,
    path: &str,
    (before, after): (&Declaration<'_>, &Declaration<'_>),
    policy: Option<&Value>,
) -> Option<bool> {
    let (old, new) = (before.at(path), after.at(path));
    let is_set = |value: &Value| (value.is_absent() || !value.may_be_absent()).then(|| !value.is_absent());
    match trigger {
        Trigger::Always => Some(true),
        Trigger::Sometimes => None,
        Trigger::UnlessDropped => is_blank(new).map(|is_dropped| !is_dropped),
        Trigger::UnlessAdded if old.as_text() == Some("") => Some(false),
        Trigger::UnlessAdded => is_set(old),
        Trigger::UnlessAddedWith(other) => Some(is_set(old)? || is_set(before.at(other))?),
        Trigger::OnceSet => (is_blank(old) == Some(false)).then_some(true),
        Trigger::WhenDropped => is_set(old)?.then_some(!is_set(new)?),
        Trigger::Engine => Some(!ENGINE_SUCCESSORS.contains(&(old.as_text()?, new.as_text()?))),
        Trigger::Zone => Some(!is_blank(new)? || is_blank(after.at("MultiAZ"))?),
        Trigger::Version => match policy {
            Some(policy) if policy.as_unknown().is_some() => None,
            _ => match policy.and_then(|policy| policy.get("EnableVersionUpgrade")) {
                Some(flag) if flag.as_bool() == Some(true) => Some(false),
                Some(flag) => is_blank(flag).filter(|is_off| *is_off),
                None => Some(true),
            },
        },
    }
}
