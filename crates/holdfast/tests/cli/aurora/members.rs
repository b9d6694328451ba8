//! Members: built side by side, and bound by their cluster's settings and by the maintenance window.

use std::time::Duration;

use holdfast_sim::Service;
use serde_json::json;

use super::{Orders, ROLE, members};

#[test]
fn fifteen_members_take_as_long_as_one_and_the_first_writes() {
    let mut orders = Orders::undeployed();
    let edits = json!({"Instances": members("onmlkjihgfedcba", json!({})), "MasterUserPassword": null, "ManageMasterUserPassword": true});
    assert_eq!(orders.deploy(edits).went_smoothly().within(8).count("CreateDBInstance"), 15);
    let cluster = orders.cluster();
    assert_eq!(orders.simulation.cloud().account.rds.writer(&cluster).unwrap().id, "orders-o");
}

#[test]
fn new_members_are_all_ready_before_one_takes_over() {
    let mut orders = Orders::with(json!({}));
    orders.deploy(json!({"Instances": members("cde", json!({}))})).went_smoothly().within(14);
    assert_eq!(orders.outages(), 1);
}

#[test]
fn a_failover_is_repeated_when_the_writer_moves_back() {
    let mut orders = Orders::with(json!({}));
    // The reader's resize takes five minutes, and the former writer's is under way a minute later.
    orders.simulation.cloud().after(Duration::from_secs(367), |cloud| {
        let back = json!({"DBClusterIdentifier": "orders", "TargetDBInstanceIdentifier": "orders-a"});
        cloud.call(Service::Rds, "FailoverDBCluster", back).unwrap();
    });
    let outcome = orders.deploy(json!({"Instances": members("ab", json!({"DBInstanceClass": "db.r6g.xlarge"}))}));
    assert_eq!(outcome.succeeded().count("FailoverDBCluster"), 3, "ours, the stranger's, and ours again");
}

#[test]
fn a_member_that_contradicts_its_cluster_is_refused() {
    let monitored = |seconds| json!({"MonitoringInterval": seconds, "MonitoringRoleArn": ROLE});
    let mut orders = Orders::with(monitored(60));
    let minor =
        json!({"AutoMinorVersionUpgrade": true, "Instances": members("ab", json!({"AutoMinorVersionUpgrade": false}))});
    orders.deploy(minor).refused("Instances[0].AutoMinorVersionUpgrade");
    orders.deploy(json!({"Instances": members("ab", monitored(5))})).refused("Instances[0].MonitoringInterval");
    let undeclared = json!({"MonitoringInterval": null, "Instances": members("abc", monitored(5))});
    orders.deploy(undeclared).refused("Instances[2].MonitoringInterval");
    orders.deploy(json!({"Instances": members("ab", monitored(60))})).went_smoothly();
}

#[test]
fn performance_insights_on_the_cluster_overrides_a_members_false() {
    let edits = json!({"PerformanceInsightsEnabled": true, "Instances": members("a", json!({"EnablePerformanceInsights": false}))});
    let outcome = Orders::undeployed().deploy(edits);
    assert!(outcome.went_smoothly().notes().contains("EnablePerformanceInsights has no effect"), "{outcome:?}");
}

#[test]
fn a_queued_resize_is_neither_started_nor_waited_for() {
    let mut orders = Orders::with(json!({}));
    orders.meddle("ModifyDBInstance", json!({"DBInstanceIdentifier": "orders-a", "DBInstanceClass": "db.r6g.xlarge"}));
    orders.deploy(json!({"Instances": members("ab", json!({"PromotionTier": 2}))})).went_smoothly().within(8);
    assert_eq!((orders.member("a").class, orders.outages()), ("db.r6g.large".into(), 0));

    let certified = members("ab", json!({"CACertificateIdentifier": "rds-ca-ecc384-g1"}));
    orders.deploy(json!({"Instances": certified})).refused("queued");
    orders.deploy(json!({"Instances": members("ab", json!({"DBInstanceClass": "db.r6g.xlarge"}))})).went_smoothly();
    assert_eq!(orders.member("a").class, "db.r6g.xlarge");
}

#[test]
fn a_certificate_that_may_not_restart_its_member_is_sent_once() {
    let mut orders = Orders::with(json!({"Instances": members("a", json!({}))}));
    let settings = json!({"CACertificateIdentifier": "rds-ca-ecc384-g1", "CertificateRotationRestart": false});
    let outcome = orders.deploy(json!({"Instances": members("a", settings)}));
    assert!(outcome.went_smoothly().notes().contains("next restart"), "{outcome:?}");
    assert_eq!((outcome.writes.len(), orders.outages()), (1, 0));
}

#[test]
fn an_upgrade_needs_a_member() {
    let mut orders = Orders::with(json!({"Instances": null}));
    orders.deploy(json!({"EngineVersion": "15.10"})).refused("no member");
    orders.deploy(json!({"EngineVersion": "15.10", "Instances": members("ab", json!({}))})).went_smoothly();
}
