//! The watched stack. Unlike other readers, a watcher must also see one that has been deleted.

use aws_sdk_cloudformation::primitives::DateTime;
use aws_sdk_cloudformation::types::StackStatus;
use holdfast_aws::stacks::{self, status};
use holdfast_aws::{Aws, Error, if_found};
use holdfast_core::stack::StackId;
use jiff::Timestamp;

pub(super) struct Stack {
    pub id: StackId,
    pub parent: Option<StackId>,
    pub status: StackStatus,
    pub reason: Option<String>,
    /// When its latest create, update or delete began.
    pub began: Timestamp,
    /// It is being created, or being deleted because that failed.
    pub is_creation: bool,
    /// When the deployment ended, if the stack has moved on to another since.
    pub superseded: Option<Timestamp>,
}

impl Stack {
    pub(super) async fn read(aws: &Aws, name_or_id: &str) -> Result<Option<Self>, Error> {
        let answer = if_found(aws.cloudformation().describe_stacks().stack_name(name_or_id).send().await)?;
        let Some(stack) = answer.and_then(|answer| answer.stacks?.pop()) else { return Ok(None) };
        let (Some(id), Some(status)) = (stack.stack_id, stack.stack_status) else { return Ok(None) };
        let is_creation = match status {
            StackStatus::CreateInProgress => true,
            StackStatus::DeleteInProgress => {
                stacks::describe(aws, &id).await?.is_some_and(|it| it.is_deleted_on_failure)
            }
            _ => false,
        };
        let times = [stack.creation_time, stack.last_updated_time, stack.deletion_time].into_iter().flatten();
        Ok(Some(Self {
            id: StackId::new(id),
            parent: stack.parent_id.map(StackId::new),
            status,
            reason: stack.stack_status_reason.filter(|reason| !reason.is_empty()),
            began: times.map(timestamp).max().unwrap_or_default(),
            is_creation,
            superseded: None,
        }))
    }

    /// The stack as the deployment that `began` then has it, or left it. `None` if the read is from before that.
    pub(super) async fn read_deployment(aws: &Aws, id: &StackId, began: Timestamp) -> Result<Option<Self>, Error> {
        let Some(mut stack) = Self::read(aws, id.as_str()).await?.filter(|it| it.began >= began) else {
            return Ok(None);
        };
        if stack.began == began {
            return Ok(Some(stack));
        }
        // A script can start the next deployment between two looks. Only the events then tell how this one ended.
        let pages = aws.cloudformation().describe_stack_events().stack_name(id.as_str()).into_paginator();
        let mut newest_first = pages.items().send();
        while let Some(event) = newest_first.try_next().await?
            && let Some(at) = event.timestamp.map(timestamp).filter(|at| *at > began)
        {
            let is_own = event.physical_resource_id() == Some(id.as_str());
            if let Some(ending) = event.resource_status.filter(|it| is_own && !status::is_running(it.as_str())) {
                (stack.status, stack.reason) = (ending.as_str().into(), event.resource_status_reason);
                stack.superseded = Some(at);
            }
        }
        Ok(Some(stack))
    }

    pub(super) fn is_running(&self) -> bool {
        status::is_running(self.status.as_str())
    }

    /// A stack under review has only a change set.
    pub(super) fn was_deployed(&self) -> bool {
        self.status != StackStatus::ReviewInProgress
    }

    /// A deletion that follows a creation is that creation's rollback.
    pub(super) fn has_succeeded(&self, was_creating: bool) -> bool {
        let status = self.status.as_str();
        status::is_complete(status) && !status::is_rollback(status) && !(was_creating && status::is_gone(status))
    }
}

fn timestamp(time: DateTime) -> Timestamp {
    Timestamp::from_nanosecond(time.as_nanos()).unwrap_or_default()
}
