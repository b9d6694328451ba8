//! One logical id in both templates.

use holdfast_template::Error;

use super::changes::Edited;
use super::declaration::Declaration;
use super::presence::{Condition, Presence};
use super::replacement::Replacement;

pub(super) struct Update<'t> {
    pub logical_id: &'t str,
    pub condition: Condition,
    pub before: Option<Declaration<'t>>,
    pub after: Option<Declaration<'t>>,
    /// Empty unless it stays.
    pub changes: Vec<Edited>,
    pub replacement: Replacement,
}

impl Update<'_> {
    /// As the new template has it, if that has the resource.
    pub(super) fn type_name(&self) -> &str {
        self.after.as_ref().or(self.before.as_ref()).map_or("", |declaration| declaration.resource.type_name())
    }

    /// The type in the old template, if that was another.
    pub(super) fn former_type(&self) -> Option<&str> {
        self.before.as_ref().map(|before| before.resource.type_name()).filter(|former| *former != self.type_name())
    }

    /// What the deployment would fail to evaluate, and the last one did not.
    pub(super) fn new_faults(&self) -> Vec<&Error> {
        let is_evaluated = !self.condition.is_dormant && !matches!(self.condition.presence, Presence::Leaves);
        let was_there =
            |fault: &Error| self.before.iter().flat_map(|it| &it.faults).any(|it| it.message == fault.message);
        self.after.iter().flat_map(|after| &after.faults).filter(|fault| is_evaluated && !was_there(fault)).collect()
    }
}
