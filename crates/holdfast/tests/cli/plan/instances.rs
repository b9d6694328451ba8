//! Plans for a live instance, against what the provider then does.

use std::time::Duration;

use holdfast_commands::plan::{Entry, Verdict};
use holdfast_sim::Replication;
use jiff::SignedDuration;

use crate::shop::{BILLING, Shop};

impl Shop {
    #[track_caller]
    fn plan_billing(&mut self, template: &str, verdict: Verdict) -> Entry {
        let entry = self.plan(template).resources.into_iter().find(|it| it.logical_id == "Billing").unwrap();
        assert_eq!(entry.verdict, verdict, "{entry:#?}");
        entry
    }

    /// The calls that an update makes to databases.
    fn writes_of(&mut self, template: &str) -> Vec<String> {
        let earlier = self.simulation.cloud().record.database_writes().count();
        self.update(template);
        self.simulation.cloud().record.database_writes().skip(earlier).map(|call| call.action.to_string()).collect()
    }
}

fn with(properties: &str) -> String {
    BILLING.replace("Port: 3306", properties)
}

/// An instance whose window opens within so many minutes, and an edit that must wait for it.
fn before_the_window(minutes: i64) -> (Shop, String) {
    let window = "Interruptions: MaintenanceWindow\n      PreferredMaintenanceWindow: sun:03:00-sun:04:00";
    let mut shop = Shop::with(&with(window));
    let soon =
        |now: jiff::Timestamp| (now + SignedDuration::from_mins(minutes)).strftime("%a %H").to_string() == "Sun 03";
    while !soon(shop.aws.now()) {
        shop.simulation.wait(Duration::from_mins(5));
    }
    (shop, with(&format!("{window}\n      Port: 3307")))
}

fn break_replication(shop: &Shop) {
    let mut cloud = shop.simulation.cloud();
    let replica = cloud.account.rds.standalone_mut("billing-reports").unwrap();
    replica.replication.as_mut().unwrap().status = Replication::TERMINATED;
}

fn steps(entry: &Entry) -> Vec<&str> {
    entry.steps.iter().map(|step| step.action.as_str()).collect()
}

#[test]
fn a_green_that_encrypts_is_planned_with_its_new_key_and_is_no_drift_while_it_waits() {
    let mut shop = Shop::with(BILLING);
    let green = "UpgradeStrategy: BlueGreen\n      Switchover: Hold\n      StorageEncrypted: true";
    let held = with(&format!("{green}\n      KmsKeyId: !GetAtt Key.Arn"))
        + "  Key: { Type: AWS::KMS::Key, DeletionPolicy: Retain }";
    let entry = shop.plan_billing(&held, Verdict::InPlace);
    assert_eq!(steps(&entry)[1..], ["build a green instance, encrypted with <new Key>"]);
    shop.plan_billing(&held.replace("Retain", "RetainExceptOnCreate"), Verdict::Refused);
    assert_eq!(shop.writes_of(&held), ["CreateDBSnapshot", "CreateBlueGreenDeployment"]);

    let switched = held.replace("r: Hold", "r: Automatic");
    let entry = shop.plan_billing(&switched, Verdict::InPlace);
    assert!(steps(&entry)[0] == "switch over to green" && !entry.changes.iter().any(|it| it.is_drift), "{entry:#?}");
    assert_eq!(shop.writes_of(&switched), ["SwitchoverBlueGreenDeployment", "DeleteBlueGreenDeployment"]);
}

#[test]
fn a_new_token_reboots_for_a_group_that_the_same_deployment_edits() {
    let old = with("DBParameterGroupName: !Ref Group\n      RebootToken: first")
        + "  Group: { Type: AWS::RDS::DBParameterGroup, Properties: \
           { Description: d, Family: mysql8.0, Parameters: { performance_schema: 0 } } }";
    let mut shop = Shop::with(&old);
    shop.plan_billing(&old.replace("first", "second"), Verdict::Unchanged);
    let new = old.replace("first", "second").replace("schema: 0", "schema: 1");
    assert_eq!(
        steps(&shop.plan_billing(&new, Verdict::InPlace)),
        ["reboot the replica billing-reports", "reboot billing"]
    );
    let upgraded = shop.plan_billing(&new.replace("8.0.39", "8.0.42"), Verdict::InPlace);
    assert!(!steps(&upgraded).contains(&"reboot billing"), "an upgrade restarts it: {upgraded:#?}");

    // Blue keeps the edited group while a green gets the next one.
    let green = "Next\n      AllowMajorVersionUpgrade: true\n      UpgradeStrategy: BlueGreen\n      Switchover: Hold";
    let upgraded = new.replace("8.0.39", "8.4.6").replace("Ref Group", &format!("Ref {green}"))
        + "\n  Next: { Type: AWS::RDS::DBParameterGroup, Properties: { Description: d, Family: mysql8.4 } }";
    assert!(steps(&shop.plan_billing(&upgraded, Verdict::InPlace)).contains(&"reboot billing"));
    assert_eq!(shop.writes_of(&new), ["RebootDBInstance"; 2]);
}

