//! How often each kind of thing happened, which shows whether the histories reach what they claim to.

use std::collections::BTreeMap;
use std::fmt;

use holdfast_sim::Call;

use crate::check::Asked;
use crate::evidence::Evidence;

/// Counts by group and name.
#[derive(Clone, Debug, Default)]
pub struct Coverage(BTreeMap<(&'static str, String), usize>);

impl Coverage {
    pub(crate) fn of(evidence: &Evidence) -> Self {
        let mut coverage = Self::default();
        coverage.count("total", "histories", 1);
        coverage.count("total", "calls to AWS", evidence.record.calls.len());
        evidence.notes.iter().for_each(|note| coverage.count(note.kind.name(), note.name, 1));
        let roots = evidence.operations.iter().filter(|operation| operation.is_of_a_root());
        roots.for_each(|operation| coverage.count("stack", operation.status.as_str(), 1));
        evidence.record.database_writes().for_each(|call| coverage.count("write", write(call), 1));
        evidence.record.requests.iter().for_each(|request| coverage.count("verdict", verdict(&Asked::new(request)), 1));
        coverage
    }

    fn count(&mut self, group: &'static str, name: impl Into<String>, times: usize) {
        *self.0.entry((group, name.into())).or_default() += times;
    }

    pub(crate) fn add(&mut self, other: Self) {
        other.0.into_iter().for_each(|((group, name), times)| self.count(group, name, times));
    }

    /// How often something happened, by the group and the name that are printed.
    pub fn times(&self, group: &'static str, name: &str) -> usize {
        self.0.get(&(group, name.to_owned())).copied().unwrap_or_default()
    }
}

fn write(call: &Call) -> String {
    let has = |name: &str| !call.parameters[name].is_null();
    let variant = match call.action.as_str() {
        "ModifyDBCluster" | "ModifyDBInstance" if has("EngineVersion") => ", upgrade",
        "ModifyDBInstance" if has("AllocatedStorage") => ", storage",
        "ModifyDBInstance" if call.parameters["BackupRetentionPeriod"] == "0" => ", backups off",
        "CreateBlueGreenDeployment" if has("TargetResourceConfigurations") => ", with a key",
        "CreateBlueGreenDeployment" if has("TargetAllocatedStorage") => ", smaller",
        "DeleteDBCluster" | "DeleteDBInstance" if has("FinalDBSnapshotIdentifier") => ", with a snapshot",
        "UpgradeDomain" if call.parameters["PerformCheckOnly"] == true => ", check",
        _ => "",
    };
    format!("{}{variant}", call.action)
}

fn verdict(asked: &Asked<'_>) -> String {
    let outcome = match &asked.answer {
        None => "unanswered",
        Some(answer) if answer.is_success && asked.is_at_its_deadline() => "succeeds at the deadline",
        Some(answer) if answer.is_success => "succeeds",
        Some(answer) if answer.claims_no_change() => "refused",
        Some(_) => "fails",
    };
    let rollback = if asked.request.rolling_back { " in a rollback" } else { "" };
    format!("{} {:?}{rollback} {outcome}", asked.kind().name(), asked.verb())
}

impl fmt::Display for Coverage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|((group, name), times)| writeln!(formatter, "{times:>9}  {group:<8}  {name}"))
    }
}
