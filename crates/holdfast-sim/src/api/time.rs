//! Times, as the protocols write them.

use std::time::SystemTime;

use aws_smithy_types::DateTime;
use aws_smithy_types::date_time::Format;

/// For the query protocol.
pub(crate) fn iso(time: SystemTime) -> String {
    DateTime::from(time).fmt(Format::DateTime).unwrap_or_default()
}

pub(crate) fn from_iso(text: &str) -> Option<SystemTime> {
    DateTime::from_str(text, Format::DateTimeWithOffset).ok()?.try_into().ok()
}

/// For the JSON protocols.
pub(crate) fn epoch_seconds(time: SystemTime) -> f64 {
    DateTime::from(time).as_secs_f64()
}
