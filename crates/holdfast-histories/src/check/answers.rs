//! Every request gets one well-formed answer in time, and neither a rollback nor a permission fails.

use holdfast_sim::{Event, StackStatus};

use super::Property::{AnswersComeInTime, RollbacksSucceed, TheRoleSuffices};
use super::asked::{Asked, Verb};
use super::{Case, Violation};
use crate::passing_errors::TAG_NOT_CACHED;

/// CloudFormation's limit, in bytes.
const LARGEST_REPLY: usize = 4096;

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let mut violations = Vec::new();
    for asked in &case.requests {
        let at = asked.request.at;
        violations.extend(flaw(asked).map(|flaw| AnswersComeInTime.broken(at, format!("{asked} {flaw}"))));
        if let Some(answer) = asked.answer.as_ref().filter(|answer| is_denial(answer.reason())) {
            violations.push(TheRoleSuffices.broken(answer.at, format!("{asked} says: {}", answer.reason())));
        }
        let is_rollback = asked.verb() == Verb::Update && asked.request.rolling_back;
        if let Some(answer) = asked.answer.as_ref().filter(|answer| is_rollback && !answer.is_success) {
            violations.push(RollbacksSucceed.broken(answer.at, format!("{asked} failed: {}", answer.reason())));
        }
    }
    for entry in &case.evidence.record.timeline {
        if let Event::Stack { stack, status: status @ StackStatus::UpdateRollbackFailed, .. } = &entry.event {
            violations.push(RollbacksSucceed.broken(entry.at, format!("{stack} ended in {status}")));
        }
    }
    violations
}

/// A denial that the history injected says nothing about the role.
fn is_denial(reason: &str) -> bool {
    reason.contains("AccessDenied") && !reason.contains(TAG_NOT_CACHED)
}

fn flaw(asked: &Asked<'_>) -> Option<&'static str> {
    let Some(answer) = &asked.answer else { return Some("was never answered") };
    let (event, replies) = (&asked.request.event, &asked.request.replies);
    let renames = asked.verb() == Verb::Update && answer.body["PhysicalResourceId"] != event["PhysicalResourceId"];
    let flaws = [
        (answer.at >= asked.request.deadline, "was answered too late"),
        (replies.iter().any(|reply| reply.body != replies[0].body), "got two different answers"),
        (replies[0].body.len() > LARGEST_REPLY, "got an answer that is too long"),
        (!answer.is_success && answer.reason().is_empty(), "failed without a reason"),
        (renames, "changed the physical id, which makes CloudFormation delete the old one"),
    ];
    flaws.into_iter().find_map(|(is_so, flaw)| is_so.then_some(flaw))
}
