//! A plan, and the draft in which the rules build one.

use std::collections::BTreeSet;

use super::Action;
use crate::model::{Alert, AlertKind, Refusal, Retag, WaitReason};
use crate::properties::Difference;

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub next: Next,
    /// The declared values that the live database does not have.
    pub differences: Vec<Difference>,
    /// Sentences for the reply: what was left as it is, and why.
    pub notes: Vec<String>,
    /// Sentences on what will fail the request after its actions, unless they mend it.
    pub risks: Vec<String>,
    /// The notes that are also worth a notification.
    pub alerts: Vec<Alert>,
    /// What later steps must know. They go into the journal before any action is taken.
    pub marks: BTreeSet<String>,
}

/// What to do next. The planner returns it; only the caller touches AWS.
#[derive(Clone, Debug, PartialEq)]
pub enum Next {
    /// Every remaining action, in order. Never empty.
    Act(Vec<Action>),
    Wait(Waiting),
    Done,
    /// The request cannot be carried out as it stands.
    Refuse(Vec<Refusal>),
    /// AWS could not do it.
    Fail(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Waiting {
    pub cause: WaitReason,
    /// The cause as a clause, such as "orders is backing-up".
    pub reason: String,
    /// The request has done its part, and may succeed if time runs out.
    pub is_optional: bool,
    /// The actions that follow, as far as the facts at hand tell.
    pub then: Vec<Action>,
}

/// What the rules have found so far. They all run, so that every cause and every action is known at once.
#[derive(Debug, Default)]
pub struct Draft {
    pub(crate) actions: Vec<Action>,
    pub(crate) refusals: Vec<Refusal>,
    pub(crate) failure: Option<String>,
    pub(crate) waiting: Option<Waiting>,
    pub(crate) differences: Vec<Difference>,
    pub(crate) risks: Vec<String>,
    notes: Vec<String>,
    alerts: Vec<Alert>,
    marks: BTreeSet<String>,
    is_halted: bool,
}

impl Draft {
    pub(crate) fn act(&mut self, action: impl Into<Action>) {
        if !self.is_halted {
            self.actions.push(action.into());
        }
    }

    /// Takes no further action. A rollback goes on after a refusal or a failure, unless what follows is unsafe.
    pub(crate) fn halt(&mut self) {
        self.is_halted = true;
    }

    pub(crate) fn retag(&mut self, retags: impl IntoIterator<Item = Retag>) {
        let retags: Vec<_> = retags.into_iter().collect();
        if !retags.is_empty() {
            self.act(Action::Retag(retags));
        }
    }

    /// A cause found after a wait may be an effect of the work under way. It is dropped, and found again if it lasts.
    pub(crate) fn refuse(&mut self, refusal: Refusal) {
        if self.waiting.is_none() && !self.refusals.contains(&refusal) {
            self.refusals.push(refusal);
        }
    }

    /// Like a refusal, a failure counts only on a database at rest.
    pub(crate) fn fail(&mut self, reason: impl Into<String>) {
        if self.waiting.is_none() {
            self.failure.get_or_insert_with(|| reason.into());
        }
    }

    /// Holds back every action. The first reason stands, and a refused request has nothing to wait for.
    pub(crate) fn wait(&mut self, cause: WaitReason) {
        self.wait_with(cause, false);
    }

    /// Waits for the work that `clause` describes.
    pub(crate) fn wait_while(&mut self, clause: impl Into<String>) {
        self.wait(WaitReason::Work(clause.into()));
    }

    /// Waits for that work for as long as the request has time.
    pub(crate) fn wait_if_possible(&mut self, clause: impl Into<String>) {
        self.wait_with(WaitReason::Work(clause.into()), true);
    }

    fn wait_with(&mut self, cause: WaitReason, is_optional: bool) {
        if self.refusals.is_empty() && self.failure.is_none() {
            self.waiting.get_or_insert(Waiting { reason: cause.to_string(), cause, is_optional, then: Vec::new() });
        }
    }

    pub(crate) fn note(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.notes.contains(&sentence) {
            self.notes.push(sentence);
        }
    }

    /// A note that is also worth a notification.
    pub(crate) fn alert(&mut self, kind: AlertKind, sentence: impl Into<String>) {
        let alert = Alert { kind, text: sentence.into() };
        if !self.alerts.contains(&alert) {
            self.note(&alert.text);
            self.alerts.push(alert);
        }
    }

    /// A note on what a rollback leaves as the failed update made it.
    pub(crate) fn not_undone(&mut self, sentence: impl Into<String>) {
        self.alert(AlertKind::IncompleteRollback, sentence);
    }

    pub(crate) fn mark(&mut self, mark: impl Into<String>) {
        self.marks.insert(mark.into());
    }

    pub(crate) fn has_mark(&self, mark: &str) -> bool {
        self.marks.contains(mark)
    }

    pub(crate) fn finish(self) -> Plan {
        let next = match (self.failure, self.waiting) {
            (Some(reason), _) if self.refusals.is_empty() => Next::Fail(reason),
            _ if !self.refusals.is_empty() => Next::Refuse(self.refusals),
            (_, Some(waiting)) => Next::Wait(Waiting { then: self.actions, ..waiting }),
            _ if self.actions.is_empty() => Next::Done,
            _ => Next::Act(self.actions),
        };
        let Self { differences, notes, risks, alerts, marks, .. } = self;
        Plan { next, differences, notes, risks, alerts, marks }
    }
}
