//! Between the SDK's times and ours.

use aws_smithy_types::DateTime;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

pub(crate) fn from_aws(time: &DateTime) -> Timestamp {
    Timestamp::from_nanosecond(time.as_nanos()).unwrap_or_default()
}

/// The day in UTC.
pub(crate) fn date_of(time: &DateTime) -> Date {
    TimeZone::UTC.to_datetime(from_aws(time)).date()
}

pub(crate) fn to_aws(time: Timestamp) -> DateTime {
    DateTime::from_millis(time.as_millisecond())
}

/// A time that a property declares.
pub(crate) fn parse(text: &str) -> Option<DateTime> {
    text.parse().ok().map(to_aws)
}
