//! Without faults, a deployment does what `plan` said. With only transient faults, it still ends as `plan` said.

use std::time::Duration;

use holdfast_sim::Served;
use serde_json::Value;

use super::Property::PlansComeTrue;
use super::asked::{Asked, Kind, Verb};
use super::{Case, Violation, interruptions, live};
use crate::evidence::{Note, NoteKind, Operation};
use crate::faults::Fault;

/// An operation that ended more recently may have left AWS at work.
const QUIET: Duration = Duration::from_mins(4);

/// How a step begins, and its call. The first row that fits counts.
type Calls = &'static [(&'static str, &'static str)];

const OF_A_CLUSTER: Calls = &[
    ("add the member", "CreateDBInstance"),
    ("create the", "CreateDBCluster"),
    ("delete", "DeleteDBCluster"),
    ("fail over", "FailoverDBCluster"),
    ("lift the deletion protection", "ModifyDBCluster"),
    ("modify the reader", "ModifyDBInstance"),
    ("modify the writer", "ModifyDBInstance"),
    ("modify", "ModifyDBCluster"),
    ("promote", "PromoteReadReplicaDBCluster"),
    ("reboot", "RebootDBInstance"),
    ("remove the reader", "DeleteDBInstance"),
    ("remove the writer", "DeleteDBInstance"),
    ("restore a point", "RestoreDBClusterToPointInTime"),
    ("restore the snapshot", "RestoreDBClusterFromSnapshot"),
    ("take the snapshot", "CreateDBClusterSnapshot"),
    ("upgrade", "ModifyDBCluster"),
];
const OF_AN_INSTANCE: Calls = &[
    ("add the replica", "CreateDBInstanceReadReplica"),
    ("create the", "CreateDBInstance"),
    ("delete", "DeleteDBInstance"),
    ("lift the deletion protection", "ModifyDBInstance"),
    ("modify", "ModifyDBInstance"),
    ("reboot", "RebootDBInstance"),
    ("remove the replica", "DeleteDBInstance"),
    ("restore a point", "RestoreDBInstanceToPointInTime"),
    ("restore the snapshot", "RestoreDBInstanceFromDBSnapshot"),
    ("take the snapshot", "CreateDBSnapshot"),
    ("upgrade", "ModifyDBInstance"),
];
const OF_A_GREEN: Calls = &[
    ("build a green", "CreateBlueGreenDeployment"),
    ("close the blue/green", "DeleteBlueGreenDeployment"),
    ("remove green", "DeleteBlueGreenDeployment"),
    ("remove the green", "DeleteBlueGreenDeployment"),
    ("switch over", "SwitchoverBlueGreenDeployment"),
];
const OF_A_DOMAIN: Calls = &[
    ("cancel the stopped change", "CancelDomainConfigChange"),
    ("check that", "UpgradeDomain"),
    ("create the", "CreateDomain"),
    ("delete", "DeleteDomain"),
    ("modify", "UpdateDomainConfig"),
    ("upgrade", "UpgradeDomain"),
];

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let requests = case.requests.iter().filter(|asked| asked.kind() != Kind::Relay && !asked.request.rolling_back);
    let surprises = requests.filter_map(|asked| {
        let operation = case.operation_of(asked).filter(|operation| is_undisturbed(case, operation))?;
        let entries = operation.advice.plan["resources"].as_array()?;
        let surprise =
            surprise(case, asked, operation, entries.iter().find(|it| it["logicalId"] == asked.logical_id())?)?;
        Some(PlansComeTrue.broken(asked.request.at, format!("{asked} {surprise}")))
    });
    surprises.collect()
}

/// Whether the plan saw the world that the deployment met: no lasting fault, no outsider, and no other work on a database.
fn is_undisturbed(case: &Case<'_>, operation: &Operation) -> bool {
    let during = operation.began..=operation.ended;
    let overlaps = |it: &&Operation| it.began <= operation.ended && operation.began.saturating_sub(QUIET) <= it.ended;
    let passes = |note: &Note| Fault::PASSING.iter().any(|fault| fault.name() == note.name);
    !case.evidence.notes.iter().any(|note| note.kind == NoteKind::Fault && during.contains(&note.at) && !passes(note))
        && !case.saw(NoteKind::Outsider, during)
        && case.evidence.operations.iter().filter(|it| it.is_of_a_root()).filter(overlaps).count() == 1
}

