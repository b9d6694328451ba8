use holdfast_core::Departure::{CreateRolledBack, LeftTemplate, StackDeleted};
use holdfast_core::cluster::{Cluster, Deployment, Green, GreenStatus, Status};
use holdfast_core::domain::Phase;
use holdfast_core::ownership::Origin;
use jiff::SignedDuration;
use serde_json::{Value as Json, json};

use crate::scene::{EARLIER, RUNNING, Scene, cluster, domain};

const WITH_SNAPSHOT: [&str; 1] = ["delete orders, leaving the snapshot orders-final-"];

fn just_created(edits: Json) -> Scene<Cluster> {
    cluster(edits).with(|it| it.live().database.tags = it.tags_of("orders", Origin::Created, RUNNING))
}

fn deleted(edits: Json) -> Scene<Cluster> {
    cluster(edits).delete(StackDeleted)
}

#[test]
fn without_on_delete_a_cluster_goes_only_with_its_stack_or_its_create_and_leaves_a_snapshot() {
    cluster(json!({})).delete(LeftTemplate).only_notes(&["orders is kept", "OnDelete does not say"]);
    deleted(json!({})).does(&WITH_SNAPSHOT);
    just_created(json!({})).delete(CreateRolledBack).does(&WITH_SNAPSHOT);
}

#[test]
fn without_on_delete_a_domain_goes_only_with_its_create() {
    domain(json!({})).delete(LeftTemplate).only_notes(&["orders is kept"]);
    domain(json!({})).delete(StackDeleted).only_notes(&["orders is kept"]);
    let new = domain(json!({})).with(|it| it.live().database.tags = it.tags_of("orders", Origin::Created, RUNNING));
    new.delete(CreateRolledBack).does(&["delete orders"]);
}

#[test]
fn on_delete_overrides_the_default() {
    deleted(json!({"OnDelete": "Retain"})).only_notes(&["OnDelete is Retain"]);
    cluster(json!({"OnDelete": "Snapshot"})).delete(LeftTemplate).does(&WITH_SNAPSHOT);
    deleted(json!({"OnDelete": "Delete", "Instances": null})).does(&["delete orders without a snapshot"]);
    domain(json!({"OnDelete": "Delete"})).delete(LeftTemplate).does(&["delete orders"]);
    assert_eq!(deleted(json!({})).plan().notes, [""; 0]);
}

#[test]
fn the_rollback_of_a_create_keeps_a_database_that_is_older() {
    cluster(json!({"OnDelete": "Delete"})).delete(CreateRolledBack).only_notes(&["older than the Create"]);
}

#[test]
fn the_rollback_of_a_create_hands_back_the_members_that_it_claimed() {
    let scene =
        cluster(json!({})).with(|it| it.live().members[1].tags = it.tags_of("orders-b", Origin::Adopted, RUNNING));
    scene.delete(CreateRolledBack).does(&["change the Tags of orders-b "]);
}

#[test]
fn the_rollback_of_a_create_does_not_believe_an_early_not_found() {
    let early =
        |departure| cluster(json!({})).delete(departure).with(|it| (it.live, it.now) = (None, it.journal.started()));
    early(CreateRolledBack).waits(&["may not show yet"]);
    // The Create may write for 30 seconds more on a stale view of the stack, and that may hide for another 30.
    early(CreateRolledBack).with(|it| it.now += SignedDuration::from_secs(60)).waits(&["may not show yet"]);
    early(CreateRolledBack).with(|it| it.now += SignedDuration::from_secs(75)).does(&[]);
    early(CreateRolledBack).with(|it| it.journal.record_attempt(it.now)).does(&[]);
    early(CreateRolledBack).update(json!({"Engine": "oracle"})).does(&[]);
    early(StackDeleted).does(&[]);
}

#[test]
fn while_adopt_is_true_nothing_is_deleted() {
    let adopted =
        |edits| deleted(edits).with(|it| it.live().database.tags = it.tags_of("orders", Origin::Adopted, EARLIER));
    adopted(json!({"Adopt": true, "OnDelete": "Delete"})).does(&["change the Tags"]);
    deleted(json!({"Adopt": true, "OnDelete": "Delete"})).only_notes(&["Adopt is true"]);
    adopted(json!({})).does(&WITH_SNAPSHOT);
}

