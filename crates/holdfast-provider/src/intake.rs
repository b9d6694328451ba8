//! Turns a request into an execution. Nothing is written to a database here.

use std::time::Duration;

use aws_smithy_async::rt::sleep::AsyncSleep;
use jiff::SignedDuration;
use serde_json::Value as Json;

use crate::event::{Event, RequestType};
use crate::executions::Execution;
use crate::stack_state::{Phase, StackState};
use crate::turn::Turn;
use crate::vault::{self, Secrets};
use crate::verdict::Verdict;
use crate::{Continuation, Error, Provider, admission, database, lag, notification, reply};

/// Lambda retries a failed delivery after about one minute and three. From this age on, no retry is left.
const LAST_RETRY: SignedDuration = SignedDuration::from_secs(150);
/// Outlasts a burst of throttling, which would otherwise cost one of Lambda's two retries.
const PAUSES: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];

pub(crate) async fn accept(provider: &Provider, input: Json) -> Result<(), Error> {
    let (event, secrets) = Event::read(input)?;
    let mut state = Continuation::new(event);
    if let Some(field) = state.request.missing_field() {
        return answer_directly(
            provider,
            &state,
            &secrets,
            Verdict::failure(format!("The request has no valid {field}.")),
        )
        .await;
    }
    let (aws, event, name) = (&provider.aws, &state.request, state.request.operation());
    event.log(
        "received",
        &format!("{} of {}", event.request_type.map(|it| format!("{it:?}")).unwrap_or_default(), event.resource_type),
    );

    // A duplicate must not fill the vault again, since the execution may be past emptying it.
    match provider.executions.describe(&name).await {
        Ok(Some(Execution::Running)) => return Ok(()),
        Ok(Some(Execution::Ended { .. })) => return Ok(vault::empty(aws, event).await?),
        Ok(None) | Err(_) => {}
    }
    let Err(error) = start(provider, event, &secrets, &serde_json::to_string(&state)?).await else { return Ok(()) };
    let is_duplicate = error.code() == "ExecutionAlreadyExists";
    let mut execution = provider.executions.describe(&name).await;
    // That read was stale, and this may be Lambda's last retry.
    if let (true, Ok(None), Some(sleep)) = (is_duplicate, &execution, aws.config().sleep_impl()) {
        sleep.sleep(lag::SECOND_LOOK.unsigned_abs()).await;
        execution = provider.executions.describe(&name).await;
    }
    match execution {
        Ok(Some(Execution::Ended { .. })) => return Ok(vault::empty(aws, event).await?),
        // The execution answers. It may have ended unseen, so Lambda's retry looks at the vault once more.
        Ok(Some(Execution::Running)) => return Err(error.into()),
        _ if is_duplicate => return Err(error.into()),
        _ => {}
    }

    let now = aws.now();
    let stack = StackState::read(aws, event).await.ok();
    let age = stack.as_ref().map(|stack| now.duration_since(admission::issued(event, stack, now)));
    if error.is_transient() && age.is_none_or(|age| age < LAST_RETRY.min(event.timeout() - LAST_RETRY)) {
        return Err(error.into());
    }
    let mut verdict = Verdict::failure(format!("Holdfast could not start its work, and nothing was changed. {error}"));
    if event.is(RequestType::Update) && stack.is_some_and(|stack| stack.phase == Phase::RollingBack) {
        verdict = verdict.into_incomplete_rollback();
        database::refresh_attributes(&mut Turn { provider, state: &mut state, seen: now }).await;
    }
    let answered = answer_directly(provider, &state, &secrets, verdict).await;
    if let Err(error) = vault::empty(aws, &state.request).await {
        state.request.log("leftover", &error.to_string());
    }
    answered
}

async fn start(provider: &Provider, event: &Event, secrets: &Secrets, input: &str) -> Result<(), holdfast_aws::Error> {
    let (sleep, mut pauses) = (provider.aws.config().sleep_impl(), PAUSES.into_iter());
    loop {
        let started = async {
            vault::fill(&provider.aws, event, secrets).await?;
            provider.executions.start(&event.operation(), input.into()).await
        };
        match (started.await, &sleep, pauses.next()) {
            (Err(error), Some(sleep), Some(pause)) if error.is_transient() => sleep.sleep(pause).await,
            (started, ..) => return started,
        }
    }
}

async fn answer_directly(
    provider: &Provider,
    state: &Continuation,
    secrets: &Secrets,
    verdict: Verdict,
) -> Result<(), Error> {
    verdict.log(&state.request);
    let sent = secrets.url.put(&provider.aws, &reply::body(state, &verdict)).await;
    notification::publish(provider, state, verdict.alert().as_slice()).await;
    sent.map_err(Error::Undelivered)
}
