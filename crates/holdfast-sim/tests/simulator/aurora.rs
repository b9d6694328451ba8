use std::time::Duration;

use holdfast_sim::{Holder, OutageCause, Service, Simulation, UpgradeFailure};
use serde_json::{Value, json};

use crate::idle_simulation;

const OLD: &str = "5.7.mysql_aurora.2.12.0";
const NEW: &str = "8.0.mysql_aurora.3.10.0";

fn rds(simulation: &Simulation, action: &str, parameters: Value) -> Result<Value, &'static str> {
    simulation.cloud().call(Service::Rds, action, parameters).map_err(|error| error.code)
}

fn described(simulation: &Simulation) -> Value {
    rds(simulation, "DescribeDBClusters", json!({ "DBClusterIdentifier": "DB" })).unwrap()["DBClusters"][0].take()
}

/// A cluster `db` with one member, on the custom group `old`. The group `new` is of the next family.
fn with_cluster() -> Simulation {
    let mut simulation = idle_simulation();
    for (name, family) in [("old", "aurora-mysql5.7"), ("new", "aurora-mysql8.0")] {
        let group = json!({ "DBClusterParameterGroupName": name, "DBParameterGroupFamily": family,
            "Parameters": [{ "ParameterName": "binlog_format", "ParameterValue": "ROW" }] });
        rds(&simulation, "CreateDBClusterParameterGroup", group.clone()).unwrap();
        rds(&simulation, "ModifyDBClusterParameterGroup", group).unwrap();
    }
    let cluster = json!({ "DBClusterIdentifier": "db", "Engine": "aurora-mysql", "EngineVersion": OLD,
        "MasterUsername": "a", "MasterUserPassword": "password", "DBClusterParameterGroupName": "old" });
    rds(&simulation, "CreateDBCluster", cluster).unwrap();
    let member = json!({ "DBInstanceIdentifier": "a", "DBClusterIdentifier": "db", "Engine": "aurora-mysql", "DBInstanceClass": "db.r6g.large" });
    rds(&simulation, "CreateDBInstance", member).unwrap();
    simulation.settle();
    simulation
}

fn upgrade() -> Value {
    json!({ "DBClusterIdentifier": "db", "EngineVersion": NEW, "AllowMajorVersionUpgrade": true,
        "DBClusterParameterGroupName": "new", "ApplyImmediately": true })
}

#[test]
fn an_upgrade_shows_late_and_leaves_members_waiting_for_a_reboot() {
    let mut simulation = with_cluster();
    rds(&simulation, "ModifyDBCluster", upgrade()).unwrap();
    let at_once = described(&simulation);
    assert_eq!([&at_once["Status"], &at_once["PendingModifiedValues"]["EngineVersion"]], ["available", NEW]);
    assert_eq!(rds(&simulation, "ModifyDBCluster", upgrade()), Err("InvalidDBClusterStateFault"));
    simulation.wait(Duration::from_mins(1));
    assert_eq!(described(&simulation)["Status"], "upgrading");
    simulation.settle();
    let done = described(&simulation);
    assert_eq!(
        [&done["EngineVersion"], &done["DBClusterMembers"][0]["DBClusterParameterGroupStatus"]],
        [NEW, "pending-reboot"]
    );
}

#[test]
fn a_major_upgrade_needs_consent_and_a_group_of_the_new_family() {
    let simulation = with_cluster();
    for (name, value) in [
        ("AllowMajorVersionUpgrade", json!(false)),
        ("DBClusterParameterGroupName", Value::Null),
        ("DBClusterParameterGroupName", json!("old")),
        ("EngineVersion", json!("5.7.mysql_aurora.2.04.3")),
    ] {
        let mut call = upgrade();
        call[name] = value;
        assert_eq!(rds(&simulation, "ModifyDBCluster", call), Err("InvalidParameterCombination"), "{name}");
    }
}

#[test]
fn an_upgrade_without_apply_immediately_only_waits() {
    let mut simulation = with_cluster();
    let mut call = upgrade();
    call["ApplyImmediately"] = false.into();
    rds(&simulation, "ModifyDBCluster", call).unwrap();
    simulation.settle();
    let cluster = described(&simulation);
    assert_eq!([&cluster["EngineVersion"], &cluster["PendingModifiedValues"]["EngineVersion"]], [OLD, NEW]);
}

