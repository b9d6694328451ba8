//! The state machine's executions, one for each request.

use aws_sdk_sfn::Client;
use aws_sdk_sfn::types::{ExecutionStatus, HistoryEvent};
use aws_smithy_types::DateTime;
use aws_types::SdkConfig;
use holdfast_aws::{Error, if_found};
use jiff::Timestamp;
use serde::Deserialize;

use crate::Continuation;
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

/// An execution, as it is listed.
#[derive(Clone, Debug)]
pub struct Run {
    /// Also the `Operation` attribute of its request.
    pub name: String,
    pub started: Timestamp,
    pub stopped: Option<Timestamp>,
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
        Ok(self
            .latest_events(name)
            .await?
            .iter()
            .find_map(|event| glimpse(event.state_exited_event_details()?.output()?)))
    }

    /// The continuation that an execution last passed on, or else the one that it began with.
    pub(crate) async fn last_continuation(&self, name: &str) -> Result<Option<Continuation>, Error> {
        let events = if_found(self.latest_events(name).await)?.unwrap_or_default();
        Ok(events.iter().find_map(|event| {
            let output = event.state_exited_event_details().and_then(|it| it.output());
            serde_json::from_str(output.or_else(|| event.execution_started_event_details()?.input())?).ok()
        }))
    }

    /// The executions that began at `since` or later, oldest first. A provider that is not installed has none.
    pub(crate) async fn list(&self, since: Timestamp) -> Result<Vec<Run>, Error> {
        let time = |time: DateTime| Timestamp::from_nanosecond(time.as_nanos()).unwrap_or_default();
        let pages = self.client.list_executions().state_machine_arn(&self.state_machine).into_paginator();
        let (mut newest_first, mut runs) = (pages.items().send(), Vec::new());
        while let Some(it) =
            if_found(newest_first.try_next().await)?.flatten().filter(|it| time(it.start_date) >= since)
        {
            runs.push(Run { name: it.name, started: time(it.start_date), stopped: it.stop_date.map(time) });
        }
        runs.reverse();
        Ok(runs)
    }

    /// Newest first.
    async fn latest_events(&self, name: &str) -> Result<Vec<HistoryEvent>, Error> {
        let call = self.client.get_execution_history().execution_arn(self.arn(name));
        Ok(call.reverse_order(true).max_results(EVENTS_TO_SEARCH).send().await?.events)
    }

    fn arn(&self, name: &str) -> String {
        format!("{}:{name}", self.state_machine.replacen(":stateMachine:", ":execution:", 1))
    }
}

fn glimpse(continuation: &str) -> Option<Glimpse> {
    serde_json::from_str(continuation).ok()
}
