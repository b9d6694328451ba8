//! A stack, and its record of each resource.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use holdfast_template::{Inputs, Resource, Template};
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
    /// The logical ids that lead to it from its root, each after a slash, as in `/Data/Replica`. Empty for a root.
    pub path: String,
    /// The names of the exports that it uses.
    pub(super) imports: BTreeSet<String>,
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
    /// Each status that it has entered, with the time and the reason, oldest first.
    pub(super) events: Vec<(SystemTime, StackStatus, Option<String>)>,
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
    pub(super) replace_policy: Option<Policy>,
    /// Whether its `UpdatePolicy` has `EnableVersionUpgrade`.
    pub(super) upgrades_in_place: bool,
    pub(super) dependencies: Vec<String>,
}

impl StackResource {
    /// A resource whose declaration has not been evaluated yet.
    pub(super) fn new(declared: Resource<'_>, status: ResourceStatus, now: SystemTime) -> Self {
        Self {
            logical_id: declared.logical_id().to_owned(),
            resource_type: declared.type_name().to_owned(),
            physical_id: None,
            status,
            reason: None,
            properties: Arc::default(),
            attributes: BTreeMap::new(),
            changed: now,
            deletion_policy: None,
            replace_policy: None,
            upgrades_in_place: false,
            dependencies: Vec::new(),
        }
    }

    /// The name that the template gives a native database, in the lower case in which AWS stores it.
    pub(super) fn declared_name(&self) -> Option<String> {
        let property = match self.resource_type.as_str() {
            "AWS::RDS::DBCluster" => "DBClusterIdentifier",
            "AWS::RDS::DBInstance" => "DBInstanceIdentifier",
            _ => "DomainName",
        };
        self.properties[property].as_str().filter(|name| !name.is_empty()).map(str::to_lowercase)
    }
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
    /// A database of RDS leaves a final snapshot unless its policy says otherwise.
    pub(super) fn takes_snapshot(policy: Option<Self>) -> bool {
        policy.is_none_or(|policy| policy == Self::Snapshot)
    }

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

    /// Fails if another stack imports an export of the stack at `index` that `kept` drops or changes.
    pub(super) fn check_exports(&self, index: usize, kept: &BTreeMap<String, String>) -> Result<(), String> {
        let exporter = &self.stacks[index];
        for name in exporter.exports.iter().filter(|(name, value)| kept.get(*name) != Some(value)).map(|it| it.0) {
            let mut others = self.stacks.iter().filter(|it| it.id != exporter.id && !it.status.is_deleted());
            if let Some(importer) = others.find(|it| it.imports.contains(name)) {
                return Err(format!(
                    "Export {name} cannot be changed or deleted, as it is in use by {}.",
                    importer.name
                ));
            }
        }
        Ok(())
    }

    pub(super) fn stack_index(&self, name: &str) -> Option<usize> {
        self.stacks.iter().position(|stack| stack.id == name || stack.name == name && !stack.status.is_deleted())
    }
}
