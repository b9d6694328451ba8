//! A cluster's own settings and tags.

use holdfast_sim::Status;
use serde_json::{Value, json};

use super::{Orders, members};

fn tags(count: usize, prefix: &str) -> Value {
    (0..count).map(|number| json!({"Key": format!("{prefix}{number}"), "Value": "v"})).collect()
}

#[test]
fn tags_are_removed_before_others_are_added() {
    let mut orders = Orders::with(json!({"Tags": tags(46, "old")}));
    orders.deploy(json!({"Tags": tags(46, "new")})).went_smoothly();
    assert_eq!(orders.cluster().tags.keys().filter(|key| key.starts_with("new")).count(), 46);
}

#[test]
fn more_than_fifty_tags_are_refused_counting_those_of_holdfast_and_of_strangers() {
    Orders::undeployed().deploy(json!({"Tags": tags(47, "k")})).refused("51 tags");
    let mut orders = Orders::with(json!({}));
    orders.deploy(json!({"Instances": members("abc", json!({"Tags": tags(47, "k")}))})).refused("orders-c");
    orders.meddle("AddTagsToResource", json!({"ResourceName": orders.cluster().arn(), "Tags": tags(10, "theirs")}));
    orders.deploy(json!({"EngineVersion": "15.10", "Tags": tags(40, "k")})).refused("54 tags");
}

#[test]
fn a_change_to_performance_insights_repeats_the_live_key() {
    let key = "arn:aws:kms:us-east-1:123456789012:key/22222222-2222-2222-2222-222222222222";
    let mut orders = Orders::with(json!({"PerformanceInsightsEnabled": true, "PerformanceInsightsKmsKeyId": key}));
    orders.deploy(json!({"PerformanceInsightsRetentionPeriod": 31})).went_smoothly();

    let mut orders = Orders::with(json!({}));
    let by_hand = json!({"DBInstanceIdentifier": "orders-a", "EnablePerformanceInsights": "true", "PerformanceInsightsKMSKeyId": key});
    orders.meddle("ModifyDBInstance", by_hand);
    let longer = json!({"EnablePerformanceInsights": true, "PerformanceInsightsRetentionPeriod": 31});
    orders.deploy(json!({"Instances": members("ab", longer)})).went_smoothly();
}

#[test]
fn no_security_groups_means_the_default_one() {
    let mut orders = Orders::with(json!({"VpcSecurityGroupIds": ["sg-1"]}));
    assert_eq!(orders.deploy(json!({"VpcSecurityGroupIds": []})).went_smoothly().writes.len(), 1);
    assert_eq!(orders.cluster().fields["VpcSecurityGroups"][0]["VpcSecurityGroupId"], "sg-0defa017");
    assert_eq!(orders.deploy(json!({"OnDelete": "Retain"})).went_smoothly().writes, []);
}

#[test]
fn io_optimized_storage_can_be_chosen_once_in_thirty_days() {
    let mut orders = Orders::with(json!({}));
    orders.deploy(json!({"StorageType": "aurora-iopt1"})).went_smoothly();
    orders.deploy(json!({"StorageType": "aurora"})).went_smoothly();
    orders.deploy(json!({"EngineVersion": "15.10", "StorageType": "aurora-iopt1"})).refused("2026-02-04");
}

#[test]
fn a_pause_is_sent_only_with_a_least_capacity_of_zero() {
    let scaling = |least: f64, seconds| json!({"ServerlessV2ScalingConfiguration": {"MinCapacity": least, "MaxCapacity": 4, "SecondsUntilAutoPause": seconds}});
    let mut orders = Orders::undeployed();
    assert!(orders.deploy(scaling(0.5, 600)).went_smoothly().notes().contains("SecondsUntilAutoPause has no effect"));
    assert_eq!(orders.deploy(scaling(0.5, 900)).went_smoothly().writes, []);
    orders.deploy(scaling(0.0, 900)).went_smoothly();
    assert_eq!(orders.cluster().fields["ServerlessV2ScalingConfiguration"]["SecondsUntilAutoPause"], "900");
    orders.deploy(scaling(1.0, 900)).went_smoothly();
}

#[test]
fn a_password_that_rds_would_reject_is_refused() {
    let mut orders = Orders::with(json!({}));
    for password in ["it's-a-password", "two words here", "pässword-1", &"x".repeat(100)] {
        orders.deploy(json!({"EngineVersion": "15.10", "MasterUserPassword": password})).refused("MasterUserPassword");
    }
    orders.deploy(json!({"MasterUserPassword": "x".repeat(99)})).went_smoothly();
}

#[test]
fn storage_optimization_is_not_waited_for() {
    let mut orders = Orders::with(json!({}));
    orders.simulation.cloud().account.rds.cluster_mut("orders").unwrap().status = Status::STORAGE_OPTIMIZATION;
    orders.deploy(json!({"CopyTagsToSnapshot": true})).went_smoothly().within(2);
}

#[test]
fn a_change_queued_on_the_cluster_is_not_started() {
    let mut orders = Orders::with(json!({}));
    orders.meddle("ModifyDBCluster", json!({"DBClusterIdentifier": "orders", "NewDBClusterIdentifier": "renamed"}));
    orders.deploy(json!({"DeletionProtection": true})).went_smoothly();
    orders.deploy(json!({"StorageType": "aurora-iopt1"})).refused("queued");
    orders.deploy(json!({"EngineVersion": "15.10"})).refused("queued");
    assert_eq!(orders.cluster().fields["DeletionProtection"], "true");
}

#[test]
fn consent_alone_upgrades_a_cluster_that_is_behind_its_template() {
    let mut orders = Orders::with(json!({"EngineVersion": "15.10"}));
    orders.simulation.cloud().account.rds.cluster_mut("orders").unwrap().version =
        Orders::with(json!({})).cluster().version;
    orders.deploy(json!({"BackupRetentionPeriod": 9})).refused("did not ask for an upgrade");
    orders.deploy(json!({"AllowMajorVersionUpgrade": true})).went_smoothly();
    assert_eq!(orders.cluster().version.name(), "15.10");
}

#[test]
fn the_notes_of_a_success_are_an_attribute() {
    let mut orders = Orders::with(json!({}));
    assert_eq!(orders.deploy(json!({"BackupRetentionPeriod": 9})).notes(), "");
    assert!(orders.deploy(json!({"EngineVersion": "15.10"})).notes().contains("orders-before-upgrade-"));
}
