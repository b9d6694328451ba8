//! Restores and clones, which take less than a creation does.

use serde_json::{Value, json};

use super::{Orders, ROLE, merged};

const SHARED: &str = "arn:aws:rds:us-east-1:210987654321:cluster:legacy";

/// An account with the cluster `legacy` on 15.4, and its snapshot `monday`.
fn beside_legacy() -> Orders {
    let mut orders = Orders::undeployed();
    let legacy = json!({"DBClusterIdentifier": "legacy", "Engine": "aurora-postgresql"});
    let with = |more: Value| merged(&legacy, &more);
    let cluster = json!({"EngineVersion": "15.4", "MasterUsername": "app", "MasterUserPassword": "old-password"});
    orders.meddle("CreateDBCluster", with(cluster));
    orders.meddle("CreateDBInstance", with(json!({"DBInstanceIdentifier": "old", "DBInstanceClass": "db.r6g.large"})));
    orders.meddle("CreateDBClusterSnapshot", with(json!({"DBClusterSnapshotIdentifier": "monday"})));
    orders
}

#[test]
fn a_clone_gets_a_member_before_its_upgrade_or_is_not_made() {
    let clone = json!({"SourceDBClusterIdentifier": "legacy", "EngineVersion": "15.10"});
    beside_legacy().deploy(merged(&clone, &json!({"Instances": []}))).refused("no member");
    let mut orders = beside_legacy();
    orders.deploy(clone).went_smoothly();
    assert_eq!(orders.cluster().version.name(), "15.10");
}

#[test]
fn a_restore_gets_its_monitoring_afterwards() {
    let mut orders = beside_legacy();
    let edits = json!({"SnapshotIdentifier": "monday", "MonitoringInterval": 60, "MonitoringRoleArn": ROLE, "PerformanceInsightsEnabled": true});
    orders.deploy(edits).went_smoothly();
    let fields = orders.cluster().fields;
    assert_eq!([&fields["MonitoringInterval"], &fields["PerformanceInsightsEnabled"]], ["60", "true"]);
}

#[test]
fn the_network_flags_of_a_restore_go_as_a_pair_or_not_at_all() {
    let restore = |edits| beside_legacy().deploy(merged(&json!({"SnapshotIdentifier": "monday"}), &edits));
    restore(json!({"EnableVPCNetworking": true})).went_smoothly();
    restore(json!({"EnableVPCNetworking": false})).refused("EnableInternetAccessGateway");
    let without_vpc = json!({"EnableVPCNetworking": false, "EnableInternetAccessGateway": true});
    restore(without_vpc.clone()).refused("EnableIAMDatabaseAuthentication");
    restore(merged(&without_vpc, &json!({"EnableIAMDatabaseAuthentication": true}))).went_smoothly();
}

#[test]
fn a_cluster_that_another_account_shares_is_checked_and_cloned() {
    let clone = |version| {
        let mut orders = beside_legacy();
        orders.simulation.cloud().account.rds.cluster_mut("legacy").unwrap().shared_by = Some("210987654321".into());
        orders.deploy(
            json!({"SourceDBClusterIdentifier": SHARED, "RestoreType": "copy-on-write", "EngineVersion": version}),
        )
    };
    clone("15.4").went_smoothly();
    clone("14.9").refused("already on 15.4");
}

#[test]
fn a_database_name_that_a_restore_does_not_show_blocks_no_later_update() {
    let mut orders = beside_legacy();
    orders.deploy(json!({"SnapshotIdentifier": "monday", "DatabaseName": "shop"})).succeeded();
    orders.deploy(json!({"SnapshotIdentifier": null})).succeeded();
    orders.deploy(json!({"BackupRetentionPeriod": 9})).succeeded();
    orders.deploy(json!({"DatabaseName": "other"})).refused("DatabaseName");
}
