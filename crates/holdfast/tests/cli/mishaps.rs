//! The examples, with one kind of mishap at a time.

use std::time::Duration;

use holdfast_sim::{ApiError, Deployment, Event, Fate, Service, Settings, Simulation, StackStatus, UpgradeFailure};

use crate::shop;

fn example(path: &str) -> Deployment {
    shop::deployment(&shop::example(path))
}

fn before(name: &str) -> Simulation {
    let mut simulation = holdfast::simulation::with_provider(Settings { stale_reads: true, ..Settings::default() });
    assert_eq!(simulation.deploy(example(&format!("{name}/1-before"))), Ok(StackStatus::CreateComplete));
    simulation
}

#[test]
fn an_upgrade_is_made_once_whatever_befalls_the_first_try_of_each_write() {
    for fate in [
        Fate::CrashAfter,
        Fate::CrashBefore,
        Fate::Delay(Duration::from_secs(20)),
        Fate::Fail(ApiError::throttled()),
        Fate::LoseAnswer,
        Fate::LoseRequest,
        Fate::Repeat(Duration::from_secs(5)),
    ] {
        let mut simulation = before("patch-upgrade");
        let (mut tried, mishap) = (Vec::new(), fate.clone());
        simulation.cloud().intercept(move |call, _| {
            let write = (call.action.clone(), call.caller.clone());
            // Lambda tries a request three times, and the function makes two writes before an execution takes over.
            let is_spared = call.service == Service::Lambda && mishap == Fate::CrashBefore;
            if !call.is_write() || is_spared || tried.contains(&write) {
                return Fate::Proceed;
            }
            tried.push(write);
            mishap.clone()
        });
        assert_eq!(simulation.deploy(example("patch-upgrade/2-after")), Ok(StackStatus::UpdateComplete), "{fate:?}");
        simulation.settle();
        let cloud = simulation.cloud();
        assert_eq!(cloud.account.rds.cluster("shop").unwrap().version.name(), "5.7.mysql_aurora.2.04.4", "{fate:?}");
        assert_eq!((cloud.record.outages.len(), cloud.account.rds.snapshots().count()), (1, 1), "{fate:?}");
    }
}

#[test]
fn an_instance_is_encrypted_once_though_each_write_crashes_and_each_read_is_stale() {
    let mut simulation = before("encryption");
    let mut tried = Vec::new();
    simulation.cloud().intercept(move |call, _| match call.service {
        Service::Rds if !call.is_write() => Fate::Stale(Duration::from_secs(30)),
        Service::Rds if !tried.contains(&call.action) => {
            tried.push(call.action.clone());
            Fate::CrashAfter
        }
        _ => Fate::Proceed,
    });
    assert_eq!(simulation.deploy(example("encryption/2-after")), Ok(StackStatus::UpdateComplete));
    simulation.settle();
    let cloud = simulation.cloud();
    let instances = cloud.account.rds.standalones().map(|it| (&*it.instance.id, it.key().is_some()));
    assert_eq!(Vec::from_iter(instances), [("billing-old1", false), ("billing", true)]);
    assert_eq!((cloud.record.outages.len(), cloud.account.rds.instance_snapshots().count()), (1, 1));
}

#[test]
fn stale_reads_delay_a_resize_and_cost_no_second_failover() {
    let resize = |staleness| {
        let mut simulation = before("rolling-resize");
        simulation.cloud().intercept(
            move |call, _| if call.service == Service::Rds { Fate::Stale(staleness) } else { Fate::Proceed },
        );
        assert_eq!(simulation.deploy(example("rolling-resize/2-after")), Ok(StackStatus::UpdateComplete));
        let cloud = simulation.cloud();
        assert_eq!(cloud.record.outages.len(), 1);
        cloud.elapsed()
    };
    assert!(resize(Duration::from_secs(30)) > resize(Duration::ZERO));
}

#[test]
fn the_same_seed_gives_the_same_calls() {
    let calls = || before("blue-green").cloud().record.calls.clone();
    assert!(calls() == calls());
}

#[test]
fn a_failed_upgrade_is_reported_in_the_words_of_aws_and_not_tried_again() {
    const REASON: &str = "an index is too old";
    for (name, edit) in [("patch-upgrade", "2-after"), ("elasticsearch-upgrade", "2-after"), ("blue-green", "2-hold")] {
        for failure in [UpgradeFailure::Precheck(REASON.into()), UpgradeFailure::Late(REASON.into())] {
            let mut simulation = before(name);
            simulation.cloud().fail_next_upgrade(failure.clone());
            let status = simulation.deploy(example(&format!("{name}/{edit}")));
            assert_eq!(status, Ok(StackStatus::UpdateRollbackComplete), "{name}, {failure:?}");
            let timeline = &simulation.cloud().record.timeline;
            let quotes = |event: &Event| matches!(event, Event::Resource { reason: Some(reason), .. } if reason.contains(REASON));
            assert!(timeline.iter().any(|entry| quotes(&entry.event)), "{name}, {failure:?}: {timeline:#?}");
        }
    }
}
