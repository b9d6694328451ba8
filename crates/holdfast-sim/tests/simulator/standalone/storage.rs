use std::time::Duration;

use serde_json::json;

use super::{COMBINATION, Console};

const VOLUME: [&str; 4] = ["StorageType", "AllocatedStorage", "Iops", "StorageThroughput"];

#[test]
fn what_rds_does_not_offer_is_refused() {
    let mut console = Console::with(json!({ "MaxAllocatedStorage": 1000 }));
    for changes in [
        json!({ "AllocatedStorage": 50 }),
        json!({ "AllocatedStorage": 109 }),
        json!({ "AllocatedStorage": 200, "Iops": 3000 }),
        json!({ "AllocatedStorage": 400, "Iops": 3000 }),
        json!({ "AllocatedStorage": 400, "StorageThroughput": 4000 }),
        json!({ "AllocatedStorage": 2000 }),
        json!({ "MaxAllocatedStorage": 105 }),
        json!({ "StorageType": "io1" }),
        json!({ "StorageType": "io1", "Iops": 1000 }),
        json!({ "StorageType": "io1", "AllocatedStorage": 100, "Iops": 6000 }),
    ] {
        assert_eq!(console.modify("db", changes.clone()), COMBINATION, "{changes}");
    }
    console.modify("db", json!({ "StorageType": "io2", "AllocatedStorage": 110, "Iops": 6000 })).unwrap();
    assert_eq!(console.shown("db", &VOLUME), "io2 110 6000 0");
}

#[test]
fn gp3_rises_to_its_next_baseline_at_the_threshold() {
    let mut console = Console::with(json!({}));
    assert_eq!(console.shown("db", &VOLUME), "gp3 100 3000 125");
    console.modify("db", json!({ "AllocatedStorage": 400 })).unwrap();
    assert_eq!(console.shown("db", &VOLUME), "gp3 400 12000 500");
}

#[test]
fn optimisation_blocks_only_another_change_of_storage() {
    let mut console = Console::with(json!({}));
    let fields = ["DBInstanceStatus", "AllocatedStorage", "PendingModifiedValues/AllocatedStorage"];
    console.start_modifying("db", json!({ "AllocatedStorage": 200 })).unwrap();
    assert_eq!(console.shown("db", &fields), "available 100 200");
    console.0.wait(Duration::from_mins(10));
    assert_eq!(console.start_modifying("db", json!({ "AllocatedStorage": 300 })), COMBINATION);
    console.start_modifying("db", json!({ "BackupRetentionPeriod": 9 })).unwrap();
    console.0.wait(Duration::from_mins(10));
    assert_eq!(console.shown("db", &fields), "storage-optimization 200 -");
    console.0.settle();
    assert_eq!(console.shown("db", &fields), "available 200 -");
}

#[test]
fn the_fifth_change_in_a_day_is_refused() {
    let mut console = Console::with(json!({}));
    for size in [120, 140, 160, 180] {
        console.modify("db", json!({ "AllocatedStorage": size })).unwrap();
    }
    assert_eq!(console.modify("db", json!({ "AllocatedStorage": 200 })), COMBINATION);
    console.0.wait(Duration::from_hours(5));
    assert_eq!(console.modify("db", json!({ "AllocatedStorage": 200 })), Ok(()));
}

#[test]
fn storage_grows_by_itself_while_it_may_and_is_then_full() {
    let mut console = Console::with(json!({ "MaxAllocatedStorage": 500 }));
    let fields = ["DBInstanceStatus", "AllocatedStorage", "MaxAllocatedStorage"];
    console.0.cloud().fill_storage("db");
    assert_eq!(console.shown("db", &fields), "storage-optimization 110 500");
    console.modify("db", json!({ "MaxAllocatedStorage": 110 })).unwrap();
    console.0.settle();
    console.0.cloud().fill_storage("db");
    assert_eq!(console.shown("db", &fields), "storage-full 110 -");
    assert_eq!(console.modify("db", json!({ "BackupRetentionPeriod": 9 })), Err("InvalidDBInstanceState"));
    console.modify("db", json!({ "AllocatedStorage": 200 })).unwrap();
    assert_eq!(console.shown("db", &fields), "available 200 -");
}
