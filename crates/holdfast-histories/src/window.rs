//! Maintenance windows, on the clock of a history.

use std::fmt;
use std::time::Duration;

const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const DAY: u64 = 24 * 60;
const WEEK: u64 = 7 * DAY;
/// The simulator's clock starts on a Monday at 09:00.
const START: u64 = 9 * 60;
/// The shortest that RDS allows.
const LENGTH: u64 = 30;

/// The minute of the week at which it opens.
#[derive(Clone, Copy)]
pub(crate) struct Window(u64);

impl Window {
    pub(crate) fn opening_at(elapsed: Duration) -> Self {
        Self((START + elapsed.as_secs() / 60) % WEEK)
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split([':', '-']);
        let day = parts.next().and_then(|name| (0..).zip(DAYS).find(|(_, day)| *day == name))?.0;
        let mut number = || parts.next()?.parse::<u64>().ok();
        Some(Self(day * DAY + number()? * 60 + number()?))
    }

    pub(crate) fn is_open(self, elapsed: Duration) -> bool {
        self.admits(elapsed, Duration::ZERO)
    }

    /// Whether it is open at that time, or closed less than `grace` before.
    pub(crate) fn admits(self, elapsed: Duration, grace: Duration) -> bool {
        (Self::opening_at(elapsed).0 + WEEK - self.0) % WEEK < LENGTH + grace.as_secs() / 60
    }
}

impl fmt::Display for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |at: u64| format!("{}:{:02}:{:02}", DAYS[(at % WEEK / DAY) as usize], at % DAY / 60, at % 60);
        write!(formatter, "{}-{}", name(self.0), name(self.0 + LENGTH))
    }
}
