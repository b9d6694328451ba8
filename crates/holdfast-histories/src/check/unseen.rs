//! What a request could not have known. These are all the excuses that a stale read gives.
//!
//! However long a request waits, somebody else can change its database just before its last read.

use std::ops::RangeInclusive;
use std::time::Duration;

use holdfast_sim::Call;

use super::Case;
use super::asked::Asked;
use super::live::{self, Live};
use crate::evidence::Intrusion;
use crate::faults::{COMMONLY_STALE, MOST_STALE};

/// The reads of one step come within this time, the SDK's retries included. Two polls are further apart.
const ONE_STEP: Duration = Duration::from_secs(10);

/// The reads of databases that a request made in one step.
struct Look {
    at: Duration,
    /// The oldest state that one of them showed.
    shows: Duration,
    is_very_stale: bool,
}

impl<'a> Case<'a> {
    fn last_look(&self, asked: &Asked<'_>, until: Duration) -> Option<Look> {
        let is_a_read = |it: &&Call| asked.made(it) && it.service.holds_databases() && !it.is_write();
        let at = self.calls().filter(is_a_read).rfind(|it| it.at <= until)?.at;
        let step = at.saturating_sub(ONE_STEP)..=at;
        let stale = self.evidence.stale_reads.iter().filter(|it| asked.made(&it.call) && step.contains(&it.call.at));
        Some(Look {
            at,
            shows: stale.clone().map(|it| it.call.at.saturating_sub(it.lag)).fold(at, Ord::min),
            is_very_stale: stale.clone().any(|it| it.lag.as_secs() >= COMMONLY_STALE),
        })
    }

    /// Whether an outsider did something to the request's database, or to a part of it, in that time.
    fn was_meddled_with(&self, asked: &Asked<'a>, during: RangeInclusive<Duration>) -> bool {
        let mut intrusions = self.evidence.intrusions.iter().filter(|it| during.contains(&it.at));
        intrusions.any(|Intrusion { subject, account, .. }| {
            let whole = account.rds.instance(subject).and_then(|part| Live::around(account, part));
            self.database_name(asked) == Some(whole.map_or(subject, |it| it.name()))
        })
    }

    /// Whether an outsider acted during the request, or so shortly before that no read had to show it.
    pub(super) fn was_just_meddled_with(&self, asked: &Asked<'a>) -> bool {
        let from = asked.request.at.saturating_sub(Duration::from_secs(MOST_STALE));
        self.was_meddled_with(asked, from..=*asked.lifetime().end())
    }

    /// Whether the last look of the whole request may have been wrong about the state of its database.
    pub(super) fn was_misled(&self, asked: &Asked<'a>) -> bool {
        self.missed_its_own_write(asked) || self.missed_an_outsider(asked, Duration::MAX)
    }

    /// Whether the request's last look before `at` hid what an outsider had done to its database.
    pub(super) fn missed_an_outsider(&self, asked: &Asked<'a>, at: Duration) -> bool {
        self.last_look(asked, at)
            .is_some_and(|look| look.shows < look.at && self.was_meddled_with(asked, look.shows..=look.at))
    }

    /// Whether the request's last look was more than commonly stale, and came within two minutes of its own write. Such
    /// a read must fail nothing, but only a wait in every request could keep it from misleading.
    fn missed_its_own_write(&self, asked: &Asked<'_>) -> bool {
        self.last_look(asked, Duration::MAX).filter(|look| look.is_very_stale).is_some_and(|look| {
            let hidden = look.at.saturating_sub(Duration::from_secs(MOST_STALE))..=look.at;
            self.writes_of(asked).any(|it| hidden.contains(&it.at))
        })
    }

    /// Whether a write goes to a replica whose promotion the look before it did not show.
    pub(super) fn missed_a_promotion(&self, asked: &Asked<'_>, write: &Call) -> bool {
        let promotes_it = |it: &Call| it.action == "PromoteReadReplica" && live::subject(it) == live::subject(write);
        self.last_look(asked, write.at)
            .is_some_and(|look| self.calls().any(|it| promotes_it(it) && (look.shows..=write.at).contains(&it.at)))
    }

    /// Whether another request made a database of the same name while this one ran, too late for its look to show it.
    pub(super) fn lost_a_race_for_its_name(&self, asked: &Asked<'_>, write: &Call) -> bool {
        let is_a_rival = |it: &Call| !asked.made(it) && live::creates(it) && live::subject(it) == live::subject(write);
        self.last_look(asked, write.at).filter(|_| live::creates(write)).is_some_and(|look| {
            let hidden = look.shows.max(asked.request.at)..=write.at;
            self.calls().any(|it| is_a_rival(it) && hidden.contains(&it.at))
        })
    }
}