#[test]
fn giving_up_a_green_reboots_blue_for_a_group_that_the_same_deployment_edits() {
    let old = with("DBParameterGroupName: !Ref Group")
        + "  Group: { Type: AWS::RDS::DBParameterGroup, Properties: \
           { Description: d, Family: mysql8.0, Parameters: { performance_schema: 0 } } }
  Next: { Type: AWS::RDS::DBParameterGroup, Properties: { Description: d, Family: mysql8.4 } }";
    let mut shop = Shop::with(&old);
    let green =
        "Ref Next\n      AllowMajorVersionUpgrade: true\n      UpgradeStrategy: BlueGreen\n      Switchover: Hold";
    shop.update(&old.replace("8.0.39", "8.4.6").replace("Ref Group", green));
    let back = old.replace("schema: 0", "schema: 1");
    let entry = shop.plan_billing(&back, Verdict::InPlace);
    assert!(steps(&entry).contains(&"reboot billing"), "{entry:#?}");
    assert_eq!(shop.writes_of(&back).len(), entry.steps.len());
}

#[test]
fn a_new_class_restarts_the_instance_so_its_new_group_needs_no_reboot() {
    let mut shop = Shop::with(BILLING);
    let new = with("DBParameterGroupName: !Ref Group").replacen(".large", ".xlarge", 1)
        + "  Group: { Type: AWS::RDS::DBParameterGroup, Properties: { Description: d, Family: mysql8.0 } }";
    let entry = shop.plan_billing(&new, Verdict::InPlace);
    assert!(!steps(&entry).contains(&"reboot billing"), "{entry:#?}");
    assert_eq!(shop.writes_of(&new).len(), entry.steps.len());
}

#[test]
fn a_replica_that_does_not_replicate_leaves_the_outcome_of_any_change_unknown() {
    let mut shop = Shop::with(BILLING);
    break_replication(&shop);
    let entry = shop.plan_billing(&with("BackupRetentionPeriod: 9"), Verdict::Unknown);
    assert!(entry.reasons[0].contains("billing-reports does not replicate"), "{entry:#?}");
}

#[test]
fn a_relay_reaches_a_window_that_the_request_alone_would_miss() {
    let (mut shop, new) = before_the_window(75);
    assert!(shop.plan_billing(&new, Verdict::Refused).reasons[0].contains("after this deployment's deadline"));

    let relayed = new
        + "  Relay: { Type: Custom::HoldfastRelay, Properties: \
           { ServiceToken: !ImportValue HoldfastServiceToken, Operation: !GetAtt Billing.Operation } }";
    let entry = shop.plan_billing(&relayed, Verdict::InPlace);
    assert!(entry.is_safe && entry.notes.concat().contains("T03:00:00Z"), "{entry:#?}");
    assert_eq!(shop.writes_of(&relayed), ["ModifyDBInstance"]);
}

#[test]
fn a_replica_that_does_not_replicate_counts_also_while_the_change_waits_for_its_window() {
    let (mut shop, new) = before_the_window(20);
    break_replication(&shop);
    let entry = shop.plan_billing(&new, Verdict::Unknown);
    assert!(entry.notes.concat().contains("T03:00:00Z"), "{entry:#?}");
    assert!(entry.reasons[0].contains("billing-reports does not replicate"), "{entry:#?}");
}

#[test]
fn an_open_window_is_planned_with_its_end() {
    let (mut shop, new) = before_the_window(0);
    let entry = shop.plan_billing(&new, Verdict::InPlace);
    assert!(entry.is_safe && entry.notes.concat().contains("T04:00:00Z"), "{entry:#?}");
}
