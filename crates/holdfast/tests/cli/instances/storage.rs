//! The size of a volume is a floor, and RDS has rules for how it grows.

use holdfast_sim::Storage;
use serde_json::json;

use super::{Orders, members, replicas};

impl Orders {
    fn storage(&self) -> Storage {
        self.standalone("orders").storage
    }

    fn fill_storage(&mut self) {
        self.simulation.cloud().fill_storage("orders");
        self.simulation.settle();
    }
}

#[test]
fn growth_succeeds_while_rds_still_optimizes_and_only_the_next_growth_must_wait() {
    let mut orders = Orders::instance(json!({}));
    orders.deploy(json!({"AllocatedStorage": 105})).refused("Declare 110 or more");
    orders.deploy(json!({"AllocatedStorage": 110})).went_smoothly().within(8);
    assert_eq!((orders.storage().size, orders.storage().is_optimizing), (110, true));
    orders.deploy(json!({"AllocatedStorage": 200})).refused("optimizing").within(2);
    orders.deploy(json!({"EngineVersion": "15.10"})).went_smoothly();
    orders.simulation.settle();
    orders.deploy(json!({"AllocatedStorage": 200})).went_smoothly();
}

#[test]
fn a_volume_that_grew_by_itself_is_no_difference_until_the_floor_is_lowered() {
    let mut orders = Orders::instance(json!({"MaxAllocatedStorage": 500}));
    orders.fill_storage();
    assert_eq!(orders.deploy(json!({"AllocatedStorage": 105})).went_smoothly().writes, []);
    orders.deploy(json!({"AllocatedStorage": 50})).refused("cannot shrink in place (live 110").refused("BlueGreen");
}

#[test]
fn a_rollback_keeps_the_larger_volume_and_blocks_no_later_update() {
    let mut orders = Orders::instance(json!({}));
    orders.deploy_and_roll_back(json!({"AllocatedStorage": 200, "DBInstanceClass": "db.r6g.xlarge"}));
    assert_eq!((orders.storage().size, &*orders.standalone("orders").instance.class), (200, "db.r6g.large"));
    orders.deploy(json!({"MultiAZ": true})).went_smoothly();
}

#[test]
fn autoscaling_is_turned_off_by_zero_or_by_the_size() {
    for (size, ceiling) in [(100, 0), (100, 100), (120, 0), (200, 0), (200, 200)] {
        let mut orders = Orders::instance(json!({"MaxAllocatedStorage": 150}));
        orders.deploy(json!({"AllocatedStorage": size, "MaxAllocatedStorage": ceiling})).went_smoothly();
        assert_eq!((orders.storage().size, orders.storage().limit), (size, None));
    }
}

#[test]
fn a_volume_is_not_grown_past_a_ceiling_that_stays() {
    let mut orders = Orders::instance(json!({"MaxAllocatedStorage": 150}));
    orders.deploy(json!({"MaxAllocatedStorage": 105})).refused("Declare 110 or more");
    orders.deploy(json!({"AllocatedStorage": 200, "MaxAllocatedStorage": null})).refused("MaxAllocatedStorage");
}

#[test]
fn a_full_instance_gets_room_before_anything_else() {
    let mut orders = Orders::instance(json!({}));
    orders.fill_storage();
    orders.deploy(json!({"MultiAZ": true})).refused("storage-full");
    let outcome = orders.deploy(json!({"AllocatedStorage": 200, "EngineVersion": "15.10"}));
    assert_eq!(outcome.went_smoothly().writes[0].parameters["AllocatedStorage"], "200");
    assert_eq!(orders.version("orders"), "15.10");
}

#[test]
fn room_for_a_full_instance_starts_no_queued_change() {
    let mut orders = Orders::instance(json!({}));
    let resize = json!({"DBInstanceIdentifier": "orders", "DBInstanceClass": "db.r6g.4xlarge"});
    orders.meddle("ModifyDBInstance", resize);
    orders.fill_storage();
    orders.deploy(json!({"AllocatedStorage": 200})).refused("queued for its maintenance window");
}

