//! Ties a request to the stack operation that sent it, and lets it write only while that operation runs.

use holdfast_aws::stacks::{self, is_running};
use holdfast_aws::{Aws, Error};
use holdfast_core::{Departure, Request};
use jiff::{SignedDuration, Timestamp};

use crate::continuation::{Admission, Role};
use crate::direction::is_the_rollback;
use crate::event::{Event, RequestType};
use crate::lag;
use crate::stack_state::{Phase, StackState};

/// Lambda drops an event after six hours, so an older signature tells nothing about this delivery.
const OLDEST_SIGNATURE: SignedDuration = SignedDuration::from_hours(7);
/// Lambda's two retries of a failed delivery are over by then.
const LATEST_RETRY: SignedDuration = SignedDuration::from_mins(4);

/// Whether a request may go on.
pub(crate) enum Ruling<T> {
    Proceed(T),
    /// The stack shows no operation that the request could belong to. That may be a stale read.
    NoOperation,
    /// What the stack shows may be from before the request, and would give it the wrong role. Look again at this age.
    TooSoonToTell(SignedDuration),
    /// It was admitted on a stale read, under the operation before its own.
    Misplaced,
    /// It is too late, and fails without a further write.
    Overtaken(&'static str),
    /// It succeeds without a write, since failing it could strand the stack.
    Excused(String),
}

pub(crate) const BY_ROLLBACK: &str = "The stack is rolling back, so this request stopped.";
const BY_LATER_OPERATION: &str = "A later operation on the stack has overtaken this request, so it stopped.";

/// `seen` is when the request's first step ran. `can_wait` says that there is time for a later look.
pub(crate) async fn admit(
    aws: &Aws,
    event: &Event,
    seen: Timestamp,
    can_wait: bool,
) -> Result<Ruling<Admission>, Error> {
    let age = aws.now().duration_since(seen);
    let stack = StackState::read(aws, event).await?;
    let begun = Timestamp::from_millisecond(stack.operation.0).unwrap_or_default();
    if lag::is_clearly_after(begun, signed(event, seen).unwrap_or(seen)) && stack.phase != Phase::AtRest {
        return Ok(Ruling::Overtaken(BY_LATER_OPERATION));
    }
    let (has_idle_root, changed) = (stack.has_idle_root, stack.resource.as_ref().and_then(|it| it.changed));
    let ruling = rule(aws, event, stack, seen).await?;
    let believable_at = match &ruling {
        Ruling::NoOperation => return Ok(ruling),
        Ruling::Excused(_) if event.is_for_relay() => SignedDuration::ZERO,
        // An Update that was cancelled passes for the rollback while the template is shown as it was before. So the
        // lag counts from the resource's last change, which for the true rollback is its own start.
        Ruling::Proceed(admission @ Admission { role: Role::Rollback, .. }) if !has_idle_root => {
            let head_start = changed.map_or(SignedDuration::ZERO, |changed| changed.max(seen).duration_since(seen));
            head_start + lag::before_admission(aws, event, admission, age - head_start).await?
        }
        Ruling::Proceed(admission) if !has_idle_root => lag::before_admission(aws, event, admission, age).await?,
        Ruling::Proceed(Admission { role: Role::Delete(_), .. }) => lag::BEFORE_A_NESTED_DELETE,
        _ => lag::longest(event),
    };
    Ok(if can_wait && age < believable_at { Ruling::TooSoonToTell(believable_at) } else { ruling })
}

/// What the request is, if the stack stands as it shows.
async fn rule(aws: &Aws, event: &Event, stack: StackState, seen: Timestamp) -> Result<Ruling<Admission>, Error> {
    let role = match (event.request_type, stack.phase) {
        (_, Phase::AtRest) | (None, _) => return Ok(Ruling::NoOperation),
        (Some(RequestType::Delete), Phase::RollingBack) => Role::Delete(Departure::CreateRolledBack),
        (Some(RequestType::Delete), Phase::Deleting) => Role::Delete(Departure::StackDeleted),
        (Some(RequestType::Delete), Phase::Advancing | Phase::CleaningUp)
            if is_still_wanted(aws, event, &stack).await? =>
        {
            let name = event.physical_id.as_ref().filter(|id| !id.starts_with(Request::NOT_CREATED));
            let kept = name.unwrap_or(&event.logical_id);
            return Ok(Ruling::Excused(format!(
                "The template still declares this resource, so {kept} was not deleted."
            )));
        }
        (Some(RequestType::Delete), _) => Role::Delete(Departure::LeftTemplate),
        (Some(_), Phase::Advancing) => Role::Forward,
        (Some(RequestType::Create), Phase::RollingBack) => return Ok(Ruling::Overtaken(BY_ROLLBACK)),
        (Some(RequestType::Update), Phase::RollingBack) if is_rolled_back(aws, event, &stack, seen).await? => {
            return Ok(Ruling::Excused(BY_ROLLBACK.into()));
        }
        (Some(RequestType::Update), Phase::RollingBack) => Role::Rollback,
        (Some(_), Phase::CleaningUp | Phase::Deleting | Phase::Detaching) => return Ok(Ruling::NoOperation),
    };
    let issued = issued(event, &stack, seen);
    let StackState { operation, operation_id, stack_tags, .. } = stack;
    Ok(Ruling::Proceed(Admission { role, operation, operation_id, stack_tags, issued, confirmed: aws.now() }))
}

/// Whether the admitted operation is still the running one.
pub(crate) async fn confirm(
    aws: &Aws,
    event: &Event,
    admission: &Admission,
    seen: Timestamp,
) -> Result<Ruling<()>, Error> {
    let StackState { phase, operation, operation_id, .. } = StackState::read(aws, event).await?;
    // Where there are ids they decide. Times then only put two different operations in order.
    let has_same_id = operation_id.zip(admission.operation_id.as_ref()).map(|(shown, admitted)| shown == *admitted);
    let operation = if has_same_id == Some(true) { admission.operation } else { operation };
    let is_same = has_same_id.unwrap_or(operation == admission.operation);
    Ok(match (admission.role, phase) {
        (Role::Forward, Phase::RollingBack) if operation.0 >= admission.operation.0 => Ruling::Overtaken(BY_ROLLBACK),
        _ if admission.is_in_doubt(seen)
            && (admission.operation.0 + 1..=seen.as_millisecond()).contains(&operation.0) =>
        {
            Ruling::Misplaced
        }
        _ if operation.0 > admission.operation.0 => Ruling::Overtaken(BY_LATER_OPERATION),
        (Role::Forward, Phase::Advancing) | (Role::Rollback, Phase::RollingBack) if is_same => Ruling::Proceed(()),
        (Role::Delete(_), phase) if is_same && phase != Phase::AtRest => Ruling::Proceed(()),
        _ => Ruling::NoOperation,
    })
}

/// When CloudFormation began to wait. A delivery can be late, and the deadline must allow for that.
pub(crate) fn issued(event: &Event, stack: &StackState, seen: Timestamp) -> Timestamp {
    let begun = stack.resource.as_ref().filter(|resource| is_running(&resource.status)).and_then(|it| it.changed);
    signed(event, seen)
        .or(begun.filter(|begun| seen.duration_since(*begun) < LATEST_RETRY))
        .map_or(seen, |issued| issued.min(seen))
}

pub(crate) fn signed(event: &Event, seen: Timestamp) -> Option<Timestamp> {
    event.signed.filter(|signed| seen.duration_since(*signed) < OLDEST_SIGNATURE)
}

/// Where the template cannot tell, the resource's status can: it has moved on from a request that is rolled back.
async fn is_rolled_back(aws: &Aws, event: &Event, stack: &StackState, seen: Timestamp) -> Result<bool, Error> {
    let has_moved_on = stack.resource.as_ref().zip(signed(event, seen)).is_some_and(|(resource, signed)| {
        let is_later = |changed| {
            if is_running(&resource.status) {
                lag::is_clearly_after(changed, signed)
            } else {
                changed > signed + SignedDuration::from_secs(1)
            }
        };
        resource.changed.is_some_and(is_later)
    });
    Ok(is_the_rollback(aws, event).await?.map_or(has_moved_on, |is_the_rollback| !is_the_rollback))
}

/// With rollback disabled, the retry of a failed Create begins with a Delete, which the stack shows like any other.
async fn is_still_wanted(aws: &Aws, event: &Event, stack: &StackState) -> Result<bool, Error> {
    if stack.cleans_up(event.physical_id.as_deref()) {
        return Ok(false);
    }
    Ok(!matches!(stacks::declarations(aws, &event.stack_id).await?.get(&event.logical_id), Ok(None)))
}
