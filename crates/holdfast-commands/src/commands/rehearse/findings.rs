//! Reads why an upgrade failed from the writer's logs, before they are deleted with the clone.

use holdfast_aws::{Aws, Error};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::Finding;

/// Selects the logs: Aurora MySQL's `upgrade-prechecks.log`, RDS for MySQL's `upgradeFailure.log` and
/// `PrePatchCompatibility.log`, and `pg_upgrade_precheck.log`, `_internal.log` and `_server.log`.
const LOG_NAME_PARTS: [&str; 2] = ["upgrade", "PrePatch"];
/// How far this machine's clock may be ahead of AWS's.
/// A hop takes longer than this, so the logs of an earlier hop are not picked up.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(20);
/// Limits a download to 50 MB, since a portion is at most 1 MB.
const MOST_PORTIONS: usize = 50;
/// `pg_upgrade` stops at the first check that fails, so the cause is at the end of its logs.
const LAST_LINES: usize = 20;

/// The report of MySQL's upgrade checker.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Prechecks {
    checks_performed: Vec<Check>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Check {
    title: String,
    /// `ERROR` if the check itself could not run.
    status: String,
    description: String,
    detected_problems: Vec<Problem>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Problem {
    level: String,
    db_object: Option<String>,
    description: String,
}

/// The findings in the upgrade logs that `member` has written since a time. `None` if it has written none.
pub(super) async fn read(aws: &Aws, member: &str, since: Timestamp) -> Result<Option<Vec<Finding>>, Error> {
    let mut logs = Vec::new();
    for part in LOG_NAME_PARTS {
        let call = aws.rds().describe_db_log_files().db_instance_identifier(member).filename_contains(part);
        let recent = call.file_last_written((since - CLOCK_SKEW).as_millisecond()).into_paginator().items();
        logs.extend(recent.send().try_collect().await?);
    }
    let mut findings = Vec::new();
    for log in logs.iter().filter_map(|log| log.log_file_name()) {
        findings.extend(in_log(log, &download(aws, member, log).await?));
    }
    Ok((!logs.is_empty()).then_some(findings))
}

async fn download(aws: &Aws, member: &str, log: &str) -> Result<String, Error> {
    // Without a marker, AWS gives only the end of the file.
    let (mut text, mut marker) = (String::new(), "0".to_owned());
    for _ in 0..MOST_PORTIONS {
        let call = aws.rds().download_db_log_file_portion().db_instance_identifier(member).log_file_name(log);
        let portion = call.marker(marker).send().await?;
        text.push_str(portion.log_file_data().unwrap_or_default());
        let Some(next) = portion.marker.filter(|_| portion.additional_data_pending == Some(true)) else { break };
        marker = next;
    }
    Ok(text)
}

fn in_log(log: &str, text: &str) -> Vec<Finding> {
    let finding = |object, text: String| Finding { log: log.into(), object, text };
    let Ok(Prechecks { checks_performed }) = serde_json::from_str(text) else {
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect();
        let last = || lines[lines.len().saturating_sub(LAST_LINES)..].to_vec();
        return failed_checks(&lines).unwrap_or_else(last).into_iter().map(|line| finding(None, line.into())).collect();
    };
    let mut findings = Vec::new();
    for Check { title, status, description, detected_problems } in checks_performed {
        if status == "ERROR" {
            findings.push(finding(None, format!("{title}: {description}")));
        }
        // Warnings and notices stop no upgrade, and there can be hundreds.
        let errors = detected_problems.into_iter().filter(|problem| problem.level == "Error");
        findings.extend(errors.map(|problem| finding(problem.db_object, format!("{title}: {}", problem.description))));
    }
    findings
}

/// The lines of the failed checks, in a log of numbered checks such as `PrePatchCompatibility.log`.
fn failed_checks<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let is_title = |line: &str| line.split_once(") ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
    let checks = lines.chunk_by(|_, next| !is_title(next)).filter(|check| is_title(check[0]));
    let failed = checks.filter(|check| check.iter().any(|line| line.starts_with("Error:")));
    Some(failed.flatten().copied().collect::<Vec<_>>()).filter(|lines| !lines.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(log: &str) -> Vec<(Option<String>, String)> {
        in_log("log", log).into_iter().map(|finding| (finding.object, finding.text)).collect()
    }

    #[test]
    fn mysql_gives_its_errors_and_the_checks_that_could_not_run() {
        let log = r#"{"checksPerformed": [
            {"title": "Keywords", "status": "OK", "detectedProblems": [
                {"level": "Warning", "dbObject": "shop.rank", "description": "reserved"},
                {"level": "Error", "dbObject": "shop.total", "description": "bad syntax"}]},
            {"title": "Tables", "status": "ERROR", "description": "lost connection"}]}"#;
        assert_eq!(
            texts(log),
            [(Some("shop.total".into()), "Keywords: bad syntax".into()), (None, "Tables: lost connection".into())]
        );
    }

    #[test]
    fn a_log_of_numbered_checks_gives_those_that_failed() {
        let passed: String = (2..=30).map(|number| format!("{number}) Check\n\tNo issues found.\n")).collect();
        let lines = texts(&format!("Executing checks\n1) Old types\n\tError: not supported\n\tshop.total\n{passed}"));
        assert_eq!(
            Vec::from_iter(lines.iter().map(|it| &it.1)),
            ["1) Old types", "Error: not supported", "shop.total"]
        );
    }

    #[test]
    fn any_other_log_gives_its_last_lines_without_the_rules() {
        let log: String = (1..=30).map(|number| format!("check {number}\n-----\n\n")).collect();
        let lines = texts(&log);
        assert_eq!((lines.len(), &*lines[0].1, &*lines[19].1), (20, "check 11", "check 30"));
    }
}
