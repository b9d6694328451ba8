use holdfast_core::cluster::{Cluster, Status, live_version};
use holdfast_core::ownership::Origin;
use holdfast_core::{Departure, STALE_READ};
use jiff::SignedDuration;
use serde_json::{Value as Json, json};

use crate::scene::{RUNNING, Scene, cluster, member};

/// The failed update has taken full effect.
fn undoing(restored: Json, failed: Json) -> Scene<Cluster> {
    cluster(failed).roll_back(restored, json!({}))
}

fn retention() -> Scene<Cluster> {
    undoing(json!({"BackupRetentionPeriod": 7}), json!({"BackupRetentionPeriod": 9}))
}

#[test]
fn only_what_differs_between_the_two_specs_is_put_back() {
    let drifted = cluster(json!({"Port": 5432, "BackupRetentionPeriod": 9}))
        .with(|it| it.live().database.settings.insert("Port", 6000));
    drifted
        .roll_back(json!({"BackupRetentionPeriod": 7}), json!({}))
        .does(&["modify orders, setting BackupRetentionPeriod to 7"]);
}

#[test]
fn the_version_and_groups_of_the_new_family_stay() {
    let upgraded = json!({"EngineVersion": "16.1", "DBClusterParameterGroupName": "cluster16"});
    let restored = json!({"EngineVersion": "15.4", "DBClusterParameterGroupName": "cluster15"});
    undoing(restored, upgraded).only_notes(&["stays on 16.1", "cluster15"]);
}

#[test]
fn nothing_is_written_after_a_refused_update() {
    let drifted = || cluster(json!({})).with(|it| it.live().database.settings.insert("BackupRetentionPeriod", 1));
    let failed = |key: &str| json!({key: "root", "BackupRetentionPeriod": 9, "MasterUserPassword": "second-password"});
    drifted().roll_back(json!({}), failed("MasterUsername")).does(&[]);
    drifted().roll_back(json!({}), failed("MasterUsernmae")).does(&[]);
}

#[test]
fn it_does_not_wait_for_an_upgrade_that_held_back_the_other_changes() {
    let failed = json!({"EngineVersion": "15.10", "BackupRetentionPeriod": 9, "MasterUserPassword": "second-password"});
    cluster(json!({})).roll_back(json!({}), failed).with(|it| it.live().status = Status::new("upgrading")).does(&[]);
}

#[test]
fn it_waits_for_a_change_that_may_not_show_yet() {
    let overtaken = || cluster(json!({})).roll_back(json!({}), json!({"BackupRetentionPeriod": 9}));
    overtaken().with(|it| it.now = it.journal.started() + STALE_READ * 2).waits(&["may not show yet"]);
    overtaken().with(|it| it.live().status = Status::new("modifying")).waits(&["modifying"]);
    overtaken().with(|it| it.live().status = Status::new("maintenance")).does(&[]);
    retention().with(|it| it.live().status = Status::new("maintenance")).waits(&["maintenance"]);
}

#[test]
fn what_cannot_be_put_back_is_noted() {
    retention().with(|it| it.live().status = Status::new("stopped")).only_notes(&["BackupRetentionPeriod", "stopped"]);
    retention()
        .with(|it| it.journal.abandon("modify".into(), "AccessDenied".into()))
        .only_notes(&["BackupRetentionPeriod", "AccessDenied"]);
    undoing(json!({"DeletionProtection": null}), json!({"DeletionProtection": true}))
        .only_notes(&["DeletionProtection stays true"]);
    retention().with(|it| it.live = None).does(&[]);
}

#[test]
fn a_member_is_removed_only_if_the_failed_update_created_it() {
    let added = |origin| {
        let scene = undoing(json!({"Instances": [member("a", "db.large")]}), json!({}));
        scene.with(|it| it.live().members[1].tags = it.tags_of("orders-b", origin, RUNNING))
    };
    added(Origin::Created).does(&["remove the reader orders-b"]);
    added(Origin::Adopted).does(&["change the Tags of orders-b"]);
    undoing(json!({"Instances": [member("a", "db.large")]}), json!({})).does(&[]);
}

#[test]
fn a_member_that_the_failed_update_removed_comes_back() {
    let both = json!({"Instances": [member("a", "db.large"), member("b", "db.large")]});
    undoing(both, json!({"Instances": [member("a", "db.large")]})).does(&["add the member orders-b"]);
}

#[test]
fn it_does_not_start_an_upgrade_that_is_queued() {
    let mut scene = retention().with(|it| it.live().pending.version = Some(live_version("15.10")));
    scene
        .journal
        .record_wait("orders has an upgrade to 15.10 pending", scene.journal.started() - SignedDuration::from_mins(3));
    scene.only_notes(&["15.10", "BackupRetentionPeriod"]);
}

#[test]
fn a_member_is_not_removed_when_its_successor_cannot_be_added() {
    let mut swap =
        undoing(json!({"Instances": [member("a", "db.large")]}), json!({"Instances": [member("b", "db.large")]}));
    swap.live().members[0].tags = swap.tags_of("orders-b", Origin::Created, RUNNING);
    swap.does(&["add the member orders-a", "fail over", "remove the reader orders-b"]);
    swap.journal.abandon("add:orders-a".into(), "no capacity".into());
    swap.only_notes(&["no capacity", "Could not remove the reader orders-b"]);
}

#[test]
fn a_setting_that_cannot_be_put_back_does_not_hold_up_the_others() {
    let managed = |is_managed: bool, days: u32| json!({"MasterUserPassword": null, "ManageMasterUserPassword": is_managed, "BackupRetentionPeriod": days});
    assert_eq!(
        undoing(managed(false, 7), managed(true, 9)).actions(),
        ["modify orders, setting BackupRetentionPeriod to 7"]
    );
}

#[test]
fn a_claimed_member_is_handed_back_even_if_both_templates_declare_it() {
    let mut scene = undoing(json!({}), json!({}));
    scene.live().members[1].tags = scene.tags_of("orders-b", Origin::Adopted, RUNNING);
    scene.does(&["change the Tags of orders-b"]);
}

#[test]
fn an_update_that_may_be_a_rollback_removes_nothing_yet() {
    let shrinking = cluster(json!({})).update(json!({"Instances": [member("a", "db.large")]}));
    shrinking.with(|it| it.now = it.journal.started()).waits(&["may be rolling back"]);
}

#[test]
fn the_rollback_of_a_returning_create_removes_the_member_that_it_added() {
    let mut scene = cluster(json!({})).delete(Departure::CreateRolledBack);
    scene.live().members[1].tags = scene.tags_of("orders-b", Origin::Created, RUNNING);
    scene.does(&["remove the reader orders-b"]);
}
