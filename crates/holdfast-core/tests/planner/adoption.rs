use holdfast_core::cluster::{Cluster, live_version};
use holdfast_core::ownership::{Origin, Owner, tags_for};
use holdfast_core::stack::{Declarations, StackId};
use holdfast_core::{Action, Departure, Next, Request, Retag, Tags};
use serde_json::json;

use crate::scene::{EARLIER, Scene, cluster, stack};

const CLAIM: &str = "change the Tags of orders, orders-a, orders-b";
const NATIVE: [&str; 3] = ["Old", "AWS::RDS::DBCluster", "orders"];

fn unowned() -> Scene<Cluster> {
    cluster(json!({})).with(|it| {
        it.live().database.tags = Tags::from([("team".into(), "data".into())]);
        it.live().members.iter_mut().for_each(|member| member.tags.clear());
    })
}

fn owned_by(stack: StackId, logical_id: &str) -> Scene<Cluster> {
    cluster(json!({})).with(|it| {
        let owner = Owner { stack, logical_id: logical_id.into() };
        let theirs = Request { owner, operation: EARLIER, ..it.request.clone() };
        it.live().database.tags = tags_for(&theirs, "orders", Origin::Created, &Tags::new());
    })
}

fn adopt(scene: Scene<Cluster>) -> Scene<Cluster> {
    scene.create(json!({"Adopt": true, "Tags": [{"Key": "team", "Value": "shop"}, {"Key": "tier", "Value": "gold"}]}))
}

/// The changes of a plan that only changes tags.
fn retags(scene: &Scene<Cluster>) -> Vec<Retag> {
    let Next::Act(actions) = scene.plan().next else { panic!("expected actions") };
    let [Action::Retag(retags)] = &actions[..] else { panic!("expected only tags, got {actions:?}") };
    retags.clone()
}

/// Carries out such a plan.
fn retag(scene: &mut Scene<Cluster>) {
    for retag in retags(scene) {
        let live = scene.live();
        let member = live.members.iter_mut().find(|member| member.id == retag.name);
        let tags = member.map_or(&mut live.database.tags, |member| &mut member.tags);
        tags.extend(retag.set.clone());
        tags.retain(|key, _| !retag.remove.contains(key));
    }
}

fn all_tags(scene: &mut Scene<Cluster>) -> Vec<Tags> {
    let live = scene.live();
    live.members.iter().map(|member| member.tags.clone()).chain([live.database.tags.clone()]).collect()
}

#[test]
fn a_database_that_is_not_ours_is_refused_naming_its_owner_and_adopt() {
    unowned().create(json!({})).is_refused(&["orders", "Adopt", "another name"]);
    unowned().is_refused(&["does not belong to Database", "Adopt"]);
    owned_by(stack("shop"), "Other").is_refused(&["belongs to Other."]);
    owned_by(stack("billing"), "Database").is_refused(&["belongs to Database in the stack billing"]);
}

#[test]
fn copied_tags_do_not_make_a_database_ours() {
    let copy = cluster(json!({})).with(|it| it.live().database.tags = it.tags_of("source", Origin::Created, EARLIER));
    copy.is_refused(&["Adopt"]);
    copy.delete(Departure::StackDeleted).only_notes(&["left alone"]);
}

#[test]
fn a_database_that_is_gone_is_never_made_again_by_an_update_or_an_adoption() {
    cluster(json!({})).with(|it| it.live = None).is_refused(&["orders no longer exists"]);
    adopt(unowned()).with(|it| it.live = None).is_refused(&["no cluster named orders"]);
}

#[test]
fn an_adoption_changes_only_tags_and_handing_back_restores_them() {
    for (before, departure) in [
        (unowned(), Departure::CreateRolledBack),
        (unowned(), Departure::StackDeleted),
        (owned_by(stack("shop"), "Renamed"), Departure::CreateRolledBack),
        (owned_by(stack("gone"), "Database"), Departure::LeftTemplate),
    ] {
        let mut scene = adopt(before).with(|it| it.live().members.iter_mut().for_each(|member| member.tags.clear()));
        let original = all_tags(&mut scene);
        scene.does(&[CLAIM]);
        retag(&mut scene);
        scene.does(&[]);
        assert_eq!(scene.live().database.tags["team"], "shop");

        let mut scene = scene.delete(departure);
        scene.does(&["change the Tags of orders-a, orders-b, orders"]);
        retag(&mut scene);
        assert_eq!(all_tags(&mut scene), original);
    }
}

#[test]
fn a_claim_holds_though_the_former_owners_tags_were_removed_since_the_read() {
    let mut scene = adopt(owned_by(stack("billing"), "Database"));
    scene.live().database.tags = retags(&scene).into_iter().find(|retag| retag.name == "orders").unwrap().set;
    let owner = scene.live().database.tagged().owner();
    assert_eq!(owner, Some(scene.request.owner));
}

