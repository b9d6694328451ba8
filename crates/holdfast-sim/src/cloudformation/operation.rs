//! One stack operation from start to end: its phases, and the events that it reports.

use std::cell::RefCell;
use std::sync::Arc;

use super::cleanup::{Leftover, Removal};
use super::stack::{Definition, Policy};
use super::{ResourceStatus, Stack, StackResource, StackStatus, evaluation};
use crate::record::Event;
use crate::world::World;

pub(super) struct Operation {
    pub(super) world: World,
    /// The stack's place in the account, which never changes.
    pub(super) index: usize,
    /// Resources as they were before this operation gave them another physical id, and their `UpdateReplacePolicy`.
    pub(super) replaced: RefCell<Vec<(StackResource, Option<Policy>)>>,
}

impl Operation {
    pub(super) fn begin(world: &World, index: usize, status: StackStatus) -> Self {
        let operation = Self { world: world.clone(), index, replaced: RefCell::default() };
        operation.enter(status, None);
        operation
    }

    /// `old` is what an update starts from.
    pub(super) async fn deploy(self, old: Option<Arc<Definition>>, fail_at_the_end: bool) {
        let before: Vec<_> = self.stack(|stack| stack.resources.keys().cloned().collect());
        let mut result = self.converge().await;
        if result.is_ok() && fail_at_the_end {
            result = Err("The deployment was made to fail.".to_owned());
        }
        let result = result.and_then(|()| evaluation::publish_outputs(&mut self.world.cloud(), self.index));
        match (result, old) {
            (Ok(()), None) => self.enter(StackStatus::CreateComplete, None),
            (Ok(()), Some(_)) => self.finish_update().await,
            (Err(reason), None) => self.roll_back_creation(reason).await,
            (Err(reason), Some(old)) => self.roll_back_update(reason, old, &before).await,
        }
    }

    async fn finish_update(&self) {
        self.enter(StackStatus::UpdateCleanupInProgress, None);
        let declared = self.stack(|stack| evaluation::declared(&stack.definition));
        let mut leftovers = self.listed(|id| !declared.contains_key(id));
        leftovers.extend(self.replaced.take().into_iter().map(|(old, policy)| Leftover::replaced(old, policy)));
        let outcome = self.remove(leftovers, Removal::Cleanup).await;
        self.enter(StackStatus::UpdateComplete, outcome.err());
    }

    async fn roll_back_creation(&self, reason: String) {
        self.enter(StackStatus::RollbackInProgress, Some(reason));
        match self.remove(self.listed(|_| true), Removal::CreationRollback).await {
            Ok(()) => self.enter(StackStatus::RollbackComplete, None),
            Err(reason) => self.enter(StackStatus::RollbackFailed, Some(reason)),
        }
    }

    /// A replaced resource simply gets its old self back. The others are updated with their properties exchanged.
    async fn roll_back_update(&self, reason: String, old: Arc<Definition>, before: &[String]) {
        self.stack(|stack| stack.definition = old);
        self.enter(StackStatus::UpdateRollbackInProgress, Some(reason));
        let mut leftovers = Vec::new();
        for (original, _) in self.replaced.take() {
            let replacement = self.stack(|stack| stack.resources.insert(original.logical_id.clone(), original.clone()));
            leftovers.extend(replacement.map(|replacement| Leftover::replaced(replacement, Some(Policy::Delete))));
            self.report(&original, ResourceStatus::UpdateComplete, None, true);
        }
        let result = self.converge().await;
        if let Err(reason) = result.and_then(|()| evaluation::publish_outputs(&mut self.world.cloud(), self.index)) {
            return self.enter(StackStatus::UpdateRollbackFailed, Some(reason));
        }
        self.enter(StackStatus::UpdateRollbackCleanupInProgress, None);
        leftovers.extend(self.listed(|id| !before.iter().any(|old| old == id)));
        let outcome = self.remove(leftovers, Removal::RollbackCleanup).await;
        self.enter(StackStatus::UpdateRollbackComplete, outcome.err());
    }

    pub(super) async fn delete(self, retain: Vec<String>) {
        let mut leftovers = self.listed(|_| true);
        for leftover in leftovers.iter_mut().filter(|leftover| retain.contains(&leftover.resource.logical_id)) {
            leftover.resource.deletion_policy = Some(Policy::Retain);
        }
        match self.remove(leftovers, Removal::StackDeletion).await {
            Ok(()) => {
                self.stack(|stack| stack.exports.clear());
                self.enter(StackStatus::DeleteComplete, None);
            }
            Err(reason) => self.enter(StackStatus::DeleteFailed, Some(reason)),
        }
    }

    fn listed(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Leftover> {
        self.stack(|stack| {
            stack.resources.values().filter(|it| is_wanted(&it.logical_id)).cloned().map(Leftover::listed).collect()
        })
    }

    pub(super) fn stack<T>(&self, edit: impl FnOnce(&mut Stack) -> T) -> T {
        edit(&mut self.world.cloud().account.stacks[self.index])
    }

    fn enter(&self, status: StackStatus, reason: Option<String>) {
        let stack = self.stack(|stack| {
            (stack.status, stack.reason) = (status, reason.clone());
            stack.name.clone()
        });
        let mut cloud = self.world.cloud();
        cloud.note(Event::Stack { stack, status, reason });
        cloud.notify();
    }

    /// Reports a resource's status. `is_listed` is false for the other self of a replaced resource.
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
