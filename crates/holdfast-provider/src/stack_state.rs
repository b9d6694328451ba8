//! What a stack is doing. No request says whether it is a rollback, or whether its operation still runs.

use holdfast_aws::stacks::status::{is_cleaning_up, is_deleting, is_halted, is_rolling_back, is_running, is_updating};
use holdfast_aws::stacks::{self, ResourceState};
use holdfast_aws::{Aws, Error};
use holdfast_core::Tags;
use holdfast_core::stack::OperationStamp;

use crate::event::Event;

#[derive(Debug)]
pub(crate) struct StackState {
    pub phase: Phase,
    /// The root's operation while that runs, since rolling a nested stack back is a new operation of its own.
    pub operation: OperationStamp,
    /// The same operation's id, where CloudFormation gives one.
    pub operation_id: Option<String>,
    /// The stack is nested, and its root shows no operation. Somebody deploys it by itself, or that read is stale.
    pub has_idle_root: bool,
    /// An operation failed with rollback disabled.
    pub is_halted: bool,
    pub stack_tags: Tags,
    pub resource: Option<ResourceState>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Phase {
    /// Creating or updating.
    Advancing,
    /// Removing what an update left behind.
    CleaningUp,
    /// Also by deleting a stack whose creation failed.
    RollingBack,
    /// The root stack is being deleted.
    Deleting,
    /// This nested stack is being deleted, and its root is neither being deleted nor advancing.
    Detaching,
    AtRest,
}

impl StackState {
    pub(crate) async fn read(aws: &Aws, event: &Event) -> Result<Self, Error> {
        let Some(stack) = stacks::describe(aws, event.stack_id.as_str()).await? else {
            return Ok(Self {
                phase: Phase::AtRest,
                operation: OperationStamp(0),
                operation_id: None,
                has_idle_root: false,
                is_halted: false,
                stack_tags: Tags::new(),
                resource: None,
            });
        };
        let root = match &stack.root {
            Some(root) => stacks::describe(aws, root.as_str()).await?,
            None => None,
        };
        let resource = stacks::resource_state(aws, &event.stack_id, &event.logical_id).await?;
        let running_root = root.as_ref().filter(|root| is_running(&root.status));
        let running = running_root.unwrap_or(&stack);
        let shown = phase(&stack.status, root.as_ref().map(|it| &*it.status), resource.as_ref().map(|it| &*it.status));
        // A deletion that follows a failed creation is that creation's rollback.
        let top = root.as_ref().unwrap_or(&stack);
        let is_undoing = top.is_deleted_on_failure || (stack.is_deleted_on_failure && shown != Phase::Deleting);
        Ok(Self {
            phase: if is_undoing { Phase::RollingBack } else { shown },
            operation: OperationStamp(running.changed.as_millisecond()),
            operation_id: running.operation_id.clone(),
            has_idle_root: stack.root.is_some() && running_root.is_none(),
            is_halted: is_halted(&top.status),
            stack_tags: stack.tags,
            resource,
        })
    }

    /// Whether the clean-up of an update is deleting that very physical id.
    pub(crate) fn cleans_up(&self, physical_id: Option<&str>) -> bool {
        let is_it = |it: &ResourceState| is_deleting(&it.status) && it.physical_id.as_deref() == physical_id;
        self.phase == Phase::CleaningUp && self.resource.as_ref().is_some_and(is_it)
    }
}

fn phase(stack: &str, root: Option<&str>, resource: Option<&str>) -> Phase {
    match root.unwrap_or(stack) {
        top if is_deleting(top) => Phase::Deleting,
        _ if [Some(stack), root, resource].into_iter().flatten().any(is_rolling_back) => Phase::RollingBack,
        // The retry of a nested stack whose creation failed deletes it first, though it is still declared.
        top if is_deleting(stack) && is_updating(top) => Phase::Advancing,
        _ if is_deleting(stack) => Phase::Detaching,
        _ if is_cleaning_up(stack) => Phase::CleaningUp,
        _ if is_running(stack) => Phase::Advancing,
        _ => Phase::AtRest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rollback_shows_in_the_stack_its_root_or_the_resource() {
        let (updating, rolling_back) = ("UPDATE_IN_PROGRESS", "UPDATE_ROLLBACK_IN_PROGRESS");
        assert_eq!(phase(rolling_back, None, None), Phase::RollingBack);
        assert_eq!(phase(updating, Some(rolling_back), None), Phase::RollingBack);
        assert_eq!(phase(updating, None, Some(rolling_back)), Phase::RollingBack);
        assert_eq!(phase(updating, Some(updating), Some("UPDATE_ROLLBACK_COMPLETE")), Phase::Advancing);
    }

    #[test]
    fn only_the_root_being_deleted_counts_as_deleting_the_stack() {
        let deleting = "DELETE_IN_PROGRESS";
        assert_eq!(phase(deleting, None, None), Phase::Deleting);
        assert_eq!(phase(deleting, Some(deleting), None), Phase::Deleting);
        assert_eq!(phase(deleting, Some("UPDATE_IN_PROGRESS"), None), Phase::Advancing);
        assert_eq!(phase(deleting, Some("UPDATE_COMPLETE_CLEANUP_IN_PROGRESS"), None), Phase::Detaching);
        assert_eq!(phase(deleting, Some("UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS"), None), Phase::RollingBack);
    }

    #[test]
    fn a_finished_failed_or_reviewed_stack_is_at_rest() {
        for status in ["UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE", "UPDATE_FAILED", "REVIEW_IN_PROGRESS"] {
            assert_eq!(phase(status, None, None), Phase::AtRest, "{status}");
        }
    }
}
