//! Log exports, which RDS takes as what to turn on and what to turn off.

use crate::model::Settings;

const LOGS: &str = "EnableCloudwatchLogsExports";

/// The logs to enable, and those to disable.
pub(crate) fn changes(payload: &Settings, live: &Settings) -> (Vec<String>, Vec<String>) {
    let enabled = live.texts(LOGS).unwrap_or_default();
    let wanted = payload.texts(LOGS).unwrap_or_else(|| enabled.clone());
    let missing_from =
        |list: &[String], other: &[String]| other.iter().filter(|it| !list.contains(it)).cloned().collect();
    (missing_from(&enabled, &wanted), missing_from(&wanted, &enabled))
}
