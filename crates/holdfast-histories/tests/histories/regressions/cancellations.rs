use std::collections::BTreeMap;
use std::time::Duration;

use holdfast_sim::{ApiError, Caller, Deployment, Fate, SERVICE_TOKEN, StackStatus};
use serde_json::json;

use super::bench::{Bench, STALE, cluster, deployment};

#[test]
fn an_update_that_arrives_during_its_own_rollback_writes_nothing() {
    for change in [json!({ "MasterUserPassword": "second-password" }), json!({ "DeletionProtection": true })] {
        let mut bench = Bench::with(&cluster(json!({})));
        let earlier = bench.0.cloud().record.database_writes().count();
        let (mut lateness, mut throttled) = (Some(Fate::Delay(Duration::from_secs(4))), 0..3);
        bench.intercept(move |call| match call.action.as_str() {
            "GetTemplate" => throttled.next().map(|_| Fate::Fail(ApiError::throttled())),
            _ => lateness.take_if(|_| call.caller == Caller::CloudFormation),
        });
        let cancelled = Deployment { cancel_after: Some(Duration::from_secs(2)), ..deployment(&cluster(change)) };
        assert_eq!(bench.0.deploy(cancelled), Ok(StackStatus::UpdateRollbackComplete));
        bench.0.settle();
        let cloud = bench.0.cloud();
        let first = cloud.record.requests[1].event["RequestId"].as_str().unwrap();
        let mut callers = cloud.record.database_writes().skip(earlier).map(|call| &call.caller);
        assert!(!callers.any(|caller| matches!(caller, Caller::Function { request_id, .. } if request_id == first)));
    }
}

#[test]
fn a_database_is_not_adopted_from_a_stack_that_may_still_want_it_back() {
    let mut bench = Bench::with(&cluster(json!({})));
    bench.0.cloud().settings.durations.create_domain = Duration::from_mins(20);
    let properties = json!({ "ServiceToken": SERVICE_TOKEN, "EngineVersion": "OpenSearch_2.19" });
    let without_it =
        json!({ "Resources": { "Slow": { "Type": "Custom::OpenSearchDomain", "Properties": properties } } });
    let leaving = bench.0.start_deployment(deployment(&without_it)).unwrap();

    let adoption = |stack: &str| Deployment { stack: stack.into(), ..deployment(&cluster(json!({ "Adopt": true }))) };
    assert_eq!(bench.0.deploy(adoption("early")), Ok(StackStatus::RollbackComplete));
    assert_eq!(bench.0.wait_for(&leaving), Ok(StackStatus::UpdateComplete));
    assert_eq!(bench.0.deploy(adoption("later")), Ok(StackStatus::CreateComplete));
}

#[test]
fn a_rollback_that_stale_reads_take_for_the_cancelled_update_does_not_fail() {
    let mut bench = Bench::with(&cluster(json!({})));
    let just_begun = bench.0.cloud().elapsed() + Duration::from_secs(2);
    // For a minute, only the first read of each later step shows the rollback.
    let mut reads = BTreeMap::new();
    bench.intercept(move |call| {
        let Caller::Function { request_id, .. } = &call.caller else { return None };
        let age = call.at.checked_sub(just_begun).filter(|_| call.action == "DescribeStacks")?;
        let count = reads.entry((request_id.clone(), call.at.as_secs())).and_modify(|it| *it += 1).or_insert(1);
        (age < Duration::from_secs(20) || (age < Duration::from_mins(1) && *count > 1)).then_some(Fate::Stale(age))
    });
    let update = deployment(&cluster(json!({ "BackupRetentionPeriod": 9 })));
    let cancelled = Deployment { cancel_after: Some(Duration::from_secs(5)), ..update };
    assert_eq!(bench.0.deploy(cancelled), Ok(StackStatus::UpdateRollbackComplete));
}

#[test]
fn a_cancelled_update_that_a_stale_template_takes_for_the_rollback_writes_nothing() {
    let mut bench = Bench::with(&cluster(json!({ "BackupRetentionPeriod": 7 })));
    let (began, patience) = (bench.0.cloud().elapsed(), Duration::from_secs(9));
    let just_before_the_rollback = began + patience - Duration::from_secs(1);
    bench.intercept(move |call| match (call.action.as_str(), call.at.checked_sub(just_before_the_rollback)) {
        ("DescribeStacks", None) => Some(STALE),
        ("GetTemplate", Some(lag)) if lag < Duration::from_mins(2) => Some(Fate::Stale(lag)),
        _ => None,
    });
    let update = deployment(&cluster(json!({ "BackupRetentionPeriod": 9 })));
    let cancelled = Deployment { cancel_after: Some(patience), ..update };
    assert_eq!(bench.0.deploy(cancelled), Ok(StackStatus::UpdateRollbackComplete));
    bench.0.settle();
    assert!(!bench.has_written("ModifyDBCluster"));
}
