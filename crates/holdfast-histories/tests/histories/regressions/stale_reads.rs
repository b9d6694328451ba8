use std::time::Duration;

use holdfast_sim::{ApiError, Caller, Deployment, Durations, Fate, Service, StackStatus};
use serde_json::json;

use super::bench::{Bench, NAME, STACK, STALE, cluster, deployment, domain, with_group};

#[test]
fn a_vault_that_does_not_show_yet_does_not_fail_the_request() {
    let mut bench = Bench::new();
    bench.strike("GetSecretValue", STALE);
    assert_eq!(bench.deploy(&cluster(json!({}))), StackStatus::CreateComplete);
}

#[test]
fn a_vault_that_does_not_show_yet_does_not_swallow_the_answer() {
    let managed = |on_delete| {
        let mut template = cluster(json!({ "ManageMasterUserPassword": true, "OnDelete": on_delete }));
        template["Resources"]["Database"]["Properties"].as_object_mut().unwrap().remove("MasterUserPassword");
        template
    };
    let mut bench = Bench::with(&managed("Snapshot"));
    bench.strike("GetSecretValue", STALE);
    assert_eq!(bench.deploy(&managed("Retain")), StackStatus::UpdateComplete);
}

#[test]
fn an_update_right_after_a_rollback_is_not_taken_for_that_rollback() {
    let mut bench = Bench::with(&cluster(json!({})));
    let longer = cluster(json!({ "BackupRetentionPeriod": 9 }));
    assert_eq!(bench.fail_to_deploy(&cluster(json!({ "OnDelete": "Retain" }))), StackStatus::UpdateRollbackComplete);
    bench.strike("DescribeStacks", Fate::Stale(Duration::from_secs(2)));
    assert_eq!(bench.deploy(&longer), StackStatus::UpdateComplete);
    assert_eq!(bench.cluster_field("BackupRetentionPeriod"), "9");
}

#[test]
fn deleting_a_stack_right_after_an_update_is_not_taken_for_part_of_that_update() {
    let mut bench = Bench::with(&cluster(json!({})));
    assert_eq!(bench.deploy(&cluster(json!({ "BackupRetentionPeriod": 9 }))), StackStatus::UpdateComplete);
    bench.strike("DescribeStacks", Fate::Stale(Duration::from_secs(10)));
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert!(bench.0.cloud().account.rds.cluster(NAME).is_none());
}

#[test]
fn a_duplicate_that_sees_its_ended_execution_as_running_leaves_no_secret() {
    let mut bench = Bench::with(&cluster(json!({})));
    let mut repeat = Some(Fate::Repeat(Duration::from_secs(45)));
    bench.intercept(move |call| match call.caller {
        Caller::CloudFormation => repeat.take(),
        _ => (call.action == "DescribeExecution").then_some(STALE),
    });
    assert_eq!(bench.deploy(&cluster(json!({ "BackupRetentionPeriod": 9 }))), StackStatus::UpdateComplete);
    bench.0.settle();
    assert!(bench.0.cloud().account.secrets.is_empty());
}

#[test]
fn a_duplicate_that_does_not_see_its_execution_leaves_no_secret_without_a_retry() {
    let mut bench = Bench::with(&cluster(json!({})));
    let mut repeat = Some(Fate::Repeat(Duration::from_secs(10)));
    let first_retry = bench.0.cloud().elapsed() + Duration::from_mins(1);
    bench.intercept(move |call| match call.caller {
        Caller::CloudFormation => repeat.take(),
        _ if call.at >= first_retry => Some(Fate::CrashBefore),
        _ => (call.action == "DescribeExecution").then_some(STALE),
    });
    assert_eq!(bench.deploy(&cluster(json!({ "OnDelete": "Retain" }))), StackStatus::UpdateComplete);
    bench.0.settle();
    assert!(bench.0.cloud().account.secrets.is_empty());
}

#[test]
fn a_group_that_does_not_show_yet_does_not_fail_the_create() {
    let template = with_group(cluster(json!({ "DBClusterParameterGroupName": { "Ref": "Group" } })));
    let mut bench = Bench::new();
    bench.strike("DescribeDBClusterParameterGroups", STALE);
    assert_eq!(bench.deploy(&template), StackStatus::CreateComplete);
}

#[test]
fn a_request_right_after_another_deployment_is_not_taken_for_part_of_that() {
    let mut bench = Bench::with(&cluster(json!({})));
    assert_eq!(bench.deploy(&cluster(json!({ "BackupRetentionPeriod": 9 }))), StackStatus::UpdateComplete);
    let mut reads = 0..2;
    bench.intercept(move |call| {
        (call.action == "DescribeStacks" && reads.next().is_some()).then_some(Fate::Stale(Duration::from_secs(10)))
    });
    assert_eq!(bench.deploy(&cluster(json!({ "BackupRetentionPeriod": 10 }))), StackStatus::UpdateComplete);
}

