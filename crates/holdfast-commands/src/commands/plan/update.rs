//! What the deployment does to one logical id: its declaration before and after, and how they differ.

use std::collections::BTreeSet;

use holdfast_template::Error;

use super::changes::PropertyChange;
use super::declaration::Declaration;
use super::presence::{Condition, Presence};
use super::replacement::Replacement;
use crate::resources::secure_parameters::{NATIVE, occurs_in};

pub(super) struct Update<'t> {
    pub logical_id: &'t str,
    pub condition: Condition,
    pub before: Option<Declaration<'t>>,
    pub after: Option<Declaration<'t>>,
    /// Empty unless the resource is in the stack before and may be there after.
    pub changes: Vec<PropertyChange>,
    /// The properties that may differ beyond `changes`, in characters that the stack's template has lost.
    pub unconfirmed: BTreeSet<String>,
    pub replacement: Replacement,
}

impl Update<'_> {
    /// The resource's type in the new template, or in the old one if it leaves.
    pub(super) fn type_name(&self) -> &str {
        self.after.as_ref().or(self.before.as_ref()).map_or("", |declaration| declaration.resource.type_name())
    }

    /// Whether CloudFormation may find the two declarations to differ.
    pub(super) fn may_change(&self) -> bool {
        !self.changes.is_empty() || !self.unconfirmed.is_empty()
    }

    /// The type in the old template, if that was another.
    pub(super) fn former_type(&self) -> Option<&str> {
        self.before.as_ref().map(|before| before.resource.type_name()).filter(|former| *former != self.type_name())
    }

    /// The evaluation errors of the new declaration that the old one did not have.
    pub(super) fn new_faults(&self) -> Vec<&Error> {
        let was_there =
            |fault: &Error| self.before.iter().flat_map(|it| &it.faults).any(|it| it.message == fault.message);
        self.deployed().into_iter().flat_map(|after| &after.faults).filter(|fault| !was_there(fault)).collect()
    }

    /// Whether it has a dynamic reference that CloudFormation does not allow in a custom resource.
    pub(super) fn has_rejected_reference(&self) -> bool {
        self.deployed().is_some_and(|after| occurs_in(&after.properties, NATIVE))
    }

    /// The new declaration, if the deployment evaluates it.
    pub(super) fn deployed(&self) -> Option<&Declaration<'_>> {
        let is_evaluated = !self.condition.is_switched_off && !matches!(self.condition.presence, Presence::Leaves);
        self.after.as_ref().filter(|_| is_evaluated)
    }
}
