use std::time::Duration;

use holdfast_sim::{Fate, Service, StackStatus};
use serde_json::json;

use super::bench::{Bench, NAME, STACK, cluster, deployment};

#[test]
fn a_refusal_after_a_step_that_died_writing_does_not_say_that_nothing_was_changed() {
    let mut bench = Bench::with(&cluster(json!({ "OnDelete": "Retain" })));
    assert_eq!(bench.0.delete(STACK), Ok(StackStatus::DeleteComplete));
    bench.strike("AddTagsToResource", Fate::CrashAfter);
    bench.0.start_deployment(deployment(&cluster(json!({ "Adopt": true, "BackupRetentionPeriod": 1 })))).unwrap();
    bench.0.run_until(|cloud| cloud.record.database_writes().find(|it| it.action == "AddTagsToResource").map(drop));
    // Before the step is tried again, the adoption gets a cause to refuse.
    bench.0.cloud().settings.durations = holdfast_sim::Durations::all(Duration::ZERO);
    let change = json!({ "DBClusterIdentifier": NAME, "BackupRetentionPeriod": "9", "ApplyImmediately": "true" });
    bench.0.cloud().call(Service::Rds, "ModifyDBCluster", change).unwrap();
    assert_eq!(bench.0.wait_for(STACK), Ok(StackStatus::RollbackComplete));
    let refusal = bench.refusal();
    assert!(refusal.contains("disagrees") && !refusal.contains("Nothing was changed"), "{refusal}");
}
