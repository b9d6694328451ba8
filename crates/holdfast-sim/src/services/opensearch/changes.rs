//! A change of settings, which is accepted first and validated later.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::domain::{find, invalid};
use super::{BY_NATIVE_HANDLER, Domain, DomainPhase, options};
use crate::api::{Answer, Input, time};
use crate::cloud::{Account, Cloud, Data};

#[derive(Clone, Debug)]
enum Progress {
    Pending,
    Applying,
    Completed,
    Rejected { reason: String, is_terse: bool },
    Cancelled,
}

#[derive(Clone, Debug)]
pub(super) struct Change {
    id: String,
    started: SystemTime,
    progress: Progress,
}

impl Change {
    fn new(cloud: &mut Cloud) -> Self {
        Self { id: cloud.random_uuid(), started: cloud.account.now, progress: Progress::Pending }
    }

    pub(super) fn show(&self) -> Value {
        let status = match self.progress {
            Progress::Pending => "Pending",
            Progress::Applying => "ApplyingChanges",
            Progress::Completed => "Completed",
            Progress::Rejected { .. } => "ValidationFailed",
            Progress::Cancelled => "Cancelled",
        };
        json!({ "ChangeId": self.id, "ConfigChangeStatus": status, "InitiatedBy": "CUSTOMER", "StartTime": time::epoch_seconds(self.started) })
    }
}

fn advance(domain: &mut Domain, progress: Progress) {
    domain.changing = matches!(progress, Progress::Applying);
    domain.phase = if domain.changing { DomainPhase::Modifying } else { DomainPhase::Active };
    if let Some(change) = domain.changes.last_mut() {
        change.progress = progress;
    }
}

/// Fails the domain's latest change when its validation ends. If `blocks` is set, the domain stays busy afterwards.
fn reject(cloud: &mut Cloud, data: Data, reason: String, blocks: bool) {
    let durations = cloud.settings.durations;
    let rejected = Progress::Rejected { reason, is_terse: cloud.script.domains.rejections_are_terse };
    cloud.after(durations.status_lag + durations.check_domain, move |cloud| {
        let mut name = None;
        cloud.edit_domain(data, |domain| {
            name = Some(domain.name.clone());
            match domain.changes.last_mut() {
                Some(change) if blocks => change.progress = rejected,
                _ => advance(domain, rejected),
            }
        });
        if let Some(name) = name {
            cloud.announce(&name, "rejected the change that it had accepted");
        }
    });
}

/// Fails the validation of a new domain. It stays `Creating` for ever, and only its change progress gives the reason.
pub(super) fn reject_creation(cloud: &mut Cloud, data: Data, reason: String) {
    let change = Change::new(cloud);
    cloud.edit_domain(data, |domain| domain.changes.push(change));
    reject(cloud, data, reason, true);
}

pub(super) fn update(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    cloud.script.domains.admit(cloud.account.now)?;
    let domain = find(&cloud.account, input)?.idle()?;
    let wanted = options::updated(&cloud.account, domain, input)?;
    options::check_change(domain, &wanted)?;
    if !input.is_on(BY_NATIVE_HANDLER) {
        options::check_superfluous(domain, &wanted, input)?;
    }
    if input.is_on("DryRun") {
        let mut answer = domain.show_config();
        answer["DryRunResults"] =
            json!({ "DeploymentType": if wanted == domain.options { "None" } else { "Blue/Green" } });
        return Ok(answer);
    }
    let (data, durations) = (domain.data, cloud.settings.durations);
    let change = Change::new(cloud);
    cloud.edit_domain(data, |domain| {
        domain.changes.push(change);
        domain.changing = true;
    });
    cloud.after(durations.status_lag, move |cloud| {
        cloud.edit_domain(data, |domain| advance(domain, Progress::Applying))
    });
    match cloud.script.rejected_domain_changes.pop_front() {
        Some(reason) => reject(cloud, data, reason, cloud.script.domains.rejections_block),
        None => cloud.after(durations.status_lag + durations.change_domain, move |cloud| {
            cloud.edit_domain(data, |domain| {
                domain.options = wanted;
                advance(domain, Progress::Completed);
            });
        }),
    }
    find(&cloud.account, input).map(Domain::show_config)
}

/// Only an update that failed validation can be cancelled in the simulator. A failed creation cannot.
pub(super) fn cancel(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let domain = find(&cloud.account, input)?;
    let rejected = domain.changes.last().filter(|change| matches!(change.progress, Progress::Rejected { .. }));
    let Some(change) = rejected.filter(|_| domain.phase == DomainPhase::Modifying) else {
        return Err(invalid("The domain has no change that can be cancelled."));
    };
    let answer = json!({ "CancelledChangeIds": [change.id], "DryRun": input.is_on("DryRun") });
    if !input.is_on("DryRun") {
        cloud.edit_domain(domain.data, |domain| advance(domain, Progress::Cancelled));
    }
    Ok(answer)
}

pub(super) fn describe_progress(account: &Account, input: Input<'_>) -> Answer {
    let changes = &find(account, input)?.changes;
    let change = changes.iter().rfind(|change| input.text("ChangeId").is_none_or(|id| id == change.id));
    let change = change.ok_or_else(|| invalid("No progress information found"))?;
    let (status, reason) = match &change.progress {
        Progress::Pending => ("PENDING", None),
        Progress::Applying => ("PROCESSING", None),
        Progress::Completed => ("COMPLETED", None),
        Progress::Rejected { reason, .. } => ("FAILED", Some(reason)),
        Progress::Cancelled => ("FAILED", None),
    };
    let listed = reason.filter(|_| matches!(change.progress, Progress::Rejected { is_terse: false, .. }));
    let mut shown = change.show();
    shown["Status"] = status.into();
    shown["ChangeProgressStages"] = json!([{ "Name": "Validation", "Status": status, "Description": reason }]);
    shown["ValidationFailures"] =
        listed.iter().map(|reason| json!({ "Code": "Simulated", "Message": reason, "Severity": "Critical" })).collect();
    Ok(json!({ "ChangeProgressStatus": shown }))
}
