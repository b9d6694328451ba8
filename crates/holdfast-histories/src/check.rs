//! The checker. It knows the promise and the stored tags, and nothing of how the provider works.

mod answers;
mod asked;
mod data;
mod foresight;
mod interruptions;
mod leftovers;
mod live;
mod ownership;
mod queued;
mod refusals;
mod secrets;
mod truth;
mod unseen;
mod version;

use std::fmt;
use std::time::Duration;

pub(crate) use asked::Asked;
use holdfast_sim::{Account, Call, Caller, Service, StackStatus};
use serde_json::Value;

use self::asked::Verb;
use crate::evidence::{Evidence, Moment, NoteKind, Operation};
use crate::timeline::clock;

/// A part of the promise.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Property {
    DataIsKept,
    NothingForeignIsWritten,
    QueuedChangesWait,
    InterruptionsWait,
    RefusalsWriteNothing,
    AnswersComeInTime,
    SuccessIsTrue,
    RollbacksSucceed,
    TheRoleSuffices,
    PlansComeTrue,
    SecretsStayHidden,
    LeftoversAreReported,
}

/// A breach of the promise.
#[derive(Clone, Debug)]
pub struct Violation {
    pub property: Property,
    /// From the start of the history.
    pub at: Duration,
    pub detail: String,
}

impl Property {
    fn broken(self, at: Duration, detail: impl Into<String>) -> Violation {
        Violation { property: self, at, detail: detail.into() }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} is broken at {}: {}", self.property, clock(self.at), self.detail)
    }
}

pub(crate) fn all(evidence: &Evidence) -> Vec<Violation> {
    let case = Case { evidence, requests: evidence.record.requests.iter().map(Asked::new).collect() };
    let checks = [
        data::check,
        ownership::check,
        queued::check,
        interruptions::check,
        refusals::check,
        answers::check,
        truth::check,
        foresight::check,
        secrets::check,
        leftovers::check,
    ];
    let mut violations: Vec<_> = checks.iter().flat_map(|check| check(&case)).collect();
    violations.sort_by_key(|violation| violation.at);
    violations
}

/// The evidence, and the questions that several checks put to it.
struct Case<'a> {
    evidence: &'a Evidence,
    requests: Vec<Asked<'a>>,
}

impl<'a> Case<'a> {
    fn calls(&self) -> impl DoubleEndedIterator<Item = &'a Call> {
        self.evidence.record.calls.iter().map(|served| &served.call)
    }

    fn request_behind(&self, call: &Call) -> Option<&Asked<'a>> {
        let Caller::Function { request_id, .. } = &call.caller else { return None };
        self.requests.iter().find(|asked| asked.id() == request_id)
    }

    /// Every write to a database that the function tried, with its request.
    fn attempts(&self) -> impl Iterator<Item = (&Asked<'a>, &'a Moment)> {
        let writes = self.evidence.moments.iter().filter(|moment| moment.call.service.holds_databases());
        writes.filter_map(|moment| Some((self.request_behind(&moment.call)?, moment)))
    }

    /// The writes of a request that AWS accepted.
    fn writes_of(&self, asked: &Asked<'_>) -> impl Iterator<Item = &'a Call> {
        self.evidence.record.database_writes().filter(|call| asked.made(call))
    }

    /// The account when the request's answer arrived.
    fn account_at_answer(&self, asked: &Asked<'_>) -> Option<&'a Account> {
        let at = asked.answer.as_ref()?.at;
        let is_the_reply = |call: &Call| call.service == Service::S3 && call.at == at && asked.made(call);
        self.evidence.moments.iter().find(|moment| is_the_reply(&moment.call)).map(|moment| &moment.account)
    }

    /// Whether CloudFormation still waited when the answer came. After a cancellation nobody reads it.
    fn is_awaited(&self, asked: &Asked<'_>) -> bool {
        let status = self.account_at_answer(asked).and_then(|it| it.stack(asked.stack_id())).map(|it| it.status);
        let is_in_time =
            self.operation_of(asked).zip(asked.answer.as_ref()).is_some_and(|(it, answer)| answer.at <= it.ended);
        is_in_time && matches!(status, Some(StackStatus::CreateInProgress | StackStatus::UpdateInProgress))
    }

    /// The stack's latest operation by that time.
    fn operation_at(&self, stack_id: &str, at: Duration) -> Option<&'a Operation> {
        self.evidence.operations.iter().rfind(|it| it.stack_id == stack_id && it.began <= at)
    }

    fn operation_of(&self, asked: &Asked<'_>) -> Option<&'a Operation> {
        self.operation_at(asked.stack_id(), asked.request.at)
    }

    /// Whether this is the Delete with which CloudFormation begins to retry a resource, or its nested stack.
    fn precedes_a_retry(&self, asked: &Asked<'_>) -> bool {
        let is_retried = self.operation_of(asked).is_some_and(|it| {
            // The parent still declares the nested stack, yet deletes it.
            let stack = it.account.stack(&it.stack_id).map(|stack| stack.status);
            let is_deleted = matches!(stack, Some(StackStatus::DeleteComplete | StackStatus::DeleteFailed));
            it.new["Resources"][asked.logical_id()].is_object()
                || (is_deleted && !it.is_of_a_root() && !it.new.is_null())
        });
        asked.verb() == Verb::Delete && !asked.request.rolling_back && is_retried
    }

    /// The templates that a stack may have shown at that time.
    fn templates_at(&self, stack_id: &str, at: Duration) -> Vec<&'a Value> {
        match self.operation_at(stack_id, at) {
            Some(it) if at <= it.ended => vec![&it.old, &it.new],
            Some(it) => vec![it.template_afterwards()],
            None => vec![&Value::Null],
        }
    }

    /// The name of a request's database: the declared one, or else the one under which its resource created one. An
    /// Update cannot rename, so there the physical id counts.
    fn database_name(&self, asked: &Asked<'a>) -> Option<&'a str> {
        if asked.verb() == Verb::Update {
            return asked.request.event["PhysicalResourceId"].as_str();
        }
        asked.declared_name().or_else(|| {
            let mut creations = self.attempts().filter(|(other, moment)| {
                other.is_for_the_same_resource(asked) && other.declared_name().is_none() && live::creates(&moment.call)
            });
            creations.find_map(|(_, moment)| live::subject(&moment.call))
        })
    }

    /// Whether anything of this kind happened in that time.
    fn saw(&self, kind: NoteKind, during: std::ops::RangeInclusive<Duration>) -> bool {
        self.evidence.notes.iter().any(|note| note.kind == kind && during.contains(&note.at))
    }
}
