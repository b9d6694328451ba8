//! Instances and their replicas.

use holdfast_commands::status::LeftoverKind::{Blue, RetainedInstance, Snapshot};
use holdfast_sim::Service;
use serde_json::json;

use super::kinds;
use crate::shop::{BILLING, Shop};

const EMPTY: &str = "Resources: { Other: { Type: AWS::SNS::Topic } }";

impl Shop {
    fn instance_ids(&mut self) -> Vec<String> {
        let instances = self.simulation.run(holdfast_aws::inventory::instances(&self.aws)).unwrap();
        instances.into_iter().map(|instance| instance.name).collect()
    }

    fn add_replica_by_hand(&mut self) {
        let replica = json!({ "DBInstanceIdentifier": "theirs", "SourceDBInstanceIdentifier": "billing" });
        self.meddle(Service::Rds, "CreateDBInstanceReadReplica", replica);
    }
}

#[test]
fn a_replicas_drift_and_an_undeclared_replica_are_shown() {
    let mut shop = Shop::with(BILLING);
    let report = shop.status();
    assert!(report.is_well && report.databases[0].notes.is_empty() && report.withheld.is_empty(), "{report:#?}");

    let resize = json!({ "DBInstanceIdentifier": "billing-reports", "DBInstanceClass": "db.m6g.xlarge", "ApplyImmediately": true });
    shop.meddle(Service::Rds, "ModifyDBInstance", resize);
    shop.add_replica_by_hand();
    let database = &shop.status().databases[0];
    assert_eq!(database.drift[0].property, "Replicas[0].DBInstanceClass");
    assert_eq!(database.notes[1..], ["The replica theirs is not in the template."]);
}

#[test]
fn the_commands_remove_a_retained_instance_with_its_replica_and_then_the_snapshot_that_they_left() {
    let protected = BILLING
        .replace("Port: 3306", "DeletionProtection: true")
        .replace("reports,", "reports, DeletionProtection: true,");
    let mut shop = Shop::with(&protected);
    shop.update(EMPTY);
    assert_eq!(kinds(&shop.status()), [RetainedInstance]);
    shop.remove_leftovers();
    assert_eq!((kinds(&shop.status()), shop.instance_ids()), (vec![Snapshot], Vec::new()));
    shop.remove_leftovers();
    assert_eq!(kinds(&shop.status()), []);
}

#[test]
fn a_retained_instance_with_somebody_elses_replica_is_withheld() {
    let mut shop = Shop::with(BILLING);
    shop.add_replica_by_hand();
    shop.update(EMPTY);
    let report = shop.status();
    assert!(report.leftovers.is_empty() && report.withheld[0].reason.ends_with("its replica theirs"), "{report:#?}");
}

#[test]
fn a_declared_replica_that_was_promoted_is_drift_and_no_leftover() {
    let mut shop = Shop::with(BILLING);
    shop.meddle(Service::Rds, "PromoteReadReplica", json!({ "DBInstanceIdentifier": "billing-reports" }));
    let report = shop.status();
    assert!(!report.is_well && report.leftovers.is_empty(), "{report:#?}");
    assert_eq!(report.withheld[0].reason, "Billing in the template needs it");
}

#[test]
fn the_commands_remove_the_blue_of_a_smaller_instance_and_nothing_else() {
    let mut shop = Shop::with(BILLING);
    shop.update(
        &BILLING.replace("200", "100").replace("Port: 3306", "UpgradeStrategy: BlueGreen\n      Switchover: Automatic"),
    );
    assert_eq!(kinds(&shop.status()), [Blue, Snapshot]);
    shop.remove_leftovers();
    assert!(shop.status().is_well);
    assert_eq!(shop.instance_ids(), ["billing", "billing-reports"]);
}

#[test]
fn a_snapshot_that_an_instance_is_restored_from_is_withheld() {
    let mut shop = Shop::with(BILLING);
    let upgraded = BILLING.replace("8.0.39", "8.0.42");
    shop.update(&upgraded);
    let snapshot = shop.status().leftovers[0].name.clone();
    shop.update(&format!(
        "{upgraded}  Copy: {{ Type: Custom::RdsInstance, Properties: {{ ServiceToken: !ImportValue HoldfastServiceToken, \
         Engine: mysql, DBInstanceClass: db.m6g.large, DBSnapshotIdentifier: {snapshot} }} }}"
    ));
    let report = shop.status();
    assert!(report.leftovers.is_empty() && report.withheld[0].name == snapshot, "{report:#?}");
}
