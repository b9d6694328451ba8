//! `holdfast status`.

mod in_use;
mod instances;
mod nested;

use std::time::Duration;

use holdfast_commands::status::{LeftoverKind, Report};
use holdfast_sim::{Deployment, Service, StackStatus, Status};
use serde_json::json;

use crate::served;
use crate::shop::{Shop, deployment, example};

fn kinds(report: &Report) -> Vec<LeftoverKind> {
    report.leftovers.iter().map(|leftover| leftover.kind).collect()
}

impl Shop {
    /// Makes the calls that the commands for each leftover stand for.
    fn remove_leftovers(&mut self) {
        for command in self.status().leftovers.iter().flat_map(|leftover| &leftover.removal) {
            // Each call is followed by a wait for its effects.
            if command.starts_with("aws rds wait ") {
                continue;
            }
            let name = |words: &str| -> String {
                let capital =
                    |word: &str| if word == "db" { "DB".into() } else { word[..1].to_uppercase() + &word[1..] };
                words.split('-').map(capital).collect()
            };
            let mut parts = command.split(" --");
            let (service, action) = parts.next().unwrap()["aws ".len()..].split_once(' ').unwrap();
            let parameters = parts.filter(|part| !part.starts_with("region")).map(|part| match part.split_once(' ') {
                Some((key, value)) => (name(key), json!(value)),
                None => (name(part.trim_start_matches("no-")), json!(!part.starts_with("no-"))),
            });
            let service = if service == "rds" { Service::Rds } else { Service::OpenSearch };
            self.meddle(service, &name(action), parameters.collect());
        }
    }
}

#[test]
fn a_rolled_back_upgrade_shows_as_drift_with_its_forgotten_groups_and_its_snapshots() {
    let mut shop = Shop::with(&example("major-upgrade/1-before"));
    assert!(shop.status().is_well);
    let failing = Deployment { fail_at_the_end: true, ..deployment(&example("major-upgrade/3-upgrade")) };
    assert_eq!(shop.simulation.deploy(failing), Ok(StackStatus::UpdateRollbackComplete));
    for format in ["text", "markdown"] {
        let output = served::holdfast(&shop.simulation, &["status", "--stack", "shop", "--format", format], |_| {});
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        insta::assert_snapshot!(format, String::from_utf8(output.stdout).unwrap());
    }
}

#[test]
fn running_work_is_no_drift() {
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.simulation.start_deployment(deployment(&example("patch-upgrade/2-after"))).unwrap();
    shop.simulation.wait(Duration::from_mins(4));
    let report = shop.status();
    assert!(report.is_well && report.databases[0].running[0].contains("upgrading"), "{report:#?}");
    assert_eq!(report.databases[0].pending[0].property, "EngineVersion");
}

#[test]
fn the_repair_token_that_it_names_puts_drift_back() {
    let with = |more| example("patch-upgrade/1-before").replace("Instances:", &format!("{more}\n      Instances:"));
    let mut shop = Shop::with(&with("BackupRetentionPeriod: 9"));
    let change = json!({ "DBClusterIdentifier": "shop", "BackupRetentionPeriod": 2, "ApplyImmediately": true });
    shop.meddle(Service::Rds, "ModifyDBCluster", change);
    let report = shop.status();
    assert!(!report.is_well && report.databases[0].notes[0].contains("RepairToken"), "{report:#?}");
    shop.update(&with("BackupRetentionPeriod: 9\n      RepairToken: once"));
    let report = shop.status();
    assert!(report.is_well && report.databases[0].notes.is_empty(), "{report:#?}");
}

#[test]
fn a_stopped_or_missing_database_is_a_problem() {
    let mut shop = Shop::with(&example("elasticsearch-upgrade/1-before"));
    let name = shop.status().databases[0].name.clone();
    shop.meddle(Service::OpenSearch, "DeleteDomain", json!({"DomainName": name}));
    let report = shop.status();
    assert_eq!((report.is_well, &*report.databases[0].problems[0]), (false, "It no longer exists."));

    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.simulation.cloud().account.rds.cluster_mut("shop").unwrap().status = Status::STOPPED;
    assert_eq!(shop.status().databases[0].problems, ["shop is stopped."]);
}

#[test]
fn a_held_green_is_withheld_and_the_commands_remove_blue() {
    let mut shop = Shop::with(&example("blue-green/1-before"));
    shop.update(&example("blue-green/2-hold"));
    let report = shop.status();
    assert!(report.is_well && report.databases[0].running[0].contains("AVAILABLE"), "{report:#?}");
    assert!(report.databases[0].running[0].contains(" at shop-green-"), "{report:#?}");
    assert!(report.leftovers.is_empty() && report.withheld[0].reason.contains("waits for it"), "{report:#?}");

    shop.update(&example("blue-green/3-switch"));
    let report = shop.status();
    assert!(report.is_well && report.leftovers[0].name == "shop-old1", "{report:#?}");
    shop.remove_leftovers();
    let report = shop.status();
    assert_eq!(kinds(&report), [LeftoverKind::Snapshot]);
    assert!(report.leftovers[0].description.starts_with("the final snapshot of shop-old1 on "), "{report:#?}");
    shop.remove_leftovers();
    assert_eq!(kinds(&shop.status()), []);
    assert_eq!(Vec::from_iter(shop.simulation.cloud().account.rds.clusters().map(|it| &it.id)), ["shop"]);
}

#[test]
fn a_deleted_stack_still_shows_what_it_kept() {
    let retained = example("patch-upgrade/1-before").replace("Instances:", "OnDelete: Retain\n      Instances:");
    for (template, kind) in [
        (retained, LeftoverKind::RetainedCluster),
        (example("elasticsearch-upgrade/1-before"), LeftoverKind::RetainedDomain),
    ] {
        let mut shop = Shop::with(&template);
        assert_eq!(shop.simulation.delete("shop"), Ok(StackStatus::DeleteComplete));
        let report = shop.status();
        assert_eq!((kinds(&report), report.stack_status), (vec![kind], None));
        shop.remove_leftovers();
        let output = served::holdfast(&shop.simulation, &["status", "--stack", "shop"], |_| {});
        assert_eq!(output.status.code(), Some(2), "{output:?}");
    }
}

#[test]
fn a_final_snapshot_is_listed_even_without_tags() {
    let mut shop =
        Shop::with(&example("patch-upgrade/1-before").replace("Instances:", "OnDelete: Snapshot\n      Instances:"));
    shop.update("Resources: {Other: {Type: AWS::SNS::Topic}}");
    assert_eq!(kinds(&shop.status()), [LeftoverKind::Snapshot]);
}

#[test]
fn a_green_that_a_rollback_did_not_bring_back_is_noted() {
    let mut shop = Shop::with(&example("blue-green/1-before"));
    shop.update(&example("blue-green/2-hold"));
    let failing = Deployment { fail_at_the_end: true, ..deployment(&example("blue-green/1-before")) };
    assert_eq!(shop.simulation.deploy(failing), Ok(StackStatus::UpdateRollbackComplete));
    let report = shop.status();
    assert!(!report.is_well && report.databases[0].notes[0].starts_with("No green on 8.0"), "{report:#?}");
}
