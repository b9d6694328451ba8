//! A stack, and its record of each resource.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use holdfast_template::{Inputs, Template};
use serde_json::Value;

use super::{OnFailure, ResourceStatus, StackStatus};
use crate::api::Tags;
use crate::cloud::Account;

/// A CloudFormation stack.
#[derive(Clone, Debug)]
pub struct Stack {
    /// Its ARN.
    pub id: String,
    pub name: String,
    pub status: StackStatus,
    /// By logical id. A resource that has left the template stays here until the update's cleanup has dealt with it.
    pub resources: BTreeMap<String, StackResource>,
    pub outputs: BTreeMap<String, String>,
    pub exports: BTreeMap<String, String>,
    /// The ids of the stack that declares it and of the top of its nesting, if it is nested.
    pub parent: Option<String>,
    pub root: Option<String>,
    pub(super) reason: Option<String>,
    pub(super) created: SystemTime,
    pub(super) updated: Option<SystemTime>,
    pub(super) deleted: Option<SystemTime>,
    /// The template in force: the new one during an update, and the old one during a rollback.
    pub(super) definition: Arc<Definition>,
    pub(super) cancelled: bool,
    /// What the latest deployment asked CloudFormation to do on failure.
    pub(super) on_failure: OnFailure,
    /// Whether the stack is being deleted because its creation failed.
    pub(super) is_deleted_on_failure: bool,
    /// The type of each operation that it has had, oldest first.
    pub(super) operations: Vec<&'static str>,
}

/// What a deployment asked for.
#[derive(Debug)]
pub(super) struct Definition {
    pub(super) template: Template,
    pub(super) inputs: Inputs,
    pub(super) tags: Tags,
}

/// A resource of a stack.
#[derive(Clone, Debug)]
pub struct StackResource {
    pub logical_id: String,
    pub resource_type: String,
    /// A custom resource has none until it has answered, or CloudFormation has given up and made one up.
    pub physical_id: Option<String>,
    pub status: ResourceStatus,
    pub reason: Option<String>,
    /// As last sent, with every scalar a string.
    pub properties: Arc<Value>,
    pub attributes: BTreeMap<String, String>,
    pub(super) changed: SystemTime,
    pub(super) deletion_policy: Option<Policy>,
    pub(super) dependencies: Vec<String>,
}

/// A `DeletionPolicy` or an `UpdateReplacePolicy`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Policy {
    Delete,
    Retain,
    RetainExceptOnCreate,
    Snapshot,
}

impl Policy {
    pub(super) fn parse(value: &holdfast_template::Value) -> Result<Option<Self>, String> {
        Ok(Some(match value.as_text() {
            _ if value.is_absent() => return Ok(None),
            Some("Delete") => Self::Delete,
            Some("Retain") => Self::Retain,
            Some("RetainExceptOnCreate") => Self::RetainExceptOnCreate,
            Some("Snapshot") => Self::Snapshot,
            _ => return Err(format!("Unrecognized policy {value}")),
        }))
    }
}

impl Account {
    /// Finds a stack by its id or its name. A deleted stack is found only by its id.
    pub fn stack(&self, name: &str) -> Option<&Stack> {
        self.stack_index(name).map(|index| &self.stacks[index])
    }

    /// Whether this stack or its root is undoing a failed deployment.
    pub(super) fn is_undoing(&self, stack: &Stack) -> bool {
        let root = stack.root.as_deref().and_then(|root| self.stack(root));
        root.into_iter().chain([stack]).any(|it| it.status.is_rolling_back() || it.is_deleted_on_failure)
    }

    pub(super) fn stack_index(&self, name: &str) -> Option<usize> {
        self.stacks.iter().position(|stack| stack.id == name || stack.name == name && !stack.status.is_deleted())
    }
}
