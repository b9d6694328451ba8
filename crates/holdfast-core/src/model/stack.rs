//! What a CloudFormation stack holds, as plain data.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Arn;

/// The type of a nested stack. Its physical id is that stack's id.
pub const NESTED_STACK_TYPE: &str = "AWS::CloudFormation::Stack";

/// A stack's ARN, which no later stack of the same name shares.
#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct StackId(String);

impl StackId {
    pub fn new(arn: impl Into<String>) -> Self {
        Self(arn.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The stack's name, which the ARN holds as `…:stack/<name>/<uuid>`.
    pub fn name(&self) -> &str {
        let with_uuid = Arn::name_in(&self.0);
        with_uuid.split_once('/').map_or(with_uuid, |(name, _)| name)
    }
}

/// A resource of a stack.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Owner {
    pub stack: StackId,
    pub logical_id: String,
}

impl Owner {
    /// The resource as a message names it, with its stack unless that is `from`.
    pub fn seen_from(&self, from: &StackId) -> String {
        if self.stack == *from {
            self.logical_id.clone()
        } else {
            format!("{} in the stack {}", self.logical_id, self.stack.name())
        }
    }
}

/// Tells one create or update of a stack from the next: the time at which it began, in milliseconds.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct OperationStamp(pub i64);

impl fmt::Display for OperationStamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A resource that a stack lists.
#[derive(Clone, Debug)]
pub struct Listed {
    pub logical_id: String,
    pub type_name: String,
    pub physical_id: String,
}

/// The resources that a template declares, by logical id. One whose condition is false is left out.
#[derive(Clone, Debug)]
pub enum Declarations {
    Read(BTreeMap<String, Declared>),
    /// Why the template cannot be read.
    Unreadable(String),
}

#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub type_name: String,
    /// Its condition turns on text outside ASCII, which CloudFormation does not give back.
    pub may_be_absent: bool,
    /// Its `DeletionPolicy` is `Retain` or `RetainExceptOnCreate`.
    pub is_retained: bool,
    /// It is `RetainExceptOnCreate`, so the rollback of the deployment that creates the resource deletes it.
    pub is_lost_in_a_rollback: bool,
    /// For a relay, the logical id whose `Operation` it reads.
    pub follows: Option<String>,
    /// Its properties as a request would carry them, with null wherever the template alone does not tell.
    pub literals: serde_json::Value,
}

impl Declarations {
    /// The declaration of a logical id, or why there is no telling.
    pub fn get(&self, logical_id: &str) -> Result<Option<&Declared>, &str> {
        match self {
            Self::Read(resources) => Ok(resources.get(logical_id)),
            Self::Unreadable(reason) => Err(reason),
        }
    }

    pub fn has_relay_after(&self, logical_id: &str) -> bool {
        !self.relays_after(logical_id).is_empty()
    }

    /// The chain of relays that reads a resource's `Operation`, in order.
    pub(crate) fn relays_after(&self, logical_id: &str) -> Vec<&Declared> {
        let Self::Read(resources) = self else { return Vec::new() };
        let next = |id: &str| resources.iter().find(|(_, declared)| declared.follows.as_deref() == Some(id));
        // A template with a circle of relays cannot be deployed, but it can be planned.
        let chain = std::iter::successors(next(logical_id), |(id, _)| next(id)).take(resources.len());
        chain.map(|(_, declared)| declared).collect()
    }
}
