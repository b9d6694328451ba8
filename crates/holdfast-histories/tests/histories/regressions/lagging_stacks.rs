use std::time::Duration;

use holdfast_sim::{Fate, StackStatus};
use serde_json::json;

use super::bench::{Bench, NAME, STACK, cluster};

/// The bench, with every read of CloudFormation this many seconds behind.
fn lagging(bench: Bench, seconds: u64) -> Bench {
    bench.intercept(move |call| {
        (call.service == holdfast_sim::Service::CloudFormation).then_some(Fate::Stale(Duration::from_secs(seconds)))
    });
    bench
}

#[test]
fn an_update_that_is_retried_just_after_its_rollback_is_not_taken_for_the_first_try() {
    // The two differ only in a parameter's value, so the template cannot tell an update from its rollback.
    let with_user = |user: &str| {
        let mut template = cluster(json!({ "MasterUsername": { "Ref": "User" } }));
        template["Parameters"] = json!({ "User": { "Type": "String", "Default": user } });
        template
    };
    // The first look finds the retry or the first try, and the next one finds the rollback between them.
    for lags in [[0, 5, 5], [45, 5, 5]] {
        let mut bench = Bench::with(&with_user("app"));
        assert_eq!(bench.deploy(&with_user("root")), StackStatus::UpdateRollbackComplete);
        let mut left = lags.into_iter().map(|seconds| Fate::Stale(Duration::from_secs(seconds)));
        bench.intercept(move |call| (call.action == "DescribeStacks").then(|| left.next()).flatten());
        assert_eq!(bench.deploy(&with_user("root")), StackStatus::UpdateRollbackComplete, "{lags:?}");
    }
}

#[test]
fn however_far_a_stack_lags_each_deployment_ends_as_it_would_have() {
    for seconds in [5, 25, 45, 70, 95, 120] {
        let mut bench = lagging(Bench::new(), seconds);
        let (misspelt, upgraded) = (json!({ "EngineVersoin": "1" }), json!({ "EngineVersion": "16.10" }));
        let statuses = [
            bench.deploy(&cluster(json!({}))),
            bench.deploy(&cluster(misspelt.clone())),
            bench.deploy(&cluster(misspelt)),
            bench.fail_to_deploy(&cluster(upgraded)),
            bench.deploy(&cluster(json!({ "BackupRetentionPeriod": 9, "EngineVersion": "16.10" }))),
        ];
        let rolled_back = StackStatus::UpdateRollbackComplete;
        let expected =
            [StackStatus::CreateComplete, rolled_back, rolled_back, rolled_back, StackStatus::UpdateComplete];
        assert_eq!(statuses, expected, "{seconds} s behind");
        assert_eq!(bench.cluster_field("BackupRetentionPeriod"), "9", "{seconds} s behind");
        assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete), "{seconds} s behind");
        assert!(bench.0.cloud().account.rds.cluster(NAME).is_none(), "{seconds} s behind");
    }
}

#[test]
fn a_template_that_lags_does_not_hide_a_rename() {
    let mut template = cluster(json!({ "OnDelete": "Delete" }));
    template["Resources"]["Database"]["Properties"].as_object_mut().unwrap().remove("DBClusterIdentifier");
    let mut bench = Bench::with(&template);
    bench.intercept(|call| (call.action == "GetTemplate").then_some(Fate::Stale(Duration::from_secs(55))));
    let renamed = json!({ "Resources": { "Orders": template["Resources"]["Database"] } });
    assert_eq!(bench.deploy(&renamed), StackStatus::UpdateRollbackComplete);
    assert!(!bench.has_written("DeleteDBCluster"));
}
