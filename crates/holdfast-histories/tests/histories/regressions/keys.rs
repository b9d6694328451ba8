//! Neither a stale read of the stack nor a refused template may hide that a database's key is not retained.

use std::time::Duration;

use holdfast_sim::{Deployment, Fate, OnFailure, StackStatus};
use serde_json::{Value, json};

use super::bench::{Bench, STACK, STALE, cluster, deployment, instance};

fn with_key(mut template: Value, policy: &str) -> Value {
    let database = &mut template["Resources"]["Database"]["Properties"];
    database["StorageEncrypted"] = true.into();
    database["KmsKeyId"] = json!({ "Fn::GetAtt": ["Key", "Arn"] });
    template["Resources"]["Key"] = json!({ "Type": "AWS::KMS::Key", "DeletionPolicy": policy });
    template
}

/// A cluster whose retention the template does not spell out.
fn keeping_backups_by_parameter(name: &str, days: u8) -> Value {
    let mut template = cluster(json!({ "BackupRetentionPeriod": { "Ref": name } }));
    template["Parameters"] = json!({ name: { "Type": "Number", "Default": days } });
    template
}

#[track_caller]
fn assert_refused(bench: &Bench) {
    assert!(bench.refusal().contains("DeletionPolicy"), "{}", bench.refusal());
}

#[test]
fn a_stale_template_does_not_vouch_for_a_key_that_is_no_longer_retained() {
    let literal = [7, 9].map(|days| cluster(json!({ "BackupRetentionPeriod": days })));
    let referred = [keeping_backups_by_parameter("Week", 7), keeping_backups_by_parameter("Longer", 9)];
    for [old, new] in [literal, referred] {
        let mut bench = Bench::with(&with_key(old, "Retain"));
        bench.strike("GetTemplate", STALE);
        assert_eq!(bench.deploy(&with_key(new, "Delete")), StackStatus::UpdateRollbackComplete);
        assert_refused(&bench);
    }
}

#[test]
fn a_stale_list_does_not_hide_the_new_key_of_a_green() {
    let plain = instance(json!({ "UpgradeStrategy": "BlueGreen", "Switchover": "Automatic" }));
    let mut bench = Bench::with(&plain);
    bench.strike("ListStackResources", STALE);
    assert_eq!(bench.deploy(&with_key(plain, "RetainExceptOnCreate")), StackStatus::UpdateRollbackComplete);
    assert_refused(&bench);
    assert!(!bench.has_written("CreateDBSnapshot"));
}

#[test]
fn a_stale_list_does_not_hide_the_key_of_a_new_database() {
    let mut bench = Bench::with(&json!({ "Resources": { "Topic": { "Type": "AWS::SNS::Topic" } } }));
    let until = bench.0.cloud().elapsed() + Duration::from_secs(100);
    bench.intercept(move |call| {
        (call.action == "ListStackResources" && call.at < until).then_some(Fate::Stale(Duration::from_secs(110)))
    });
    assert_eq!(bench.deploy(&with_key(cluster(json!({})), "Delete")), StackStatus::UpdateRollbackComplete);
    assert_refused(&bench);
}

/// Deletes the stack after `edited` was deployed with rollback disabled, and gives the reason in the Delete's reply.
fn reply_to_a_deletion(deployed: &Value, edited: &Value) -> String {
    let mut bench = Bench::with(deployed);
    bench.0.deploy(Deployment { on_failure: OnFailure::DoNothing, ..deployment(edited) }).unwrap();
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    bench.reason("SUCCESS")
}

#[test]
fn a_delete_says_that_the_stack_deletes_the_key_of_what_it_leaves() {
    for (database, on_delete) in [(cluster as fn(_) -> _, "Snapshot"), (instance, "Snapshot"), (cluster, "Retain")] {
        let with = |days: u8, policy| {
            with_key(database(json!({ "BackupRetentionPeriod": days, "OnDelete": on_delete })), policy)
        };
        // Once nothing refers to the key, the stack deletes it before the Delete's first read.
        let mut unreferred = with(9, "Delete");
        unreferred["Resources"]["Database"]["Properties"]["KmsKeyId"] = "alias/aws/rds".into();
        for edited in [with(9, "Delete"), unreferred] {
            let reply = reply_to_a_deletion(&with(7, "Retain"), &edited);
            assert!(reply.contains("does not retain the KMS key") && reply.contains("cancel-key-deletion"), "{reply}");
        }
    }
}

#[test]
fn a_delete_says_nothing_of_a_key_that_the_data_does_not_need() {
    let deployed = with_key(cluster(json!({})), "Retain");
    let mut edited = deployed.clone();
    edited["Resources"]["Other"] = json!({ "Type": "AWS::KMS::Key" });
    let reply = reply_to_a_deletion(&deployed, &edited);
    assert!(reply.contains("is in the snapshot") && !reply.contains("KMS"), "{reply}");
}
