//! Step Functions' API. The simulation runs the executions that are started here.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::api::arn::{self, SERVICE_TOKEN, STATE_MACHINE_ARN};
use crate::api::{Answer, ApiError, Input, page, time};
use crate::cloud::{Account, Caller, Cloud, Handler, Job};

/// AWS's limit on an input or an output, in bytes.
pub(crate) const LARGEST_PAYLOAD: usize = 256 * 1024;
/// AWS's limit on an execution's name.
const LONGEST_NAME: usize = 80;
/// How long AWS knows an execution after it has ended.
const RETENTION: Duration = Duration::from_hours(90 * 24);

/// One run of the state machine.
#[derive(Clone, Debug)]
pub struct Execution {
    pub name: String,
    /// The custom resource request that started it.
    pub request_id: String,
    pub input: Arc<str>,
    pub started: SystemTime,
    pub end: Option<(SystemTime, Ending)>,
    pub history: Arc<Vec<HistoryEvent>>,
}

/// How an execution ended.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Ending {
    Succeeded { output: Arc<str> },
    Failed { cause: String },
    TimedOut,
    Aborted,
}

/// An entry of an execution's history, which whoever may read the execution can see.
#[derive(Clone, Debug)]
pub struct HistoryEvent {
    pub at: SystemTime,
    /// Such as `TaskStateExited`.
    pub kind: &'static str,
    /// Its input, output or cause.
    pub payload: Arc<str>,
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    Some(match action {
        "DescribeExecution" => Handler::Read(describe),
        "GetExecutionHistory" => Handler::Read(history),
        "ListExecutions" => Handler::Read(list),
        "StartExecution" => Handler::Write(start),
        "StopExecution" => Handler::Write(stop),
        _ => return None,
    })
}

fn find<'a>(account: &'a Account, arn: &str) -> Result<&'a Execution, ApiError> {
    if !arn::is_arn(arn) {
        return Err(ApiError::new("InvalidArn", format!("Invalid Arn: '{arn}'")));
    }
    (account.executions.get(arn))
        .filter(|execution| execution.end.as_ref().is_none_or(|(ended, _)| account.now < *ended + RETENTION))
        .ok_or_else(|| ApiError::new("ExecutionDoesNotExist", format!("Execution Does Not Exist: '{arn}'")))
}

fn start(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    if input.required("stateMachineArn")? != STATE_MACHINE_ARN {
        return Err(ApiError::new("StateMachineDoesNotExist", "State Machine Does Not Exist"));
    }
    let name = input.text("name").map_or_else(|| cloud.random_uuid(), str::to_owned);
    let is_banned = |c: char| c.is_whitespace() || c.is_control() || r##"<>{}[]?*"#%\^|~`$&,;:/"##.contains(c);
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) || name.contains(is_banned) {
        return Err(ApiError::new("InvalidName", format!("Invalid Name: '{name}'")));
    }
    let payload = input.text("input").unwrap_or("{}");
    if payload.len() > LARGEST_PAYLOAD || serde_json::from_str::<Value>(payload).is_err() {
        return Err(ApiError::new("InvalidExecutionInput", "The input must be JSON of at most 256 KiB."));
    }
    let arn = arn::execution(&name);
    let started = match find(&cloud.account, &arn) {
        Ok(known) if known.end.is_none() && *known.input == *payload => known.started,
        Ok(_) => return Err(ApiError::new("ExecutionAlreadyExists", format!("Execution Already Exists: '{arn}'"))),
        Err(_) => {
            let request_id = match &cloud.caller {
                Caller::Function { request_id, .. } => request_id.clone(),
                _ => String::new(),
            };
            let started = cloud.account.now;
            let execution =
                Execution { name, request_id, input: payload.into(), started, end: None, history: Arc::default() };
            cloud.account.executions.insert(arn.clone(), execution);
            cloud.jobs.push_back(Job::Execute(arn.clone()));
            started
        }
    };
    Ok(json!({ "executionArn": arn, "startDate": time::epoch_seconds(started) }))
}

fn stop(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let arn = input.required("executionArn")?;
    find(&cloud.account, arn)?;
    end(cloud, arn, Ending::Aborted);
    Ok(json!({ "stopDate": time::epoch_seconds(cloud.account.now) }))
}

fn describe(account: &Account, input: Input<'_>) -> Answer {
    let arn = input.required("executionArn")?;
    let execution = find(account, arn)?;
    let mut shown = summary(arn, execution);
    shown["input"] = (*execution.input).into();
    match &execution.end {
        Some((_, Ending::Succeeded { output })) => shown["output"] = (**output).into(),
        Some((_, Ending::Failed { cause })) => {
            (shown["error"], shown["cause"]) = ("States.Runtime".into(), json!(cause))
        }
        _ => {}
    }
    Ok(shown)
}