#[test]
fn a_failed_upgrade_ends_available_with_an_event_and_a_log() {
    let mut simulation = with_cluster();
    simulation.cloud().fail_next_upgrade(UpgradeFailure::Precheck("prepared XA transactions".into()));
    rds(&simulation, "ModifyDBCluster", upgrade()).unwrap();
    simulation.settle();
    let cluster = described(&simulation);
    assert_eq!(
        [&cluster["Status"], &cluster["EngineVersion"], &cluster["DBClusterParameterGroup"]],
        ["available", OLD, "old"]
    );
    let events = rds(&simulation, "DescribeEvents", json!({ "SourceType": "db-cluster", "SourceIdentifier": "db" }));
    assert!(events.unwrap().to_string().contains("cannot be upgraded: prepared XA transactions"));
    let log = json!({ "DBInstanceIdentifier": "a", "LogFileName": "upgrade-prechecks.log" });
    assert!(rds(&simulation, "DownloadDBLogFilePortion", log).unwrap().to_string().contains("prepared XA"));
}

#[test]
fn snapshots_restores_and_clones_carry_the_data() {
    let mut simulation = with_cluster();
    rds(
        &simulation,
        "CreateDBClusterSnapshot",
        json!({ "DBClusterIdentifier": "db", "DBClusterSnapshotIdentifier": "s" }),
    )
    .unwrap();
    simulation.settle();
    let restore = json!({ "DBClusterIdentifier": "restored", "SnapshotIdentifier": "s", "Engine": "aurora-mysql" });
    rds(&simulation, "RestoreDBClusterFromSnapshot", restore).unwrap();
    let clone = json!({ "DBClusterIdentifier": "clone", "SourceDBClusterIdentifier": "db", "RestoreType": "copy-on-write", "UseLatestRestorableTime": true });
    rds(&simulation, "RestoreDBClusterToPointInTime", clone).unwrap();
    let account = &simulation.cloud().account;
    let clusters = ["db", "restored", "clone"].map(|id| Holder::Cluster(id.into()));
    assert_eq!(
        account.holders(account.rds.cluster("db").unwrap().data),
        [&clusters[..], &[Holder::Snapshot("s".into())]].concat()
    );
    assert_eq!(account.rds.cluster("restored").unwrap().version.major_name(), "8.0", "no version means the default");
}

#[test]
fn a_switchover_gives_green_the_names_and_keeps_blue() {
    let mut simulation = with_cluster();
    let blue = described(&simulation);
    let green = json!({ "BlueGreenDeploymentName": "b", "Source": blue["DBClusterArn"], "TargetEngineVersion": NEW, "TargetDBClusterParameterGroupName": "new" });
    let deployment = rds(&simulation, "CreateBlueGreenDeployment", green).unwrap()["BlueGreenDeployment"].take();
    assert_eq!(
        rds(&simulation, "SwitchoverBlueGreenDeployment", deployment.clone()),
        Err("InvalidBlueGreenDeploymentStateFault")
    );
    simulation.settle();
    rds(&simulation, "SwitchoverBlueGreenDeployment", deployment).unwrap();
    simulation.settle();
    let now = described(&simulation);
    assert_eq!([&now["EngineVersion"], &now["DBClusterMembers"][0]["DBInstanceIdentifier"]], [NEW, "a"]);
    let cloud = simulation.cloud();
    assert_eq!(blue["DbClusterResourceId"], *cloud.account.rds.cluster("db-old1").unwrap().resource_id);
    assert_eq!(Vec::from_iter(cloud.record.outages.iter().map(|outage| outage.cause)), [OutageCause::Switchover]);
}

#[test]
fn a_well_formed_unknown_version_is_accepted_and_a_malformed_one_is_not() {
    let simulation = with_cluster();
    let to = |version| json!({ "DBClusterIdentifier": "db", "EngineVersion": version, "ApplyImmediately": true });
    assert_eq!(rds(&simulation, "ModifyDBCluster", to("5.7.latest")), Err("InvalidParameterCombination"));
    assert!(rds(&simulation, "ModifyDBCluster", to("5.7.mysql_aurora.2.99.0")).is_ok());
}

#[test]
fn a_green_encrypts_a_plain_cluster() {
    let mut simulation = with_cluster();
    let arn = described(&simulation)["DBClusterArn"].take();
    let keys = json!([{ "SourceArn": arn, "TargetKmsKeyId": "alias/aws/rds" }]);
    let green = json!({ "BlueGreenDeploymentName": "b", "Source": arn, "TargetResourceConfigurations": keys });
    let deployment = rds(&simulation, "CreateBlueGreenDeployment", green).unwrap()["BlueGreenDeployment"].take();
    simulation.settle();
    rds(&simulation, "SwitchoverBlueGreenDeployment", deployment).unwrap();
    simulation.settle();
    assert_eq!(described(&simulation)["StorageEncrypted"], "true");
    let account = &simulation.cloud().account;
    let [green, blue] = ["db", "db-old1"].map(|id| account.rds.cluster(id).unwrap());
    assert_eq!((green.data, green.key()), (blue.data, account.kms.resolve("alias/aws/rds").as_deref()));
    assert_eq!(blue.key(), None);
}
