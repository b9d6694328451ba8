//! A database and its members keep the ids that they were adopted with, after those leave the template.

use serde_json::{Value, json};

use crate::orders::{Orders, members, merged};

/// A database `orders` with the member or replica `generated`, which has been adopted under the name `a`.
struct Adopted {
    orders: Orders,
    /// The properties that hold the database's id and its members.
    id: &'static str,
    list: &'static str,
}

impl Adopted {
    fn each_kind() -> [Self; 2] {
        let shared = json!({
            "EngineVersion": "15.4", "MasterUsername": "app", "MasterUserPassword": "first-password",
            "DBInstanceClass": "db.r6g.large",
        });
        let mut cluster = Orders::undeployed();
        let place = json!({"DBClusterIdentifier": "orders", "Engine": "aurora-postgresql"});
        cluster.meddle("CreateDBCluster", merged(&merged(&shared, &place), &json!({"DBInstanceClass": null})));
        let member = json!({"DBInstanceIdentifier": "generated", "DBInstanceClass": "db.r6g.large"});
        cluster.meddle("CreateDBInstance", merged(&place, &member));

        let mut instance = Orders::undeployed_instance();
        let source = json!({"DBInstanceIdentifier": "orders", "Engine": "postgres", "AllocatedStorage": 100});
        instance.meddle("CreateDBInstance", merged(&shared, &source));
        instance
            .meddle("CreateDBInstanceReadReplica", merged(&member, &json!({"SourceDBInstanceIdentifier": "orders"})));

        let kinds = [(cluster, "DBClusterIdentifier", "Instances"), (instance, "DBInstanceIdentifier", "Replicas")];
        kinds.map(|(mut orders, id, list)| {
            let adoption = orders.deploy(json!({"Adopt": true, list: members("a", member.clone())}));
            assert_eq!(adoption.went_smoothly().steps(), [""; 0]);
            Self { orders, id, list }
        })
    }

    fn without_ids(&self, names: &str, settings: Value) -> Value {
        json!({"Adopt": null, self.id: null, self.list: members(names, settings)})
    }
}

#[test]
fn the_ids_leave_the_template_without_a_change_and_later_edits_find_them() {
    for mut it in Adopted::each_kind() {
        let ids = it.orders.instance_ids();
        let outcome = it.orders.deploy(it.without_ids("a", json!({})));
        assert_eq!(outcome.went_smoothly().steps(), [""; 0]);
        assert_eq!(outcome.replies[0]["PhysicalResourceId"], "orders");

        let outcome = it.orders.deploy(it.without_ids("a", json!({"CopyTagsToSnapshot": true})));
        assert_eq!(outcome.went_smoothly().steps(), ["ModifyDBInstance generated"]);
        assert_eq!(it.orders.instance_ids(), ids);
        it.orders.delete().went_smoothly();
        assert_eq!(it.orders.instance_ids(), [""; 0]);
    }
}

#[test]
fn a_rollback_loses_no_id() {
    for mut it in Adopted::each_kind() {
        assert_eq!(it.orders.deploy_and_roll_back(it.without_ids("a", json!({}))).steps(), [""; 0]);
        it.orders.deploy(it.without_ids("a", json!({}))).went_smoothly();
        let outcome = it.orders.deploy_and_roll_back(it.without_ids("a", json!({"CopyTagsToSnapshot": true})));
        assert_eq!(outcome.steps(), ["ModifyDBInstance generated"; 2]);
    }
}

#[test]
fn another_name_is_another_member() {
    for mut it in Adopted::each_kind() {
        it.orders.deploy(it.without_ids("a", json!({}))).went_smoothly();
        it.orders.deploy(it.without_ids("b", json!({}))).went_smoothly();
        it.orders.simulation.settle();
        let ids = it.orders.instance_ids();
        assert!(ids.contains(&"orders-b".into()) && !ids.contains(&"generated".into()), "{ids:?}");
    }
}

#[test]
fn a_kept_id_outlives_a_switchover_and_stays_in_the_attributes() {
    let [_, mut it] = Adopted::each_kind();
    it.orders.deploy(it.without_ids("a", json!({}))).went_smoothly();
    let edits = json!({"StorageEncrypted": true, "UpgradeStrategy": "BlueGreen", "Switchover": "Automatic"});
    assert_eq!(it.orders.deploy(edits).went_smoothly().attribute("Replicas.a.Id"), "generated");
    assert_eq!(it.orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
}

#[test]
fn the_tag_that_keeps_an_id_never_changes() {
    for it in Adopted::each_kind() {
        assert_eq!(
            it.orders.simulation.cloud().account.rds.instance("generated").unwrap().tags["holdfast:member"],
            "a"
        );
    }
}
