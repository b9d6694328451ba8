//! The rules that span several properties of an instance, and need no look at AWS.

use super::Instance;
use super::properties::INSIGHTS;
use super::settings::BACKUPS;
use super::storage::{CEILING, IOPS, THROUGHPUT, TYPE};
use crate::kinds::rds::RdsKind;
use crate::kinds::rds::properties::SIZE;
use crate::kinds::rds::rules::Rules;
use crate::model::{Refusal, Settings, Value};
use crate::properties::VERSION;

const MOST_REPLICAS: usize = 15;

pub(super) fn across_properties(settings: &Settings) -> Vec<Refusal> {
    let mut rules = Rules { settings, path: String::new(), problems: Vec::new() };
    if let Some(Value::Version(version)) = settings.get(VERSION) {
        let predicate = format!("{version} is a version of Aurora");
        rules.refuse_if(version.as_str().contains("aurora"), VERSION, &predicate, "");
    }
    rules.encryption();
    origin(&mut rules);
    rules.credentials();
    storage(&mut rules);
    rules.monitoring(INSIGHTS);
    rules.strategy();
    replicas(&mut rules);
    rules.problems
}

fn origin(rules: &mut Rules<'_>) {
    let sources = ["DBSnapshotIdentifier", "SourceDbiResourceId", "SourceDBInstanceAutomatedBackupsArn"];
    for (index, a) in sources.iter().enumerate() {
        sources[index + 1..].iter().for_each(|b| rules.exclusive(a, b));
    }
    rules.exclusive("RestoreTime", "UseLatestRestorableTime");
}

fn storage(rules: &mut Rules<'_>) {
    let [size, ceiling] = [SIZE, CEILING].map(|key| rules.settings.integer::<i32>(key).filter(|it| *it > 0));
    let is_too_low = size.zip(ceiling).is_some_and(|(size, ceiling)| ceiling < size);
    rules.refuse_if(is_too_low, CEILING, &format!("is below {SIZE}"), "Raise it, or set it to 0.");
    let Some(kind) = rules.settings.text(TYPE) else { return };
    for (key, applies) in [(IOPS, !matches!(kind, "gp2" | "standard")), (THROUGHPUT, kind == "gp3")] {
        rules.refuse_if(rules.surely(key) && !applies, key, &format!("does not apply to {kind} storage"), "Remove it.");
    }
}

fn replicas(rules: &mut Rules<'_>) {
    let count = rules.settings.list("Replicas").unwrap_or_default().len();
    let too_many = format!("has more than the {MOST_REPLICAS} replicas that RDS allows");
    rules.refuse_if(count > MOST_REPLICAS, "Replicas", &too_many, "");
    let lacks_backups = count > 0 && rules.settings.integer(BACKUPS) == Some(0);
    rules.refuse_if(
        lacks_backups,
        BACKUPS,
        "cannot be 0 for an instance with Replicas",
        "RDS replicates from the backups.",
    );
    rules.members(&Instance::MEMBERS, |_, own| storage(own));
}
