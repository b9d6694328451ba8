//! When a request must be answered, and how long to wait between its steps.

use jiff::{SignedDuration, Timestamp};

use crate::Continuation;
use crate::admission::signed;
use crate::continuation::Answer;

/// Leaves time to deliver the answer, with retries, before CloudFormation gives up.
const MARGIN: SignedDuration = SignedDuration::from_secs(60);
/// The first hour and those of 36 relays.
const LONGEST_WORK: SignedDuration = SignedDuration::from_hours(37);

/// An execution's history holds some 2,700 steps. Over 37 hours these intervals take about 2,350.
const POLLING: [(SignedDuration, SignedDuration); 3] = [
    (SignedDuration::from_hours(6), SignedDuration::from_secs(70)),
    (SignedDuration::from_hours(1), SignedDuration::from_secs(40)),
    (SignedDuration::ZERO, SignedDuration::from_secs(12)),
];

/// The interval between looks at AWS, which grows with the request's age.
pub(crate) fn polling_interval(age: SignedDuration) -> SignedDuration {
    POLLING.iter().find(|(from, _)| age >= *from).unwrap_or(&POLLING[2]).1
}

impl Continuation {
    /// When the work must end or be handed over. `seen` is when the first step ran.
    pub(crate) fn deadline(&self, seen: Timestamp) -> Timestamp {
        match self.answer {
            Answer::Given => seen + LONGEST_WORK,
            Answer::Open | Answer::Due(_) => self.expiry(seen) - MARGIN.min(self.request.timeout() / 2),
        }
    }

    /// When CloudFormation stops waiting.
    pub(crate) fn expiry(&self, seen: Timestamp) -> Timestamp {
        let sent = || signed(&self.request, seen).map_or(seen, |signed| signed.min(seen));
        self.admission.as_ref().map_or_else(sent, |admission| admission.issued) + self.request.timeout()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_work_leaves_a_tenth_of_the_history_for_writes() {
        let ages = std::iter::successors(Some(SignedDuration::ZERO), |age| Some(*age + polling_interval(*age)));
        assert!(ages.take_while(|age| *age < LONGEST_WORK).count() < 2700 * 9 / 10);
    }
}
