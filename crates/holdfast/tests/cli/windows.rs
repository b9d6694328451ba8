//! `Interruptions: MaintenanceWindow`. The simulator's clock starts on a Monday at 09:00.

use std::time::Duration;

use holdfast_sim::Call;
use serde_json::{Value, json};

use crate::orders::{Orders, members, merged};

const NOON: Duration = Duration::from_hours(3);

/// A cluster and an instance whose window is open from noon to half past, when it is `minutes` before noon.
fn before_noon(minutes: u64) -> [Orders; 2] {
    let bound = json!({"Interruptions": "MaintenanceWindow", "PreferredMaintenanceWindow": "mon:12:00-mon:12:30"});
    [Orders::with(bound.clone()), Orders::instance(bound)].map(|mut orders| {
        let elapsed = orders.simulation.cloud().elapsed();
        orders.simulation.wait(NOON - Duration::from_mins(minutes) - elapsed);
        orders
    })
}

fn upgrade(edits: Value) -> Value {
    merged(&json!({"EngineVersion": "15.10"}), &edits)
}

#[track_caller]
fn assert_at_noon(call: &Call) {
    assert!((NOON..NOON + Duration::from_mins(2)).contains(&call.at), "{call:?}");
}

#[test]
fn the_first_write_waits_for_the_window() {
    for mut orders in before_noon(5) {
        assert_at_noon(&orders.deploy(upgrade(json!({"CopyTagsToSnapshot": true}))).went_smoothly().writes[0]);
    }
}

#[test]
fn a_window_after_the_deadline_is_refused_at_once() {
    for mut orders in before_noon(90) {
        let outcome = orders.deploy(upgrade(json!({})));
        outcome.refused("mon:12:00-mon:12:30").refused("2026-01-05T12:00:00Z").within(2);
        orders.deploy(upgrade(json!({"Interruptions": "Anytime"}))).went_smoothly().within(12);
    }
    for mut orders in before_noon(20) {
        orders.deploy(upgrade(json!({"ServiceTimeout": 600}))).refused("deadline").within(2);
    }
}

#[test]
fn relays_reach_a_later_window() {
    for mut orders in before_noon(8) {
        let operation = json!({"Fn::GetAtt": ["Database", "Operation"]});
        let relay = json!({"ServiceToken": orders.properties["ServiceToken"], "Operation": operation});
        orders.others = json!({"Hour2": {"Type": "Custom::HoldfastRelay", "Properties": relay}});
        let outcome = orders.deploy(upgrade(json!({"ServiceTimeout": 300})));
        assert_at_noon(&outcome.went_smoothly().writes[0]);
        assert_eq!((&outcome.replies[1]["Status"], orders.outages()), (&json!("SUCCESS"), 1));
    }
}

#[test]
fn what_began_inside_the_window_runs_to_its_end() {
    for mut orders in before_noon(0) {
        orders.simulation.wait(Duration::from_mins(29));
        let outcome = orders.deploy(upgrade(json!({"Port": 6000})));
        assert!(outcome.went_smoothly().writes.last().unwrap().at > NOON + Duration::from_mins(30));
    }
}

#[test]
fn a_rollback_goes_ahead_after_the_window_has_closed() {
    let [_, mut orders] = before_noon(0);
    orders.simulation.wait(Duration::from_mins(28));
    orders.deploy_and_roll_back(json!({"DBInstanceClass": "db.r6g.xlarge"}));
    assert_eq!((&*orders.standalone("orders").instance.class, orders.outages()), ("db.r6g.large", 2));
}

#[test]
fn what_interrupts_nothing_goes_ahead() {
    let [mut cluster, mut instance] = before_noon(120);
    cluster.deploy(json!({"BackupRetentionPeriod": 7, "Instances": members("abc", json!({}))})).went_smoothly();
    let edits = json!({"BackupRetentionPeriod": 7, "AllocatedStorage": 200, "MultiAZ": true, "Replicas": members("a", json!({}))});
    instance.deploy(edits).went_smoothly();
    assert_eq!((cluster.outages(), instance.outages()), (0, 0));
}

#[test]
fn whatever_takes_the_writer_away_keeps_to_the_window() {
    let [mut cluster, mut instance] = before_noon(120);
    let group = instance.add_group("postgres15");
    for edits in [
        json!({"DBInstanceClass": "db.r6g.xlarge"}),
        json!({"DBParameterGroupName": group}),
        json!({"BackupRetentionPeriod": 0}),
        json!({"CACertificateIdentifier": "rds-ca-ecc384-g1"}),
        json!({"Port": 6000}),
    ] {
        instance.deploy(edits).refused("maintenance window");
    }
    for edits in [
        json!({"Instances": members("ab", json!({"DBInstanceClass": "db.r6g.xlarge"}))}),
        json!({"Instances": members("bc", json!({}))}),
        json!({"Port": 6000}),
    ] {
        cluster.deploy(edits).refused("maintenance window");
    }
}

#[test]
fn a_green_is_built_at_once_and_only_its_switchover_waits() {
    let [_, mut orders] = before_noon(25);
    let outcome = orders.deploy(upgrade(json!({"UpgradeStrategy": "BlueGreen", "Switchover": "Automatic"})));
    let call = |action: &str| outcome.went_smoothly().writes.iter().find(|call| call.action == action).unwrap();
    assert!(call("CreateBlueGreenDeployment").at < NOON - Duration::from_mins(20));
    assert_at_noon(call("SwitchoverBlueGreenDeployment"));
}

#[test]
fn a_held_green_is_built_at_any_time() {
    let [_, mut orders] = before_noon(120);
    let by_green = |switchover| upgrade(json!({"UpgradeStrategy": "BlueGreen", "Switchover": switchover}));
    orders.deploy(by_green("Automatic")).refused("Switchover Hold");
    orders.deploy(by_green("Hold")).went_smoothly();
    orders.deploy(by_green("Automatic")).refused("maintenance window");
    assert_eq!(orders.simulation.cloud().account.rds.blue_greens().count(), 1);
}

#[test]
fn without_a_declared_window_the_live_one_counts() {
    let mut orders = Orders::instance(json!({"Interruptions": "MaintenanceWindow"}));
    orders.deploy(upgrade(json!({}))).refused("wed:07:00-wed:07:30");
}