/// The newest comes first.
fn list(account: &Account, input: Input<'_>) -> Answer {
    if input.required("stateMachineArn")? != STATE_MACHINE_ARN {
        return Err(ApiError::new("StateMachineDoesNotExist", "State Machine Does Not Exist"));
    }
    let mut known: Vec<_> = account.executions.iter().filter(|(arn, _)| find(account, arn).is_ok()).collect();
    known.sort_by_key(|(_, execution)| Reverse(execution.started));
    let (shown, next) = page(known, input, ("nextToken", "maxResults"), account.page_size)?;
    let executions: Value = shown.into_iter().map(|(arn, execution)| summary(arn, execution)).collect();
    Ok(json!({ "executions": executions, "nextToken": next }))
}

fn summary(arn: &str, execution: &Execution) -> Value {
    let status = match execution.end {
        None => "RUNNING",
        Some((_, Ending::Succeeded { .. })) => "SUCCEEDED",
        Some((_, Ending::Failed { .. })) => "FAILED",
        Some((_, Ending::TimedOut)) => "TIMED_OUT",
        Some((_, Ending::Aborted)) => "ABORTED",
    };
    json!({
        "executionArn": arn,
        "stateMachineArn": STATE_MACHINE_ARN,
        "name": execution.name,
        "status": status,
        "startDate": time::epoch_seconds(execution.started),
        "stopDate": execution.end.as_ref().map(|(ended, _)| time::epoch_seconds(*ended)),
    })
}

fn history(account: &Account, input: Input<'_>) -> Answer {
    let history = &find(account, input.required("executionArn")?)?.history;
    let reverse = input.is_on("reverseOrder");
    let ids = (1..=history.len()).map(|id| if reverse { history.len() + 1 - id } else { id });
    let (ids, next) = page(ids, input, ("nextToken", "maxResults"), account.page_size)?;
    let with_data = input.flag("includeExecutionData") != Some(false);
    let events: Value = ids.into_iter().map(|id| show_event(id, &history[id - 1], with_data)).collect();
    Ok(json!({ "events": events, "nextToken": next }))
}

fn show_event(id: usize, event: &HistoryEvent, with_data: bool) -> Value {
    let mut shown =
        json!({ "id": id, "previousEventId": id - 1, "timestamp": time::epoch_seconds(event.at), "type": event.kind });
    let payload = with_data.then_some(&*event.payload);
    let state = event.kind.split("State").next().map(|kind| match kind {
        "Task" => "Step",
        "Choice" => "IsDone",
        "Succeed" => "Done",
        wait => wait,
    });
    let (key, details) = match event.kind {
        kind if kind.ends_with("StateEntered") => ("stateEntered", json!({ "name": state, "input": payload })),
        kind if kind.ends_with("StateExited") => ("stateExited", json!({ "name": state, "output": payload })),
        "ExecutionStarted" => ("executionStarted", json!({ "input": payload })),
        "ExecutionSucceeded" => ("executionSucceeded", json!({ "output": payload })),
        "LambdaFunctionScheduled" => {
            ("lambdaFunctionScheduled", json!({ "resource": SERVICE_TOKEN, "input": payload }))
        }
        "LambdaFunctionSucceeded" => ("lambdaFunctionSucceeded", json!({ "output": payload })),
        "LambdaFunctionFailed" => ("lambdaFunctionFailed", json!({ "error": "Lambda.Unknown", "cause": payload })),
        _ => return shown,
    };
    shown[format!("{key}EventDetails")] = details;
    shown
}

/// Ends an execution, unless it has ended already.
pub(crate) fn end(cloud: &mut Cloud, arn: &str, ending: Ending) {
    let at = cloud.account.now;
    let Some(execution) = cloud.account.executions.get_mut(arn).filter(|execution| execution.end.is_none()) else {
        return;
    };
    let (kind, payload) = match &ending {
        Ending::Succeeded { output } => ("ExecutionSucceeded", output.clone()),
        Ending::Failed { cause } => ("ExecutionFailed", cause.as_str().into()),
        Ending::TimedOut => ("ExecutionTimedOut", Arc::default()),
        Ending::Aborted => ("ExecutionAborted", Arc::default()),
    };
    Arc::make_mut(&mut execution.history).push(HistoryEvent { at, kind, payload });
    execution.end = Some((at, ending));
}
