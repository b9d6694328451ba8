//! A weekly maintenance window, as RDS writes it: `sat:05:02-sat:05:32`, in UTC.

use jiff::{SignedDuration, Timestamp};

/// In the order of a week that begins with the Unix epoch.
const DAYS: [&str; 7] = ["thu", "fri", "sat", "sun", "mon", "tue", "wed"];
const WEEK: i64 = 7 * 24 * 3600;

/// Both ends are seconds into the week.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    opens: i64,
    closes: i64,
}

impl Window {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (opens, closes) = text.split_once('-')?;
        Some(Self { opens: seconds_into_the_week(opens)?, closes: seconds_into_the_week(closes)? })
    }

    /// `None` while it is open.
    pub(crate) fn next_opening(self, now: Timestamp) -> Option<Timestamp> {
        let opens = next(self.opens, now);
        (opens <= self.next_closing(now)).then_some(opens)
    }

    pub(crate) fn next_closing(self, now: Timestamp) -> Timestamp {
        next(self.closes, now)
    }
}

/// The first time after `now` that lies so many seconds into a week.
fn next(seconds: i64, now: Timestamp) -> Timestamp {
    let since = (now.as_second() - seconds).rem_euclid(WEEK);
    Timestamp::UNIX_EPOCH + SignedDuration::from_secs(now.as_second() - since + WEEK)
}

fn seconds_into_the_week(text: &str) -> Option<i64> {
    let (day, time) = text.split_once(':')?;
    let day = (0..).zip(DAYS).find(|(_, name)| name.eq_ignore_ascii_case(day))?.0;
    let time: jiff::civil::Time = time.parse().ok()?;
    Some((day * 24 + i64::from(time.hour())) * 3600 + i64::from(time.minute()) * 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_may_reach_over_midnight_and_over_the_end_of_the_week() {
        // 2026-12-30 is a Wednesday.
        for (window, now, opens) in [
            ("wed:23:45-thu:00:15", "2026-12-30T23:44:59Z", Some("2026-12-30T23:45:00Z")),
            ("wed:23:45-thu:00:15", "2026-12-30T23:45:00Z", None),
            ("wed:23:45-thu:00:15", "2026-12-31T00:14:59Z", None),
            ("wed:23:45-thu:00:15", "2026-12-31T00:15:00Z", Some("2027-01-06T23:45:00Z")),
            ("Sun:03:00-Sun:04:00", "2026-12-30T12:00:00Z", Some("2027-01-03T03:00:00Z")),
        ] {
            let next = Window::parse(window).unwrap().next_opening(now.parse().unwrap());
            assert_eq!(next.map(|time| time.to_string()).as_deref(), opens, "{window} at {now}");
        }
    }

    #[test]
    fn anything_else_is_no_window() {
        for text in ["", "03:00-04:00", "sun:25:00-sun:26:00", "sunday:03:00-sunday:04:00"] {
            assert!(Window::parse(text).is_none(), "{text}");
        }
    }
}
