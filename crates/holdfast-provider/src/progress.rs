//! How far each request has come, for whoever watches. The executions' histories tell, so nothing is planned twice.

use holdfast_aws::{Aws, Error};
use holdfast_core::ownership::Owner;
use holdfast_core::stack::StackId;
use holdfast_core::{Arn, Departure, relay};
use jiff::Timestamp;

use crate::Continuation;
use crate::continuation::Role;
use crate::event::RequestType;
use crate::executions::Executions;
pub use crate::executions::Run;

/// As `deploy/provider.yaml` names it.
const STATE_MACHINE: &str = "stateMachine:holdfast";

/// The requests that one provider has had, from any stack.
#[derive(Debug)]
pub struct Requests(Executions);

/// A request, as of its latest step.
#[derive(Clone, Debug)]
pub struct Progress {
    pub owner: Owner,
    pub task: Task,
    pub database: Option<String>,
    /// What it is doing or waiting for, as a clause.
    pub status: String,
    /// The writes that are still to be made, as far as they are known.
    pub remaining: Vec<String>,
    /// Its notes, or why it failed. `None` while the work goes on.
    pub outcome: Option<Result<String, String>>,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Task {
    Create,
    Update,
    Rollback,
    Delete,
    /// `operation` is the name of the run that it waits for.
    Relay {
        operation: Option<String>,
    },
}

impl Requests {
    /// Those of the provider in this stack's account and Region.
    pub fn beside(aws: &Aws, stack: &StackId) -> Self {
        let machine =
            Arn::parse(stack.as_str()).map(|stack| Arn { service: "states", resource: STATE_MACHINE, ..stack });
        Self(Executions::new(aws.config(), machine.map(|arn| arn.to_string()).unwrap_or_default()))
    }

    /// The runs that began at `since` or later, oldest first.
    pub async fn since(&self, since: Timestamp) -> Result<Vec<Run>, Error> {
        self.0.list(since).await
    }

    /// `None` while a new run does not show its request.
    pub async fn progress(&self, run: &Run) -> Result<Option<Progress>, Error> {
        Ok(self.0.last_continuation(&run.name).await?.map(Progress::from))
    }
}

impl From<Continuation> for Progress {
    fn from(state: Continuation) -> Self {
        let request = &state.request;
        let task = match (request.request_type, state.role()) {
            _ if request.is_for_relay() => Task::Relay { operation: relay::operation(&request.properties).ok() },
            (_, Some(Role::Rollback | Role::Delete(Departure::CreateRolledBack))) => Task::Rollback,
            (Some(RequestType::Create), _) => Task::Create,
            (Some(RequestType::Delete), _) => Task::Delete,
            (Some(RequestType::Update) | None, _) => Task::Update,
        };
        Self {
            owner: request.owner(),
            task,
            database: state.database().map(String::from),
            status: state.status,
            remaining: state.remaining,
            outcome: state.outcome.map(|it| if it.is_success { Ok(it.reason) } else { Err(it.reason) }),
        }
    }
}
