use std::time::Duration;

use holdfast_sim::{Durations, OutageCause, UpgradeFailure};
use serde_json::json;

use super::{COMBINATION, Console, mysql};

const SOURCE: &str = "ReadReplicaSourceDBInstanceIdentifier";
const HEALTH: [&str; 3] = ["EngineVersion", "DBInstanceStatus", "StatusInfos/0/Status"];

#[test]
fn a_replica_takes_after_its_source_but_has_no_backups() {
    let mut console = Console::with(json!({ "DBParameterGroupName": "pg13", "VpcSecurityGroupIds": ["sg-1"] }));
    assert_eq!(console.replicate("a", json!({ "DBParameterGroupName": "pg13" })), COMBINATION);
    assert_eq!(console.replicate("a", json!({ "KmsKeyId": "alias/orders" })), COMBINATION);
    console.replicate("a", json!({})).unwrap();
    let fields = [
        SOURCE,
        "BackupRetentionPeriod",
        "DBParameterGroups/0/DBParameterGroupName",
        "VpcSecurityGroups/0/VpcSecurityGroupId",
    ];
    assert_eq!(console.shown("a", &fields), "db 0 pg13 sg-1");
    assert_eq!(console.describe("db")["ReadReplicaDBInstanceIdentifiers"], json!(["a"]));
    assert_eq!(console.modify("db", json!({ "BackupRetentionPeriod": 0 })), COMBINATION);
    let delete = json!({ "DBInstanceIdentifier": "a", "FinalDBSnapshotIdentifier": "last" });
    assert_eq!(console.run("DeleteDBInstance", delete), COMBINATION);
}

#[test]
fn a_replica_is_not_ready_before_the_snapshot_that_it_is_built_from() {
    let mut console = Console::with(json!({}));
    console.0.cloud().settings.durations = Durations::all(Duration::from_secs(40));
    let replica = json!({ "DBInstanceIdentifier": "a", "SourceDBInstanceIdentifier": "db" });
    console.call("CreateDBInstanceReadReplica", replica).unwrap();
    let statuses = |console: &Console| ["db", "a"].map(|id| console.shown(id, &["DBInstanceStatus"]));
    console.0.wait(Duration::from_secs(50));
    assert_eq!(statuses(&console), ["modifying", "creating"]);
    console.0.settle();
    assert_eq!(statuses(&console), ["available", "available"]);
}

#[test]
fn a_source_needs_backups_and_a_password_that_rds_does_not_manage() {
    let mut without_backups = Console::with(json!({ "BackupRetentionPeriod": 0 }));
    assert_eq!(without_backups.replicate("a", json!({})), Err("InvalidDBInstanceState"));
    let mut managed = Console::with(json!({ "MasterUserPassword": null, "ManageMasterUserPassword": true }));
    assert_eq!(managed.replicate("a", json!({})), Err("InvalidParameterValue"));
}

#[test]
fn replicas_are_upgraded_first() {
    for (engine, version) in [(mysql(), "8.0.43"), (mysql(), "8.4.6"), (json!({}), "13.20")] {
        let mut console = Console::with(engine);
        console.replicate("a", json!({})).unwrap();
        let upgrade = json!({ "EngineVersion": version });
        assert_eq!(console.modify("db", upgrade.clone()), Err("DBUpgradeDependencyFailure"));
        console.modify("a", upgrade.clone()).unwrap();
        console.modify("db", upgrade).unwrap();
        assert_eq!(console.outages(), [OutageCause::Upgrade], "a replica takes no writes");
    }
}

#[test]
fn a_major_upgrade_of_postgresql_takes_the_replicas_along_and_may_lose_one() {
    let mut console = Console::with(json!({ "DBParameterGroupName": "pg13" }));
    for id in ["a", "b"] {
        console.replicate(id, json!({})).unwrap();
    }
    let upgrade = json!({ "EngineVersion": "16.8", "DBParameterGroupName": "pg16" });
    assert_eq!(console.modify("a", upgrade.clone()), COMBINATION);
    console.0.cloud().account.rds.failing_replicas.insert("b".into());
    console.0.cloud().fail_next_upgrade(UpgradeFailure::Late("an extension".into()));
    console.modify("db", upgrade.clone()).unwrap();
    assert_eq!(["a", "b"].map(|id| console.shown(id, &HEALTH)), ["13.15 available replicating"; 2]);

    console.modify("db", upgrade).unwrap();
    assert_eq!(
        ["db", "a", "b"].map(|id| console.shown(id, &HEALTH)),
        ["16.8 available -", "16.8 available replicating", "13.15 incompatible-restore terminated"]
    );
    assert_eq!(console.shown("a", &["DBParameterGroups/0/DBParameterGroupName"]), "a-upgrade-postgres16");
}

#[test]
fn a_replica_is_promoted_by_a_call_or_by_the_deletion_of_its_source() {
    let mut console = Console::with(json!({}));
    for id in ["a", "b"] {
        console.replicate(id, json!({})).unwrap();
    }
    let promote = json!({ "DBInstanceIdentifier": "a" });
    console.run("PromoteReadReplica", promote.clone()).unwrap();
    assert_eq!(console.shown("a", &[SOURCE, "BackupRetentionPeriod"]), "- 1");
    assert_eq!(console.run("PromoteReadReplica", promote), Err("InvalidDBInstanceState"));
    console.run("DeleteDBInstance", json!({ "DBInstanceIdentifier": "db", "SkipFinalSnapshot": true })).unwrap();
    assert_eq!(console.shown("b", &[SOURCE, "StatusInfos", "DBInstanceStatus"]), "- - available");
}
