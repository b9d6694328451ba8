//! How long a request waits before it believes what its stack shows.
//!
//! A read of a stack may be [`LONGEST_STALE_READ`] behind, and so show an earlier operation or an earlier phase.
//! Once the request is that old, no read is from before it. Until then, it acts on a read only where being wrong costs
//! nothing but time:
//!
//! - A request that came just as an operation began belongs to that operation, and goes forward.
//! - Any other Update goes forward too, unless it would do what a rollback must not. Its failure waits.
//! - A rollback goes ahead if the same request, going forward, would have nothing to do.
//! - A stack that is being deleted sends nothing but Deletes, and a relay writes nothing.
//!
//! A read of the database can be as far behind. So a request that finds its work already done looks once more.

use holdfast_aws::{Aws, Depth, Error};
use holdfast_core::staleness::{LONGEST_STALE_READ, affordable_lag};
use holdfast_core::{Action, Departure, Intent, Journal, Next, Request, ResourceType, STALE_READ};
use jiff::{SignedDuration, Timestamp};

use crate::continuation::{Admission, Role};
use crate::event::{Event, RequestType};
use crate::turn::Turn;
use crate::{database, vault};

/// CloudFormation reaches its first resources within this time. It does not end one deployment and begin another in it.
const START_OF_OPERATION: SignedDuration = SignedDuration::from_secs(10);

/// A second look that comes this long after a write, or after a first look, commonly shows what that one could not.
pub(crate) const SECOND_LOOK: SignedDuration = STALE_READ;

/// A root that shows no operation makes the Delete before a retry look like the removal of the nested stack. That
/// mistake would lose data, so no `ServiceTimeout` shortens this wait.
pub(crate) const BEFORE_A_NESTED_DELETE: SignedDuration = LONGEST_STALE_READ;

/// Whether even a read with no more than the common lag may show the time before a request of this age.
pub(crate) fn is_young(age: SignedDuration) -> bool {
    age < STALE_READ
}

/// Whether a stack's time is so long after a request was sent that it must belong to something later.
pub(crate) fn is_clearly_after(shown: Timestamp, sent: Timestamp) -> bool {
    shown > sent + STALE_READ
}

/// The age from which a request believes any read.
pub(crate) fn longest(event: &Event) -> SignedDuration {
    affordable_lag(event.timeout())
}

/// The age from which a request may take on this admission.
pub(crate) async fn before_admission(
    aws: &Aws,
    event: &Event,
    admission: &Admission,
    age: SignedDuration,
) -> Result<SignedDuration, Error> {
    let at_once = SignedDuration::ZERO;
    Ok(match admission.role {
        _ if event.is_for_relay() || age >= longest(event) => at_once,
        Role::Delete(Departure::StackDeleted) => at_once,
        // A Create asks about much that was made just before it.
        Role::Forward if event.is(RequestType::Create) && admission.came_at_the_start() => STALE_READ,
        Role::Forward if admission.came_at_the_start() => at_once,
        Role::Forward if event.is(RequestType::Update) => match look_forward(aws, event, admission).await? {
            Some((request, actions)) if !involves_adoption(&request) && !actions.iter().any(Action::removes_a_part) => {
                at_once
            }
            _ => longest(event),
        },
        Role::Rollback if age < STALE_READ => STALE_READ,
        Role::Rollback if look_forward(aws, event, admission).await?.is_some_and(|(_, it)| it.is_empty()) => STALE_READ,
        Role::Forward | Role::Rollback | Role::Delete(_) => longest(event),
    })
}

/// The age from which a request that was admitted to go forward may fail.
pub(crate) fn before_failure(event: &Event, admission: &Admission) -> SignedDuration {
    if admission.came_at_the_start() { STALE_READ } else { longest(event) }
}

/// The age from which a request believes that it has nothing to do.
pub(crate) fn before_finding_no_work(event: &Event, request: &Request) -> SignedDuration {
    // A Create that was not answered can make its database for one stale read after its rollback began.
    let follows_a_running_create =
        matches!(request.intent, Intent::Delete(Departure::CreateRolledBack)) && !request.follows_a_refused_create();
    longest(event) + if follows_a_running_create { STALE_READ } else { SignedDuration::ZERO }
}

/// Whether a request that should have had work found none, while a read may still be from an earlier deployment.
pub(crate) fn is_done_too_easily(turn: &Turn<'_>, request: &Request) -> bool {
    let expected_work = match &request.intent {
        Intent::Update { previous } => request.spec.differs_reversibly_from(previous),
        // A Delete that keeps its own database raises an alert. One that is not its own may be an earlier namesake.
        Intent::Delete(_) => turn.state.alerts.is_empty(),
        // The database that it found may be one that the last deployment has deleted.
        Intent::Create => true,
        Intent::Rollback { .. } => false,
    };
    let can_look_again = turn.age() < before_finding_no_work(&turn.state.request, request) && !turn.is_out_of_time();
    // A write that was only announced may never have been made.
    expected_work && can_look_again && !turn.state.journal.as_ref().is_some_and(Journal::has_attempted)
}

impl Admission {
    fn came_at_the_start(&self) -> bool {
        self.issued.as_millisecond() - self.operation.0 <= START_OF_OPERATION.as_secs() * 1000
    }

    /// Whether every look at the stack so far may have shown it as it was before `seen`.
    pub(crate) fn is_in_doubt(&self, seen: Timestamp) -> bool {
        self.confirmed.duration_since(seen) < LONGEST_STALE_READ
    }
}

/// An Update as a forward request, and the actions that it would take. `None` if it would fail, or there is no telling.
async fn look_forward(
    aws: &Aws,
    event: &Event,
    admission: &Admission,
) -> Result<Option<(Request, Vec<Action>)>, Error> {
    let looked = async {
        let (Ok(kind), Some(event)) = (ResourceType::named(&event.resource_type), vault::reveal(aws, event).await?)
        else {
            return Ok(None);
        };
        let request = database::request(&event, kind, Role::Forward, admission.operation, admission.stack_tags.clone());
        let journal = Journal::beyond_doubt(aws.now());
        let actions =
            match Box::pin(holdfast_aws::survey(aws, &request, &journal, Depth::EveryAction)).await?.plan?.next {
                Next::Act(actions) => actions,
                Next::Wait(waiting) => waiting.then,
                Next::Done => Vec::new(),
                Next::Refuse(_) | Next::Fail(_) => return Ok(None),
            };
        Ok(Some((request, actions)))
    };
    looked.await.or_else(|error: Error| if error.is_transient() { Err(error) } else { Ok(None) })
}

/// A claim is dated by the stack's operation, and a rollback hands back what that operation claimed.
fn involves_adoption(request: &Request) -> bool {
    request.spec.adopts() || matches!(&request.intent, Intent::Update { previous } if previous.adopts())
}
