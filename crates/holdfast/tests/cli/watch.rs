//! `watch`, beside deployments on simulated AWS.

use std::time::Duration;

use aws_smithy_async::rt::sleep::AsyncSleep;
use futures_util::future::{Either, select};
use holdfast_commands::watch::{self, Error, IfAtRest, Progress, Report, State, Task};
use holdfast_sim::{ApiError, Caller, Deployment, Fate, OnFailure, Simulation, StackStatus, UpgradeFailure};
use holdfast_template::Template;
use jiff::SignedDuration;

use crate::served;
use crate::shop::{Shop, deployment, example};

const PATIENT: IfAtRest = IfAtRest::WaitFor(SignedDuration::from_mins(15));
const NO_DATABASE: &str = "Resources: { Topic: { Type: AWS::SNS::Topic } }";

/// The last report, and a line for each change that was seen on the way.
fn follow(shop: &mut Shop, stack: &str) -> (Report, String) {
    let mut seen = Vec::new();
    let note = |progress: Progress<'_>| {
        let Progress::Following(report) = progress else { return };
        let running = report.work.iter().filter(|work| work.state == State::Running);
        let steps = running
            .map(|it| format!("\n  {} {:?} {:?}: {} {:?}", it.resource, it.task, it.relay, it.text, it.remaining));
        seen.push(report.stack_status.clone() + &steps.collect::<String>());
    };
    let report = shop.simulation.run(watch::watch(&shop.aws, stack, PATIENT, note)).unwrap();
    let cloud = shop.simulation.cloud();
    assert!(cloud.record.calls.iter().all(|it| it.call.caller != Caller::Client || !it.call.is_write()));
    seen.dedup();
    (report, seen.join("\n"))
}

fn outline(report: &Report) -> Vec<(&str, Task, State)> {
    report.work.iter().map(|work| (work.resource.as_str(), work.task, work.state)).collect()
}

fn with_upgrades_of(shop: &Shop, minutes: u64) {
    let mut cloud = shop.simulation.cloud();
    cloud.settings.durations = cloud.settings.durations.with_upgrades_of(Duration::from_mins(minutes));
}

/// Runs a watch for a while. It then makes no look until it is run again.
fn look_for_a_minute(simulation: &mut Simulation, watching: impl Future + Unpin) {
    let minute = simulation.sdk_config().sleep_impl().unwrap().sleep(Duration::from_secs(62));
    assert!(matches!(simulation.run(select(watching, minute)), Either::Right(_)), "the watch has ended");
}

/// `template` two stacks below the root.
fn nested(template: &str) -> Deployment {
    let holding = |id: &str| {
        format!("Resources: {{ {id}: {{ Type: AWS::CloudFormation::Stack, Properties: {{ TemplateURL: {id} }} }} }}")
    };
    let below = [("Middle", holding("Data")), ("Data", template.into())];
    let nested_templates = below.map(|(url, text)| (url.into(), Template::parse(&text).unwrap())).into();
    Deployment { nested_templates, ..deployment(&holding("Middle")) }
}

#[test]
fn an_upgrade_is_followed_through_nested_stacks_and_a_relay() {
    let mut shop = Shop::with(NO_DATABASE);
    assert_eq!(shop.simulation.deploy(nested(&example("long-upgrade/1-before"))), Ok(StackStatus::UpdateComplete));
    shop.simulation.settle();
    with_upgrades_of(&shop, 70);
    shop.simulation.start_deployment(nested(&example("long-upgrade/2-after"))).unwrap();
    let other = Deployment { stack: "other".into(), ..deployment(&example("patch-upgrade/1-before")) };
    shop.simulation.start_deployment(other).unwrap();

    let (report, seen) = follow(&mut shop, "shop");
    assert_eq!(report.is_success, Some(true));
    assert_eq!(outline(&report), [("Middle/Data/Search", Task::Update, State::Succeeded)]);
    assert!((70 * 60..90 * 60).contains(&report.work[0].seconds), "{report:#?}");
    insta::assert_snapshot!(seen);
}

#[test]
fn each_step_of_a_major_upgrade_says_what_remains() {
    let mut shop = Shop::with(&example("major-upgrade/1-before"));
    shop.simulation
        .start_deployment(deployment(&example("major-upgrade/3-upgrade").replace("r6g.large", "r6g.xlarge")))
        .unwrap();
    insta::assert_snapshot!(follow(&mut shop, "shop").1);
}

#[test]
fn a_watch_that_starts_late_sees_the_failure_and_the_rollback() {
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.simulation.cloud().fail_next_upgrade(UpgradeFailure::Late("an extension is too old".into()));
    shop.simulation.start_deployment(deployment(&example("patch-upgrade/2-after"))).unwrap();
    let is_undoing = |status| status == StackStatus::UpdateRollbackInProgress;
    shop.simulation.run_until(|cloud| is_undoing(cloud.account.stack("shop")?.status).then_some(()));

    let (report, _) = follow(&mut shop, "shop");
    assert_eq!(report.is_success, Some(false));
    assert_eq!(
        outline(&report),
        [("Database", Task::Update, State::Failed), ("Database", Task::Rollback, State::Succeeded)]
    );

    let ran = served::holdfast(&shop.simulation, &["watch", "--stack", "shop", "--last"], |_| {});
    assert_eq!(ran.status.code(), Some(1));
    assert!(ran.stderr.is_empty(), "{ran:?}");
    insta::assert_snapshot!(String::from_utf8(ran.stdout).unwrap());
}

