//! One stack operation from start to end: its phases, and the events that it reports.
//!
//! A nested stack takes each phase when its parent does. So it neither cleans up nor rolls back before its root.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures_util::future::join_all;
use holdfast_template::Template;

use super::cleanup::{Leftover, Removal};
use super::stack::Policy;
use super::{OnFailure, ResourceStatus, Stack, StackResource, StackStatus, evaluation};
use crate::cloud::{Event, World};

pub(super) struct Operation {
    pub(super) world: World,
    /// The stack's place in the account, which never changes.
    pub(super) index: usize,
    /// The stack as it was before an update. `None` in a creation or a deletion.
    pub(super) before: Option<Stack>,
    pub(super) nested_templates: BTreeMap<String, Template>,
    /// The operations that this one began on its nested stacks, by logical id.
    pub(super) children: RefCell<BTreeMap<String, Rc<Self>>>,
    /// The physical resources that were replaced and wait for the cleanup, each with its `UpdateReplacePolicy`.
    pub(super) replaced: RefCell<Vec<(StackResource, Option<Policy>)>>,
}

impl Operation {
    pub(super) fn begin(world: &World, index: usize, status: StackStatus) -> Self {
        let (before, nested_templates, children, replaced) = Default::default();
        let operation = Self { world: world.clone(), index, before, nested_templates, children, replaced };
        operation.enter(status, None);
        operation
    }

    /// Takes a root stack through every phase.
    pub(super) async fn deploy(self, fail_at_the_end: bool) {
        let Err(reason) = self.advance(fail_at_the_end).await else { return self.clean_up().await };
        match (self.stack(|stack| stack.on_failure), &self.before) {
            (OnFailure::DoNothing, _) => self.halt(&reason),
            (OnFailure::RollBack, None) => self.roll_back_creation(reason).await,
            (OnFailure::Delete, None) => self.delete_on_failure().await,
            (_, Some(_)) => {
                if self.restore(Some(reason)).await.is_ok() {
                    self.clean_up().await;
                }
            }
        }
    }

    /// Brings the stack to its new template. An update is then ready for its cleanup.
    pub(super) async fn advance(&self, fail_at_the_end: bool) -> Result<(), String> {
        self.converge().await?;
        if fail_at_the_end {
            return Err("The deployment was made to fail.".to_owned());
        }
        evaluation::publish_outputs(&mut self.world.cloud(), self.index)?;
        let status =
            if self.before.is_some() { StackStatus::UpdateCleanupInProgress } else { StackStatus::CreateComplete };
        self.enter(status, None);
        Ok(())
    }

    /// Ends a failed deployment without a rollback. Nested stacks that were waiting for their cleanup fail too.
    pub(super) fn halt(&self, reason: &str) {
        if self.stack(|stack| stack.status.is_in_progress()) {
            self.nested().iter().for_each(|child| child.halt(reason));
            let status = if self.before.is_some() { StackStatus::UpdateFailed } else { StackStatus::CreateFailed };
            self.enter(status, Some(reason.to_owned()));
        }
    }

    /// Rolls an update back, as far as its cleanup. A replaced resource gets its old physical resource back without a
    /// call. Any other changed resource is updated back to its old properties.
    pub(super) async fn restore(&self, reason: Option<String>) -> Result<(), String> {
        let Some(before) = &self.before else { return Ok(()) };
        self.stack(|stack| stack.definition = before.definition.clone());
        self.enter(StackStatus::UpdateRollbackInProgress, reason);
        for (original, _) in self.replaced.take() {
            let replacement = self.stack(|stack| stack.resources.insert(original.logical_id.clone(), original.clone()));
            self.replaced.borrow_mut().extend(replacement.map(|replacement| (replacement, Some(Policy::Delete))));
            self.report(&original, ResourceStatus::UpdateComplete, None, true);
        }
        let result = self.converge().await;
        let result = result.and_then(|()| evaluation::publish_outputs(&mut self.world.cloud(), self.index));
        match &result {
            Ok(()) => self.enter(StackStatus::UpdateRollbackCleanupInProgress, None),
            Err(reason) => self.enter(StackStatus::UpdateRollbackFailed, Some(reason.clone())),
        }
        result
    }

