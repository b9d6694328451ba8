//! `RebootToken` and `RepairToken`, which send Holdfast a request where nothing else in the template changed.

use std::time::Duration;

use holdfast_sim::{ApiError, Fate, OutageCause, Service};
use serde_json::json;

use crate::orders::{Orders, members};

/// A cluster of two, and an instance with a replica, that wait for a reboot after an edit to their parameter group.
fn awaiting_reboots() -> [Orders; 2] {
    let kinds = [(Orders::undeployed(), "aurora-postgresql15"), (Orders::undeployed_instance(), "postgres15")];
    kinds.map(|(mut orders, family)| {
        let group = orders.add_group(family);
        let edits = match family {
            "postgres15" => json!({"DBParameterGroupName": group, "Replicas": members("a", json!({}))}),
            _ => json!({"Instances": members("ab", json!({"DBParameterGroupName": group}))}),
        };
        orders.deploy(edits).went_smoothly();
        let edit = json!([{"ParameterName": "shared_buffers", "ParameterValue": "1", "ApplyMethod": "pending-reboot"}]);
        let edit = json!({"DBParameterGroupName": group, "Parameters": edit});
        orders.simulation.cloud().call(Service::Rds, "ModifyDBParameterGroup", edit).unwrap();
        orders
    })
}

impl Orders {
    fn reboots_awaited(&self) -> usize {
        self.simulation.cloud().account.rds.instances().filter(|it| it.awaits_reboot_for_own_group).count()
    }
}

#[test]
fn only_a_new_reboot_token_reboots_what_waits_and_the_writer_goes_last() {
    let expected = [(OutageCause::Failover, "orders-b"), (OutageCause::Reboot, "orders-a")];
    for (mut orders, (cause, first)) in awaiting_reboots().into_iter().zip(expected) {
        assert_eq!(orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
        assert_eq!(orders.reboots_awaited(), 2);
        let outcome = orders.deploy(json!({"RebootToken": "1"}));
        assert_eq!(outcome.went_smoothly().steps()[0], format!("RebootDBInstance {first}"));
        assert_eq!((outcome.count("RebootDBInstance"), orders.reboots_awaited()), (2, 0));
        let causes = Vec::from_iter(orders.simulation.cloud().record.outages.iter().map(|outage| outage.cause));
        assert_eq!(causes, [cause]);
        assert_eq!(orders.deploy(json!({"RebootToken": "2"})).went_smoothly().writes, []);
    }
}

#[test]
fn a_reboot_that_was_turned_down_is_not_lost_to_an_older_read() {
    let [_, mut orders] = awaiting_reboots();
    let mut turned_down = None;
    orders.simulation.cloud().intercept(move |call, _| match (call.action.as_str(), turned_down) {
        ("RebootDBInstance", None) => {
            turned_down = Some(call.at);
            Fate::Fail(ApiError::new("InvalidDBInstanceState", "Database instance is not in available state."))
        }
        ("DescribeDBInstances", Some(at)) if call.at <= at + Duration::from_secs(30) => {
            Fate::Stale(Duration::from_secs(50))
        }
        _ => Fate::Proceed,
    });
    assert_eq!(orders.deploy(json!({"RebootToken": "1"})).succeeded().count("RebootDBInstance"), 2);
}

#[test]
fn a_read_from_before_the_groups_edit_hides_no_reboot() {
    for mut orders in awaiting_reboots() {
        let stale = Fate::Stale(Duration::from_secs(30));
        orders
            .simulation
            .cloud()
            .intercept(move |call, _| if call.service == Service::Rds { stale.clone() } else { Fate::Proceed });
        assert_eq!(orders.deploy(json!({"RebootToken": "1"})).succeeded().count("RebootDBInstance"), 2);
    }
}

#[test]
fn neither_a_refused_update_nor_its_rollback_reboots() {
    for mut orders in awaiting_reboots() {
        orders.deploy(json!({"RebootToken": "1", "MasterUsername": "root"})).refused("MasterUsername");
        assert_eq!(orders.reboots_awaited(), 2);
    }
}

#[test]
fn a_repair_token_puts_drift_back() {
    let mut orders = Orders::instance(json!({"BackupRetentionPeriod": 7, "Replicas": members("a", json!({}))}));
    let drift = json!({"DBInstanceIdentifier": "orders", "BackupRetentionPeriod": 1, "ApplyImmediately": true});
    orders.meddle("ModifyDBInstance", drift);
    orders.meddle("DeleteDBInstance", json!({"DBInstanceIdentifier": "orders-a", "SkipFinalSnapshot": true}));
    orders.deploy(json!({"RepairToken": "1"})).went_smoothly();
    assert_eq!(orders.standalone("orders").instance.fields["BackupRetentionPeriod"], "7");
    assert_eq!(orders.instance_ids(), ["orders", "orders-a"]);
}

#[test]
fn the_rollback_of_a_repair_removes_nothing_that_the_template_declares() {
    let mut orders = Orders::instance(json!({"Replicas": members("a", json!({}))}));
    orders.meddle("DeleteDBInstance", json!({"DBInstanceIdentifier": "orders-a", "SkipFinalSnapshot": true}));
    let outcome = orders.deploy_and_roll_back(json!({"RepairToken": "1"}));
    assert_eq!(outcome.steps(), ["CreateDBInstanceReadReplica orders-a"]);
}

#[test]
fn a_repair_token_starts_no_upgrade() {
    let mut orders = Orders::instance(json!({"EngineVersion": "15.10"}));
    let older = Orders::instance(json!({})).standalone("orders").version;
    orders.simulation.cloud().account.rds.standalone_mut("orders").unwrap().version = older;
    orders.deploy(json!({"RepairToken": "1"})).refused("EngineVersion");
}
