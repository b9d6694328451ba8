//! An instance is created, edited, rolled back and deleted.

use holdfast_sim::Status;
use serde_json::json;

use super::{Orders, replicas};

#[test]
fn each_engine_is_created_with_one_call_and_gives_its_endpoint() {
    for (engine, version, port) in [("postgres", "16", "5432"), ("MySQL", "8.0", "3306"), ("mariadb", "10.11", "3306")]
    {
        let mut orders = Orders::undeployed_instance();
        let outcome = orders.deploy(json!({"Engine": engine, "EngineVersion": version}));
        assert_eq!(outcome.went_smoothly().within(7).steps(), ["CreateDBInstance orders"]);
        assert!(outcome.attribute("Endpoint.Address").starts_with("orders."));
        assert_eq!(outcome.attribute("Endpoint.Port"), port);
        assert_eq!(outcome.attribute("EngineVersion"), orders.version("orders"));
        assert_eq!(orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
    }
}

#[test]
fn every_cause_against_a_new_instance_comes_in_one_answer() {
    let edits = json!({
        "MasterUsername": null, "AllocatedStorage": null, "DBInstanceClass": "db.t2.micro",
        "MultiAZ": true, "AvailabilityZone": "us-east-1a",
    });
    let outcome = Orders::undeployed_instance().deploy(edits);
    for cause in ["MasterUsername", "AllocatedStorage", "db.t2.micro", "AvailabilityZone"] {
        outcome.refused(cause);
    }
    Orders::undeployed_instance().deploy(json!({"Engine": "oracle-ee"})).refused("AWS::RDS::DBInstance");
}

#[test]
fn what_would_replace_a_native_instance_is_refused() {
    let mut orders = Orders::instance(json!({"DBName": "shop", "DBSubnetGroupName": "private"}));
    let edits = json!({
        "DBName": "other", "DBSubnetGroupName": "public", "MasterUsername": "root", "AvailabilityZone": "us-east-1c",
        "DBInstanceIdentifier": "renamed", "DBSnapshotIdentifier": "earlier",
    });
    for (property, value) in edits.as_object().unwrap() {
        orders.deploy(json!({property: value})).refused(property);
    }
}

#[test]
fn a_failover_to_another_zone_is_no_difference() {
    let mut orders = Orders::instance(json!({"AvailabilityZone": "us-east-1a"}));
    orders.deploy(json!({"MultiAZ": true})).went_smoothly();
    let zone = ("AvailabilityZone".to_owned(), json!("us-east-1b"));
    orders.simulation.cloud().account.rds.instance_mut("orders").unwrap().fields.extend([zone]);
    assert_eq!(orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
}

#[test]
fn a_new_parameter_group_costs_one_reboot() {
    let mut orders = Orders::instance(json!({}));
    let group = orders.add_group("postgres15");
    let outcome = orders.deploy(json!({"DBParameterGroupName": group}));
    assert_eq!(outcome.went_smoothly().steps(), ["ModifyDBInstance orders", "RebootDBInstance orders"]);
    assert!(!orders.standalone("orders").instance.awaits_reboot_for_own_group);
}

#[test]
fn a_rollback_puts_back_the_class_and_the_password() {
    let mut orders = Orders::instance(json!({}));
    orders.deploy_and_roll_back(json!({"DBInstanceClass": "db.r6g.xlarge", "MasterUserPassword": "second-password"}));
    let live = orders.standalone("orders");
    assert_eq!((&*live.instance.class, live.password.as_deref()), ("db.r6g.large", Some("first-password")));
}

#[test]
fn a_snapshot_comes_before_backups_are_turned_off() {
    let mut orders = Orders::instance(json!({"BackupRetentionPeriod": 7}));
    let outcome = orders.deploy(json!({"BackupRetentionPeriod": 0}));
    assert_eq!(outcome.went_smoothly().steps(), ["CreateDBSnapshot orders", "ModifyDBInstance orders"]);
    outcome.noted("orders-before-change-");
    assert_eq!(orders.standalone("orders").backups_since, None);
}

#[test]
fn a_rollback_never_turns_backups_off() {
    let mut orders = Orders::instance(json!({"BackupRetentionPeriod": 0}));
    orders.deploy_and_roll_back(json!({"BackupRetentionPeriod": 7})).noted("BackupRetentionPeriod stays 7");
    assert!(orders.standalone("orders").backups_since.is_some());
}

#[test]
fn a_queued_change_is_neither_started_nor_waited_for() {
    let mut orders = Orders::instance(json!({}));
    orders.meddle("ModifyDBInstance", json!({"DBInstanceIdentifier": "orders", "DBInstanceClass": "db.r6g.xlarge"}));
    orders.deploy(json!({"CopyTagsToSnapshot": true})).succeeded().within(8);
    orders.deploy(json!({"MultiAZ": true})).refused("queued");
    orders.deploy(json!({"EngineVersion": "15.10", "DBInstanceClass": "db.r6g.xlarge"})).went_smoothly();
    assert_eq!(orders.standalone("orders").instance.class, "db.r6g.xlarge");
}

#[test]
fn a_stopped_instance_fails_at_once() {
    let mut orders = Orders::instance(json!({}));
    orders.simulation.cloud().account.rds.instance_mut("orders").unwrap().status = Status("stopped");
    orders.deploy(json!({"MultiAZ": true})).refused("stopped").within(2);
    orders.delete().refused("stopped");
}

#[test]
fn a_delete_removes_the_replicas_first_and_leaves_a_snapshot() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("ab")}));
    let outcome = orders.delete();
    let steps = ["DeleteDBInstance orders-a", "DeleteDBInstance orders-b", "DeleteDBInstance orders"];
    assert_eq!(outcome.went_smoothly().steps(), steps);
    assert_eq!(outcome.writes.last().unwrap().parameters["DeleteAutomatedBackups"], "false");
    assert_eq!((orders.instance_ids(), orders.instance_snapshots()), (vec![], vec!["orders-final 15.4".into()]));
}