fn surprise(case: &Case<'_>, asked: &Asked<'_>, operation: &Operation, entry: &Value) -> Option<String> {
    let verdict = entry["verdict"].as_str().filter(|verdict| *verdict != "unknown")?;
    // A request that another resource's failure cut short, or that ran out of time, did only a part.
    let is_whole = (asked.verb() == Verb::Delete || case.is_awaited(asked)) && !asked.is_at_its_deadline();
    let answer = asked.answer.as_ref().filter(|_| is_whole)?;
    let assumed_size = operation.advice.assumed_sizes.get(asked.logical_id());
    let is_too_full = assumed_size.is_some_and(|size| is_too_full_for(case, asked, *size));
    if is_too_full || lacks_its_source(case, asked) || missed_its_window(case, asked) {
        return None;
    }
    if answer.is_success == (verdict == "refused") {
        return Some(format!("was planned as {verdict} ({}), and answered {:?}", entry["reasons"], answer.reason()));
    }
    if case.saw(NoteKind::Fault, operation.began..=operation.ended) {
        return None;
    }
    let steps = entry["steps"].as_array()?.iter().filter_map(|step| step["action"].as_str());
    let planned: Vec<_> = steps.filter(|step| !step.contains("Tags of")).map(|step| call(step, asked.kind())).collect();
    let made: Vec<_> = case.writes_of(asked).map(|it| it.action.as_str()).filter(|it| !it.contains("Tags")).collect();
    // What a restored database lacks shows only afterwards, and the plan says so.
    let is_open_ended = entry["notes"].to_string().contains("Once restored");
    let mut later = made.iter();
    let is_true = if is_open_ended { planned.iter().all(|call| later.any(|it| it == call)) } else { planned == made };
    (!is_true).then(|| format!("was planned as {planned:?}, and called {made:?}"))
}

/// Whether the plan was wrong to assume that the data fits this size.
fn is_too_full_for(case: &Case<'_>, asked: &Asked<'_>, size: i32) -> bool {
    let live = case.account_at_answer(asked).and_then(|account| account.rds.standalone(case.database_name(asked)?));
    live.is_some_and(|live| i64::from(size) * 100 < i64::from(live.storage.used) * 120)
}

/// Whether the plan was wrong to assume that a restore's backups, and the key of its source, are there.
fn lacks_its_source(case: &Case<'_>, asked: &Asked<'_>) -> bool {
    let creation = case.evidence.record.calls.iter().rfind(|it| asked.made(&it.call) && live::creates(&it.call));
    let Some(Served { call, error: Some(error) }) = creation else { return false };
    match error.code {
        "DBInstanceNotFound" => call.parameters["SourceDbiResourceId"].is_string(),
        "KMSKeyNotAccessibleFault" => call.action.starts_with("Restore") && call.parameters["KmsKeyId"].is_null(),
        _ => false,
    }
}

/// Whether the request was refused for a window that the plan found open, before it had interrupted anything.
fn missed_its_window(case: &Case<'_>, asked: &Asked<'_>) -> bool {
    let (Some(window), Some(operation)) = (asked.window(), case.operation_of(asked)) else { return false };
    window.is_open(operation.began)
        && !window.is_open(*asked.lifetime().end())
        && asked.answer.as_ref().is_some_and(|answer| !answer.is_success && answer.names("Interruptions"))
        && !case.attempts().any(|(_, moment)| asked.made(&moment.call) && interruptions::interrupts(moment))
}

fn call(step: &str, kind: Kind) -> &str {
    let own = match kind {
        Kind::Cluster => OF_A_CLUSTER,
        Kind::Instance => OF_AN_INSTANCE,
        Kind::Domain | Kind::Relay => OF_A_DOMAIN,
    };
    own.iter().chain(OF_A_GREEN).find(|(words, _)| step.starts_with(words)).map_or(step, |(_, call)| call)
}
