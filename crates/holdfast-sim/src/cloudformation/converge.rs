//! Creates and updates resources until the stack matches its template. Independent resources go in parallel.

use std::pin::pin;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;
use holdfast_template::{Evaluator, Resource, Value};

use super::cleanup::{Leftover, Removal};
use super::operation::Operation;
use super::resources::{self, Outcome, nested};
use super::stack::Policy;
use super::{OnFailure, ResourceStatus, StackResource, evaluation};

/// About how long CloudFormation takes to get to a resource.
pub(super) const TURNAROUND: Duration = Duration::from_secs(1);

impl Operation {
    /// Creates and updates the resources in the order of their dependencies. A failure or a cancellation normally
    /// abandons the resources in progress. They may finish during a rollback, and after a failure when rollback is
    /// disabled.
    pub(super) async fn converge(&self) -> Result<(), String> {
        let (definition, rolling_back) = self.stack(|stack| (stack.definition.clone(), stack.status.is_rolling_back()));
        let lets_finish = rolling_back || self.stack(|stack| stack.on_failure == OnFailure::DoNothing);
        let evaluator = Evaluator::new(&definition.template, &definition.inputs);
        // Every resource and output is about to be evaluated, which notes its imports again.
        self.stack(|stack| stack.imports.clear());
        let mut waiting = evaluation::declared(&definition);
        let mut running = FuturesUnordered::new();
        let mut failed = Vec::new();
        let cancelled =
            self.world.until(|cloud| (cloud.account.stacks[self.index].cancelled && !rolling_back).then_some(()));
        let mut cancelled = pin!(cancelled);
        loop {
            let ready = waiting.extract_if(.., |_, needed| needed.is_empty());
            for resource in ready.filter_map(|(id, _)| definition.template.resource(&id)) {
                let evaluator = &evaluator;
                running.push(async move { (resource.logical_id(), self.provision(evaluator, resource).await) });
            }
            match select(running.next(), &mut cancelled).await {
                Either::Left((Some((id, true)), _)) => {
                    waiting.values_mut().for_each(|needed| needed.retain(|other| other != id))
                }
                Either::Left((Some((id, false)), _)) if lets_finish => failed.push(id),
                Either::Left((Some((id, false)), _)) => return Err(self.abandon(format!("{id} failed."))),
                Either::Left((None, _)) if failed.is_empty() => return Ok(()),
                Either::Left((None, _)) => return Err(format!("{} failed.", failed.join(" and "))),
                Either::Right(_) => return Err(self.abandon("The update was cancelled.".to_owned())),
            }
        }
    }

    /// Marks the resources in progress as cancelled. As on AWS, the function is not told, and goes on with its work.
    fn abandon(&self, reason: String) -> String {
        for child in self.nested() {
            child.abandon(reason.clone());
            nested::fail(&child, &reason);
        }
        for mut resource in self.stack(|stack| stack.resources.clone()).into_values() {
            let (status, reason) = match resource.status {
                ResourceStatus::CreateInProgress => (ResourceStatus::CreateFailed, "Resource creation cancelled"),
                ResourceStatus::UpdateInProgress => (ResourceStatus::UpdateFailed, "Resource update cancelled"),
                _ => continue,
            };
            resources::assign_missing_id(self, &mut resource);
            self.report(&resource, status, Some(reason.to_owned()), true);
        }
        reason
    }

    /// Creates or updates one resource, and returns whether that succeeded.
    async fn provision(&self, evaluator: &Evaluator<'_>, declared: Resource<'_>) -> bool {
        use ResourceStatus::{
            CreateComplete, CreateFailed, CreateInProgress, UpdateComplete, UpdateFailed, UpdateInProgress,
        };
        self.world.wait(TURNAROUND).await;
        let mut old = self.stack(|stack| stack.resources.get(declared.logical_id()).cloned());
        // If an earlier deployment without rollback failed to create this resource, CloudFormation deletes it first.
        if let Some(failed_creation) =
            old.take_if(|old| matches!(old.status, CreateFailed | ResourceStatus::DeleteFailed))
            && !self.remove_one(&Leftover::listed(failed_creation), Removal::CreationRollback).await
        {
            return false;
        }
        let is_without_rollback = self.stack(|stack| stack.on_failure == OnFailure::DoNothing);
        let [started, complete, failed] = match old {
            None => [CreateInProgress, CreateComplete, CreateFailed],
            Some(_) => [UpdateInProgress, UpdateComplete, UpdateFailed],
        };
        let now = self.world.cloud().account.now;
        let mut resource = old.clone().unwrap_or_else(|| StackResource::new(declared, started, now));
        if let Err(reason) = self.evaluate(evaluator, declared, &mut resource) {
            self.report(&resource, failed, Some(reason), true);
            return false;
        }
        let is_retry = is_without_rollback && resource.status == UpdateFailed;
        if old.as_ref().is_some_and(|old| old.properties == resource.properties)
            && !is_retry
            && !nested::is_nested(&resource)
        {
            if resource.status == UpdateFailed {
                self.report(&resource, complete, None, true);
            } else {
                self.stack(|stack| stack.resources.insert(resource.logical_id.clone(), resource));
            }
            return true;
        }
        self.report(&resource, started, None, true);
        let outcome = resources::provision(self, &mut resource, old.as_ref()).await;
        // A retry starts from the last properties that were deployed.
        if let Some(old) = old.as_ref().filter(|_| is_without_rollback && !outcome.succeeded) {
            resource.properties = old.properties.clone();
        }
        if let Some(old) = &old {
            self.note_replacement(old, &resource);
        }
        let Outcome { succeeded, reason } = outcome;
        self.report(&resource, if succeeded { complete } else { failed }, reason, true);
        succeeded
    }

    /// Leaves `old` to the cleanup, if `new` is another physical resource.
    pub(super) fn note_replacement(&self, old: &StackResource, new: &StackResource) {
        let mut replaced = self.replaced.borrow_mut();
        let is_noted =
            replaced.iter().any(|(it, _)| it.logical_id == old.logical_id && it.physical_id == old.physical_id);
        if old.physical_id != new.physical_id && !is_noted {
            replaced.push((old.clone(), new.replace_policy));
        }
    }

    /// Fills in `resource` from its declaration.
    pub(super) fn evaluate(
        &self,
        evaluator: &Evaluator<'_>,
        declared: Resource<'_>,
        resource: &mut StackResource,
    ) -> Result<(), String> {
        let policy =
            |value: Result<_, holdfast_template::Error>| Policy::parse(&value.map_err(|error| error.to_string())?);
        resource.replace_policy = policy(evaluator.update_replace_policy(declared))?;
        let update_policy = declared.update_policy().and_then(|node| evaluator.evaluate(node).ok());
        resource.upgrades_in_place = update_policy.is_some_and(|policy| {
            policy
                .get("EnableVersionUpgrade")
                .and_then(Value::as_text)
                .is_some_and(|on| on.eq_ignore_ascii_case("true"))
        });
        resource.deletion_policy = policy(evaluator.deletion_policy(declared))?;
        resource.dependencies =
            evaluator.dependencies(declared).iter().map(|other| other.logical_id().to_owned()).collect();
        resource.properties = evaluation::properties(&mut self.world.cloud(), self.index, evaluator, declared)?.into();
        Ok(())
    }
}