#[test]
fn the_rollback_of_an_update_hands_back_only_what_that_update_claimed() {
    let mut scene = unowned().update(json!({"Adopt": true}));
    let original = all_tags(&mut scene);
    retag(&mut scene);
    let mut scene = scene.roll_back(json!({}), json!({"Adopt": true}));
    retag(&mut scene);
    assert_eq!(all_tags(&mut scene), original);

    let long_ago =
        cluster(json!({})).with(|it| it.live().database.tags = it.tags_of("orders", Origin::Adopted, EARLIER));
    long_ago.roll_back(json!({}), json!({"Adopt": true})).does(&[]);
}

#[test]
fn every_disagreement_is_listed_and_a_newer_live_version_agrees() {
    let edits = json!({"Adopt": true, "BackupRetentionPeriod": 1, "MasterUsername": "root", "EngineVersion": "15.10"});
    unowned().create(edits).with(|it| drop(it.live().members.pop())).is_refused(&[
        "BackupRetentionPeriod (live 7, template 1)",
        "MasterUsername",
        "EngineVersion (live 15.4, template 15.10)",
        "orders-b",
    ]);
    let newer = adopt(unowned()).with(|it| it.live().database.version = live_version("15.12"));
    newer.does(&[CLAIM]);
    assert!(newer.plan().notes[0].contains("15.12"));
    assert_eq!(adopt(unowned()).plan().notes, [""; 0]);
}

#[test]
fn a_database_is_not_taken_from_a_resource_that_is_still_declared() {
    let held = |policy| {
        adopt(owned_by(stack("billing"), "Ledger")).listing(
            stack("billing"),
            ["Ledger", "Custom::RdsCluster", "orders"],
            policy,
        )
    };
    held(Some("Delete")).is_refused(&["Ledger in the stack billing", "still declares"]);
    held(None).does(&["change the Tags of orders"]);
    held(None).with(|it| it.are_others_deploying = true).is_refused(&["stack billing", "may still be rolled back"]);
    let unreadable = held(None)
        .with(|it| it.stacks.get_mut(&stack("billing")).unwrap().1 = Declarations::Unreadable("denied".into()));
    unreadable.is_refused(&["cannot be read (denied)"]);
}

#[test]
fn a_native_database_is_claimed_only_once_it_is_retained() {
    for holder in ["shop", "legacy"] {
        let held = |resource, policy| adopt(unowned()).listing(stack(holder), resource, policy);
        held(NATIVE, Some("Delete")).is_refused(&["Old", "DeletionPolicy: Retain"]);
        held(NATIVE, None).is_refused(&["Old"]);
        held(NATIVE, Some("Retain")).does(&[CLAIM]);
        held(["Writer", "AWS::RDS::DBInstance", "orders-a"], Some("Delete")).is_refused(&["Writer"]);
        held(["Queue", "AWS::SQS::Queue", "orders"], Some("Delete")).does(&[CLAIM]);
        held(["Search", "AWS::Elasticsearch::Domain", "orders"], Some("Delete")).does(&[CLAIM]);
        held(["Other", "AWS::RDS::DBCluster", "reports"], Some("Delete")).does(&[CLAIM]);
    }
}

#[test]
fn a_create_is_refused_while_a_database_of_its_kind_leaves_the_template() {
    let beside = |type_name, policy| {
        let new = cluster(json!({"Instances": null})).create(json!({})).with(|it| it.live = None);
        new.listing(stack("shop"), ["Old", type_name, "legacy"], policy)
    };
    beside("Custom::RdsCluster", None).is_refused(&["Old (legacy)", "Adopt", "two deployments"]);
    beside("AWS::RDS::DBCluster", None).is_refused(&["Old"]);
    beside("Custom::RdsCluster", Some("Delete")).does(&["create the cluster orders on 15.4"]);
    beside("Custom::OpenSearchDomain", None).does(&["create"]);
}

#[test]
fn a_key_that_would_go_with_the_stack_is_refused_unless_the_data_is_to_go_too() {
    let keyed = |key: &str, on_delete: Option<&str>, policy| {
        let scene = cluster(json!({"KmsKeyId": key, "OnDelete": on_delete}));
        scene.listing(stack("shop"), ["Key", "AWS::KMS::Key", "k1"], Some(policy))
    };
    for key in ["k1", "alias/k1", "arn:aws:kms:::key/k1"] {
        keyed(key, None, "Delete").is_refused(&["Key", "DeletionPolicy: Retain"]);
    }
    keyed("k1", Some("Retain"), "Delete").is_refused(&["Key"]);
    keyed("k1", Some("Delete"), "Delete").does(&[]);
    keyed("k1", None, "Retain").does(&[]);
    keyed("k2", None, "Delete").does(&[]);
}

#[test]
fn a_retained_database_returns_as_an_update() {
    cluster(json!({}))
        .create(json!({"BackupRetentionPeriod": 9}))
        .does(&["modify orders, setting BackupRetentionPeriod to 9"]);
    cluster(json!({})).create(json!({"EngineVersion": "15.10"})).is_refused(&["did not ask for an upgrade"]);
}
