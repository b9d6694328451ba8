use holdfast_core::cluster::{Cluster, Status, live_version};
use jiff::SignedDuration;
use serde_json::{Value as Json, json};

use crate::scene::{Scene, cluster, member};

const SNAPSHOT: &str = "take the snapshot orders-before-upgrade-";

fn on(live: &str, declared: &str) -> Scene<Cluster> {
    cluster(json!({"EngineVersion": declared})).with(|it| it.live().database.version = live_version(live))
}

fn major(version: &str) -> Json {
    json!({"EngineVersion": version, "AllowMajorVersionUpgrade": true})
}

fn with_groups(mut properties: Json, major: u32) -> Json {
    let member =
        |name| json!({"Name": name, "DBInstanceClass": "db.large", "DBParameterGroupName": format!("member{major}")});
    properties["DBClusterParameterGroupName"] = json!(format!("cluster{major}"));
    properties["Instances"] = json!([member("a"), member("b")]);
    properties
}

#[test]
fn an_equal_version_or_its_short_form_is_no_change() {
    on("15.10", "15.10").update(json!({"EngineVersion": "15"})).does(&[]);
    assert_eq!(on("15.10", "15.10").plan().notes, [""; 0]);
}

#[test]
fn a_newer_live_version_is_noted_unless_the_template_was_lowered() {
    on("15.12", "15.4").only_notes(&["15.12", "ahead", "15.4"]);
    on("15.12", "15.4").update(json!({"EngineVersion": "15.10"})).only_notes(&["ahead"]);
    on("15.12", "15.10").update(json!({"EngineVersion": "15.4"})).is_refused(&["cannot go back", "15.12", "15.4"]);
}

#[test]
fn a_lost_zero_is_pointed_out() {
    on("16.10", "16.10").update(json!({"EngineVersion": "16.1"})).is_refused(&["If you wrote 16.10"]);
    let refusal = format!("{:?}", on("16.8", "16.8").update(json!({"EngineVersion": "16.1"})).plan().next);
    assert!(!refusal.contains("quotes"), "{refusal}");
}

#[test]
fn an_unrelated_edit_never_upgrades() {
    on("15.4", "15.10").update(json!({"BackupRetentionPeriod": 9})).is_refused(&["15.4", "15.10", "did not ask"]);
}

#[test]
fn an_upgrade_that_was_found_running_is_carried_on() {
    let mut scene = on("15.4", "15.12").with(|it| it.live().status = Status::new("upgrading"));
    scene.waits(&["upgrading"]);
    let marks = scene.plan().marks;
    scene.journal.add_marks(&marks);
    scene.live().status = Status::new("available");
    scene.live().database.version = live_version("15.10");
    scene.does(&[SNAPSHOT, "upgrade orders from 15.10 to 15.12"]);
}

#[test]
fn versions_compare_by_number() {
    on("15.4", "15.4").update(json!({"EngineVersion": "15.10"})).does(&[SNAPSHOT, "upgrade orders from 15.4 to 15.10"]);
    let order =
        ["5.7.12", "5.7.mysql_aurora.2.04.4", "5.7.mysql_aurora.2.11.2", "8.0.mysql_aurora.3.04.1"].map(live_version);
    assert!(order.is_sorted());
}

#[test]
fn the_route_is_the_shortest_and_a_short_form_ends_on_the_newest_at_that_length() {
    let from = |version| on(version, version);
    from("11.9").update(major("15.4")).does(&[
        SNAPSHOT,
        "upgrade orders from 11.9 to 11.21",
        "upgrade orders from 11.21 to 15.4",
    ]);
    from("15.10").update(major("16")).does(&[SNAPSHOT, "upgrade orders from 15.10 to 16.10"]);
    from("15.4").update(major("16")).does(&[SNAPSHOT, "upgrade orders from 15.4 to 16.1"]);
}

#[test]
fn a_major_hop_anywhere_on_the_route_needs_consent() {
    on("11.9", "11.9").update(json!({"EngineVersion": "15.4"})).is_refused(&["AllowMajorVersionUpgrade"]);
}

#[test]
fn without_a_route_the_reachable_versions_are_listed() {
    on("15.10", "15.10")
        .update(json!({"EngineVersion": "15.99"}))
        .is_refused(&["15.99", "Choose one of 15.12, 16.8, 16.10."]);
    on("16.10", "16.10").update(json!({"EngineVersion": "16.11"})).is_refused(&["no upgrade from 16.10"]);
}