#[test]
fn an_instance_that_is_full_at_its_ceiling_gets_the_whole_new_volume_in_one_call() {
    let mut orders = Orders::instance(json!({"MaxAllocatedStorage": 110}));
    orders.fill_storage();
    orders.fill_storage();
    let edits = json!({"AllocatedStorage": 200, "MaxAllocatedStorage": 400, "StorageType": "gp3"});
    assert_eq!(orders.deploy(edits).went_smoothly().writes.len(), 1);
    let Storage { size, limit, kind, .. } = orders.storage();
    assert_eq!((size, limit, kind), (200, Some(400), "gp3"));
}

#[test]
fn a_small_gp3_volume_takes_only_its_baseline() {
    let mut orders = Orders::instance(json!({"StorageType": "gp3", "Iops": 3000, "StorageThroughput": 125}));
    orders.deploy(json!({"Iops": 5000})).refused("always 3000");
    orders.deploy(json!({"AllocatedStorage": 200})).went_smoothly();
}

#[test]
fn a_gp3_volume_leaves_its_baseline_behind_at_400_gib() {
    let mut orders = Orders::instance(json!({"StorageType": "gp3", "Iops": 3000, "StorageThroughput": 125}));
    let outcome = orders.deploy(json!({"AllocatedStorage": 400}));
    outcome.refused("Iops must be at least 12000").refused("StorageThroughput must be at least 500");
    orders.deploy(json!({"AllocatedStorage": 400, "Iops": null, "StorageThroughput": null})).went_smoothly();
    assert_eq!((orders.storage().iops, orders.storage().throughput), (Some(12_000), Some(500)));
}

#[test]
fn a_gp3_volume_that_outgrew_its_baseline_by_itself_is_no_difference() {
    let edits = json!({"StorageType": "gp3", "Iops": 3000, "AllocatedStorage": 390, "MaxAllocatedStorage": 1000});
    let mut orders = Orders::instance(edits);
    orders.fill_storage();
    assert_eq!(orders.storage().iops, Some(12_000));
    assert_eq!(orders.deploy(json!({"RepairToken": "1"})).went_smoothly().writes, []);
}

#[test]
fn provisioned_iops_and_the_size_are_sent_together() {
    let mut orders = Orders::instance(json!({}));
    orders.deploy(json!({"StorageType": "io1"})).refused("Iops is required");
    for edits in [json!({"StorageType": "io1", "Iops": 2000}), json!({"Iops": 4000}), json!({"AllocatedStorage": 200})]
    {
        orders.deploy(edits).went_smoothly();
        orders.simulation.settle();
    }
    assert_eq!((orders.storage().size, orders.storage().iops), (200, Some(4000)));
}

#[test]
fn an_unchanged_speed_must_suit_a_new_type() {
    let mut orders = Orders::instance(json!({"StorageType": "io1", "Iops": 4000}));
    orders.deploy(json!({"StorageType": "gp3"})).refused("Iops is always 3000");
    orders.deploy(json!({"StorageType": "io2"})).went_smoothly();
    assert_eq!((orders.storage().kind, orders.storage().iops), ("io2", Some(4000)));
}

#[test]
fn the_fifth_change_in_a_day_fails_soon_in_the_words_of_aws() {
    let mut orders = Orders::instance(json!({}));
    for size in [200, 300, 400, 500] {
        orders.deploy(json!({"AllocatedStorage": size})).went_smoothly();
        orders.simulation.settle();
    }
    orders.deploy(json!({"AllocatedStorage": 600})).failed("at most 4 times").within(4);
}

#[test]
fn replicas_grow_before_their_source() {
    let mut orders = Orders::instance(json!({"Replicas": replicas("a")}));
    let outcome = orders.deploy(json!({"AllocatedStorage": 200}));
    assert_eq!(outcome.went_smoothly().steps(), ["ModifyDBInstance orders-a", "ModifyDBInstance orders"]);
    assert_eq!(orders.standalone("orders-a").storage.size, 200);
}

#[test]
fn a_replica_cannot_shrink_by_itself_under_either_strategy() {
    let sized = |size: u32| members("a", json!({"AllocatedStorage": size}));
    let mut orders = Orders::instance(json!({"Replicas": sized(300)}));
    orders.deploy(json!({"Replicas": sized(200)})).refused("Replicas[0].AllocatedStorage cannot shrink");
    let by_green = json!({"Replicas": sized(200), "UpgradeStrategy": "BlueGreen", "Switchover": "Automatic"});
    orders.deploy(by_green).refused("Replicas[0].AllocatedStorage cannot shrink");
}
