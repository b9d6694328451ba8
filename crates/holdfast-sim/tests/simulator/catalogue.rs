use std::collections::BTreeSet;

use holdfast_sim::{Cloud, Service, Settings};
use serde_json::{Value, json};

const LISTS: [(&str, &str); 5] = [
    ("aurora-mysql", include_str!("../../src/services/rds/aurora/aurora-mysql.txt")),
    ("aurora-postgresql", include_str!("../../src/services/rds/aurora/aurora-postgresql.txt")),
    ("postgres", include_str!("../../src/services/rds/postgresql.txt")),
    ("mysql", include_str!("../../src/services/rds/standalone/mysql.txt")),
    ("mariadb", include_str!("../../src/services/rds/standalone/mariadb.txt")),
];

/// Each version of the engine, oldest first, with the versions that one upgrade reaches from it.
fn versions(engine: &str) -> Vec<(String, Vec<String>)> {
    let mut cloud = Cloud::new(Settings { page_size: 1000, ..Settings::default() });
    let answer =
        cloud.call(Service::Rds, "DescribeDBEngineVersions", json!({ "Engine": engine, "IncludeAll": true })).unwrap();
    let name = |version: &Value| version["EngineVersion"].as_str().unwrap().to_owned();
    let targets = |version: &Value| version["ValidUpgradeTarget"].as_array().unwrap().iter().map(name).collect();
    answer["DBEngineVersions"].as_array().unwrap().iter().map(|version| (name(version), targets(version))).collect()
}

#[test]
fn every_listed_name_is_well_formed() {
    for (engine, list) in LISTS {
        let names = BTreeSet::from_iter(versions(engine).into_iter().map(|(name, _)| name));
        assert_eq!(names, list.split_whitespace().map(str::to_owned).collect());
    }
}

#[test]
fn every_version_has_a_route_to_the_newest_and_none_to_an_older_one() {
    for (engine, _) in LISTS {
        let versions = versions(engine);
        let (newest, _) = versions.last().unwrap();
        for (position, (from, targets)) in versions.iter().enumerate() {
            let newer = BTreeSet::from_iter(versions[position + 1..].iter().map(|(name, _)| name));
            assert!(targets.iter().all(|target| newer.contains(target)), "{engine} {from}");
            // Each hop leads to a newer version, so a route can end only at one without targets.
            assert_eq!(targets.is_empty(), from == newest, "{engine} {from}");
        }
    }
}

/// Samples of AWS's tables: an engine, a version, some of its targets, and some versions that are none.
const TABLE: [(&str, &str, &str, &str); 16] = [
    ("aurora-postgresql", "11.9", "11.21 12.7 13.10 14.7 15.2", "10.21"),
    ("aurora-postgresql", "12.14", "13.10 14.7 15.2", "13.9 14.6"),
    ("aurora-postgresql", "13.7", "13.8 14.3 14.4 15.2", "13.6"),
    ("aurora-postgresql", "14.3", "14.4 15.2", "13.10"),
    ("aurora-mysql", "5.7.mysql_aurora.2.04.3", "5.7.mysql_aurora.2.12.6", "8.0.mysql_aurora.3.10.0"),
    ("aurora-mysql", "5.7.mysql_aurora.2.11.2", "8.0.mysql_aurora.3.04.0", "8.4.mysql_aurora.8.4.7"),
    ("aurora-mysql", "8.0.mysql_aurora.3.04.0", "8.4.mysql_aurora.8.4.7", "8.0.mysql_aurora.3.03.0"),
    ("postgres", "10.23", "11.18 12.13 13.9 14.6", "11.17 15.2"),
    ("postgres", "11.22", "11.22-rds.20240418 12.22 13.15 16.3 17.6", "12.16"),
    ("postgres", "11.22-rds.20250508", "12.22-rds.20250508 13.21 17.5", "12.22 13.20 17.4"),
    ("postgres", "15.12", "15.13 16.8 17.4 17.6", "16.6 17.2"),
    ("postgres", "16.10", "17.6", "17.5"),
    ("mysql", "5.7.44", "5.7.44-rds.20240408 8.0.42", "8.4.5"),
    ("mysql", "8.0.42", "8.0.43 8.4.5", "8.0.41"),
    ("mariadb", "10.3.39", "10.4.34 10.6.22 10.11.14 11.8.3", "10.5.29"),
    ("mariadb", "10.6.22", "10.11.14 11.4.8", "10.5.29"),
];

#[test]
fn the_targets_are_those_of_the_upgrade_tables() {
    for (engine, from, offered, others) in TABLE {
        let (_, targets) = versions(engine).into_iter().find(|(name, _)| name == from).unwrap();
        let asked = offered.split(' ').chain(others.split(' '));
        let found = Vec::from_iter(asked.filter(|name| targets.iter().any(|target| target == name)));
        assert_eq!(found.join(" "), offered, "{engine} {from}");
    }
}

#[test]
fn a_cluster_takes_only_auroras_engines() {
    let cluster = json!({ "DBClusterIdentifier": "db", "Engine": "mariadb", "MasterUsername": "a" });
    let error = Cloud::new(Settings::default()).call(Service::Rds, "CreateDBCluster", cluster).unwrap_err();
    assert_eq!(error.message, "Invalid DB engine");
}