#[test]
fn a_relay_that_runs_out_of_time_has_its_own_entry() {
    let mut shop = Shop::with(&example("long-upgrade/1-before"));
    let hurried = example("long-upgrade/2-after")
        .replace("      ServiceToken:", "      ServiceTimeout: 300\n      ServiceToken:");
    with_upgrades_of(&shop, 70);
    shop.simulation.start_deployment(deployment(&hurried)).unwrap();
    let (report, _) = follow(&mut shop, "shop");
    let failed: Vec<_> = outline(&report).into_iter().filter(|it| it.2 != State::Succeeded).collect();
    assert_eq!(failed, [("Search", Task::Update, State::Failed), ("Hour4", Task::Relay, State::Failed)]);
}

#[test]
fn a_watch_that_starts_first_waits_for_the_next_deployment() {
    for (stack, template, work) in [("shop", example("patch-upgrade/1-before"), 1), ("new", NO_DATABASE.into(), 0)] {
        let mut shop = Shop::with(NO_DATABASE);
        let mut watching = Box::pin(watch::watch(&shop.aws, stack, PATIENT, |_| {}));
        look_for_a_minute(&mut shop.simulation, &mut watching);

        shop.simulation.start_deployment(Deployment { stack: stack.into(), ..deployment(&template) }).unwrap();
        shop.simulation.wait(Duration::from_secs(10));
        let report = shop.simulation.run(watching).unwrap();
        assert_eq!((report.is_success, report.work.len()), (Some(true), work));
    }
}

#[test]
fn a_deployment_that_follows_at_once_does_not_change_the_outcome() {
    let mut shop = Shop::with(NO_DATABASE);
    shop.simulation.start_deployment(deployment(&example("refused-edit/1-before"))).unwrap();
    let mut watching = Box::pin(watch::watch(&shop.aws, "shop", PATIENT, |_| {}));
    look_for_a_minute(&mut shop.simulation, &mut watching);
    assert_eq!(shop.simulation.wait_for("shop"), Ok(StackStatus::UpdateComplete));
    let refused = shop.simulation.deploy(deployment(&example("refused-edit/2-after")));
    assert_eq!(refused, Ok(StackStatus::UpdateRollbackComplete));

    let report = shop.simulation.run(watching).unwrap();
    assert_eq!((report.is_success, report.stack_status.as_str()), (Some(true), "UPDATE_COMPLETE"));
    assert!(matches!(outline(&report)[..], [(_, Task::Create, State::Succeeded)]), "{report:#?}");
}

#[test]
fn a_deletion_succeeds_unless_it_undoes_a_creation() {
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.simulation.settle();
    shop.simulation.start_deletion("shop", &[]).unwrap();
    let (report, _) = follow(&mut shop, "shop");
    assert_eq!((report.is_success, outline(&report)), (Some(true), vec![("Database", Task::Delete, State::Succeeded)]));

    let again = deployment(&example("patch-upgrade/1-before"));
    shop.simulation
        .start_deployment(Deployment { on_failure: OnFailure::Delete, fail_at_the_end: true, ..again })
        .unwrap();
    let (report, _) = follow(&mut shop, "shop");
    assert_eq!((report.is_success, report.stack_status.as_str()), (Some(false), "DELETE_COMPLETE"));
}

#[test]
fn a_lost_connection_is_borne_and_a_denial_is_not() {
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.simulation.start_deployment(deployment(&example("patch-upgrade/2-after"))).unwrap();
    let start = shop.simulation.cloud().elapsed();
    let outage = start + Duration::from_mins(1)..start + Duration::from_mins(4);
    shop.simulation.cloud().intercept(move |call, _| {
        if call.caller == Caller::Client && outage.contains(&call.at) { Fate::LoseRequest } else { Fate::Proceed }
    });
    assert_eq!(follow(&mut shop, "shop").0.is_success, Some(true));

    shop.simulation.cloud().intercept(|call, _| match &*call.action {
        "ListExecutions" => Fate::Fail(ApiError::access_denied("states:ListExecutions")),
        _ => Fate::Proceed,
    });
    let denied = shop.simulation.run(watch::watch(&shop.aws, "shop", IfAtRest::ReportTheLast, |_| {}));
    assert!(matches!(&denied, Err(Error::Aws(error)) if error.code() == "AccessDenied"), "{denied:?}");
}

#[test]
fn the_exit_status_is_the_deployments_or_says_that_there_was_none() {
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.simulation.settle();
    let run =
        |arguments: &[&str]| served::holdfast(&shop.simulation, &[&["watch", "--stack"], arguments].concat(), |_| {});

    let last = run(&["shop", "--last", "--format", "json"]);
    assert_eq!(last.status.code(), Some(0));
    insta::assert_snapshot!(
        String::from_utf8(last.stdout)
            .unwrap()
            .lines()
            .filter(|it| !it.contains("\"observed\""))
            .collect::<Vec<_>>()
            .join("\n")
    );
    for (arguments, cause) in [
        (&["shop", "--wait", "0s"][..], "no deployment of shop began"),
        (&["shoop", "--last"], "there is no stack named shoop"),
        (&["shop", "--wait", "soon"], "expected a time"),
    ] {
        let ran = run(arguments);
        assert!(ran.status.code() == Some(2) && String::from_utf8_lossy(&ran.stderr).contains(cause), "{ran:?}");
    }
}
