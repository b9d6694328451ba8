use std::collections::BTreeSet;

use holdfast_sim::{Cloud, Service, Settings};
use serde_json::{Value, json};

const LISTS: [(&str, &str); 2] = [
    ("aurora-mysql", include_str!("../../src/services/rds/aurora/aurora-mysql.txt")),
    ("aurora-postgresql", include_str!("../../src/services/rds/aurora/aurora-postgresql.txt")),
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
fn every_listed_name_is_well_formed_and_in_order() {
    for (engine, list) in LISTS {
        let names = Vec::from_iter(versions(engine).into_iter().map(|(name, _)| name));
        assert_eq!(names, Vec::from_iter(list.lines()));
    }
}

#[test]
fn every_newer_version_has_a_route_and_no_older_one_does() {
    for (engine, _) in LISTS {
        let versions = versions(engine);
        for (position, (from, targets)) in versions.iter().enumerate() {
            let newer = &versions[position + 1..];
            let mut reached = BTreeSet::from_iter(targets);
            for (name, targets) in newer {
                if reached.contains(name) {
                    reached.extend(targets);
                }
            }
            assert_eq!(reached, newer.iter().map(|(name, _)| name).collect(), "{from}");
        }
    }
}

#[test]
fn an_old_release_takes_a_minor_step_before_a_major_one() {
    let (_, targets) =
        versions("aurora-mysql").into_iter().find(|(name, _)| name == "5.7.mysql_aurora.2.04.3").unwrap();
    assert_eq!(targets.last().unwrap(), "5.7.mysql_aurora.2.12.6");
}
