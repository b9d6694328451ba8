use std::time::Duration;

use holdfast_sim::{ApiError, Caller, Deployment, Fate, StackStatus};
use serde_json::json;

use super::bench::{Bench, cluster, deployment};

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