    /// Removes what an update or its rollback left behind, here and in nested stacks.
    async fn clean_up(&self) {
        let (removal, end) = match self.stack(|stack| stack.status) {
            StackStatus::UpdateCleanupInProgress => (Removal::Cleanup, StackStatus::UpdateComplete),
            StackStatus::UpdateRollbackCleanupInProgress => {
                (Removal::RollbackCleanup, StackStatus::UpdateRollbackComplete)
            }
            _ => return,
        };
        join_all(self.nested().iter().map(|child| Box::pin(child.clean_up()))).await;
        let declared = self.stack(|stack| evaluation::declared(&stack.definition));
        let mut leftovers = self.listed(|id| !declared.contains_key(id));
        leftovers.extend(self.replaced.take().into_iter().map(|(other, policy)| Leftover::replaced(other, policy)));
        let outcome = self.remove(leftovers, removal).await;
        self.enter(end, outcome.err());
    }

    async fn roll_back_creation(&self, reason: String) {
        self.enter(StackStatus::RollbackInProgress, Some(reason));
        match self.remove(self.listed(|_| true), Removal::CreationRollback).await {
            Ok(()) => self.enter(StackStatus::RollbackComplete, None),
            Err(reason) => self.enter(StackStatus::RollbackFailed, Some(reason)),
        }
    }

    /// Deletes a stack whose creation failed. Only the status reason tells this from a deletion that somebody asked
    /// for, so it is in AWS's exact words.
    async fn delete_on_failure(&self) {
        let failed = self.stack(|stack| {
            stack.is_deleted_on_failure = true;
            let failed = stack.resources.values().filter(|it| it.status == ResourceStatus::CreateFailed);
            failed.map(|it| it.logical_id.as_str()).collect::<Vec<_>>().join(", ")
        });
        let reason = format!("The following resource(s) failed to create: [{failed}]. Delete requested by user.");
        self.enter(StackStatus::DeleteInProgress, Some(reason));
        // The stack's status holds the outcome.
        drop(self.delete(Vec::new(), Removal::CreationRollback).await);
        self.stack(|stack| stack.is_deleted_on_failure = false);
    }

    pub(super) async fn delete(&self, retain: Vec<String>, removal: Removal) -> Result<(), String> {
        let mut leftovers = self.listed(|_| true);
        for leftover in leftovers.iter_mut().filter(|leftover| retain.contains(&leftover.resource.logical_id)) {
            leftover.resource.deletion_policy = Some(Policy::Retain);
        }
        let unused = self.world.cloud().account.check_exports(self.index, &BTreeMap::new());
        let result = if unused.is_ok() { self.remove(leftovers, removal).await } else { unused };
        match &result {
            Ok(()) => {
                self.stack(|stack| stack.exports.clear());
                self.enter(StackStatus::DeleteComplete, None);
            }
            Err(reason) => self.enter(StackStatus::DeleteFailed, Some(reason.clone())),
        }
        result
    }

    pub(super) fn nested(&self) -> Vec<Rc<Self>> {
        self.children.borrow().values().cloned().collect()
    }

    fn listed(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Leftover> {
        self.stack(|stack| {
            stack.resources.values().filter(|it| is_wanted(&it.logical_id)).cloned().map(Leftover::listed).collect()
        })
    }

    pub(super) fn stack<T>(&self, edit: impl FnOnce(&mut Stack) -> T) -> T {
        edit(&mut self.world.cloud().account.stacks[self.index])
    }

    pub(super) fn enter(&self, status: StackStatus, reason: Option<String>) {
        let mut cloud = self.world.cloud();
        let now = cloud.account.now;
        let stack = &mut cloud.account.stacks[self.index];
        stack.operations.extend(status.begins());
        stack.events.push((now, status, reason.clone()));
        (stack.status, stack.reason) = (status, reason.clone());
        if status == StackStatus::DeleteInProgress {
            stack.deleted = Some(now);
        }
        let stack = stack.name.clone();
        cloud.note(Event::Stack { stack, status, reason });
        cloud.notify();
    }

    /// Reports a resource's status. `is_listed` is false for a replaced physical resource, which the stack no longer
    /// lists.
    pub(super) fn report(
        &self,
        resource: &StackResource,
        status: ResourceStatus,
        reason: Option<String>,
        is_listed: bool,
    ) {
        let mut cloud = self.world.cloud();
        let changed = cloud.account.now;
        let stack = &mut cloud.account.stacks[self.index];
        let (logical_id, resource_type) = (resource.logical_id.clone(), resource.resource_type.clone());
        if is_listed {
            stack.resources.insert(
                logical_id.clone(),
                StackResource { status, reason: reason.clone(), changed, ..resource.clone() },
            );
        }
        let stack = stack.name.clone();
        cloud.note(Event::Resource { stack, logical_id, resource_type, status, reason });
        cloud.notify();
    }
}
