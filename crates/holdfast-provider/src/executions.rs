//! The state machine's executions, one for each request.

use aws_sdk_sfn::Client;
use aws_sdk_sfn::types::ExecutionStatus;
use aws_types::SdkConfig;
use holdfast_aws::{Error, if_found};
use serde::Deserialize;

use crate::verdict::Verdict;

/// Two rounds of the machine, so a step's result is among them even while another step retries.
const EVENTS_TO_SEARCH: i32 = 50;

#[derive(Debug)]
pub(crate) struct Executions {
    client: Client,
    state_machine: String,
}

pub(crate) enum Execution {
    Running,
    Ended { how: String, outcome: Option<Verdict> },
}

/// What a relay reads of another request's continuation, which may be of an older release.
#[derive(Deserialize)]
pub(crate) struct Glimpse {
    pub status: String,
    pub outcome: Option<Verdict>,
}

impl Executions {
    pub(crate) fn new(config: &SdkConfig, state_machine: String) -> Self {
        Self { client: holdfast_aws::client!(aws_sdk_sfn, config), state_machine }
    }

    /// Starting a running execution again, with the same input, succeeds and does nothing.
    pub(crate) async fn start(&self, name: &str, input: String) -> Result<(), Error> {
        self.client.start_execution().state_machine_arn(&self.state_machine).name(name).input(input).send().await?;
        Ok(())
    }

    pub(crate) async fn describe(&self, name: &str) -> Result<Option<Execution>, Error> {
        let answer = if_found(self.client.describe_execution().execution_arn(self.arn(name)).send().await)?;
        Ok(answer.map(|execution| match execution.status() {
            ExecutionStatus::Running | ExecutionStatus::PendingRedrive => Execution::Running,
            ended => Execution::Ended {
                how: ended.to_string(),
                outcome: execution.output().and_then(glimpse).and_then(|last| last.outcome),
            },
        }))
    }

    /// The result of an execution's latest step.
    pub(crate) async fn last_step(&self, name: &str) -> Result<Option<Glimpse>, Error> {
        let call = self.client.get_execution_history().execution_arn(self.arn(name));
        let history = call.reverse_order(true).max_results(EVENTS_TO_SEARCH).send().await?;
        Ok(history.events().iter().find_map(|event| glimpse(event.state_exited_event_details()?.output()?)))
    }

    fn arn(&self, name: &str) -> String {
        format!("{}:{name}", self.state_machine.replacen(":stateMachine:", ":execution:", 1))
    }
}

fn glimpse(continuation: &str) -> Option<Glimpse> {
    serde_json::from_str(continuation).ok()
}
