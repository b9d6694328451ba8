use holdfast_core::cluster::{Cluster, Status};
use serde_json::{Value as Json, json};

use crate::scene::{Scene, assert_mentions, cluster, member};

fn members(names: &str, class: &str) -> Json {
    json!({"Instances": names.chars().map(|name| member(&name.to_string(), class)).collect::<Vec<_>>()})
}

fn three_with_writer(writer: usize) -> Scene<Cluster> {
    cluster(members("abc", "db.large")).with(|it| {
        it.live().members.iter_mut().enumerate().for_each(|(index, member)| member.is_writer = index == writer)
    })
}

#[test]
fn a_resize_takes_the_readers_then_one_failover_then_the_former_writer() {
    three_with_writer(1).update(members("abc", "db.xlarge")).does(&[
        "modify the reader orders-a",
        "modify the reader orders-c",
        "fail over to orders-a",
        "modify the reader orders-b",
    ]);
}

#[test]
fn a_change_that_restarts_nothing_needs_no_failover() {
    let tiered = |name| json!({"Name": name, "DBInstanceClass": "db.large", "PromotionTier": 3});
    cluster(json!({}))
        .update(json!({"Instances": [tiered("a"), tiered("b")]}))
        .does(&["modify the reader", "modify the writer"]);
}

#[test]
fn members_are_added_before_any_is_removed() {
    cluster(json!({})).update(members("c", "db.large")).does(&[
        "add the member orders-c",
        "fail over to orders-c",
        "remove the reader orders-b",
        "remove the reader orders-a",
    ]);
}

#[test]
fn a_single_member_is_resized_with_a_warning() {
    let scene = cluster(members("a", "db.large")).update(members("a", "db.xlarge"));
    scene.does(&["modify the writer orders-a"]);
    assert_mentions(&scene.plan().notes.concat(), &["down", "second member"]);
}

#[test]
fn only_a_member_that_is_ours_and_has_left_instances_is_removed() {
    let without_b = || cluster(json!({})).update(members("a", "db.large"));
    without_b().does(&["remove the reader orders-b"]);
    without_b().with(|it| it.live().members[1].tags.clear()).does(&[]);
    without_b().with(|it| it.live().members[1].status = Status::new("failed")).does(&["remove the reader orders-b"]);
    cluster(json!({}))
        .with(|it| it.live().members[1].status = Status::new("failed"))
        .is_refused(&["orders-b is failed"]);
}

#[test]
fn an_autoscaled_reader_is_neither_rebooted_nor_promoted() {
    let mut scene = cluster(members("ab", "db.large"));
    scene.live().members[1].id = "application-autoscaling-1".into();
    let mut edits = members("a", "db.large");
    edits["DBClusterParameterGroupName"] = json!("tuned15");
    scene.update(edits).does(&["modify orders", "reboot the writer orders-a"]);
}

#[test]
fn a_reboot_that_someone_else_left_pending_is_not_ours_to_make() {
    let pending = || cluster(json!({})).with(|it| it.live().members[1].cluster_group_needs_reboot = true);
    pending().update(json!({"BackupRetentionPeriod": 9})).does(&["modify orders"]);
    let attached = pending().with(|it| it.live().database.settings.insert("DBClusterParameterGroupName", "tuned15"));
    attached.update(json!({"DBClusterParameterGroupName": "tuned15"})).does(&["reboot the reader orders-b"]);
}

#[test]
fn a_resize_stands_in_for_the_reboot_that_a_new_group_needs() {
    let mut edits = members("ab", "db.xlarge");
    edits["DBClusterParameterGroupName"] = json!("tuned15");
    cluster(json!({})).update(edits).does(&["modify orders", "modify the reader", "fail over", "modify the reader"]);
}

#[test]
fn an_id_that_is_taken_or_too_long_is_refused() {
    let taken = json!({"Name": "c", "DBInstanceClass": "db.large", "DBInstanceIdentifier": "taken"});
    let long = member(&"x".repeat(60), "db.large");
    cluster(json!({})).update(json!({"Instances": [taken, long]})).is_refused(&["outside this cluster", "1 to 63"]);
}

#[test]
fn a_serverless_member_needs_a_scaling_configuration_declared_or_live() {
    let scaling = json!({"ServerlessV2ScalingConfiguration": {"MinCapacity": 0.5, "MaxCapacity": 2}});
    let mut edits = members("ab", "db.serverless");
    edits["ServerlessV2ScalingConfiguration"] = Json::Null;
    cluster(json!({})).update(edits.clone()).is_refused(&["ServerlessV2ScalingConfiguration"]);
    cluster(scaling).update(edits).does(&["modify", "fail over", "modify"]);
}
