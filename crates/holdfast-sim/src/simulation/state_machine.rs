//! The provider's state machine: invoke the function, and wait as long as it says, until it is done.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::lambda::Lambda;
use crate::cloud::Caller;
use crate::services::step_functions::{Ending, HistoryEvent, LARGEST_PAYLOAD, end};

/// The machine's `Retry` and `TimeoutSeconds`. The interval doubles.
const RETRIES: u32 = 6;
const FIRST_RETRY_INTERVAL: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_hours(38);
/// AWS fails an execution whose history reaches this many events.
const MOST_EVENTS: usize = 25_000;

pub(crate) async fn execute(lambda: Lambda, arn: String) {
    let Some(execution) = lambda.world.cloud().account.executions.get(&arn).cloned() else { return };
    let run = Run { lambda, arn, request_id: execution.request_id };
    let rounds = std::pin::pin!(run.rounds(execution.input));
    let ending = match futures_util::future::select(rounds, run.lambda.world.wait(TIMEOUT)).await {
        futures_util::future::Either::Left((Ok(output), _)) => Ending::Succeeded { output },
        futures_util::future::Either::Left((Err(ending), _)) => ending,
        futures_util::future::Either::Right(_) => Ending::TimedOut,
    };
    end(&mut run.lambda.world.cloud(), &run.arn, ending);
}

fn failed(cause: impl Into<String>) -> Ending {
    Ending::Failed { cause: cause.into() }
}

struct Run {
    lambda: Lambda,
    arn: String,
    request_id: String,
}

impl Run {
    async fn rounds(&self, mut payload: Arc<str>) -> Result<Arc<str>, Ending> {
        self.log(&["ExecutionStarted"], &payload)?;
        let mut state: Value = serde_json::from_str(&payload).map_err(|error| failed(error.to_string()))?;
        loop {
            (state, payload) = match self.task(&state, &payload).await? {
                Ok(result) => result,
                Err(cause) => {
                    let fields = state.as_object_mut().ok_or_else(|| failed("The input is not an object."))?;
                    fields.insert("error".to_owned(), json!({ "Error": "Lambda.Unknown", "Cause": cause }));
                    self.task(&state, &state.to_string().into()).await?.map_err(failed)?
                }
            };
            self.log(&["ChoiceStateEntered", "ChoiceStateExited"], &payload)?;
            if state["done"].as_bool().ok_or_else(|| failed("The result has no boolean `done`."))? {
                self.log(&["SucceedStateEntered", "SucceedStateExited"], &payload)?;
                return Ok(payload);
            }
            let seconds =
                state["waitSeconds"].as_u64().ok_or_else(|| failed("The result has no integer `waitSeconds`."))?;
            self.log(&["WaitStateEntered"], &payload)?;
            self.lambda.world.wait(Duration::from_secs(seconds).min(TIMEOUT)).await;
            self.log(&["WaitStateExited"], &payload)?;
        }
    }

    /// Runs the Task state with its retries. The outer error ends the execution. The inner one is the function's last
    /// error, which the machine catches.
    async fn task(&self, state: &Value, payload: &Arc<str>) -> Result<Result<(Value, Arc<str>), String>, Ending> {
        self.log(&["TaskStateEntered"], payload)?;
        let mut retries = 0;
        loop {
            self.log(&["LambdaFunctionScheduled", "LambdaFunctionStarted"], payload)?;
            match self.lambda.invoke(Caller::StepFunctions, &self.request_id, state).await {
                Ok(result) => {
                    let output: Arc<str> = result.to_string().into();
                    if output.len() > LARGEST_PAYLOAD {
                        return Err(failed("The result is larger than 256 KiB."));
                    }
                    self.log(&["LambdaFunctionSucceeded", "TaskStateExited"], &output)?;
                    return Ok(Ok((result, output)));
                }
                Err(cause) => {
                    self.log(&["LambdaFunctionFailed"], &cause.as_str().into())?;
                    if retries == RETRIES {
                        return Ok(Err(cause));
                    }
                    self.lambda.world.wait(FIRST_RETRY_INTERVAL * 2_u32.pow(retries)).await;
                    retries += 1;
                }
            }
        }
    }

    fn log(&self, kinds: &[&'static str], payload: &Arc<str>) -> Result<(), Ending> {
        let mut cloud = self.lambda.world.cloud();
        let at = cloud.account.now;
        let running = cloud.account.executions.get_mut(&self.arn).filter(|execution| execution.end.is_none());
        let history = Arc::make_mut(&mut running.ok_or(Ending::Aborted)?.history);
        if history.len() + kinds.len() >= MOST_EVENTS {
            return Err(failed(format!("The execution reached the maximum number of history events ({MOST_EVENTS}).")));
        }
        history.extend(kinds.iter().map(|kind| HistoryEvent { at, kind, payload: payload.clone() }));
        Ok(())
    }
}