#[test]
fn an_update_right_after_an_adoption_is_not_taken_for_that_adoption() {
    let mut bench = Bench::with(&cluster(json!({ "OnDelete": "Retain" })));
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert_eq!(bench.deploy(&cluster(json!({ "Adopt": true }))), StackStatus::CreateComplete);
    bench.strike("DescribeStacks", Fate::Stale(Duration::from_secs(10)));
    let tagged = cluster(json!({ "Adopt": true, "Tags": [{ "Key": "team", "Value": "shop" }] }));
    assert_eq!(bench.deploy(&tagged), StackStatus::UpdateComplete);
    assert!(bench.0.cloud().account.rds.cluster(NAME).unwrap().tags.contains_key("team"));
}

/// The cluster is busy for a while. The function then dies after its delete, and stale reads have it sent again.
#[track_caller]
fn assert_a_denied_repeat_is_no_failure(busy_for: Duration) {
    let mut bench = Bench::with(&cluster(json!({})));
    bench.0.cloud().settings.durations = Durations::all(Duration::from_secs(1));
    let (busy_until, mut deleted) = (bench.0.cloud().elapsed() + busy_for, None);
    bench.intercept(move |call| match (call.action.as_str(), deleted) {
        ("DeleteDBCluster", None) if call.at < busy_until => {
            Some(Fate::Fail(ApiError::new("InvalidDBClusterStateFault", "The DB cluster is busy.")))
        }
        ("DeleteDBCluster", None) => {
            deleted = Some(call.at);
            Some(Fate::CrashAfter)
        }
        (_, Some(at)) if call.service == Service::Rds && call.at < at + Duration::from_secs(30) => Some(STALE),
        _ => None,
    });
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert_eq!(bench.0.cloud().role.denials().len(), 1);
}

#[test]
fn a_repeated_delete_that_iam_denies_for_want_of_a_subject_is_no_failure() {
    assert_a_denied_repeat_is_no_failure(Duration::ZERO);
}

#[test]
fn a_long_wait_for_a_busy_cluster_leaves_time_to_look_again_after_a_denial() {
    assert_a_denied_repeat_is_no_failure(Duration::from_mins(4));
}

/// Attaches a parameter group. From the call `trigger` on, every read of the cluster is stale.
fn reboots_after_regrouping(trigger: &'static str, each_step: Duration) -> usize {
    let mut template = with_group(cluster(json!({})));
    let mut bench = Bench::with(&template);
    bench.0.cloud().settings.durations = Durations::all(each_step);
    let mut is_stale = false;
    bench.intercept(move |call| {
        is_stale |= call.action == trigger;
        (is_stale && call.action == "DescribeDBClusters").then_some(Fate::Stale(Duration::from_secs(29)))
    });
    template["Resources"]["Database"]["Properties"]["DBClusterParameterGroupName"] = json!({ "Ref": "Group" });
    assert_eq!(bench.deploy(&template), StackStatus::UpdateComplete);
    bench.0.cloud().record.database_writes().filter(|call| call.action == "RebootDBInstance").count()
}

#[test]
fn a_reboot_that_does_not_show_yet_is_not_made_again() {
    assert_eq!(reboots_after_regrouping("RebootDBInstance", Duration::from_secs(10)), 1);
}

#[test]
fn a_need_for_a_reboot_that_does_not_show_yet_is_not_missed() {
    assert_eq!(reboots_after_regrouping("ModifyDBCluster", Duration::from_secs(40)), 1);
}

#[test]
fn the_rollback_of_a_cancelled_create_keeps_looking_under_the_derived_name() {
    let mut template = with_group(cluster(json!({})));
    template["Resources"]["Database"]["Properties"].as_object_mut().unwrap().remove("DBClusterIdentifier");
    let mut bench = Bench::with(&with_group(json!({})));
    let mut is_created = false;
    // The Create misses the cancellation and writes, and its cluster hides from the Delete's first look.
    bench.intercept(move |call| {
        is_created |= call.action == "CreateDBCluster";
        let is_hidden =
            if is_created { call.action == "DescribeDBClusters" } else { call.service == Service::CloudFormation };
        is_hidden.then_some(STALE)
    });
    let cancelled = Deployment { cancel_after: Some(Duration::from_secs(25)), ..deployment(&template) };
    assert_eq!(bench.0.deploy(cancelled), Ok(StackStatus::UpdateRollbackComplete));
    let cloud = bench.0.cloud();
    assert!(cloud.record.database_writes().any(|call| call.action == "CreateDBCluster"));
    assert_eq!(cloud.account.rds.clusters().count(), 0);
}

