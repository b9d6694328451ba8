//! Whether the stack has a resource before and after the deployment.

use holdfast_template::{Cause, Evaluator, Truth, Value};

use super::edit::Edit;
use super::uncertainty::Uncertainty;
use super::unconfirmed;

#[derive(Clone, Debug)]
pub(super) enum Presence {
    /// It leaves the template, but was never in the stack.
    Absent,
    Arrives,
    Stays,
    Leaves,
    MayLeave(Uncertainty),
}

#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub presence: Presence,
    /// Whether it exists before and after. `None` if that template does not declare it.
    pub truths: [Option<Truth>; 2],
    /// The resource's condition keeps it out of the stack before and after. Its declarations are still compared.
    pub is_switched_off: bool,
    /// A sentence about its condition, if that matters.
    pub remark: Option<String>,
}

impl Condition {
    pub(super) fn of(edit: &Edit<'_>, logical_id: &str) -> Self {
        let (&Edit { old, new, stack, .. }, [stack_was, stack_is]) = (edit, edit.place.exists.clone());
        let mut before = truth(old, logical_id).map(|own| stack_was.and(own));
        let mut after = truth(new, logical_id).map(|own| stack_is.and(own));
        let was_due = before == Some(Truth::True);
        if let Some(stack) = stack.filter(|_| before.is_some()) {
            let listed = Some(Truth::from(stack.listed(logical_id).is_some()));
            let is_same = before == after && !unconfirmed::has_such_condition(new, logical_id);
            if is_same && matches!(after, Some(Truth::Unknown(_))) {
                after.clone_from(&listed);
            }
            before = listed;
        }
        let (presence, remark) = match (&before, &after) {
            (None | Some(Truth::False), None) => (Presence::Absent, "was false, so the stack does not have it"),
            (None, Some(Truth::True)) => (Presence::Arrives, ""),
            (None, Some(Truth::False)) => (Presence::Arrives, "is false, so nothing is created while it stays so"),
            (None, Some(Truth::Unknown(_))) => (Presence::Arrives, "is unknown, so it may not be created"),
            // A deployment that still runs, or that failed, has not come to it.
            (Some(Truth::False), Some(Truth::True)) if was_due => (Presence::Arrives, ""),
            (Some(Truth::False), Some(Truth::True)) => (Presence::Arrives, "turns true"),
            (Some(Truth::True), None) => (Presence::Leaves, ""),
            (Some(Truth::Unknown(_)), None) => (Presence::Leaves, "was unknown, so the stack may not have it"),
            (Some(Truth::True), Some(Truth::False)) => (Presence::Leaves, "turns false"),
            (Some(Truth::True), Some(Truth::True)) => (Presence::Stays, ""),
            (Some(Truth::False), Some(Truth::False)) => (Presence::Stays, "is false, so it is compared as written"),
            (Some(was), Some(is)) if was == is || *was == Truth::False || *is == Truth::True => {
                (Presence::Stays, "is unknown, so it is compared as written")
            }
            (Some(was), Some(is)) => {
                let values = [was, is].map(|truth| Value::from(truth.clone()));
                (
                    Presence::MayLeave(Uncertainty::new(
                        "Its condition may turn false, which would remove it",
                        &values,
                    )),
                    "",
                )
            }
        };
        let name = [new, old].into_iter().find_map(|side| side.template().resource(logical_id)?.condition());
        let subject = name.map_or_else(|| "The condition of its stack".into(), |name| format!("Its condition {name}"));
        Self {
            presence,
            is_switched_off: after == Some(Truth::False) && matches!(before, None | Some(Truth::False)),
            remark: (!remark.is_empty()).then(|| format!("{subject} {remark}.")),
            truths: [before, after],
        }
    }
}

/// Whether the resource's condition holds. `None` if the template does not declare the resource.
fn truth(side: &Evaluator<'_>, logical_id: &str) -> Option<Truth> {
    match side.exists(side.template().resource(logical_id)?) {
        Ok(truth) => Some(truth),
        Err(fault) => Value::unknown(Cause::Other(fault.message)).as_unknown().cloned().map(Truth::Unknown),
    }
}
