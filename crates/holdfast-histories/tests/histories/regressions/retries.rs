use holdfast_sim::{ApiError, Deployment, Fate, OnFailure, StackStatus};
use serde_json::{Value, json};

use super::bench::{Bench, NAME, STACK, cluster, deployment, domain, with_group};

fn without_rollback(template: &Value) -> Deployment {
    Deployment { on_failure: OnFailure::DoNothing, ..deployment(template) }
}

#[test]
fn the_delete_before_a_retry_keeps_a_database_that_has_returned() {
    let mut bench = Bench::with(&with_group(cluster(json!({}))));
    assert_eq!(bench.deploy(&with_group(json!({}))), StackStatus::UpdateComplete);
    let wrong = cluster(json!({ "OnDelete": "Delete", "MasterUsername": "root" }));
    assert_eq!(bench.0.deploy(without_rollback(&wrong)), Ok(StackStatus::UpdateFailed));
    let mended = cluster(json!({ "OnDelete": "Delete" }));
    assert_eq!(bench.0.deploy(without_rollback(&mended)), Ok(StackStatus::UpdateComplete));
    assert!(!bench.has_written("DeleteDBCluster"));
}

#[test]
fn a_retry_finishes_the_cluster_that_the_failed_create_began() {
    let (mut bench, template) = (Bench::new(), cluster(json!({ "OnDelete": "Delete" })));
    bench.strike("CreateDBInstance", Fate::Fail(ApiError::new("InstanceQuotaExceeded", "Too many instances.")));
    assert_eq!(bench.0.deploy(without_rollback(&template)), Ok(StackStatus::CreateFailed));
    assert_eq!(bench.0.deploy(without_rollback(&template)), Ok(StackStatus::UpdateComplete));
    assert!(!bench.has_written("DeleteDBCluster"));
    assert!(bench.0.cloud().account.rds.instance(&format!("{NAME}-a")).is_some());
}

#[test]
fn a_stack_that_is_deleted_on_failure_takes_its_new_domain_along() {
    let mut bench = Bench::new();
    let failing = Deployment { on_failure: OnFailure::Delete, fail_at_the_end: true, ..deployment(&domain(json!({}))) };
    assert_eq!(bench.0.deploy(failing), Ok(StackStatus::DeleteComplete));
    assert!(bench.has_written("CreateDomain") && bench.0.cloud().account.domains.is_empty());
}

#[test]
fn a_failed_stack_that_is_deleted_by_hand_keeps_its_domain() {
    let mut bench = Bench::new();
    let failing = Deployment { fail_at_the_end: true, ..without_rollback(&domain(json!({}))) };
    assert_eq!(bench.0.deploy(failing), Ok(StackStatus::CreateFailed));
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert!(bench.0.cloud().account.domains.contains_key(NAME));
}

#[test]
fn reverting_a_refused_create_keeps_the_database_that_it_would_have_picked_up() {
    let mut bench = Bench::with(&with_group(cluster(json!({}))));
    assert_eq!(bench.deploy(&with_group(json!({}))), StackStatus::UpdateComplete);
    let wrong = with_group(cluster(json!({ "OnDelete": "Delete", "MasterUsername": "root" })));
    assert_eq!(bench.0.deploy(without_rollback(&wrong)), Ok(StackStatus::UpdateFailed));
    assert_eq!(bench.0.deploy(without_rollback(&with_group(json!({})))), Ok(StackStatus::UpdateComplete));
    assert!(!bench.has_written("DeleteDBCluster"));
}

#[test]
fn reverting_a_rename_that_failed_twice_gives_the_database_back_to_its_first_resource() {
    let first = cluster(json!({ "OnDelete": "Delete" }));
    let mut bench = Bench::with(&first);
    for adopts in [true, false] {
        let renamed = cluster(json!({ "OnDelete": "Delete", "Adopt": adopts }));
        let template = json!({ "Resources": { "Renamed": renamed["Resources"]["Database"] } });
        let failing = Deployment { fail_at_the_end: true, ..without_rollback(&template) };
        assert_eq!(bench.0.deploy(failing), Ok(StackStatus::UpdateFailed));
    }
    assert_eq!(bench.0.deploy(without_rollback(&first)), Ok(StackStatus::UpdateComplete));
    assert!(!bench.has_written("DeleteDBCluster"));
    let edited = cluster(json!({ "OnDelete": "Delete", "BackupRetentionPeriod": 9 }));
    assert_eq!(bench.deploy(&edited), StackStatus::UpdateComplete);
}

#[test]
fn a_retry_says_that_it_did_not_send_the_password() {
    let mut bench = Bench::new();
    bench.strike("CreateDBInstance", Fate::Fail(ApiError::new("InstanceQuotaExceeded", "Too many instances.")));
    assert_eq!(bench.0.deploy(without_rollback(&cluster(json!({})))), Ok(StackStatus::CreateFailed));
    let retry = cluster(json!({ "MasterUserPassword": "second-password" }));
    assert_eq!(bench.0.deploy(without_rollback(&retry)), Ok(StackStatus::UpdateComplete));
    let reply = bench.0.cloud().record.requests.last().unwrap().replies[0].body.clone();
    assert!(reply.contains("so MasterUserPassword had no effect"), "{reply}");
}
