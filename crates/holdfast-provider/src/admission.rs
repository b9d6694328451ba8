//! Ties a request to the stack operation that sent it, and lets it write only while that operation runs.

use holdfast_aws::stacks::{self, is_running};
use holdfast_aws::{Aws, Error};
use holdfast_core::{Departure, STALE_READ};
use jiff::{SignedDuration, Timestamp};

use crate::continuation::{Admission, Role};
use crate::direction::is_the_rollback;
use crate::event::{Event, RequestType};
use crate::standing::{Phase, Standing};

/// Lambda drops an event after six hours, so an older signature tells nothing about this delivery.
const OLDEST_SIGNATURE: SignedDuration = SignedDuration::from_hours(7);
/// Lambda's two retries of a failed delivery are over by then.
const LATEST_RETRY: SignedDuration = SignedDuration::from_mins(4);

/// Whether a request may go on.
pub(crate) enum Ruling<T> {
    Proceed(T),
    /// The stack shows no operation that the request could belong to. That may be a stale read.
    Adrift,
    /// What the stack shows may be from before the request, and would give it the wrong role.
    TooSoonToTell,
    /// It was admitted on a stale read, under the operation before its own.
    Misplaced,
    /// It is too late, and fails without a further write.
    Overtaken(&'static str),
    /// It succeeds without a write, since failing it could strand the stack.
    Excused(&'static str),
}

pub(crate) const BY_ROLLBACK: &str = "The stack is rolling back, so this request stopped.";
const BY_LATER_OPERATION: &str = "A later operation on the stack has overtaken this request, so it stopped.";

/// `seen` is when the request's first step ran. `may_be_stale` says that a read can still be older than that.
pub(crate) async fn admit(
    aws: &Aws,
    event: &Event,
    seen: Timestamp,
    may_be_stale: bool,
) -> Result<Ruling<Admission>, Error> {
    let standing = Standing::read(aws, event).await?;
    let issued = issued(event, &standing, seen);
    let is_older_than_operation =
        signed(event, seen).is_some_and(|signed| (signed + STALE_READ).as_millisecond() < standing.operation.0);
    let role = match (event.request_type, standing.phase) {
        (_, Phase::AtRest) | (None, _) => return Ok(Ruling::Adrift),
        _ if is_older_than_operation => return Ok(Ruling::Overtaken(BY_LATER_OPERATION)),
        _ if may_be_stale && !is_safe_to_believe(event, standing.phase) => return Ok(Ruling::TooSoonToTell),
        (Some(RequestType::Delete), Phase::RollingBack) => Role::Delete(Departure::CreateRolledBack),
        (Some(RequestType::Delete), Phase::Deleting) => Role::Delete(Departure::StackDeleted),
        (Some(RequestType::Delete), Phase::Advancing | Phase::CleaningUp)
            if is_stray_delete(aws, event, &standing).await? =>
        {
            return Ok(Ruling::Excused("The template still declares this resource, so nothing was deleted."));
        }
        (Some(RequestType::Delete), _) => Role::Delete(Departure::LeftTemplate),
        (Some(_), Phase::Advancing) => Role::Forward,
        (Some(RequestType::Create), Phase::RollingBack) => return Ok(Ruling::Overtaken(BY_ROLLBACK)),
        (Some(RequestType::Update), Phase::RollingBack) if is_rolled_back(aws, event, &standing, seen).await? => {
            return Ok(Ruling::Excused(BY_ROLLBACK));
        }
        (Some(RequestType::Update), Phase::RollingBack) => Role::Rollback,
        (Some(_), Phase::CleaningUp | Phase::Deleting | Phase::Detaching) => return Ok(Ruling::Adrift),
    };
    let Standing { operation, stack_tags, .. } = standing;
    Ok(Ruling::Proceed(Admission { role, operation, stack_tags, issued, confirmed: aws.now() }))
}

/// Whether to act on a phase that may have ended. A stack that is being deleted sends nothing else, an Update that is
/// misread is found out before that matters, and a relay writes nothing. A Create would record the wrong operation as
/// its database's origin, and any other mistake could remove a database that was to be kept.
fn is_safe_to_believe(event: &Event, phase: Phase) -> bool {
    let is_expected = match event.request_type {
        Some(RequestType::Delete) => phase == Phase::Deleting,
        Some(RequestType::Update) => phase == Phase::Advancing,
        _ => false,
    };
    is_expected || event.is_for_relay()
}

/// Whether the admitted operation is still the running one.
pub(crate) async fn confirm(
    aws: &Aws,
    event: &Event,
    admission: &Admission,
    seen: Timestamp,
) -> Result<Ruling<()>, Error> {
    let Standing { phase, operation, .. } = Standing::read(aws, event).await?;
    let is_same = operation == admission.operation;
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
        _ => Ruling::Adrift,
    })
}

/// When CloudFormation began to wait. A delivery can be late, and the deadline must allow for that.
pub(crate) fn issued(event: &Event, standing: &Standing, seen: Timestamp) -> Timestamp {
    let begun = standing.resource.as_ref().filter(|resource| is_running(&resource.status)).and_then(|it| it.changed);
    signed(event, seen)
        .or(begun.filter(|begun| seen.duration_since(*begun) < LATEST_RETRY))
        .map_or(seen, |issued| issued.min(seen))
}

fn signed(event: &Event, seen: Timestamp) -> Option<Timestamp> {
    event.signed.filter(|signed| seen.duration_since(*signed) < OLDEST_SIGNATURE)
}

/// Where the template cannot tell, the resource's status can: it has moved on from a request that is rolled back.
async fn is_rolled_back(aws: &Aws, event: &Event, standing: &Standing, seen: Timestamp) -> Result<bool, Error> {
    let has_moved_on = standing.resource.as_ref().zip(signed(event, seen)).is_some_and(|(resource, signed)| {
        let margin = if is_running(&resource.status) { STALE_READ } else { SignedDuration::from_secs(1) };
        resource.changed.is_some_and(|changed| changed > signed + margin)
    });
    Ok(is_the_rollback(aws, event).await?.map_or(has_moved_on, |is_the_rollback| !is_the_rollback))
}

async fn is_stray_delete(aws: &Aws, event: &Event, standing: &Standing) -> Result<bool, Error> {
    if standing.shows_resource_as("DELETE_IN_PROGRESS") {
        return Ok(false);
    }
    Ok(!matches!(stacks::declarations(aws, &event.stack_id).await?.get(&event.logical_id), Ok(None)))
}
