//! The rules that span several properties of a cluster, and need no look at AWS.

use super::member_properties::REPEATED;
use super::properties::{MYSQL, POSTGRESQL, SCALING};
use super::{Cluster, inheritance};
use crate::kinds::rds::RdsKind;
use crate::kinds::rds::rules::Rules;
use crate::model::{Refusal, Settings, Value};
use crate::properties::VERSION;

/// A writer and fifteen readers.
const MOST_MEMBERS: usize = 16;

pub(super) fn across_properties(settings: &Settings) -> Vec<Refusal> {
    let mut rules = Rules { settings, path: String::new(), problems: Vec::new() };
    engine(&mut rules);
    rules.encryption();
    origin(&mut rules);
    rules.credentials();
    scaling(&mut rules);
    rules.monitoring("PerformanceInsightsEnabled");
    rules.strategy();
    members(&mut rules);
    rules.problems
}

fn engine(rules: &mut Rules<'_>) {
    let engine = rules.settings.text("Engine");
    if let Some(Value::Version(version)) = rules.settings.get(VERSION) {
        let is_mysql = version.numbers().first().is_some_and(|major| *major < 9) || version.as_str().contains("mysql");
        let other = if is_mysql { POSTGRESQL } else { MYSQL };
        rules.refuse_if(engine == Some(other), VERSION, &format!("{version} is not a version of {other}"), "");
    }
}

fn origin(rules: &mut Rules<'_>) {
    let sources =
        ["SnapshotIdentifier", "SourceDBClusterIdentifier", "SourceDbClusterResourceId", "ReplicationSourceIdentifier"];
    for (index, a) in sources.iter().enumerate() {
        sources[index + 1..].iter().for_each(|b| rules.exclusive(a, b));
    }
    rules.exclusive("RestoreToTime", "UseLatestRestorableTime");
    let is_clone = rules.settings.text("RestoreType") == Some("copy-on-write");
    rules.refuse_if(is_clone && rules.surely("RestoreToTime"), "RestoreToTime", "cannot be used for a clone", "");
}

fn scaling(rules: &mut Rules<'_>) {
    let [least, most] = ["MinCapacity", "MaxCapacity"].map(|name| {
        let path = format!("{SCALING}.{name}");
        let capacity = rules.settings.number(&path);
        rules.refuse_if(capacity.is_some_and(|it| (it * 2.0).fract() != 0.0), &path, "must be a multiple of 0.5", "");
        capacity
    });
    let is_reversed = least.zip(most).is_some_and(|(least, most)| least > most);
    rules.refuse_if(is_reversed, SCALING, "has a MinCapacity above its MaxCapacity", "");
}

fn members(rules: &mut Rules<'_>) {
    let members = rules.settings.list("Instances").unwrap_or_default();
    let too_many = format!("has more than the {MOST_MEMBERS} members that Aurora allows");
    rules.refuse_if(members.len() > MOST_MEMBERS, "Instances", &too_many, "");

    rules.members(&Cluster::MEMBERS, |cluster, own| {
        for key in REPEATED {
            let text = own.settings.text(key).map(|text| if text == "aurora" { MYSQL } else { text });
            let disagrees =
                text.is_some_and(|text| !cluster.maybe(key) || cluster.settings.text(key).is_some_and(|it| it != text));
            own.refuse_if(disagrees, key, "differs from the cluster's", "Declare it on the cluster only.");
        }
        own.problems.extend(inheritance::contradictions(cluster.settings, own.settings, &own.path));
    });
}
