use std::time::Duration;

use holdfast_sim::{Holder, OutageCause};
use serde_json::json;

use super::{COMBINATION, Console, merged, mysql, new_instance};

#[test]
fn a_new_instance_has_the_defaults_and_an_endpoint_once_it_is_available() {
    let mut console = Console::new();
    console.call("CreateDBInstance", new_instance(json!({ "StorageType": null }))).unwrap();
    assert_eq!(console.shown("db", &["DBInstanceStatus", "Endpoint"]), "creating -");
    console.0.settle();
    let fields = ["DBInstanceStatus", "Endpoint/Port", "StorageType", "BackupRetentionPeriod", "MultiAZ"];
    assert_eq!(console.shown("db", &fields), "available 5432 gp2 1 false");
    let groups = ["DBParameterGroups/0/DBParameterGroupName", "OptionGroupMemberships/0/OptionGroupName"];
    assert_eq!(console.shown("db", &groups), "default.postgres13 default:postgres-13");
    let members = json!({ "Filters": [{ "Name": "db-cluster-id", "Values": ["db"] }] });
    assert_eq!(console.call("DescribeDBInstances", members).unwrap()["DBInstances"], json!([]));
}

#[test]
fn what_does_not_fit_the_engine_is_refused() {
    for changes in [
        json!({ "DBParameterGroupName": "pg16" }),
        json!({ "OptionGroupName": "my80" }),
        json!({ "DBInstanceClass": "db.serverless" }),
        json!({ "CharacterSetName": "UTF8" }),
        json!({ "LicenseModel": "license-included" }),
        json!({ "EnableCloudwatchLogsExports": ["slowquery"] }),
        json!({ "MultiAZ": true, "AvailabilityZone": "us-east-1a" }),
        json!({ "KmsKeyId": "alias/orders" }),
        json!({ "ManageMasterUserPassword": true }),
    ] {
        assert_eq!(Console::new().run("CreateDBInstance", new_instance(changes.clone())), COMBINATION, "{changes}");
    }
}

#[test]
fn a_change_is_pending_until_the_instance_is_available_again() {
    let mut console = Console::with(json!({}));
    assert_eq!(console.modify("db", json!({})), COMBINATION);
    console.start_modifying("db", json!({ "MultiAZ": true, "DBPortNumber": 6000 })).unwrap();
    let fields = ["MultiAZ", "PendingModifiedValues/MultiAZ", "Endpoint/Port", "PendingModifiedValues/Port"];
    assert_eq!(console.shown("db", &fields), "false true 5432 6000");
    assert_eq!(console.start_modifying("db", json!({ "MultiAZ": true })), Err("InvalidDBInstanceState"));
    console.0.settle();
    assert_eq!(console.shown("db", &fields), "true - 6000 -");

    console.modify("db", json!({ "DBInstanceClass": "db.r6g.large", "ApplyImmediately": false })).unwrap();
    assert_eq!(console.shown("db", &["PendingModifiedValues/DBInstanceClass"]), "db.r6g.large");
    console.modify("db", json!({ "CopyTagsToSnapshot": true })).unwrap();
    assert_eq!(console.shown("db", &["DBInstanceClass"]), "db.r6g.large");
    assert_eq!(console.outages(), [OutageCause::Reboot, OutageCause::Resize]);
    assert_eq!(console.0.cloud().record.outages[1].lasting, Duration::from_secs(30), "the standby takes over");
}

#[test]
fn a_new_parameter_group_waits_for_a_reboot() {
    let mut console = Console::with(json!({}));
    let status = ["DBParameterGroups/0/ParameterApplyStatus"];
    console.modify("db", json!({ "DBParameterGroupName": "pg13" })).unwrap();
    assert_eq!(console.shown("db", &status), "pending-reboot");
    console.run("RebootDBInstance", json!({ "DBInstanceIdentifier": "db" })).unwrap();
    assert_eq!(console.shown("db", &status), "in-sync");
}

#[test]
fn a_managed_secret_is_active_when_the_change_is_over() {
    let mut console = Console::with(json!({}));
    console.start_modifying("db", json!({ "ManageMasterUserPassword": true })).unwrap();
    assert_eq!(console.shown("db", &["MasterUserSecret/SecretStatus"]), "creating");
    console.0.settle();
    assert_eq!(console.shown("db", &["MasterUserSecret/SecretStatus"]), "active");
}

#[test]
fn turning_backups_off_leaves_nothing_to_restore() {
    let mut console = Console::with(json!({}));
    let restore = |id| json!({ "SourceDBInstanceIdentifier": "db", "TargetDBInstanceIdentifier": id, "UseLatestRestorableTime": true });
    console.run("RestoreDBInstanceToPointInTime", restore("first")).unwrap();
    console.modify("db", json!({ "BackupRetentionPeriod": 0 })).unwrap();
    assert_eq!(console.run("RestoreDBInstanceToPointInTime", restore("second")), Err("PointInTimeRestoreNotEnabled"));
    assert_eq!(console.outages(), [OutageCause::Reboot]);
}

#[test]
fn a_final_snapshot_keeps_the_data_and_pins_the_option_group() {
    let settings = json!({ "DeletionProtection": true, "MultiAZ": true, "OptionGroupName": "my80" });
    let mut console = Console::with(merged(mysql(), settings));
    let data = console.0.cloud().account.rds.standalone("db").unwrap().data;
    let delete = json!({ "DBInstanceIdentifier": "db", "FinalDBSnapshotIdentifier": "last" });
    assert_eq!(console.run("DeleteDBInstance", delete.clone()), COMBINATION);
    console.modify("db", json!({ "DeletionProtection": false })).unwrap();
    console.run("DeleteDBInstance", delete).unwrap();
    assert_eq!(console.0.cloud().account.holders(data), [Holder::Snapshot("last".into())]);
    let group = json!({ "OptionGroupName": "my80" });
    assert_eq!(console.run("DeleteOptionGroup", group.clone()), Err("InvalidOptionGroupStateFault"));

    let restore =
        json!({ "DBInstanceIdentifier": "back", "DBSnapshotIdentifier": "last", "KmsKeyId": "alias/aws/rds" });
    console.run("RestoreDBInstanceFromDBSnapshot", restore).unwrap();
    let fields = ["EngineVersion", "MultiAZ", "StorageEncrypted", "OptionGroupMemberships/0/OptionGroupName"];
    assert_eq!(console.shown("back", &fields), "8.0.39 false true default:mysql-8-0");
    console.run("DeleteDBSnapshot", json!({ "DBSnapshotIdentifier": "last" })).unwrap();
    console.run("DeleteOptionGroup", group).unwrap();
    assert_eq!(console.0.cloud().account.holders(data), [Holder::Instance("back".into())]);
}

#[test]
fn a_role_is_associated_once_for_each_feature() {
    let mut console = Console::with(json!({}));
    let role = json!({ "DBInstanceIdentifier": "db", "RoleArn": "arn:aws:iam::123456789012:role/s3", "FeatureName": "s3Import" });
    console.run("AddRoleToDBInstance", role.clone()).unwrap();
    assert_eq!(console.shown("db", &["AssociatedRoles/0/Status"]), "ACTIVE");
    assert_eq!(console.run("AddRoleToDBInstance", role.clone()), Err("DBInstanceRoleAlreadyExists"));
    console.run("RemoveRoleFromDBInstance", role.clone()).unwrap();
    assert_eq!(console.run("RemoveRoleFromDBInstance", role), Err("DBInstanceRoleNotFound"));
}
