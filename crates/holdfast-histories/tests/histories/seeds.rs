use std::num::NonZero;

use holdfast_histories::{Campaign, History, provider};

/// About a minute of one core in a debug build, nearly all of it in the SDK.
const HISTORIES: u64 = 300;

#[test]
fn the_promise_holds_through_varied_histories() {
    let threads = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    let Campaign { coverage, failures } = Campaign::run(0..HISTORIES, threads);
    let failures: String = failures.iter().map(ToString::to_string).collect();
    assert!(failures.is_empty(), "{failures}Replay one with: cargo run -p holdfast-histories -- replay SEED");

    for (group, name) in [
        ("edit", "adopt a native database"),
        ("edit", "edit a group, with a RebootToken"),
        ("edit", "upgrade in the maintenance window"),
        ("edit", "remove a nested stack"),
        ("edit", "rename a nested stack without Adopt"),
        ("edit", "rename without Adopt"),
        ("edit", "retry without a rollback"),
        ("fault", "crash after a call"),
        ("fault", "error that passes"),
        ("fault", "read that is minutes stale"),
        ("fault", "stale read"),
        ("fault", "the update is cancelled"),
        ("outsider", "queue a resize for the maintenance window"),
        ("stack", "UPDATE_ROLLBACK_COMPLETE"),
        ("step", "deploy with OnFailure=DELETE"),
        ("verdict", "cluster Update refused"),
        ("write", "CreateBlueGreenDeployment, smaller"),
        ("write", "CreateBlueGreenDeployment, with a key"),
        ("write", "CreateDBInstanceReadReplica"),
        ("write", "DeleteDBInstance, with a snapshot"),
        ("write", "ModifyDBInstance, storage"),
        ("write", "ModifyDBInstance, upgrade"),
        ("write", "DeleteDBCluster, with a snapshot"),
        ("write", "ModifyDBCluster, upgrade"),
        ("write", "RestoreDBClusterFromSnapshot"),
        ("write", "SwitchoverBlueGreenDeployment"),
        ("write", "UpgradeDomain"),
    ] {
        assert!(coverage.times(group, name) > 0, "no history has the {group} {name:?}:\n{coverage}");
    }
}

#[test]
fn a_seed_replays_exactly() {
    let timeline = |seed| History::play(seed, provider).timeline();
    let stormy = (0..).find(|seed| timeline(*seed).contains("throttling")).unwrap();
    assert_eq!(timeline(stormy), timeline(stormy));
    assert_ne!(timeline(stormy), timeline(stormy + 1));
}
