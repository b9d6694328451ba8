//! Replicas come and go with the list that declares them, and none is ever promoted.

use std::time::Duration;

use holdfast_sim::{Durations, Fate, Replication};
use serde_json::json;

use super::{Orders, members, replicas};

#[test]
fn each_replica_has_attributes_of_its_own() {
    let mut orders = Orders::undeployed_instance();
    let named =
        json!({"Name": "b", "DBInstanceClass": "db.r6g.large", "DBInstanceIdentifier": "reports", "Port": 6000});
    let outcome = orders.deploy(json!({"Replicas": [replicas("a")[0], named]}));
    outcome.went_smoothly();
    for (name, id, port) in [("a", "orders-a", "5432"), ("b", "reports", "6000")] {
        let attribute = |attribute| outcome.attribute(&format!("Replicas.{name}.{attribute}"));
        assert_eq!((attribute("Id"), attribute("Endpoint.Port")), (id, port));
        assert_eq!(attribute("DbiResourceId"), orders.standalone(id).instance.resource_id);
        assert!(attribute("Endpoint.Address").starts_with(&format!("{id}.")));
    }
}

#[test]
fn as_many_replicas_as_are_accepted_fit_into_the_reply_after_an_upgrade() {
    let name = |number: u8| format!("{number:x>45}");
    let list =
        |count| Vec::from_iter((0..count).map(|it| json!({"Name": name(it), "DBInstanceClass": "db.r6g.large"})));
    let mut orders = Orders::instance(json!({"Replicas": list(5)}));
    let outcome = orders.deploy(json!({"EngineVersion": "16.4", "AllowMajorVersionUpgrade": true}));
    assert!(outcome.went_smoothly().attribute(&format!("Replicas.{}.Endpoint.Address", name(4))).contains(&name(4)));
    assert!(outcome.replies[0].to_string().len() <= 4096);
    orders.deploy(json!({"Replicas": list(6)})).refused("4,096 bytes");
}

#[test]
fn a_delete_whose_read_is_older_than_the_replica_does_not_promote_it() {
    let mut orders = Orders::undeployed_instance();
    orders.simulation.cloud().settings.durations = Durations::all(Duration::from_secs(10));
    orders.deploy(json!({})).went_smoothly();
    orders.deploy(json!({"Replicas": replicas("a")})).went_smoothly();
    let stale = Fate::Stale(Duration::from_secs(70));
    orders.simulation.cloud().intercept(move |call, _| match call.action == "DescribeDBInstances" {
        true => stale.clone(),
        false => Fate::Proceed,
    });
    assert_eq!(orders.delete().succeeded().steps(), ["DeleteDBInstance orders-a", "DeleteDBInstance orders"]);
}

#[test]
fn a_new_replica_is_ready_before_the_old_one_goes() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    let outcome = orders.deploy(json!({"Replicas": replicas("b")}));
    assert_eq!(outcome.went_smoothly().steps(), ["CreateDBInstanceReadReplica orders-b", "DeleteDBInstance orders-a"]);
    let building = orders.simulation.cloud().settings.durations.create_instance;
    assert!(outcome.writes[1].at >= outcome.writes[0].at + building);
}

#[test]
fn dropping_the_list_removes_none_and_an_empty_one_spares_a_strangers() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    orders.add_foreign_replica("orders");
    assert_eq!(orders.deploy(json!({"Replicas": null})).went_smoothly().writes, []);
    orders.deploy(json!({"Replicas": replicas("a")})).went_smoothly();
    orders.deploy(json!({"Replicas": []})).went_smoothly();
    orders.simulation.settle();
    assert_eq!(orders.instance_ids(), ["orders", "theirs"]);
}

#[test]
fn a_replica_with_a_replica_of_its_own_is_not_removed() {
    let mut orders = Orders::instance(json!({"Replicas": members("a", json!({"BackupRetentionPeriod": 1}))}));
    orders.add_foreign_replica("orders-a");
    orders.deploy(json!({"Replicas": []})).refused("cut off its replica theirs");
}

#[test]
fn a_rollback_removes_the_new_replica_and_builds_the_old_one_again() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    orders.deploy_and_roll_back(json!({"Replicas": replicas("b")}));
    orders.simulation.settle();
    assert_eq!(orders.instance_ids(), ["orders", "orders-a"]);
}

