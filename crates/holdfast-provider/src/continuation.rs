//! What travels from one invocation to the next. It is a stored format, and it holds no secret.

use holdfast_core::stack::OperationStamp;
use holdfast_core::{Alert, AlertKind, Attributes, Departure, Journal, Tags};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::event::Event;
use crate::verdict::Verdict;

const FORMAT: u32 = 1;

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Continuation {
    format: u32,
    pub(crate) done: bool,
    pub(crate) wait_seconds: i64,
    /// What the request is doing or waiting for.
    pub(crate) status: String,
    /// The writes that are still to be made, as last planned. Only watchers read it.
    #[serde(default)]
    pub(crate) remaining: Vec<String>,
    /// What is published when the request ends.
    #[serde(default)]
    pub(crate) alerts: Vec<Alert>,
    pub(crate) request: Event,
    /// Begun by the first step, so that every copy of a request gives the same first continuation.
    pub(crate) journal: Option<Journal>,
    pub(crate) admission: Option<Admission>,
    /// Since when the stack has shown no operation that the request could belong to.
    #[serde(rename = "adriftSince")]
    pub(crate) no_operation_since: Option<Timestamp>,
    /// Stored before the first write, since a step that dies leaves no trace of its write in the journal.
    #[serde(default)]
    pub(crate) has_begun_writing: bool,
    /// As last observed.
    pub(crate) attributes: Attributes,
    pub(crate) answer: Answer,
    /// How the work ended. After a handover this differs from the answer, and only relays learn it.
    pub(crate) outcome: Option<Verdict>,
    /// The state machine adds this when an invocation has failed for the last time.
    #[serde(default, skip_serializing)]
    pub(crate) error: Option<serde_json::Value>,
}

/// The stack operation that a request belongs to.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Admission {
    pub role: Role,
    pub operation: OperationStamp,
    #[serde(default)]
    pub operation_id: Option<String>,
    pub stack_tags: Tags,
    /// When CloudFormation began to wait.
    pub issued: Timestamp,
    /// When the operation was last seen running.
    pub confirmed: Timestamp,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Role {
    Forward,
    Rollback,
    Delete(Departure),
}

/// A request has one answer. It is stored before it is sent, so a repeated step cannot send another.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Answer {
    Open,
    Due(Verdict),
    Given,
}

impl Continuation {
    pub(crate) fn new(request: Event) -> Self {
        Self {
            format: FORMAT,
            done: false,
            wait_seconds: 0,
            status: "the request has not started".into(),
            remaining: Vec::new(),
            alerts: Vec::new(),
            request,
            journal: None,
            admission: None,
            no_operation_since: None,
            has_begun_writing: false,
            attributes: Attributes::default(),
            answer: Answer::Open,
            outcome: None,
            error: None,
        }
    }

    /// What the request is doing or waiting for, as a clause.
    pub fn status(&self) -> &str {
        &self.status
    }

    pub(crate) fn role(&self) -> Option<Role> {
        self.admission.as_ref().map(|admission| admission.role)
    }

    /// The name of the database that the request is about, once that is known.
    pub(crate) fn database(&self) -> Option<&str> {
        self.journal.as_ref()?.name.as_deref()
    }

    pub(crate) fn may_have_written(&self) -> bool {
        self.has_begun_writing || self.journal.as_ref().is_some_and(Journal::has_attempted)
    }

    /// Logs a status only when it changes, so that an hour of waiting is one line.
    pub(crate) fn report(&mut self, kind: &str, status: String) {
        if self.status != status {
            self.request.log(kind, &status);
            self.status = status;
        }
    }

    /// Ends the work. The rollback of an Update succeeds, whatever happened.
    pub(crate) fn conclude(&mut self, verdict: Verdict) {
        let verdict = if self.role() == Some(Role::Rollback) { verdict.into_incomplete_rollback() } else { verdict };
        verdict.log(&self.request);
        if !verdict.is_success {
            // A database whose Delete fails stays in its stack.
            self.alerts.retain(|alert| alert.kind != AlertKind::RetainedDatabase);
        }
        self.alerts.extend(verdict.alert());
        if matches!(self.answer, Answer::Open) {
            self.answer = Answer::Due(verdict.clone());
        }
        self.outcome = Some(verdict);
    }
}