#[test]
fn a_read_from_before_the_last_deployment_does_not_pass_for_work_that_is_done() {
    let mut bench = Bench::with(&cluster(json!({ "BackupRetentionPeriod": 7 })));
    assert_eq!(bench.deploy(&cluster(json!({ "BackupRetentionPeriod": 9 }))), StackStatus::UpdateComplete);
    bench.strike("DescribeDBClusters", Fate::Stale(Duration::from_mins(2)));
    assert_eq!(bench.deploy(&cluster(json!({ "BackupRetentionPeriod": 7 }))), StackStatus::UpdateComplete);
    assert_eq!(bench.cluster_field("BackupRetentionPeriod"), "7");
}

#[test]
fn a_read_from_before_an_upgrade_does_not_let_the_version_go_back() {
    let on = |version| cluster(json!({ "EngineVersion": version }));
    let mut bench = Bench::with(&on("16.8"));
    let began = bench.0.cloud().elapsed();
    assert_eq!(bench.deploy(&on("16.10")), StackStatus::UpdateComplete);
    let since = bench.0.cloud().elapsed() - began;
    bench.strike("DescribeDBClusters", Fate::Stale(since));
    assert_eq!(bench.deploy(&on("16.8")), StackStatus::UpdateRollbackComplete);
    assert!(bench.refusal().contains("cannot go back"), "{}", bench.refusal());
}

#[test]
fn a_read_from_before_its_creation_does_not_save_a_database_from_its_delete() {
    let mut bench = Bench::new();
    assert_eq!(bench.deploy(&cluster(json!({}))), StackStatus::CreateComplete);
    bench.strike("DescribeDBClusters", Fate::Stale(Duration::from_mins(2)));
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert!(bench.0.cloud().account.rds.cluster(NAME).is_none());
}

#[test]
fn a_read_of_an_earlier_namesake_does_not_save_a_database_from_its_delete() {
    let mut bench = Bench::with(&cluster(json!({})));
    let began = bench.0.cloud().elapsed();
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert_eq!(bench.deploy(&cluster(json!({}))), StackStatus::CreateComplete);
    let since = bench.0.cloud().elapsed() - began;
    bench.strike("DescribeDBClusters", Fate::Stale(since));
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert!(bench.0.cloud().account.rds.cluster(NAME).is_none(), "{}", bench.reason("SUCCESS"));
}

#[test]
fn a_rename_is_found_though_a_stale_list_shows_the_old_database_without_its_id() {
    let mut bench = Bench::new();
    assert_eq!(bench.deploy(&cluster(json!({}))), StackStatus::CreateComplete);
    let renamed = cluster(json!({ "DBClusterIdentifier": "sales" }))["Resources"]["Database"].take();
    bench.strike("ListStackResources", Fate::Stale(Duration::from_secs(45)));
    assert_eq!(bench.deploy(&json!({ "Resources": { "Sales": renamed } })), StackStatus::UpdateRollbackComplete);
    assert!(bench.refusal().contains("Adopt"), "{}", bench.refusal());
}

#[test]
fn a_delete_that_has_seen_its_database_does_not_believe_an_older_read() {
    let mut bench = Bench::new();
    assert_eq!(bench.deploy(&cluster(json!({}))), StackStatus::CreateComplete);
    let mut reads = 0;
    bench.intercept(move |call| {
        reads += usize::from(call.action == "DescribeDBClusters");
        (call.action == "DescribeDBClusters" && reads == 2).then_some(Fate::Stale(Duration::from_secs(110)))
    });
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    assert!(bench.has_written("DeleteDBCluster"));
}

#[test]
fn a_create_does_not_take_a_database_that_was_just_deleted_for_its_own() {
    let mut bench = Bench::with(&json!({ "Resources": { "Topic": { "Type": "AWS::SNS::Topic" } } }));
    let template = domain(json!({}));
    assert_eq!(bench.fail_to_deploy(&template), StackStatus::UpdateRollbackComplete);
    assert!(bench.has_written("DeleteDomain"));
    let until = bench.0.cloud().elapsed() + Duration::from_secs(45);
    bench.intercept(move |call| {
        (call.service == Service::OpenSearch && !call.is_write() && call.at < until)
            .then_some(Fate::Stale(Duration::from_secs(110)))
    });
    assert_eq!(bench.deploy(&template), StackStatus::UpdateComplete);
    assert!(bench.0.cloud().account.domains.contains_key(NAME));
}
