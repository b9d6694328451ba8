//! Everything that a rule may look at.

use jiff::{SignedDuration, Timestamp};

use super::{Comparison, Draft, Kind, Request};
use crate::model::{Facts, Journal, Retag, Settings, Tagged, Tags, WaitReason};
use crate::properties::{Property, Spec};

/// The planner's input, apart from the live database.
pub struct Situation<'a, K: Kind> {
    pub request: &'a Request,
    /// The database's name.
    pub name: &'a str,
    pub journal: &'a Journal,
    pub now: Timestamp,
    pub facts: &'a Facts,
    pub kind_facts: &'a K::Facts,
}

/// A situation, and the way in which the database is to meet a spec.
pub struct Context<'a, K: Kind> {
    situation: &'a Situation<'a, K>,
    pub(crate) mode: Mode,
    pub(crate) spec: &'a Spec,
    /// The spec that is being left. It equals `spec` where there is none.
    pub(crate) previous: &'a Spec,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Mode {
    /// This request makes the database, and then gives it what the creating call could not.
    Create,
    Update,
    /// Only tags may change, so the database must already agree.
    Claim,
    /// Only what differs between the two specs is put back, and only if it is reversible.
    Rollback,
}

impl<'a, K: Kind> Situation<'a, K> {
    pub(crate) fn meeting(&'a self, spec: &'a Spec, previous: &'a Spec, mode: Mode) -> Context<'a, K> {
        Context { situation: self, mode, spec, previous }
    }

    /// Waits for `reason`, unless it has already held for `patience`. Says whether it waits.
    pub(crate) fn waits_up_to(&self, patience: SignedDuration, reason: WaitReason, draft: &mut Draft) -> bool {
        let is_patient = self.journal.waited_for(&reason, self.now) < patience;
        if is_patient {
            draft.wait(reason);
        }
        is_patient
    }

    pub(crate) fn has_mark(&self, mark: &str, draft: &Draft) -> bool {
        self.journal.has_mark(mark) || draft.has_mark(mark)
    }
}

impl<'a, K: Kind> Context<'a, K> {
    pub(crate) fn comparison(
        &self,
        properties: &'a [Property],
        wanted: &'a Settings,
        previous: &'a Settings,
        live: &'a Settings,
    ) -> Comparison<'a> {
        Comparison {
            properties,
            wanted,
            previous,
            live,
            mode: self.mode,
            facts: self.facts,
            prefix: String::new(),
            arn: "",
            hidden_values_are_settled: false,
            is_copy: false,
        }
    }

    /// Brings the tags of something that is ours in line.
    pub(crate) fn retag(&self, tagged: Tagged<'_>, declared: &Tags, previous: &Tags) -> Option<Retag> {
        match self.mode {
            Mode::Rollback => tagged.roll_back(&self.request.stack_tags, declared, previous),
            _ => tagged.update(&self.request.stack_tags, declared, previous),
        }
    }
}

impl<'a, K: Kind> std::ops::Deref for Context<'a, K> {
    type Target = Situation<'a, K>;

    fn deref(&self) -> &Self::Target {
        self.situation
    }
}
