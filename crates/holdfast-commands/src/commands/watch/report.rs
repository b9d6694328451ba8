//! A deployment, as of one look.

use jiff::Timestamp;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub stack: String,
    pub stack_status: String,
    /// CloudFormation's reason for that status.
    pub reason: Option<String>,
    /// `None` while the stack is in progress.
    pub is_success: Option<bool>,
    pub began: Timestamp,
    pub observed: Timestamp,
    /// Oldest first. A database that is rolled back has two entries.
    pub work: Vec<Work>,
}

/// What one request does to a database.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    /// The logical ids that lead to the resource from the watched stack, such as `Data/Database`.
    pub resource: String,
    pub database: Option<String>,
    /// The name of the request's execution, as the function's log has it.
    pub operation: String,
    pub task: Task,
    pub state: State,
    /// While it runs, its step as a clause. Afterwards its notes, or why it failed.
    pub text: String,
    /// The writes that are still to be made, as far as they are known.
    pub remaining: Vec<String>,
    /// The logical id of the relay that keeps the stack waiting for it.
    pub relay: Option<String>,
    /// The time so far, or in all.
    pub seconds: u64,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Create,
    Update,
    Rollback,
    Delete,
    /// A relay has an entry only if it fails for a reason of its own.
    Relay,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Running,
    Succeeded,
    Failed,
}
