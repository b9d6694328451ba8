//! Turns a request into an execution. Nothing is written to a database here.

use jiff::SignedDuration;
use serde_json::Value as Json;

use crate::event::{Event, RequestType};
use crate::executions::Execution;
use crate::standing::{Phase, Standing};
use crate::turn::Turn;
use crate::vault::{self, Secrets};
use crate::verdict::Verdict;
use crate::{Continuation, Error, Provider, admission, database, reply};

/// Lambda retries a failed delivery after about one minute and three. From this age on, no retry is left.
const LAST_RETRY: SignedDuration = SignedDuration::from_secs(150);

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

    let input = serde_json::to_string(&state)?;
    let started = async {
        vault::fill(aws, event, &secrets).await?;
        provider.executions.start(&name, input).await
    };
    let Err(error) = started.await else { return Ok(()) };
    match provider.executions.describe(&name).await {
        // A duplicate, or a start whose answer was lost. Either way the execution answers.
        Ok(Some(Execution::Running)) => return Ok(()),
        Ok(Some(Execution::Ended { .. })) => return Ok(vault::empty(aws, event).await?),
        _ if error.code() == "ExecutionAlreadyExists" => return Err(error.into()),
        _ => {}
    }

    let now = aws.now();
    let standing = Standing::read(aws, event).await.ok();
    let age = standing.as_ref().map(|standing| now.duration_since(admission::issued(event, standing, now)));
    if error.is_transient() && age.is_none_or(|age| age < LAST_RETRY.min(event.timeout() - LAST_RETRY)) {
        return Err(error.into());
    }
    let mut verdict = Verdict::failure(format!("Holdfast could not start its work, and nothing was changed. {error}"));
    if event.is(RequestType::Update) && standing.is_some_and(|standing| standing.phase == Phase::RollingBack) {
        verdict = verdict.forgiven();
        database::refresh_attributes(&mut Turn { provider, state: &mut state, seen: now }).await;
    }
    let answered = answer_directly(provider, &state, &secrets, verdict).await;
    if let Err(error) = vault::empty(aws, &state.request).await {
        state.request.log("leftover", &error.to_string());
    }
    answered
}

async fn answer_directly(
    provider: &Provider,
    state: &Continuation,
    secrets: &Secrets,
    verdict: Verdict,
) -> Result<(), Error> {
    verdict.log(&state.request);
    secrets.url.put(&provider.aws, &reply::body(state, &verdict)).await.map_err(Error::Undelivered)
}
