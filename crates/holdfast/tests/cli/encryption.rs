//! What only a green can change: encryption, the key, and an instance's storage downwards.

use std::time::Duration;

use holdfast_sim::{Deployment, Durations, Fate, OutageCause, UpgradeFailure};
use holdfast_template::Template;
use serde_json::{Value, json};

use crate::orders::{Orders, members, merged};

const KEY: &str = "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111";
const OTHER_KEY: &str = "arn:aws:kms:us-east-1:123456789012:key/22222222-2222-2222-2222-222222222222";

fn by_green(switchover: &str, edits: Value) -> Value {
    merged(&json!({"UpgradeStrategy": "BlueGreen", "Switchover": switchover}), &edits)
}

/// A cluster, and an instance with a replica, that are fit for blue/green.
fn each_kind(edits: Value) -> [Orders; 2] {
    let mut cluster = Orders::undeployed();
    let on = json!([{"ParameterName": "rds.logical_replication", "ParameterValue": "1"}]);
    let group = json!({"DBClusterParameterGroupName": "logical", "DBParameterGroupFamily": "aurora-postgresql15", "Parameters": on});
    cluster.meddle("CreateDBClusterParameterGroup", group.clone());
    cluster.meddle("ModifyDBClusterParameterGroup", group);
    cluster.deploy(merged(&edits, &json!({"DBClusterParameterGroupName": "logical"}))).went_smoothly();
    [cluster, Orders::instance(merged(&edits, &json!({"Replicas": members("a", json!({}))})))]
}

impl Orders {
    fn key(&self) -> Option<String> {
        let rds = &self.simulation.cloud().account.rds;
        let fields = rds.cluster("orders").map_or_else(|| &rds.instance("orders").unwrap().fields, |it| &it.fields);
        fields.get("KmsKeyId")?.as_str().map(String::from)
    }

    fn greens(&self) -> usize {
        self.instance_ids().iter().filter(|id| id.contains("-green-")).count()
    }
}

#[test]
fn in_place_the_refusal_names_blue_green() {
    for mut orders in each_kind(json!({})) {
        orders.deploy(json!({"StorageEncrypted": true})).refused("BlueGreen");
    }
    for mut orders in each_kind(json!({"KmsKeyId": KEY})) {
        orders.deploy(json!({"KmsKeyId": OTHER_KEY})).refused("BlueGreen");
    }
}