#[test]
fn the_upgrade_waits_for_its_snapshot_and_never_starts_without_it() {
    let scene =
        |status| on("15.4", "15.4").update(json!({"EngineVersion": "15.10"})).with(|it| it.snapshot = Some(status));
    scene("creating").waits(&["snapshot", "creating"]);
    scene("failed").fails(&["snapshot", "not started"]);
    scene("available").does(&["upgrade orders"]);
}

#[test]
fn a_major_upgrade_carries_the_new_groups_and_then_reboots_with_one_failover() {
    cluster(with_groups(json!({}), 15)).update(with_groups(major("16.1"), 16)).does(&[
        SNAPSHOT,
        "upgrade orders from 15.4 to 16.1, with the parameter groups cluster16 and member16",
        "reboot the reader orders-b",
        "fail over to orders-b",
        "reboot the reader orders-a",
    ]);
}

#[test]
fn custom_groups_are_never_traded_for_default_ones() {
    let deployed = || cluster(with_groups(json!({}), 15));
    deployed().update(major("16.1")).is_refused(&["cluster15", "member15", "postgresql16"]);
    let mut dropped = major("16.1");
    (dropped["DBClusterParameterGroupName"], dropped["Instances"]) = (Json::Null, Json::Null);
    deployed().update(dropped).is_refused(&["DBClusterParameterGroupName", "DBInstanceParameterGroupName"]);
}

#[test]
fn two_major_hops_with_custom_groups_take_two_deployments() {
    let deployed = cluster(with_groups(json!({"EngineVersion": "11.21"}), 11));
    deployed.update(with_groups(major("16.8"), 16)).is_refused(&["by way of 12.22"]);
}

#[test]
fn a_class_that_the_target_lacks_is_changed_first_or_refused() {
    let deployed = || cluster(json!({"EngineVersion": "11.21", "Instances": [member("a", "db.old")]}));
    deployed().update(major("15.4")).is_refused(&["db.old", "15.4"]);
    let mut resized = major("15.4");
    resized["Instances"] = json!([member("a", "db.large")]);
    deployed().update(resized).does(&["modify the writer orders-a", SNAPSHOT, "upgrade"]);
}

#[test]
fn a_failed_hop_is_reported_in_aws_words_and_not_tried_again() {
    let mut scene = on("15.4", "15.4").update(major("16.1")).with(|it| it.snapshot = Some("available"));
    scene.journal.record_write("upgrade:16.1".into(), scene.now);
    scene.waits(&["not on 16.1 yet"]);

    scene.journal.record_wait("orders is not on 16.1 yet", scene.now);
    scene.now += SignedDuration::from_mins(5);
    scene.fails(&["16.1", "is on 15.4", "no reason"]);

    scene.events = vec!["Upgrade started.".into(), "The cluster cannot be upgraded: replication slots".into()];
    scene.fails(&["replication slots"]);
}

#[test]
fn a_restore_makes_the_first_hop_and_never_goes_back() {
    let restore = |mut edits: Json| {
        edits["SnapshotIdentifier"] = json!("seed");
        cluster(json!({"Instances": null})).create(edits).with(|it| (it.live, it.snapshot) = (None, Some("available")))
    };
    restore(json!({"EngineVersion": null})).does(&["restore the snapshot seed as orders on 15.4"]);
    restore(json!({"EngineVersion": "15.12"})).does(&["restore the snapshot seed as orders on 15.12"]);
    restore(json!({"EngineVersion": "16.1"})).is_refused(&["AllowMajorVersionUpgrade"]);
    restore(json!({"EngineVersion": "12.22"})).is_refused(&["already on 15.4"]);
    restore(json!({"MasterUsername": "root", "StorageEncrypted": false}))
        .is_refused(&["MasterUsername", "StorageEncrypted"]);
}

#[test]
fn a_major_version_has_two_numbers_only_before_ten() {
    use holdfast_core::cluster::{is_major_upgrade, live_version};
    for (from, to, is_major) in [("8.0.mysql_aurora.3.10.0", "8.4.mysql_aurora.8.4.8", true), ("10.4", "10.21", false)]
    {
        assert_eq!(is_major_upgrade(&live_version(from), &live_version(to)), is_major, "{from}");
    }
}
