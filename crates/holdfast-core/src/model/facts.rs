//! What the planner may ask about the world, beyond the database itself.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::stack::{Declarations, Listed, StackId};
use super::{Owner, Secret};

/// The planner needs a fact that it was not given. The question waits in its [`Lookup`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Unanswered;

/// Answers to one sort of question. Facts are fetched only when a plan turns on them, so most steps need few calls.
pub struct Lookup<Q, A> {
    answers: BTreeMap<Q, A>,
    open: Cell<Option<Q>>,
}

impl<Q: Clone + Ord, A> Lookup<Q, A> {
    pub fn ask(&self, question: &Q) -> Result<&A, Unanswered> {
        self.answers.get(question).ok_or_else(|| {
            self.open.set(Some(question.clone()));
            Unanswered
        })
    }

    /// Takes the question that the planner was last left with.
    pub fn open_question(&mut self) -> Option<Q> {
        self.open.take()
    }

    pub fn answer(&mut self, question: Q, answer: A) {
        self.answers.insert(question, answer);
    }

    pub fn answers(&self) -> impl Iterator<Item = &A> {
        self.answers.values()
    }
}

impl<Q, A> Default for Lookup<Q, A> {
    fn default() -> Self {
        Self { answers: BTreeMap::new(), open: Cell::new(None) }
    }
}

/// What a plan is made for.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Occasion {
    /// A request that CloudFormation has sent.
    #[default]
    Request,
    /// A deployment that would start now. Its template is given, and so cannot be stale.
    Preview,
    /// A deployment whose time is not known, planned without AWS.
    Forecast,
}

/// The questions that every kind may ask.
#[derive(Default)]
pub struct Facts {
    /// The top of the nesting that the request's stack is part of. Without it, that stack is taken to be the top.
    pub root: Option<StackId>,
    pub occasion: Occasion,
    /// The resources that a stack lists; none if the stack is gone.
    pub resources: Lookup<StackId, Vec<Listed>>,
    /// What a stack's template declares.
    pub templates: Lookup<StackId, Declarations>,
    /// The stack that lists a resource with this physical id.
    pub holders: Lookup<String, Option<StackId>>,
    /// Whether a resource that has left its template is still in a deployment that can be rolled back. One that the
    /// second stack is itself part of does not count, since both would roll back together.
    pub returns: Lookup<(Owner, StackId), bool>,
    /// Whether the DB instance with this id is a cluster's member or a replica, whose data lives elsewhere.
    pub dependents: Lookup<String, bool>,
    /// The ARN of the KMS key with this id, alias or ARN.
    pub keys: Lookup<String, Option<String>>,
    /// Whether KMS shows that the key with this ARN is about to be deleted.
    pub key_deletions: Lookup<String, bool>,
    /// A secret with its references resolved, or why that failed.
    pub secrets: Lookup<Secret, Result<Secret, String>>,
}
