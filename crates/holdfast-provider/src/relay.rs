//! A relay lends its hour to the request before it, and answers with that request's outcome.

use holdfast_aws::Error;
pub(crate) use holdfast_core::relay::properties;
use jiff::SignedDuration;

use crate::continuation::Role;
use crate::executions::Execution;
use crate::turn::{Progress, Turn};
use crate::verdict::Verdict;

/// A new execution may not be listed at once. One that stays unknown is too old to be kept.
const LONGEST_UNKNOWN: SignedDuration = SignedDuration::from_mins(1);

pub(crate) async fn step(turn: &mut Turn<'_>) -> Result<Progress, Error> {
    if turn.state.role() != Some(Role::Forward) {
        return Ok(Progress::Finished(Verdict::success("")));
    }
    let operation = match holdfast_core::relay::operation(&turn.state.request.properties) {
        Ok(operation) => operation,
        Err(problems) => return Ok(Progress::Finished(Verdict::refusal(&problems, false))),
    };
    let executions = &turn.provider.executions;
    let verdict = match executions.describe(&operation).await? {
        None if turn.age() < LONGEST_UNKNOWN && !turn.is_out_of_time() => {
            return Ok(turn.waiting(format!("the operation {operation} is not listed")));
        }
        None => Verdict::success("The operation ended too long ago to be known."),
        Some(Execution::Running) if !turn.is_out_of_time() => {
            return Ok(turn.waiting(format!("the operation {operation} is running")));
        }
        Some(Execution::Running) => match executions.last_step(&operation).await {
            Ok(Some(last)) => match last.outcome {
                Some(outcome) => outcome,
                None => return Ok(turn.waiting(last.status)),
            },
            Ok(None) | Err(_) => return Ok(turn.waiting(format!("the operation {operation} is running"))),
        },
        Some(Execution::Ended { outcome: Some(outcome), .. }) => outcome,
        Some(Execution::Ended { how, outcome: None }) => {
            let last = executions.last_step(&operation).await?;
            let doing = last.as_ref().map(|last| format!(" (its last status: {})", last.status)).unwrap_or_default();
            let broke_off = || {
                Verdict::failure(format!("The operation {operation} ended as {how}{doing}. Deploy again to resume."))
            };
            last.and_then(|last| last.outcome).unwrap_or_else(broke_off)
        }
    };
    Ok(Progress::Finished(verdict))
}
