//! Where RDS says why a change failed: events, and the writer's logs.

use std::time::{Duration, SystemTime};

use serde_json::json;

use super::Version;
use super::database::Serial;
use super::engine::Dialect;
use super::errors::{bad_combination, not_found};
use super::listing::listing;
use crate::api::{Answer, Input, page, time};
use crate::cloud::{Account, Cloud};

/// How far back `DescribeEvents` looks by default, and how long RDS keeps events.
const DEFAULT_REACH: Duration = Duration::from_hours(1);
const RETENTION: Duration = Duration::from_hours(14 * 24);
/// Upgrades are reported in this category, also when they fail.
const CATEGORY: &str = "maintenance";

#[derive(Clone, Debug)]
pub(super) struct RdsEvent {
    at: SystemTime,
    source_type: &'static str,
    source: String,
    message: String,
}

impl Cloud {
    /// Adds an event to a database or an instance, unless that has been deleted meanwhile.
    pub(super) fn add_rds_event(&mut self, source: Serial, message: &str) {
        if let Some(source) = self.account.rds.resource_mut(source) {
            let (source_type, id) = (source.event_source(), source.id().to_owned());
            self.add_event(source_type, id, message);
        }
    }

    pub(super) fn add_event(&mut self, source_type: &'static str, source: String, message: &str) {
        let (at, message) = (self.account.now, message.to_owned());
        self.account.rds.events.push(RdsEvent { at, source_type, source, message });
    }

    /// Writes the log in which the engine says why it cannot be upgraded.
    pub(super) fn write_precheck_log(&mut self, writer: Serial, from: &Version, target: &Version, reason: &str) {
        let now = self.account.now;
        let (name, text) = match target.engine.facts().dialect {
            Dialect::MySql if !target.engine.is_aurora() => (
                "PrePatchCompatibility.log".to_owned(),
                format!("Executing Compatibility Checks for the upgrade to {target}.\n{reason}\nErrors: 1\n"),
            ),
            Dialect::MySql => {
                let problem = json!({ "level": "Error", "dbObject": "simulated", "description": reason });
                let report = json!({
                    "serverVersion": from.name(),
                    "targetVersion": target.name(),
                    "checksPerformed": [
                        { "id": "oldTemporalCheck", "title": "Usage of old temporal type", "status": "OK", "detectedProblems": [] },
                        { "id": "simulatedCheck", "title": "Simulated check", "status": "OK", "detectedProblems": [problem] },
                    ],
                    "errorCount": 1,
                    "warningCount": 0,
                    "noticeCount": 0,
                });
                ("upgrade-prechecks.log".to_owned(), format!("{report:#}\n"))
            }
            Dialect::PostgreSql => (
                format!("error/pg_upgrade_precheck.log.{:.0}", time::epoch_seconds(now) * 1000.0),
                format!("The cluster could not be upgraded from {from} to {target}:\n- {reason}\n"),
            ),
        };
        self.edit_instance(writer, |writer| drop(writer.logs.insert(name, (now, text))));
    }
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    if input.has("SourceIdentifier") && !input.has("SourceType") {
        return Err(bad_combination("Cannot specify source identifier without source type"));
    }
    let reach = input.number("Duration").map_or(DEFAULT_REACH, |minutes| Duration::from_secs((minutes * 60.0) as u64));
    let start = input.text("StartTime").and_then(time::from_iso);
    let start = start.or_else(|| account.now.checked_sub(reach)).filter(|start| *start >= account.now - RETENTION);
    let start =
        start.ok_or_else(|| bad_combination("Events occurring more than 14 days in the past are not available"))?;
    let end = input.text("EndTime").and_then(time::from_iso).unwrap_or(account.now);
    let found = account.rds.events.iter().filter(|event| {
        (start..=end).contains(&event.at)
            && input.text("SourceType").is_none_or(|kind| kind == event.source_type)
            && input.text("SourceIdentifier").is_none_or(|id| id.eq_ignore_ascii_case(&event.source))
            && (!input.has("EventCategories") || input.texts("EventCategories").any(|category| category == CATEGORY))
    });
    listing(account, input, "Events", found, |event| {
        json!({
            "Date": time::iso(event.at),
            "EventCategories": [CATEGORY],
            "Message": event.message,
            "SourceIdentifier": event.source,
            "SourceType": event.source_type,
        })
    })
}

pub(super) fn describe_logs(account: &Account, input: Input<'_>) -> Answer {
    let logs = &account.rds.find_instance(input.required("DBInstanceIdentifier")?)?.logs;
    let milliseconds = |at: SystemTime| (time::epoch_seconds(at) * 1000.0).round();
    let found = logs.iter().filter(|(name, (at, _))| {
        input.text("FilenameContains").is_none_or(|part| name.contains(part))
            && input.number("FileLastWritten").is_none_or(|since| milliseconds(*at) >= since)
    });
    listing(
        account,
        input,
        "DescribeDBLogFiles",
        found,
        |(name, (at, text))| json!({ "LogFileName": name, "LastWritten": milliseconds(*at) as u64, "Size": text.len() }),
    )
}

/// Without a marker, a portion is the end of the file. The marker `0` asks for its start.
pub(super) fn download_log(account: &Account, input: Input<'_>) -> Answer {
    let name = input.required("LogFileName")?;
    let logs = &account.rds.find_instance(input.required("DBInstanceIdentifier")?)?.logs;
    let (_, text) = logs.get(name).ok_or_else(|| not_found("DBLogFileNotFoundFault", "DBLog File", name))?;
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (portion, next) = match input.text("Marker") {
        None => {
            let count = input.number("NumberOfLines").map_or(lines.len(), |count| count as usize);
            (lines[lines.len().saturating_sub(count)..].to_vec(), None)
        }
        Some(marker) => {
            page(lines.clone(), input, (if marker == "0" { "" } else { "Marker" }, "NumberOfLines"), account.page_size)?
        }
    };
    Ok(json!({
        "LogFileData": portion.concat(),
        "AdditionalDataPending": next.is_some(),
        "Marker": next.unwrap_or_else(|| format!("from-{}", lines.len())),
    }))
}
