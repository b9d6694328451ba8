//! A step of a request for a database.

use holdfast_aws::{Decision, Depth, Error, Outcome, Step, Write, Written};
use holdfast_core::stack::OperationStamp;
use holdfast_core::{Intent, Journal, Request, ResourceType, Tags};
use jiff::SignedDuration;

use crate::continuation::Role;
use crate::event::{Event, RequestType};
use crate::turn::{Progress, Turn};
use crate::verdict::Verdict;
use crate::{lag, vault};

pub(crate) async fn step(turn: &mut Turn<'_>) -> Result<Progress, Error> {
    let aws = &turn.provider.aws;
    let Some(admission) = turn.state.admission.clone() else { return Ok(Progress::Waiting) };
    let resource_type = match ResourceType::named(&turn.state.request.resource_type) {
        Ok(resource_type) => resource_type,
        Err(refusal) if admission.role == Role::Forward => {
            return Ok(Progress::Finished(Verdict::refusal(&[refusal], false)));
        }
        Err(_) => return Ok(Progress::Finished(Verdict::success(""))),
    };
    let Some(event) = vault::reveal(aws, &turn.state.request).await? else {
        if turn.may_read_the_past() {
            return Ok(turn.waiting(vault::UNSEEN.into()));
        }
        return Ok(Progress::Finished(Verdict::failure("The request's stored secrets were deleted while it ran.")));
    };
    let request = request(&event, resource_type, admission.role, admission.operation, admission.stack_tags);

    let journal = turn.state.journal.get_or_insert_with(|| Journal::new(turn.seen));
    let Decision { step, attributes, remaining, notes, alerts } = holdfast_aws::decide(aws, &request, journal).await;
    // A database is missing for a moment during a switchover, and its last known attributes still hold.
    if let Some(attributes) = attributes.filter(|new| new.are_complete || !turn.state.attributes.are_complete) {
        turn.state.attributes = attributes;
    }
    if let Some(alerts) = alerts {
        turn.state.alerts = alerts;
        // A step that waits asks AWS little, so it may see less far ahead than the last one that wrote.
        if turn.state.remaining.is_empty() || !matches!(step, Step::Waiting { .. }) {
            turn.state.remaining.clone_from(&remaining);
        }
    }
    let progress = match step {
        Step::Finished(Outcome::Done) if lag::is_done_too_easily(turn, &request) => {
            turn.state
                .report("waiting", "there seems to be nothing to do, but AWS may not show the latest state".into());
            Progress::Again(lag::before_finding_no_work(&event, &request) - turn.age())
        }
        Step::Finished(outcome) => Progress::Finished(verdict(turn, outcome, &notes)),
        Step::Waiting { reason, is_optional: true } if turn.is_out_of_time() => {
            Progress::Finished(Verdict::success(format!("Time is up, and {reason}. AWS carries on.")))
        }
        Step::Waiting { reason, .. } => turn.waiting(reason),
        Step::Settling => turn.waiting(turn.state.status.clone()),
        Step::Recorded | Step::Ready(_) if turn.is_out_of_time() => turn.waiting("work remains".into()),
        Step::Recorded => Progress::Again(SignedDuration::ZERO),
        Step::Ready(_) if !turn.state.has_begun_writing => {
            turn.state.has_begun_writing = true;
            Progress::Again(SignedDuration::ZERO)
        }
        Step::Ready(write) => make(turn, &request, &write).await?,
    };
    Ok(match progress {
        Progress::OutOfTime { unfinished } => {
            Progress::OutOfTime { unfinished: unfinished + &what_is_left(turn, &request, &remaining) }
        }
        other => other,
    })
}

pub(crate) fn request(
    event: &Event,
    resource_type: &'static ResourceType,
    role: Role,
    operation: OperationStamp,
    stack_tags: Tags,
) -> Request {
    let old = || resource_type.parse(&event.old_properties);
    let intent = match role {
        Role::Forward if event.is(RequestType::Create) => Intent::Create,
        Role::Forward => Intent::Update { previous: old() },
        Role::Rollback => Intent::Rollback { failed: old() },
        Role::Delete(departure) => Intent::Delete(departure),
    };
    let (id, owner, physical_id) = (event.operation(), event.owner(), event.physical_id.clone());
    Request { id, owner, operation, stack_tags, physical_id, intent, spec: resource_type.parse(&event.properties) }
}

async fn make(turn: &mut Turn<'_>, request: &Request, write: &Write) -> Result<Progress, Error> {
    if let Some(instead) = turn.confirm().await? {
        return Ok(instead);
    }
    let action = &write.action;
    let journal = turn.state.journal.get_or_insert_with(|| Journal::new(turn.seen));
    Ok(match write.make(&turn.provider.aws, request, journal).await {
        Written::Accepted => {
            turn.state.request.log("action", &action.to_string());
            turn.state.status = format!("AWS is working on the call to {action}");
            turn.state.remaining = turn.state.remaining.iter().skip(1).cloned().collect();
            Progress::Again(if write.is_followed_at_once { SignedDuration::ZERO } else { lag::SECOND_LOOK })
        }
        Written::NotNow(error) => {
            turn.state.report("waiting", format!("the call to {action} has to wait ({error})"));
            Progress::Again(lag::SECOND_LOOK.max(crate::deadline::polling_interval(turn.age())))
        }
        Written::Abandoned(error) => {
            turn.state.request.log("abandoned", &format!("could not {action}: {error}"));
            Progress::Again(SignedDuration::ZERO)
        }
        Written::Rejected(error) => {
            Progress::Finished(verdict(turn, Outcome::Failed(format!("Could not {action}. {error}")), &[]))
        }
    })
}

fn verdict(turn: &Turn<'_>, outcome: Outcome, notes: &[String]) -> Verdict {
    let state = &turn.state;
    match outcome {
        Outcome::Done => Verdict::success(notes.join(" ")),
        Outcome::Failed(reason) => Verdict::failure(reason),
        Outcome::Refused(refusals) if state.request.is(RequestType::Delete) => {
            Verdict::refusal(&refusals, state.may_have_written()).with_exits_from_delete(&state.request.logical_id)
        }
        Outcome::Refused(refusals) => Verdict::refusal(&refusals, state.may_have_written()),
    }
}

fn what_is_left(turn: &Turn<'_>, request: &Request, remaining: &[String]) -> String {
    let live = turn.state.attributes.values.get("EngineVersion").filter(|live| !live.is_empty());
    let versions = match (live, request.spec.version(), &request.intent) {
        (Some(live), Some(wanted), Intent::Update { .. }) if !live.starts_with(wanted.as_str()) => {
            format!(" The database is on {live}, and the template asks for {wanted}.")
        }
        _ => String::new(),
    };
    if remaining.is_empty() { versions } else { format!("{versions} Still to do: {}.", remaining.join("; ")) }
}

/// Observes the database for an answer that succeeds without a step. It writes nothing, so it needs no admission.
pub(crate) async fn refresh_attributes(turn: &mut Turn<'_>) {
    let event = &turn.state.request;
    let Ok(resource_type) = ResourceType::named(&event.resource_type) else { return };
    if event.is(RequestType::Update) {
        let request = request(event, resource_type, Role::Rollback, OperationStamp(0), Tags::new());
        let journal = Journal::new(turn.seen);
        if let Ok(survey) =
            Box::pin(holdfast_aws::survey(&turn.provider.aws, &request, &journal, Depth::NextAction)).await
        {
            turn.state.attributes = survey.attributes;
        }
    }
}