#[test]
fn a_database_that_was_handed_back_is_named() {
    let mut scene = deleted(json!({})).with(|it| it.live().database.tags.clear());
    scene.only_notes(&["left alone"]);
    scene.journal.record_attempt(scene.now);
    scene.only_notes(&["orders was handed back"]);
}

#[test]
fn properties_that_cannot_be_read_delete_nothing() {
    deleted(json!({})).update(json!({"OnDelete": "Retian"})).only_notes(&["cannot be read"]);
}

#[test]
fn every_obstacle_is_named_before_anything_is_removed() {
    let scene = deleted(json!({"DeletionProtection": true})).with(|it| {
        it.live().members[1].tags.clear();
        it.live().status = Status::new("stopped");
        it.live().foreign_deployment = Some("theirs".into());
        it.live().unsupported = Some("a member of the global database world".into());
    });
    scene.is_refused(&["DeletionProtection", "stopped", "orders-b", "theirs", "global database"]);
    deleted(json!({"DeletionProtection": true, "OnDelete": "Retain"})).only_notes(&["kept"]);
}

#[test]
fn a_broken_cluster_is_deleted_only_if_no_snapshot_is_owed() {
    let broken =
        |edits| deleted(edits).with(|it| it.live().status = Status::new("inaccessible-encryption-credentials"));
    broken(json!({})).is_refused(&["no final snapshot"]);
    broken(json!({"OnDelete": "Delete", "Instances": null})).does(&["delete orders"]);
}

#[test]
fn autoscaled_readers_go_with_the_cluster_and_leaving_ones_are_not_removed_twice() {
    let foreign = |id: &'static str, status| {
        deleted(json!({})).with(|it| {
            let reader = &mut it.live().members[1];
            (reader.id, reader.status) = (id.into(), Status::new(status));
        })
    };
    foreign("application-autoscaling-1", "available").does(&["delete"]);
    foreign("native", "deleting").waits(&["native is deleting"]);
}

#[test]
fn a_busy_or_vanishing_database_is_waited_for() {
    for status in ["creating", "upgrading", "backing-up", "deleting"] {
        deleted(json!({})).with(|it| it.live().status = Status::new(status)).waits(&[status]);
    }
    deleted(json!({})).with(|it| it.live().members[0].status = Status::new("modifying")).waits(&["orders-a"]);
    domain(json!({"OnDelete": "Delete"}))
        .delete(StackDeleted)
        .with(|it| it.live().phase = Phase::Deleting)
        .waits(&["deleted"]);
}

#[test]
fn a_delete_succeeds_only_once_the_final_snapshot_is_finished() {
    let mut scene = deleted(json!({}));
    let marks = scene.plan().marks;
    scene.journal.add_marks(&marks);
    scene.live = None;
    scene.waits(&["not listed yet"]);
    scene.snapshot = Some("creating");
    scene.waits(&["creating"]);
    scene.snapshot = Some("failed");
    scene.fails(&["automated backups"]);
    scene.snapshot = Some("available");
    scene.only_notes(&["orders-final-"]);
}

#[test]
fn a_waiting_green_is_removed_even_if_the_cluster_is_kept_and_blue_never_is() {
    let with_green = |status| {
        let green = Some(Green { name: "orders-green".into(), endpoint: None, is_protected: true });
        let deployment =
            Deployment { id: "bgd-1".into(), status, details: None, version: None, blue: "orders-old1".into(), green };
        cluster(json!({})).delete(LeftTemplate).with(|it| it.live().deployment = Some(deployment))
    };
    with_green(GreenStatus::Available)
        .does(&["lift the deletion protection of the green cluster orders-green", "remove the green"]);
    with_green(GreenStatus::Switched).does(&["close the blue/green deployment, keeping blue"]);
    with_green(GreenStatus::Switching).waits(&["switching over"]);
}

#[test]
fn a_database_whose_delete_was_turned_down_is_not_taken_for_gone_on_one_read() {
    let unlisted = || deleted(json!({"OnDelete": "Delete"})).with(|it| it.live = None);
    unlisted().only_notes(&[]);
    let turned_down = unlisted().with(|it| {
        it.journal.record_contradiction("delete".into());
    });
    turned_down.waits(&["orders is not listed"]);
}
