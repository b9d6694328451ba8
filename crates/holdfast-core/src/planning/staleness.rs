//! The defence against stale reads. AWS's describe calls can lag behind its writes, and AWS publishes no bound.
//!
//! Holdfast assumes two bounds, and gives a guarantee for each:
//!
//! - If no read is more than [`STALE_READ`] behind, every decision is the one that a fresh read would give. Nothing is
//!   decided for that long after a write, and nothing fails or is removed before the request is that old.
//! - If no read is more than [`LONGEST_STALE_READ`] behind, a request may take longer, but it does not fail and repeats
//!   no restart. A write that seems due again, and a refusal that a lagging read would explain, must outlast the lag.
//!
//! Both guarantees are about writes that Holdfast made, or that came before the request by that long. No wait can show
//! what somebody else changes just before the last read.
//!
//! Every window is derived from those two here, and no rule elsewhere compares a time with them. The planner asks the
//! predicates on [`Situation`], and a step asks [`hold`] before it acts on a plan. Reads of the *stack* lag as well:
//! the provider's `lag` module applies the same bounds to them.

use jiff::{SignedDuration, Timestamp};

use super::{Action, Draft, Kind, Next, Situation};
use crate::model::{Journal, Occasion, RefusalKind, WaitReason};

/// How far behind a read commonly is, at most.
pub const STALE_READ: SignedDuration = SignedDuration::from_secs(30);
/// How far behind a read can be without failing a request.
pub const LONGEST_STALE_READ: SignedDuration = SignedDuration::from_mins(2);
/// From a write until every read shows it. AWS takes a moment to begin the work, and the read lags behind that.
pub const WRITE_SURELY_SHOWS: SignedDuration =
    SignedDuration::from_secs(LONGEST_STALE_READ.as_secs() + STALE_READ.as_secs());

/// A request writes on for one stale read after its rollback begins, and that write hides for another. The rest allows
/// for the retries between its last look at the stack and its write.
const OVERTAKEN_WRITES: SignedDuration = SignedDuration::from_secs(2 * STALE_READ.as_secs() + 15);

/// The longest lag that a request with this timeout waits out. A short one must leave time for the work.
pub fn affordable_lag(timeout: SignedDuration) -> SignedDuration {
    (timeout / 4).clamp(STALE_READ, LONGEST_STALE_READ)
}

/// Why a step must not act on its plan yet.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Hold {
    /// The last write may not show yet, so the plan says nothing.
    Settling,
    /// The plan may rest on a lagging read. The clause says what is in doubt.
    Doubt(String),
}

/// `next` is `None` if there is no plan.
pub fn hold(next: Option<&Next>, journal: &Journal, now: Timestamp) -> Option<Hold> {
    let is_within = |window, since: Timestamp| now.duration_since(since) < window;
    let first = match next {
        Some(Next::Act(actions)) => actions.first(),
        _ => None,
    };
    // No read that lags behind one addition can make the next one wrong.
    let is_independent = first.is_some_and(|action| action.is_independent() && !journal.has_tried(&action.key()));
    if journal.settles_in(now).is_some() && !is_independent {
        return Some(Hold::Settling);
    }
    if let Some(action) = first {
        let is_hidden = journal.horizon_of(&action.key()).is_some_and(|sent| is_within(WRITE_SURELY_SHOWS, sent));
        return is_hidden.then(|| Hold::Doubt(format!("the call to {action} may not show yet")));
    }
    let Some(Next::Refuse(refusals)) = next else { return None };
    let may_be_lag = journal.last_attempt().is_some_and(|sent| is_within(WRITE_SURELY_SHOWS, sent))
        || (journal.may_read_the_past(now) && refusals.iter().all(|refusal| refusal.kind == RefusalKind::MayBeStale));
    let cause = refusals.first().filter(|_| may_be_lag)?.cause.trim_end_matches('.');
    Some(Hold::Doubt(format!("AWS may not be showing the latest state: {cause}")))
}

impl Journal {
    /// For a plan that is only shown: its request is old enough to decide on what it reads.
    pub fn caught_up(now: Timestamp) -> Self {
        Self::new(now - STALE_READ)
    }

    /// For a caller that must not wait out any lag.
    pub fn beyond_doubt(now: Timestamp) -> Self {
        Self::new(now - LONGEST_STALE_READ)
    }

    /// Whether a read may, at worst, still show the time before the request.
    pub fn may_read_the_past(&self, now: Timestamp) -> bool {
        now.duration_since(self.started()) < LONGEST_STALE_READ
    }

    /// How long until reads must show the last write.
    pub fn settles_in(&self, now: Timestamp) -> Option<SignedDuration> {
        self.last_attempt().map(|at| STALE_READ - now.duration_since(at)).filter(SignedDuration::is_positive)
    }
}

impl<K: Kind> Situation<'_, K> {
    /// Waits for the result of a write to show, for as long as lag could hide it. Says whether it waits.
    pub(crate) fn waits_for_a_write_to_show(&self, reason: WaitReason, draft: &mut Draft) -> bool {
        self.waits_up_to(WRITE_SURELY_SHOWS, reason, draft)
    }

    /// Waits for a second read to catch up with what a first one showed.
    pub(crate) fn wait_for_a_second_read(&self, reason: WaitReason, draft: &mut Draft) {
        self.waits_up_to(LONGEST_STALE_READ, reason, draft);
    }

    /// Whether reads should by now show whatever was written before this request began.
    pub(crate) fn reads_have_caught_up(&self) -> bool {
        self.now.duration_since(self.journal.started()) >= STALE_READ
    }

    /// Whether a read may, at worst, still show the time before this request.
    pub(crate) fn may_read_the_past(&self) -> bool {
        self.journal.may_read_the_past(self.now)
    }

    /// Whether a later read of the stack would be surer than this one, and the request can afford to wait for it.
    pub(crate) fn can_outwait_the_lag(&self) -> bool {
        let timeout = self.request.spec.settings.integer("ServiceTimeout").map(SignedDuration::from_secs);
        let lag = timeout.map_or(LONGEST_STALE_READ, affordable_lag);
        self.facts.occasion == Occasion::Request && self.now.duration_since(self.journal.started()) < lag
    }

    /// Whether a rollback that has found nothing to undo so far may only be looking too early.
    pub(crate) fn may_miss_what_it_undoes(&self) -> bool {
        !self.journal.has_attempted() && self.now.duration_since(self.journal.started()) < OVERTAKEN_WRITES
    }

    /// Whether AWS has accepted this write, and a read may still show the time before it began the work.
    pub(crate) fn has_just_written(&self, key: &str) -> bool {
        self.journal.horizon_of(key).is_some_and(|written| self.now.duration_since(written) < WRITE_SURELY_SHOWS)
    }

    /// Holds back a restart that may have been made. One read can show it as over while another still shows what called
    /// for it, however long ago it was sent. So it must seem due for longer than any read lags.
    pub(crate) fn doubt_a_repeat(&self, action: &Action, draft: &mut Draft) {
        let write = action.key();
        if action.is_disruptive() && self.journal.has_tried(&write) {
            self.waits_for_a_write_to_show(WaitReason::Repeat { write }, draft);
        }
    }
}
