//! Upgrades and their checks. `UpgradeDomain` does not return the result: that shows later, in the upgrade history.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::domain::{find, invalid};
use super::{DomainPhase, DomainVersion, DroppedUpgrade, version};
use crate::api::{Answer, ApiError, Input, page, time};
use crate::cloud::{Account, Cloud, Data, UpgradeFailure};

const STEPS: [&str; 3] = ["PRE_UPGRADE_CHECK", "SNAPSHOT", "UPGRADE"];
/// The service keeps this many entries, of both kinds together.
const HISTORY_LENGTH: usize = 10;

/// An upgrade, or a check alone.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    name: String,
    started: SystemTime,
    /// How many of the steps it has, and how many of them are over.
    steps: usize,
    finished: usize,
    /// Why the last finished step failed.
    issue: Option<String>,
}

impl Attempt {
    fn status(&self) -> &'static str {
        match self.issue {
            Some(_) => "FAILED",
            None if self.finished == self.steps => "SUCCEEDED",
            None => "IN_PROGRESS",
        }
    }

    /// The index of the step that runs, or that was the last to run.
    fn current(&self) -> usize {
        if self.status() == "IN_PROGRESS" { self.finished } else { self.finished - 1 }
    }

    fn show(&self) -> Value {
        let step = |index: usize| {
            let status = if index < self.current() { "SUCCEEDED" } else { self.status() };
            json!({
                "UpgradeStep": STEPS[index],
                "UpgradeStepStatus": status,
                "Issues": self.issue.iter().filter(|_| status == "FAILED").collect::<Vec<_>>(),
                "ProgressPercent": if status == "IN_PROGRESS" { 0.0 } else { 100.0 },
            })
        };
        json!({
            "UpgradeName": self.name,
            "StartTimestamp": time::epoch_seconds(self.started),
            "UpgradeStatus": self.status(),
            "StepsList": (0..=self.current()).map(step).collect::<Value>(),
        })
    }
}

pub(super) fn upgrade(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let target = version::resolve(cloud, Some(input.required("TargetVersion")?))?;
    let domain = find(&cloud.account, input)?.idle()?;
    let (name, data, from) = (domain.name.clone(), domain.data, domain.version);
    if !from.leads_to(target) {
        return Err(invalid(format!("Upgrade from {from} to {target} is not supported.")));
    }
    let is_check = input.is_on("PerformCheckOnly");
    let attempt = Attempt {
        name: format!("{} from {from} to {target}", if is_check { "Pre-Upgrade Check" } else { "Upgrade" }),
        started: cloud.account.now,
        steps: if is_check { 1 } else { STEPS.len() },
        finished: 0,
        issue: None,
    };
    let answer = json!({ "DomainName": name, "TargetVersion": target.to_string(), "PerformCheckOnly": is_check, "UpgradeId": cloud.random_uuid() });
    if !is_check && let Some(dropped) = cloud.script.domains.dropped_upgrades.pop_front() {
        if dropped == DroppedUpgrade::ListedAsRunning {
            cloud.edit_domain(data, |domain| domain.attempts.push(attempt));
        }
        return Ok(answer);
    }
    let fails_check = matches!(cloud.script.upgrades.front(), Some(Some(UpgradeFailure::Precheck(_))));
    let failure = if fails_check || !is_check { cloud.script.next_upgrade() } else { None };
    let durations = cloud.settings.durations;
    let step_times = if is_check || fails_check {
        vec![durations.check_domain]
    } else {
        [1, 1, 8].map(|tenths| durations.upgrade_domain * tenths / 10).to_vec()
    };
    cloud.edit_domain(data, |domain| domain.changing = true);
    cloud.after(durations.status_lag, move |cloud| {
        cloud.edit_domain(data, |domain| {
            domain.attempts.push(attempt);
            domain.phase = if is_check { domain.phase } else { DomainPhase::UpgradingEngineVersion };
        });
    });
    let mut at = durations.status_lag;
    for time in step_times {
        at += time;
        cloud.after(at, move |cloud| {
            cloud.edit_domain(data, |domain| domain.attempts.last_mut().into_iter().for_each(|it| it.finished += 1))
        });
    }
    cloud.after(at, move |cloud| {
        let message = match (&failure, is_check) {
            (None, true) => format!("passed the check for {target}"),
            (Some(_), true) => format!("failed the check for {target}"),
            (None, false) => format!("is now on {target}"),
            (Some(_), false) => format!("failed its upgrade, and is still on {from}"),
        };
        finish(cloud, data, (!is_check && failure.is_none()).then_some(target), failure);
        cloud.announce(&name, message);
    });
    Ok(answer)
}

fn finish(cloud: &mut Cloud, data: Data, arrived_at: Option<DomainVersion>, failure: Option<UpgradeFailure>) {
    let settling: Duration = cloud.settings.durations.status_lag * 2;
    let taggable_from = cloud.account.now + settling;
    cloud.edit_domain(data, |domain| {
        (domain.phase, domain.changing) = (DomainPhase::Active, false);
        if let Some(attempt) = domain.attempts.last_mut() {
            attempt.issue = failure.map(|failure| failure.reason().to_owned());
        }
        if let Some(version) = arrived_at {
            (domain.version, domain.taggable_from) = (version, taggable_from);
        }
    });
}

pub(super) fn history(account: &Account, input: Input<'_>) -> Answer {
    let newest_first = find(account, input)?.attempts.iter().rev().take(HISTORY_LENGTH);
    let (attempts, next) = page(newest_first, input, ("NextToken", "MaxResults"), account.page_size)?;
    Ok(json!({ "UpgradeHistories": attempts.into_iter().map(Attempt::show).collect::<Value>(), "NextToken": next }))
}

pub(super) fn status(account: &Account, input: Input<'_>) -> Answer {
    let attempt = find(account, input)?
        .attempts
        .last()
        .ok_or_else(|| ApiError::new("BaseException", "No upgrade history found."))?;
    Ok(json!({ "UpgradeName": attempt.name, "UpgradeStep": STEPS[attempt.current()], "StepStatus": attempt.status() }))
}
