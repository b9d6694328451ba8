//! Deletes resources, each after those that depend on it.

use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::converge::TURNAROUND;
use super::operation::Operation;
use super::resources::{self, Outcome};
use super::stack::Policy;
use super::{ResourceStatus, StackResource};

/// An update's cleanup tries this often, and then forgets the resource.
const CLEANUP_TRIES: u32 = 3;
/// About how long it waits between tries.
const CLEANUP_PAUSE: Duration = Duration::from_mins(3);

/// Why resources are deleted.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Removal {
    Cleanup,
    RollbackCleanup,
    CreationRollback,
    StackDeletion,
}

impl Removal {
    fn is_cleanup(self) -> bool {
        matches!(self, Self::Cleanup | Self::RollbackCleanup)
    }

    /// The reason to use for the resources inside a nested stack that is itself deleted for this reason.
    pub(super) fn within_nested_stack(self) -> Self {
        match self {
            Self::RollbackCleanup | Self::CreationRollback => Self::CreationRollback,
            Self::Cleanup | Self::StackDeletion => Self::StackDeletion,
        }
    }

    fn keeps(self, policy: Option<Policy>) -> bool {
        let undoes_creation = matches!(self, Self::RollbackCleanup | Self::CreationRollback);
        policy == Some(Policy::Retain) || policy == Some(Policy::RetainExceptOnCreate) && !undoes_creation
    }
}

pub(super) struct Leftover {
    pub(super) resource: StackResource,
    is_listed: bool,
}

impl Leftover {
    pub(super) fn listed(resource: StackResource) -> Self {
        Self { resource, is_listed: true }
    }

    /// A physical resource that was replaced. The stack no longer lists it, because its logical id names the other one.
    pub(super) fn replaced(resource: StackResource, policy: Option<Policy>) -> Self {
        Self {
            resource: StackResource { deletion_policy: policy.or(Some(Policy::Delete)), ..resource },
            is_listed: false,
        }
    }
}

impl Operation {
    /// Deletes the resources, and names in its error those that failed. Outside a cleanup, a resource is kept if one
    /// that depends on it could not be deleted.
    pub(super) async fn remove(&self, leftovers: Vec<Leftover>, removal: Removal) -> Result<(), String> {
        let mut waiting: Vec<_> = (0..leftovers.len()).collect();
        let mut standing = waiting.clone();
        let mut running = FuturesUnordered::new();
        let mut failed = Vec::new();
        let leftovers = &leftovers;
        loop {
            let is_needed = |index: usize| {
                standing.iter().any(|other| {
                    leftovers[*other].resource.dependencies.contains(&leftovers[index].resource.logical_id)
                })
            };
            for index in waiting.extract_if(.., |index| !is_needed(*index)) {
                running.push(async move { (index, self.remove_one(&leftovers[index], removal).await) });
            }
            let Some((index, is_gone)) = running.next().await else { break };
            if !is_gone {
                failed.push(leftovers[index].resource.logical_id.as_str());
            }
            if is_gone || removal.is_cleanup() {
                standing.retain(|other| *other != index);
            }
        }
        if failed.is_empty() { Ok(()) } else { Err(format!("{} could not be deleted.", failed.join(" and "))) }
    }

    pub(super) async fn remove_one(&self, Leftover { resource, is_listed }: &Leftover, removal: Removal) -> bool {
        let report = |status, reason| self.report(resource, status, reason, *is_listed);
        self.world.wait(TURNAROUND).await;
        let mut tries = if removal.is_cleanup() { CLEANUP_TRIES } else { 1 };
        let is_gone = loop {
            if removal.keeps(resource.deletion_policy) {
                report(ResourceStatus::DeleteSkipped, None);
                break true;
            }
            report(ResourceStatus::DeleteInProgress, None);
            let Outcome { succeeded, reason } = resources::delete(self, resource, removal).await;
            report(if succeeded { ResourceStatus::DeleteComplete } else { ResourceStatus::DeleteFailed }, reason);
            tries -= 1;
            if succeeded || tries == 0 {
                break succeeded;
            }
            self.world.wait(CLEANUP_PAUSE).await;
        };
        if *is_listed && (is_gone || removal.is_cleanup()) {
            self.stack(|stack| stack.resources.remove(&resource.logical_id));
        }
        is_gone
    }
}