#[test]
fn a_green_encrypts_at_the_cost_of_one_switchover_and_keeps_the_endpoint_and_blue() {
    for mut orders in each_kind(json!({})) {
        let before = orders.deploy(by_green("Automatic", json!({})));
        let outcome = orders.deploy(json!({"StorageEncrypted": true}));
        outcome.went_smoothly().noted("orders-old1").noted("orders-before-change-");
        assert_eq!(outcome.attribute("Endpoint.Address"), before.attribute("Endpoint.Address"));
        assert_eq!(orders.key(), orders.simulation.cloud().account.kms.resolve("alias/aws/rds"));
        let causes = Vec::from_iter(orders.simulation.cloud().record.outages.iter().map(|outage| outage.cause));
        assert_eq!(causes, [OutageCause::Switchover]);
        assert_eq!(orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
    }
}

#[test]
fn a_green_changes_the_key_and_the_version_at_once() {
    for mut orders in each_kind(json!({"KmsKeyId": KEY})) {
        let outcome = orders.deploy(by_green("Automatic", json!({"KmsKeyId": OTHER_KEY, "EngineVersion": "15.10"})));
        assert_eq!(outcome.went_smoothly().count("CreateBlueGreenDeployment"), 1);
        assert_eq!((orders.key().as_deref(), outcome.attribute("EngineVersion")), (Some(OTHER_KEY), "15.10"));
    }
}

#[test]
fn replicas_get_the_key_too_even_one_that_is_added_with_it() {
    let mut orders = Orders::instance(json!({"Replicas": members("a", json!({}))}));
    let data = orders.standalone("orders").data;
    orders
        .deploy(by_green("Automatic", json!({"KmsKeyId": KEY, "Replicas": members("ab", json!({}))})))
        .went_smoothly();
    for live in ["orders", "orders-a", "orders-b"].map(|id| orders.standalone(id)) {
        assert_eq!((live.key(), live.data), (Some(KEY), data));
    }
    orders.delete().went_smoothly();
    assert_eq!(orders.instance_ids(), ["orders-a-old1", "orders-b-old1", "orders-old1"]);
}

#[test]
fn encryption_is_never_turned_off() {
    for mut orders in each_kind(json!({"StorageEncrypted": true})) {
        orders.deploy(by_green("Automatic", json!({"StorageEncrypted": false}))).refused("never turned off");
    }
}

#[test]
fn a_held_green_takes_no_other_key_and_is_switched_to_later() {
    for mut orders in each_kind(json!({})) {
        let outcome = orders.deploy(by_green("Hold", json!({"KmsKeyId": KEY})));
        assert!(outcome.went_smoothly().attribute("GreenEndpoint.Address").contains("-green-"));
        assert_eq!(orders.key(), None);
        orders.deploy(json!({"KmsKeyId": OTHER_KEY})).refused("KmsKeyId cannot change while a green");
        let outcome = orders.deploy(json!({"Switchover": "Automatic"}));
        assert_eq!(outcome.went_smoothly().steps(), ["SwitchoverBlueGreenDeployment", "DeleteBlueGreenDeployment"]);
        assert_eq!(orders.key().as_deref(), Some(KEY));
    }
}

#[test]
fn a_held_green_goes_with_its_edit_its_rollback_or_its_stack() {
    for mut orders in each_kind(json!({})) {
        let held = || by_green("Hold", json!({"KmsKeyId": KEY}));
        orders.deploy(held()).went_smoothly();
        assert_eq!(orders.greens(), 2);
        orders.deploy(json!({"KmsKeyId": null})).went_smoothly();
        assert_eq!(orders.greens(), 0);
        orders.deploy_and_roll_back(held());
        orders.simulation.settle();
        assert_eq!((orders.greens(), orders.key()), (0, None));
        orders.deploy(held()).went_smoothly();
        orders.delete().went_smoothly();
        assert_eq!(orders.instance_ids(), [""; 0]);
    }
}

#[test]
fn a_rollback_after_the_switchover_keeps_the_new_key_and_blocks_no_later_update() {
    for before in [json!({}), json!({"StorageEncrypted": false}), json!({"StorageEncrypted": true, "KmsKeyId": KEY})] {
        for mut orders in each_kind(before) {
            let edits = || by_green("Automatic", json!({"StorageEncrypted": true, "KmsKeyId": OTHER_KEY}));
            assert_eq!(orders.deploy_and_roll_back(edits()).count("CreateBlueGreenDeployment"), 1);
            assert_eq!(orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
            assert_eq!(orders.deploy(edits()).went_smoothly().writes, []);
            assert_eq!(orders.key().as_deref(), Some(OTHER_KEY));
        }
    }
}

#[test]
fn a_deployment_that_was_switched_over_by_hand_keeps_no_later_key_from_its_green() {
    for mut orders in each_kind(json!({})) {
        orders.deploy(by_green("Hold", json!({"KmsKeyId": KEY}))).went_smoothly();
        let id = orders.simulation.cloud().account.rds.blue_greens().next().unwrap().id.clone();
        orders.meddle("SwitchoverBlueGreenDeployment", json!({"BlueGreenDeploymentIdentifier": id}));
        orders.deploy(by_green("Automatic", json!({"KmsKeyId": OTHER_KEY}))).went_smoothly();
        assert_eq!(orders.key().as_deref(), Some(OTHER_KEY));
    }
}

#[test]
fn a_retained_database_is_not_picked_up_under_another_key() {
    for mut orders in each_kind(json!({"KmsKeyId": KEY, "OnDelete": "Retain"})) {
        let without = Template::parse("Resources: { Topic: { Type: AWS::SNS::Topic } }").unwrap();
        orders.simulation.deploy(Deployment::new("shop", without)).unwrap();
        orders.deploy(json!({"KmsKeyId": OTHER_KEY})).failed("KmsKeyId");
        assert_eq!(orders.key().as_deref(), Some(KEY));
    }
}

#[test]
fn a_read_from_before_the_green_leaves_no_deployment_open() {
    let mut orders = Orders::instance(json!({}));
    orders.simulation.cloud().settings.durations = Durations::all(Duration::from_secs(10));
    let mut switched = None;
    orders.simulation.cloud().intercept(move |call, _| {
        switched = switched.or((call.action == "SwitchoverBlueGreenDeployment").then_some(call.at));
        let is_soon_after = switched.is_some_and(|at| call.at < at + Duration::from_secs(45));
        match is_soon_after && call.action == "DescribeBlueGreenDeployments" {
            true => Fate::Stale(Duration::from_secs(110)),
            false => Fate::Proceed,
        }
    });
    let outcome = orders.deploy(by_green("Automatic", json!({"KmsKeyId": KEY})));
    assert_eq!(outcome.succeeded().noted("orders-old1").count("DeleteBlueGreenDeployment"), 1);
}

#[test]
fn a_template_that_is_behind_its_database_can_still_encrypt_it() {
    let mut orders = Orders::undeployed_instance();
    let [old, new] = ["mysql8.0", "mysql8.4"].map(|family| orders.add_group(family));
    orders.deploy(json!({"Engine": "mysql", "EngineVersion": "8.0.39", "DBParameterGroupName": old})).went_smoothly();
    let major = json!({"EngineVersion": "8.4.6", "AllowMajorVersionUpgrade": true, "DBParameterGroupName": new});
    orders.deploy_and_roll_back(major);
    orders.deploy(by_green("Automatic", json!({"KmsKeyId": KEY}))).went_smoothly();
    assert_eq!(orders.key().as_deref(), Some(KEY));
}

#[test]
fn a_switchover_that_fails_leaves_blue_serving_and_no_green() {
    for mut orders in each_kind(json!({})) {
        orders.simulation.cloud().script.failed_switchovers.push_back("a long transaction".into());
        orders.deploy(by_green("Automatic", json!({"KmsKeyId": KEY}))).failed("a long transaction");
        orders.simulation.settle();
        assert_eq!((orders.greens(), orders.key()), (0, None));
    }
}

#[test]
fn a_new_key_that_a_rollback_would_delete_is_refused() {
    for mut orders in each_kind(json!({})) {
        let key = |policy| json!({"Key": {"Type": "AWS::KMS::Key", "DeletionPolicy": policy}});
        let edits = || by_green("Automatic", json!({"KmsKeyId": {"Fn::GetAtt": ["Key", "Arn"]}}));
        orders.others = key("RetainExceptOnCreate");
        orders.deploy(edits()).refused("DeletionPolicy");
        orders.others = key("Retain");
        orders.deploy(edits()).went_smoothly();
        assert!(orders.key().is_some());
    }
}

#[test]
fn what_keeps_rds_from_building_a_green_instance_is_refused() {
    let encrypt = || by_green("Automatic", json!({"StorageEncrypted": true}));
    Orders::instance(json!({"BackupRetentionPeriod": 0})).deploy(encrypt()).refused("needs backups");
    let managed = json!({"MasterUserPassword": null, "ManageMasterUserPassword": true});
    Orders::instance(managed).deploy(encrypt()).refused("ManageMasterUserPassword");

    let mut orders = Orders::instance(json!({}));
    let major = json!({"EngineVersion": "16.4", "AllowMajorVersionUpgrade": true});
    orders.deploy(by_green("Automatic", major)).refused("rds.logical_replication");
    let replica = json!({"SourceDBInstanceIdentifier": "orders", "DBInstanceIdentifier": "theirs"});
    orders.meddle("CreateDBInstanceReadReplica", replica);
    orders.deploy(encrypt()).refused("theirs in Replicas");
}

#[test]
fn a_green_instance_takes_a_major_upgrade_with_its_replica_and_its_new_group() {
    let mut orders = Orders::undeployed_instance();
    let [old, new] = ["mysql8.0", "mysql8.4"].map(|family| orders.add_group(family));
    let replicas = members("a", json!({}));
    let mysql =
        json!({"Engine": "mysql", "EngineVersion": "8.0.39", "DBParameterGroupName": old, "Replicas": replicas});
    orders.deploy(mysql).went_smoothly();
    let major = json!({"EngineVersion": "8.4.6", "AllowMajorVersionUpgrade": true, "DBParameterGroupName": new});
    orders.simulation.cloud().fail_next_upgrade(UpgradeFailure::Late("a table is too old".into()));
    orders.deploy(by_green("Automatic", major.clone())).failed("a table is too old");
    orders.deploy(by_green("Automatic", major)).went_smoothly();
    for live in ["orders", "orders-a"].map(|id| orders.standalone(id)) {
        assert_eq!((live.version.name(), &live.instance.parameter_group), ("8.4.6", &new));
    }
    assert_eq!(orders.outages(), 1);
}

#[test]
fn a_green_shrinks_an_instance_and_its_replica() {
    let large =
        json!({"AllocatedStorage": 500, "StorageType": "gp3", "Iops": 12000, "Replicas": members("a", json!({}))});
    let mut orders = Orders::instance(large);
    orders.deploy(by_green("Hold", json!({"AllocatedStorage": 100}))).refused("Iops is always 3000");
    orders.deploy(by_green("Hold", json!({"AllocatedStorage": 100, "Iops": 3000}))).went_smoothly();
    orders.deploy(json!({"AllocatedStorage": 50})).refused("AllocatedStorage cannot change while a green");
    orders.deploy(json!({"Switchover": "Automatic", "StorageType": "io1"})).refused("StorageType cannot change while");
    orders.deploy(json!({"Switchover": "Automatic"})).went_smoothly();
    assert_eq!(["orders", "orders-a", "orders-old1"].map(|id| orders.standalone(id).storage.size), [100, 100, 500]);
    assert_eq!(orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
}

#[test]
fn a_replica_with_a_size_of_its_own_shrinks_with_its_source() {
    let sized =
        |size: u32| json!({"AllocatedStorage": size, "Replicas": members("a", json!({"AllocatedStorage": size}))});
    let mut orders = Orders::instance(sized(300));
    orders.deploy(by_green("Automatic", sized(100))).went_smoothly();
    assert_eq!(orders.standalone("orders-a").storage.size, 100);
}

#[test]
fn a_size_that_the_data_does_not_fit_fails_in_the_words_of_aws() {
    let mut orders = Orders::instance(json!({}));
    orders.simulation.cloud().account.rds.standalone_mut("orders").unwrap().storage.used = 45;
    orders.deploy(by_green("Automatic", json!({"AllocatedStorage": 50}))).failed("storage in use").within(8);
}

#[test]
fn a_rollback_after_shrinking_does_not_grow_the_volume_again() {
    let mut orders = Orders::instance(json!({}));
    orders
        .deploy_and_roll_back(by_green("Automatic", json!({"AllocatedStorage": 50})))
        .noted("AllocatedStorage stays 50");
    assert_eq!(orders.standalone("orders").storage.size, 50);
}

#[test]
fn the_tags_that_say_what_a_green_is_for_never_change() {
    let mut orders = Orders::instance(json!({}));
    orders.deploy(by_green("Hold", json!({"AllocatedStorage": 50, "KmsKeyId": KEY}))).went_smoothly();
    let tags = orders.simulation.cloud().account.rds.blue_greens().next().unwrap().tags.clone();
    assert_eq!(["holdfast:key", "holdfast:storage", "holdfast:version"].map(|tag| &tags[tag]), [KEY, "50", "15.4"]);
}
