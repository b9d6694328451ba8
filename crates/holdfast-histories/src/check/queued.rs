//! No write starts a change that somebody queued for the maintenance window.

use std::collections::BTreeMap;
use std::time::Duration;

use holdfast_sim::{Call, Caller};

use super::Property::QueuedChangesWait;
use super::{Case, Violation, live};
use crate::faults::MOST_STALE;

/// The parameters that an outsider queues.
const QUEUED: [&str; 2] = ["DBInstanceClass", "EnableIAMDatabaseAuthentication"];

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    // By the name of a cluster or an instance: the parameter that waits, and the call that queued it.
    let mut queue = BTreeMap::<_, (_, &Call)>::new();
    let mut violations = Vec::new();
    let accepted = case.evidence.record.calls.iter().filter(|served| served.error.is_none());
    for call in accepted.map(|served| &served.call).filter(|call| call.is_write()) {
        let text = |name: &str| call.parameters[name].as_str();
        let subject = text("DBInstanceIdentifier").or(text("DBClusterIdentifier")).unwrap_or_default();
        if call.action.starts_with("Switchover") {
            // After a switchover the names belong to the green, which has nothing queued.
            queue.clear();
        } else if call.action.starts_with("CreateDBInstance") || live::creates(call) {
            queue.remove(subject);
        } else if text("ApplyImmediately") == Some("true") {
            let Some((parameter, queuing)) = queue.remove(subject) else { continue };
            // A call with a value of its own replaces the queued one, and no read has to show what was just queued.
            let is_excused = text(parameter).is_some()
                || call.at <= queuing.at + Duration::from_secs(MOST_STALE)
                || changes_nothing(case, queuing, subject, call);
            if let Some(asked) = case.request_behind(call).filter(|_| !is_excused) {
                let detail = format!("{asked} started the queued change of {parameter} on {subject}");
                violations.push(QueuedChangesWait.broken(call.at, detail));
            }
        } else if call.caller == Caller::Outsider && call.action.starts_with("Modify") {
            queue.extend(QUEUED.into_iter().filter(|it| text(it).is_some()).map(|it| (subject, (it, call))));
        }
    }
    violations
}

/// Whether the subject already had the queued value when `write` came.
fn changes_nothing(case: &Case<'_>, queuing: &Call, subject: &str, write: &Call) -> bool {
    let Some(moment) = case.evidence.moments.iter().find(|it| it.call == *write) else { return false };
    let (instance, cluster) = (moment.account.rds.instance(subject), moment.account.rds.cluster(subject));
    match queuing.parameters["DBInstanceClass"].as_str() {
        Some(class) => instance.is_some_and(|it| it.class == class),
        None => {
            let fields = instance.map(|it| &it.fields).or(cluster.map(|it| &it.fields));
            fields.and_then(|it| it.get("IAMDatabaseAuthenticationEnabled")).is_some_and(|it| it == "true")
        }
    }
}
