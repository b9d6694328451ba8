//! A change of settings, which is accepted first and validated later.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::domain::{find, invalid};
use super::{Domain, DomainPhase, options};
use crate::account::Account;
use crate::api::{Answer, Input, time};
use crate::cloud::Cloud;

#[derive(Clone, Debug)]
enum Progress {
    Pending,
    Applying,
    Completed,
    Rejected(String),
}

#[derive(Clone, Debug)]
pub(super) struct Change {
    id: String,
    started: SystemTime,
    progress: Progress,
}

impl Change {
    pub(super) fn show(&self) -> Value {
        let status = match self.progress {
            Progress::Pending => "Pending",
            Progress::Applying => "ApplyingChanges",
            Progress::Completed => "Completed",
            Progress::Rejected(_) => "ValidationFailed",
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

pub(super) fn update(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let domain = find(&cloud.account, input)?.idle()?;
    let wanted = options::updated(&cloud.account, domain, input)?;
    options::check_change(domain, &wanted)?;
    if input.is_on("DryRun") {
        let mut answer = domain.show_config();
        answer["DryRunResults"] =
            json!({ "DeploymentType": if wanted == domain.options { "None" } else { "Blue/Green" } });
        return Ok(answer);
    }
    let (name, data, durations) = (domain.name.clone(), domain.data, cloud.settings.durations);
    let change = Change { id: cloud.random_uuid(), started: cloud.account.now, progress: Progress::Pending };
    cloud.edit_domain(data, |domain| {
        domain.changes.push(change);
        domain.changing = true;
    });
    cloud.after(durations.status_lag, move |cloud| {
        cloud.edit_domain(data, |domain| advance(domain, Progress::Applying))
    });
    match cloud.script.rejected_domain_changes.pop_front() {
        Some(reason) => cloud.after(durations.status_lag + durations.check_domain, move |cloud| {
            cloud.edit_domain(data, |domain| advance(domain, Progress::Rejected(reason)));
            cloud.announce(&name, "rejected the change that it had accepted");
        }),
        None => cloud.after(durations.status_lag + durations.change_domain, move |cloud| {
            cloud.edit_domain(data, |domain| {
                domain.options = wanted;
                advance(domain, Progress::Completed);
            });
        }),
    }
    find(&cloud.account, input).map(Domain::show_config)
}

pub(super) fn describe_progress(account: &Account, input: Input<'_>) -> Answer {
    let changes = &find(account, input)?.changes;
    let change = changes.iter().rfind(|change| input.text("ChangeId").is_none_or(|id| id == change.id));
    let change = change.ok_or_else(|| invalid("No progress information found"))?;
    let (status, reason) = match &change.progress {
        Progress::Pending => ("PENDING", None),
        Progress::Applying => ("PROCESSING", None),
        Progress::Completed => ("COMPLETED", None),
        Progress::Rejected(reason) => ("FAILED", Some(reason)),
    };
    let mut shown = change.show();
    shown["Status"] = status.into();
    shown["ChangeProgressStages"] = json!([{ "Name": "Validation", "Status": status, "Description": reason }]);
    shown["ValidationFailures"] =
        reason.iter().map(|reason| json!({ "Code": "Simulated", "Message": reason, "Severity": "Critical" })).collect();
    Ok(json!({ "ChangeProgressStatus": shown }))
}