#[test]
fn rds_takes_over_the_password_only_after_the_replicas_are_built() {
    let managed =
        |names| json!({"Replicas": replicas(names), "MasterUserPassword": null, "ManageMasterUserPassword": true});
    let mut orders = Orders::undeployed_instance();
    let outcome = orders.deploy(managed("a"));
    let steps = ["CreateDBInstance orders", "CreateDBInstanceReadReplica orders-a", "ModifyDBInstance orders"];
    assert_eq!(outcome.went_smoothly().steps(), steps);
    assert!(outcome.attribute("MasterUserSecret.SecretArn").starts_with("arn:aws:secretsmanager:"));

    orders.deploy(managed("ab")).refused("while RDS manages the password");
    let by_hand =
        json!({"Replicas": replicas("ab"), "MasterUserPassword": "for-a-while", "ManageMasterUserPassword": false});
    orders.deploy(by_hand).went_smoothly();
    orders.deploy(managed("abc")).went_smoothly();
    assert_eq!((orders.instance_ids().len(), orders.standalone("orders").password), (4, None));
}

#[test]
fn replicas_need_backups() {
    let mut orders = Orders::instance(json!({"BackupRetentionPeriod": 0}));
    orders.deploy(json!({"BackupRetentionPeriod": null, "Replicas": replicas("a")})).refused("needs backups");
    orders.deploy(json!({"BackupRetentionPeriod": 1, "Replicas": replicas("a")})).went_smoothly();
    orders.deploy(json!({"BackupRetentionPeriod": 0, "Replicas": null})).refused("has the replica orders-a");
    orders.deploy(json!({"BackupRetentionPeriod": 0, "Replicas": []})).went_smoothly();
}

#[test]
fn a_replica_that_rds_would_reject_is_refused_before_its_source_is_made() {
    for (settings, cause) in [
        (json!({"MultiAZ": true, "AvailabilityZone": "us-east-1b"}), "Replicas[0].AvailabilityZone"),
        (json!({"DBInstanceClass": "db.t2.micro"}), "db.t2.micro"),
        (json!({"StorageType": "io1"}), "Replicas[0].Iops"),
        (json!({"DBParameterGroupName": "default.postgres16"}), "postgres16"),
    ] {
        Orders::undeployed_instance().deploy(json!({"Replicas": members("a", settings)})).refused(cause);
    }
}

#[test]
fn a_replica_follows_the_group_of_its_source_unless_it_has_its_own() {
    let pinned = json!({"Name": "b", "DBInstanceClass": "db.r6g.large", "DBParameterGroupName": "default.postgres15"});
    let mut orders = Orders::instance(json!({"Replicas": [replicas("a")[0], pinned]}));
    let group = orders.add_group("postgres15");
    orders.deploy(json!({"DBParameterGroupName": group})).went_smoothly();
    let [follower, pinned] = ["orders-a", "orders-b"].map(|id| orders.standalone(id).instance);
    assert_eq!((follower.parameter_group, follower.awaits_reboot_for_own_group), (group, false));
    assert_eq!(pinned.parameter_group, "default.postgres15");
}

#[test]
fn a_replica_that_has_stopped_replicating_fails_the_update_until_it_is_rebuilt() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    let mut cloud = orders.simulation.cloud();
    cloud.account.rds.standalone_mut("orders-a").unwrap().replication.as_mut().unwrap().status =
        Replication::TERMINATED;
    drop(cloud);
    orders.deploy(json!({"RepairToken": "1"})).failed("orders-a does not replicate").within(12);
    orders.deploy(json!({"Replicas": replicas("b")})).went_smoothly();
}

#[test]
fn a_replica_that_has_stopped_replicating_is_not_adopted() {
    let mut orders = Orders::instance(json!({"OnDelete": "Retain", "Replicas": replicas("a")}));
    orders.delete().went_smoothly();
    let mut cloud = orders.simulation.cloud();
    cloud.account.rds.standalone_mut("orders-a").unwrap().replication.as_mut().unwrap().status =
        Replication::TERMINATED;
    drop(cloud);
    orders.deploy(json!({"Adopt": true})).refused("orders-a does not replicate");
}

#[test]
fn a_replica_that_somebody_promoted_is_left_alone() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    orders.meddle("PromoteReadReplica", json!({"DBInstanceIdentifier": "orders-a"}));
    orders.deploy(json!({"RepairToken": "1"})).refused("orders-a");
    assert_eq!(orders.deploy(json!({"Replicas": []})).went_smoothly().writes, []);
    orders.delete().went_smoothly();
    assert_eq!(orders.instance_ids(), ["orders-a"]);
}
