//! CloudFormation's custom resource protocol around the step.
//!
//! A request starts one execution of the state machine, which invokes the function again and again. Each invocation
//! takes a continuation and returns the next, until the request has its answer and its work has ended.

mod admission;
mod continuation;
mod database;
mod deadline;
mod delivery;
mod direction;
mod ending;
mod event;
mod executions;
mod intake;
mod lag;
mod notification;
pub mod progress;
mod relay;
mod reply;
mod stack_state;
#[cfg(test)]
mod stored_formats;
mod turn;
mod vault;
mod verdict;

use aws_types::SdkConfig;
pub use continuation::Continuation;
use holdfast_aws::Aws;
use serde_json::Value as Json;

use crate::executions::Executions;

/// The function's handler.
#[derive(Debug)]
pub struct Provider {
    aws: Aws,
    executions: Executions,
    topic: Option<String>,
}

/// An invocation that failed. Lambda or the state machine will try it again.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the request cannot be answered: {0}")]
    Unanswerable(&'static str),
    #[error("the input is neither a CloudFormation request nor a continuation: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("the reply was not delivered: {0}")]
    Undelivered(String),
    #[error(transparent)]
    Aws(#[from] holdfast_aws::Error),
}

impl Provider {
    pub fn new(config: &SdkConfig, state_machine_arn: impl Into<String>) -> Self {
        Self { aws: Aws::new(config), executions: Executions::new(config, state_machine_arn.into()), topic: None }
    }

    /// Has it publish failures, incomplete rollbacks, retained databases and kept blues to the SNS topic of this ARN.
    #[must_use]
    pub fn notifying(self, topic: Option<String>) -> Self {
        Self { topic, ..self }
    }

    /// Handles one invocation: a request from CloudFormation, or a continuation from the state machine.
    pub async fn handle(&self, input: Json) -> Result<Json, Error> {
        if event::is_request(&input) {
            Box::pin(intake::accept(self, input)).await?;
            return Ok(serde_json::json!({ "done": true, "waitSeconds": 0 }));
        }
        let next = Box::pin(turn::take(self, serde_json::from_value(input)?)).await?;
        Ok(serde_json::to_value(next)?)
    }
}
