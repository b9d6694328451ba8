//! Upgrades in place, in the order that each engine needs.

use holdfast_sim::UpgradeFailure;
use serde_json::{Value, json};

use super::{Orders, members, merged, mysql, replicas};

fn major(version: &str, edits: Value) -> Value {
    merged(&json!({"EngineVersion": version, "AllowMajorVersionUpgrade": true}), &edits)
}

#[test]
fn replicas_take_a_minor_upgrade_first_and_one_at_a_time() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("ab")}));
    let outcome = orders.deploy(json!({"EngineVersion": "15.10"}));
    assert_eq!(
        outcome.went_smoothly().steps(),
        [
            "CreateDBSnapshot orders",
            "ModifyDBInstance orders-a",
            "ModifyDBInstance orders-b",
            "ModifyDBInstance orders"
        ]
    );
    let upgrade = orders.simulation.cloud().settings.durations.minor_upgrade;
    assert!(outcome.writes[2].at >= outcome.writes[1].at + upgrade);
    assert_eq!(orders.instance_snapshots(), ["orders-before-upgrade 15.4"]);
}

#[test]
fn mysql_replicas_take_each_hop_first() {
    let mut orders = Orders::instance(mysql(json!({"EngineVersion": "5.7.44", "Replicas": replicas("a")})));
    orders.deploy(json!({"EngineVersion": "8.4.6"})).refused("AllowMajorVersionUpgrade");
    let outcome = orders.deploy(major("8.4.6", json!({})));
    let hop = ["ModifyDBInstance orders-a", "ModifyDBInstance orders"];
    assert_eq!(outcome.went_smoothly().steps(), [&["CreateDBSnapshot orders"][..], &hop, &hop].concat());
    assert_eq!([orders.version("orders"), orders.version("orders-a")], ["8.4.6"; 2]);
}

#[test]
fn postgresql_takes_its_replicas_along_and_they_get_their_groups_afterwards() {
    for is_declared in [true, false] {
        let mut orders = Orders::undeployed_instance();
        let [old, new] = ["postgres15", "postgres17"].map(|family| orders.add_group(family));
        let on = |group: &str| {
            let own = json!({"DBParameterGroupName": is_declared.then_some(group)});
            json!({"DBParameterGroupName": group, "Replicas": members("a", own)})
        };
        orders.deploy(on(&old)).went_smoothly();
        let outcome = orders.deploy(major("17.6", on(&new)));
        let upgrades = outcome.went_smoothly().writes.iter().filter(|it| it.parameters.get("EngineVersion").is_some());
        assert_eq!(Vec::from_iter(upgrades.map(|it| &it.parameters["DBInstanceIdentifier"])), ["orders"]);
        for live in ["orders", "orders-a"].map(|id| orders.standalone(id)) {
            assert_eq!((live.version.name(), &live.instance.parameter_group), ("17.6", &new));
            assert!(!live.instance.awaits_reboot_for_own_group);
        }
    }
}

#[test]
fn a_major_upgrade_needs_new_groups_in_the_place_of_custom_ones() {
    let mut orders = Orders::undeployed_instance();
    let [old, new] = ["mysql8.0", "mysql8.4"].map(|family| orders.add_group(family));
    for (name, major) in [("old", "8.0"), ("new", "8.4")] {
        let options = json!({"OptionGroupName": name, "EngineName": "mysql", "MajorEngineVersion": major});
        orders.meddle("CreateOptionGroup", options);
    }
    let groups = json!({"DBParameterGroupName": old, "OptionGroupName": "old", "Replicas": replicas("a")});
    orders.deploy(mysql(groups)).went_smoothly();
    orders.deploy(major("8.4.6", json!({}))).refused("DBParameterGroupName").refused("OptionGroupName");
    let dropped = json!({"EngineVersion": "8.4.6", "AllowMajorVersionUpgrade": true, "DBParameterGroupName": new, "OptionGroupName": null});
    orders.deploy(dropped).refused("OptionGroupName");

    orders.deploy(major("8.4.6", json!({"DBParameterGroupName": new, "OptionGroupName": "new"}))).went_smoothly();
    for live in ["orders", "orders-a"].map(|id| orders.standalone(id)) {
        assert_eq!((&live.instance.parameter_group, live.option_group.as_deref()), (&new, Some("new")));
    }
}

