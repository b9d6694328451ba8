//! An instance that starts from a snapshot or from backups, and then meets its template.

use serde_json::{Value, json};

use super::{Orders, merged, replicas};

/// An account with the instance `source` on 15.4, with 200 GiB, and its snapshot `saved`.
fn beside_a_source(settings: Value) -> Orders {
    let mut orders = Orders::undeployed_instance();
    let source = json!({
        "DBInstanceIdentifier": "source", "DBSnapshotIdentifier": "saved", "Engine": "postgres", "EngineVersion": "15.4",
        "DBInstanceClass": "db.r6g.large", "AllocatedStorage": 200, "MasterUsername": "app",
        "MasterUserPassword": "of-the-source",
    });
    orders.meddle("CreateDBInstance", merged(&source, &settings));
    orders.meddle("CreateDBSnapshot", source);
    orders.properties["DBSnapshotIdentifier"] = "saved".into();
    orders
}

#[test]
fn a_restore_gets_its_version_group_password_and_replicas_afterwards() {
    let mut orders = beside_a_source(json!({}));
    let group = orders.add_group("postgres17");
    let edits = json!({
        "EngineVersion": "17.6", "AllowMajorVersionUpgrade": true, "DBParameterGroupName": group,
        "Replicas": replicas("a"),
    });
    assert_eq!(orders.deploy(edits).went_smoothly().count("CreateDBSnapshot"), 0);
    let live = orders.standalone("orders");
    assert_eq!((live.data, live.password.as_deref()), (orders.standalone("source").data, Some("first-password")));
    assert_eq!((live.instance.parameter_group, live.instance.awaits_reboot_for_own_group), (group, false));
    assert_eq!([orders.version("orders"), orders.version("orders-a")], ["17.6"; 2]);
}

#[test]
fn a_restore_is_never_smaller_than_its_source_and_grows_by_a_tenth_or_more() {
    for (declared, size) in [(100, 200), (205, 220), (300, 300)] {
        let mut orders = beside_a_source(json!({}));
        orders.deploy(json!({"AllocatedStorage": declared})).went_smoothly();
        assert_eq!(orders.standalone("orders").storage.size, size);
        assert_eq!(orders.deploy(json!({"DBSnapshotIdentifier": null})).went_smoothly().writes, []);
    }
}

#[test]
fn a_restore_can_encrypt() {
    let mut orders = beside_a_source(json!({}));
    orders.deploy(json!({"StorageEncrypted": true})).went_smoothly();
    assert!(orders.standalone("orders").key().is_some());
}

#[test]
fn what_a_restore_cannot_change_is_refused_before_it_starts() {
    for (edits, cause) in [
        (json!({"DBSnapshotIdentifier": "typo"}), "typo does not exist"),
        (json!({"Engine": "mysql", "EngineVersion": null}), "Engine differs"),
        (json!({"EngineVersion": "15.3"}), "already on 15.4"),
        (json!({"EngineVersion": "16.4"}), "AllowMajorVersionUpgrade"),
        (json!({"MasterUsername": "root"}), "MasterUsername differs"),
        (json!({"StorageEncrypted": false}), "which is encrypted"),
        (json!({"StorageType": "gp3", "Iops": 5000}), "Iops is always 3000"),
        (json!({"StorageType": "io1"}), "Iops is required"),
    ] {
        beside_a_source(json!({"StorageEncrypted": true})).deploy(edits).refused(cause);
    }
}

#[test]
fn a_restore_to_a_point_in_time_leaves_its_source_alone() {
    let mut orders = beside_a_source(json!({}));
    let source = orders.standalone("source");
    let edits = json!({"DBSnapshotIdentifier": null, "SourceDbiResourceId": source.instance.resource_id});
    assert_eq!(
        orders.deploy(edits).went_smoothly().steps(),
        ["RestoreDBInstanceToPointInTime", "ModifyDBInstance orders"]
    );
    assert_eq!(orders.standalone("orders").data, source.data);
}
