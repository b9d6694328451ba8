//! One step: it is short, never sleeps, and can be repeated or killed at any point.

use holdfast_core::staleness::{self, Hold};
use holdfast_core::{Action, Alert, Attributes, Intent, Journal, Next, Plan, Refusal, Request, Secret, WaitReason};
use jiff::Timestamp;

use crate::{Aws, Depth, Error, Remedy, carry_out, survey};

#[derive(Debug)]
pub struct Decision {
    pub step: Step,
    /// `None` if the database could not be observed.
    pub attributes: Option<Attributes>,
    /// The actions that remain, as far as they are known.
    pub remaining: Vec<String>,
    pub notes: Vec<String>,
    /// `None` if this step made no plan, so that what an earlier one found still stands.
    pub alerts: Option<Vec<Alert>>,
}

#[derive(Debug)]
pub enum Step {
    /// The caller makes this write, if the request is still wanted.
    Ready(Box<Write>),
    /// The journal has something new, which must be stored before the next write.
    Recorded,
    /// The last write may not show yet.
    Settling,
    /// `is_optional`: the request has done its part, and may succeed if time runs out.
    Waiting {
        reason: String,
        is_optional: bool,
    },
    Finished(Outcome),
}

#[derive(Debug)]
pub enum Outcome {
    Done,
    Refused(Vec<Refusal>),
    Failed(String),
}

#[derive(Debug)]
pub struct Write {
    pub action: Action,
    /// The next write does not depend on this one, and can follow without a pause.
    pub is_followed_at_once: bool,
    secrets: Vec<Secret>,
}

#[derive(Debug)]
pub enum Written {
    Accepted,
    /// It may or may not have taken effect. The next look tells.
    NotNow(Error),
    /// A rollback goes on without it.
    Abandoned(Error),
    Rejected(Error),
}

/// Looks at AWS and says what to do now.
pub async fn decide(aws: &Aws, request: &Request, journal: &mut Journal) -> Decision {
    let only = |step| Decision { step, attributes: None, remaining: Vec::new(), notes: Vec::new(), alerts: None };
    let found = match survey(aws, request, journal, Depth::NextAction).await {
        Ok(found) => found,
        Err(error) => return only(obstructed(request, &error, journal, aws.now())),
    };
    // A Delete has several names to try, and the right one may not show yet.
    if found.is_own || !matches!(request.intent, Intent::Delete(_)) {
        journal.name = Some(found.name);
    }
    let attributes = Some(found.attributes);
    match staleness::hold(found.plan.as_ref().ok().map(|plan| &plan.next), journal, aws.now()) {
        Some(Hold::Settling) => return Decision { attributes, ..only(Step::Settling) },
        Some(Hold::Doubt(reason)) => {
            return Decision { attributes, ..only(Step::Waiting { reason, is_optional: false }) };
        }
        None => {}
    }
    let Plan { next, notes, alerts, marks, .. } = match found.plan {
        Ok(plan) => plan,
        Err(error) => return Decision { attributes, ..only(obstructed(request, &error, journal, aws.now())) },
    };

    let has_new_marks = journal.add_marks(&marks);
    let remaining = match &next {
        Next::Act(actions) => actions.as_slice(),
        Next::Wait(waiting) => &waiting.then,
        _ => &[],
    };
    let remaining = remaining.iter().map(ToString::to_string).collect();
    let step = match next {
        Next::Act(_) if has_new_marks => Step::Recorded,
        Next::Act(mut actions) => {
            let is_followed_at_once = actions.get(..2).is_some_and(|pair| pair.iter().all(Action::is_independent));
            Step::Ready(Box::new(Write { action: actions.swap_remove(0), is_followed_at_once, secrets: found.secrets }))
        }
        Next::Wait(waiting) => {
            journal.start_timer(&waiting.cause, aws.now());
            Step::Waiting { reason: waiting.reason, is_optional: waiting.is_optional }
        }
        Next::Done => Step::Finished(Outcome::Done),
        Next::Refuse(refusals) => Step::Finished(Outcome::Refused(refusals)),
        Next::Fail(reason) => Step::Finished(Outcome::Failed(reason)),
    };
    Decision { step, attributes, remaining, notes, alerts: Some(alerts) }
}

fn obstructed(request: &Request, error: &Error, journal: &mut Journal, now: Timestamp) -> Step {
    let is_forward = matches!(request.intent, Intent::Create | Intent::Update { .. });
    if is_forward && !request.spec.problems.is_empty() {
        Step::Finished(Outcome::Refused(request.spec.problems.clone()))
    } else if error.remedy() != Remedy::LookAgain && is_worth_a_retry(error, &WaitReason::ReadRejected, journal, now) {
        Step::Waiting { reason: error.to_string(), is_optional: false }
    } else {
        Step::Finished(Outcome::Failed(error.to_string()))
    }
}

/// Runs the timer of an error that may pass, and says whether it has time left.
fn is_worth_a_retry(error: &Error, timer: &WaitReason, journal: &mut Journal, now: Timestamp) -> bool {
    if !error.is_transient() {
        journal.start_timer(timer, now);
    }
    journal.waited_for(timer, now) < error.remedy().patience()
}

/// Each remedy has its own timer, so that a long wait for a busy database does not use up the time for a second look.
fn timer_of(error: &Error, key: &str) -> WaitReason {
    match error.remedy() {
        Remedy::LookAgain => WaitReason::WriteOutdated { write: key.into() },
        Remedy::WaitOut | Remedy::WaitLimited | Remedy::Fail => WaitReason::WriteRejected { write: key.into() },
    }
}

impl Write {
    pub async fn make(&self, aws: &Aws, request: &Request, journal: &mut Journal) -> Written {
        let (sent, key) = (aws.now(), self.action.key());
        let result = carry_out(aws, &self.action).await.map_err(|error| error.hiding(&self.secrets));
        let written = match result {
            Ok(()) => {
                journal.record_write(key, sent);
                Written::Accepted
            }
            Err(error) if is_worth_a_retry(&error, &timer_of(&error, &key), journal, sent) => {
                if !error.is_throttling() {
                    journal.record_contradiction(key);
                }
                Written::NotNow(error)
            }
            Err(error) if matches!(request.intent, Intent::Rollback { .. }) => {
                journal.abandon(key, error.to_string());
                return Written::Abandoned(error);
            }
            Err(error) => return Written::Rejected(error),
        };
        journal.record_attempt(aws.now());
        written
    }
}