#[test]
fn a_class_that_the_new_version_lacks_is_changed_first() {
    let mut orders = Orders::instance(json!({"EngineVersion": "12.20", "DBInstanceClass": "db.m4.large"}));
    orders.deploy(major("16.4", json!({}))).refused("db.m4.large");
    let outcome = orders.deploy(major("16.4", json!({"DBInstanceClass": "db.m6g.large"})));
    assert_eq!(outcome.went_smoothly().writes[0].parameters["DBInstanceClass"], "db.m6g.large");
}

#[test]
fn a_replica_that_leaves_is_not_upgraded_and_a_new_one_starts_on_the_new_version() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    assert_eq!(
        orders.deploy(json!({"EngineVersion": "15.10", "Replicas": replicas("b")})).went_smoothly().steps(),
        [
            "DeleteDBInstance orders-a",
            "CreateDBSnapshot orders",
            "ModifyDBInstance orders",
            "CreateDBInstanceReadReplica orders-b"
        ]
    );
}

#[test]
fn a_strangers_replica_must_be_upgraded_first_unless_rds_takes_it_along() {
    let mut orders = Orders::instance(json!({}));
    orders.add_foreign_replica("orders");
    orders.deploy(json!({"EngineVersion": "15.10"})).refused("theirs must be on 15.10");
    assert!(orders.deploy(major("16.4", json!({}))).went_smoothly().steps().iter().all(|it| it.ends_with(" orders")));
    assert_eq!(orders.version("theirs"), "16.4");
}

#[test]
fn a_failed_hop_is_reported_in_the_words_of_aws_and_not_tried_again() {
    const REASON: &str = "a table is too old";
    for failure in [UpgradeFailure::Precheck(REASON.into()), UpgradeFailure::Late(REASON.into())] {
        for edits in [json!({}), json!({"Replicas": replicas("a")})] {
            let mut orders = Orders::instance(mysql(edits));
            orders.simulation.cloud().fail_next_upgrade(failure.clone());
            assert_eq!(orders.deploy(major("8.4.6", json!({}))).failed(REASON).within(25).count("ModifyDBInstance"), 1);
            assert_eq!(orders.version("orders"), "8.0.39");
        }
    }
}

#[test]
fn a_replica_that_got_ahead_of_its_source_blocks_nothing() {
    let mut orders = Orders::undeployed_instance();
    let [old, new] = ["mysql8.0", "mysql8.4"].map(|family| orders.add_group(family));
    let on = |group: &str| json!({"DBParameterGroupName": group, "Replicas": members("a", json!({"DBParameterGroupName": group}))});
    orders.deploy(mysql(on(&old))).went_smoothly();
    orders.simulation.cloud().script.upgrades.extend([None, Some(UpgradeFailure::Late("no luck".into()))]);
    orders.deploy(major("8.4.6", on(&new))).failed("no luck");
    assert_eq!([orders.version("orders"), orders.version("orders-a")], ["8.0.39", "8.4.6"]);

    orders.deploy(json!({"MultiAZ": true})).went_smoothly();
    let outcome = orders.deploy(major("8.4.6", on(&new)));
    assert_eq!(
        outcome.went_smoothly().steps(),
        ["CreateDBSnapshot orders", "ModifyDBInstance orders", "RebootDBInstance orders-a", "RebootDBInstance orders"]
    );
}

#[test]
fn a_replica_that_postgresql_leaves_behind_fails_the_upgrade_and_can_be_rebuilt() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    orders.simulation.cloud().account.rds.failing_replicas.insert("orders-a".into());
    orders.deploy(major("16.4", json!({}))).failed("orders-a");
    orders.deploy(major("16.4", json!({"Replicas": replicas("b")}))).went_smoothly();
    orders.simulation.settle();
    assert_eq!(
        (orders.instance_ids(), orders.version("orders-b")),
        (vec!["orders".into(), "orders-b".into()], "16.4".into())
    );
}

#[test]
fn a_rollback_keeps_the_version_and_its_groups_and_blocks_no_later_update() {
    let mut orders = Orders::undeployed_instance();
    let [old, new] = ["postgres15", "postgres16"].map(|family| orders.add_group(family));
    orders.deploy(json!({"DBParameterGroupName": old, "Replicas": replicas("a")})).went_smoothly();
    orders.deploy_and_roll_back(major("16.4", json!({"DBParameterGroupName": new}))).noted("16.4");
    orders.deploy(json!({"MultiAZ": true})).went_smoothly();
    for live in ["orders", "orders-a"].map(|id| orders.standalone(id)) {
        assert_eq!((live.version.name(), &live.instance.parameter_group), ("16.4", &new));
    }
    orders.deploy(json!({"EngineVersion": "15.3"})).refused("EngineVersion");
}