#[test]
fn on_delete_keeps_everything_or_nothing() {
    for (how, left) in [("Retain", &["orders", "orders-a"][..]), ("Delete", &[])] {
        let mut orders = Orders::instance(json!({"Replicas": replicas("a"), "OnDelete": how}));
        orders.delete().went_smoothly();
        assert_eq!(orders.instance_ids(), left);
        assert_eq!(orders.instance_snapshots(), [""; 0]);
    }
}

#[test]
fn whatever_stops_a_delete_stops_it_before_any_replica_goes() {
    let protected = json!([{"Name": "a", "DBInstanceClass": "db.r6g.large", "DeletionProtection": true}]);
    Orders::instance(json!({"Replicas": protected})).delete().refused("orders-a has DeletionProtection");
    let edits = json!({"Replicas": replicas("a"), "DeletionProtection": true});
    Orders::instance(edits).delete().refused("orders has DeletionProtection");
    for source in ["orders", "orders-a"] {
        let backed_up = json!([{"Name": "a", "DBInstanceClass": "db.r6g.large", "BackupRetentionPeriod": 1}]);
        let mut orders = Orders::instance(json!({"Replicas": backed_up}));
        orders.add_foreign_replica(source);
        orders.delete().refused("theirs");
    }
}

#[test]
fn the_rollback_of_a_create_leaves_only_a_snapshot() {
    let mut orders = Orders::undeployed_instance();
    orders.deploy_and_roll_back(json!({"Replicas": replicas("a")}));
    assert_eq!((orders.instance_ids(), orders.instance_snapshots()), (vec![], vec!["orders-final 15.4".into()]));
}

#[test]
fn a_replica_cannot_be_adopted_as_an_instance() {
    let mut orders = Orders::instance(json!({"OnDelete": "Retain"}));
    orders.add_foreign_replica("orders");
    orders.delete().went_smoothly();
    orders.deploy(json!({"DBInstanceIdentifier": "theirs", "Adopt": true})).refused("Replicas of its source");
}
