//! What the provider publishes once it is installed with a topic.

use std::rc::Rc;
use std::time::Duration;

use holdfast_provider::Provider;
use holdfast_sim::{
    ApiError, Deployment, Fate, PROVIDER_TEMPLATE, Role, STATE_MACHINE_ARN, Service, Settings, Simulation, StackStatus,
    UpgradeFailure,
};
use holdfast_template::{Inputs, Template};
use serde_json::{Value, json};

use crate::run;
use crate::shop::{deployment, example};

const TOPIC: &str = "arn:aws:sns:eu-west-1:123456789012:databases";

fn role(topic: &str) -> Role {
    Role::new(&Template::parse(PROVIDER_TEMPLATE).unwrap(), Inputs::new([("NotificationTopicArn", topic)]))
}

/// The stack `shop`, created with a provider that notifies.
fn shop(template: &str) -> Simulation {
    let mut simulation = Simulation::new(Settings::default(), |config| {
        let provider = Rc::new(Provider::new(config, STATE_MACHINE_ARN).notifying(Some(TOPIC.into())));
        move |event| {
            let provider = Rc::clone(&provider);
            async move { provider.handle(event).await }
        }
    });
    simulation.cloud().role = role(TOPIC);
    simulation.cloud().account.topics.insert(TOPIC.into(), Vec::new());
    assert_eq!(simulation.deploy(deployment(template)), Ok(StackStatus::CreateComplete));
    simulation
}

/// Deploys, and gives the bodies that this published.
fn published(simulation: &mut Simulation, deployment: Deployment, status: StackStatus) -> Vec<Value> {
    assert_eq!(simulation.deploy(deployment), Ok(status));
    simulation.settle();
    let messages = std::mem::take(simulation.cloud().account.topics.get_mut(TOPIC).unwrap());
    messages.iter().map(|message| message.body.parse().unwrap()).collect()
}

#[track_caller]
fn assert_events(messages: &[Value], expected: &[(&str, &str)]) {
    let fits = |(message, (event, words)): (&Value, &(&str, &str))| {
        message["event"] == *event && message["message"].as_str().unwrap().contains(words)
    };
    assert!(messages.len() == expected.len() && messages.iter().zip(expected).all(fits), "{messages:#?}");
}

const NO_DATABASE: &str = "Resources: { Topic: { Type: AWS::SNS::Topic } }";

#[test]
fn work_that_goes_well_says_nothing_and_a_retained_database_is_named() {
    let mut shop = shop(&example("patch-upgrade/1-before"));
    assert_events(
        &published(&mut shop, deployment(&example("patch-upgrade/2-after")), StackStatus::UpdateComplete),
        &[],
    );

    assert_eq!(shop.deploy(deployment(NO_DATABASE)), Ok(StackStatus::UpdateComplete));
    shop.settle();
    let cloud = shop.cloud();
    let [message] = &cloud.account.topics[TOPIC][..] else { panic!("{:#?}", cloud.account.topics) };
    let body: Value = message.body.parse().unwrap();
    assert_eq!(body["stackId"], cloud.account.stack("shop").unwrap().id);
    assert!(cloud.account.executions.values().any(|execution| body["operation"] == execution.name));
    let shown = |key: &str| message.body.replace(body[key].as_str().unwrap(), "…");
    let shown = shown("stackId").replace(body["operation"].as_str().unwrap(), "…");
    insta::assert_snapshot!(format!("{}\n{shown}", message.subject.as_ref().unwrap()));
}

#[test]
fn a_refusal_is_one_failure_without_the_password() {
    let with = |user: &str, password: &str| {
        json!({ "Resources": { "Database".repeat(20): { "Type": "Custom::RdsCluster", "Properties": {
            "ServiceToken": { "Fn::ImportValue": "HoldfastServiceToken" },
            "Engine": "aurora-mysql", "MasterUsername": user, "MasterUserPassword": password,
        }}}})
        .to_string()
    };
    let mut shop = shop(&with("app", "first-hunter2"));
    let messages =
        published(&mut shop, deployment(&with("root", "second-hunter2")), StackStatus::UpdateRollbackComplete);
    assert_events(&messages, &[("failure", "MasterUsername")]);
    assert!(!messages[0].to_string().contains("hunter2") && !messages[0].to_string().contains("X-Amz"));
}

#[test]
fn an_upgrade_that_outlives_its_deployment_is_an_incomplete_rollback() {
    let mut shop = shop(&example("patch-upgrade/1-before"));
    let doomed = Deployment { fail_at_the_end: true, ..deployment(&example("patch-upgrade/2-after")) };
    assert_events(&published(&mut shop, doomed, StackStatus::UpdateRollbackComplete), &[("incomplete-rollback", "")]);
}

#[test]
fn a_rollback_is_incomplete_only_if_something_is_not_put_back() {
    let mut shop = shop(&example("rolling-resize/1-before"));
    let doomed = || Deployment { fail_at_the_end: true, ..deployment(&example("rolling-resize/2-after")) };
    assert_events(&published(&mut shop, doomed(), StackStatus::UpdateRollbackComplete), &[]);

    shop.cloud().intercept(|call, account| {
        let is_rolling_back = account.stack("shop").unwrap().status == StackStatus::UpdateRollbackInProgress;
        let is_refused = is_rolling_back && call.action == "ModifyDBInstance";
        if is_refused { Fate::Fail(ApiError::new("InvalidParameterCombination", "Not today")) } else { Fate::Proceed }
    });
    let messages = published(&mut shop, doomed(), StackStatus::UpdateRollbackComplete);
    assert_events(&messages, &[("incomplete-rollback", "Not today")]);
}

#[test]
fn blue_is_named_after_the_switchover() {
    let mut shop = shop(&example("blue-green/1-before"));
    assert_events(&published(&mut shop, deployment(&example("blue-green/2-hold")), StackStatus::UpdateComplete), &[]);
    let messages = published(&mut shop, deployment(&example("blue-green/3-switch")), StackStatus::UpdateComplete);
    assert_events(&messages, &[("kept-blue", "shop-old1")]);
}

#[test]
fn a_failure_that_a_relay_passes_on_is_published_once() {
    let mut shop = shop(&example("long-upgrade/1-before"));
    let durations = shop.cloud().settings.durations.with_upgrades_of(Duration::from_mins(70));
    shop.cloud().settings.durations = durations;
    shop.cloud().fail_next_upgrade(UpgradeFailure::Late("a shard is red".into()));
    let messages =
        published(&mut shop, deployment(&example("long-upgrade/2-after")), StackStatus::UpdateRollbackComplete);
    assert_events(&messages, &[("failure", "a shard is red")]);
    assert_eq!(messages[0]["logicalId"], "Search");
}

#[test]
fn a_request_whose_work_cannot_start_is_a_failure() {
    let mut shop = shop(NO_DATABASE);
    shop.cloud().intercept(|call, _| match &*call.action {
        "StartExecution" => Fate::Fail(ApiError::access_denied("states:StartExecution")),
        _ => Fate::Proceed,
    });
    let messages =
        published(&mut shop, deployment(&example("patch-upgrade/1-before")), StackStatus::UpdateRollbackComplete);
    assert_events(&messages[..1], &[("failure", "could not start")]);
}

#[test]
fn a_message_that_cannot_be_sent_fails_nothing() {
    for fate in
        [Fate::Fail(ApiError::access_denied("sns:Publish")), Fate::LoseRequest, Fate::Delay(Duration::from_mins(5))]
    {
        let mut shop = shop(&example("patch-upgrade/1-before"));
        shop.cloud().intercept(move |call, _| if call.service == Service::Sns { fate.clone() } else { Fate::Proceed });
        assert_eq!(shop.deploy(deployment(NO_DATABASE)), Ok(StackStatus::UpdateComplete));
        shop.wait(Duration::from_secs(30));
        let cloud = shop.cloud();
        assert!(
            cloud
                .account
                .executions
                .values()
                .all(|it| matches!(it.end, Some((_, holdfast_sim::Ending::Succeeded { .. }))))
        );
        assert!(cloud.account.topics[TOPIC].is_empty());
    }
}

#[test]
fn the_role_gains_only_that_topic() {
    let gained = role(TOPIC).dispensable().into_iter().filter(|it| !role("").dispensable().contains(it));
    assert_eq!(gained.collect::<Vec<_>>(), ["protocol/Notify sns:Publish"]);

    let elsewhere = json!({ "TopicArn": format!("{TOPIC}-2"), "Message": "hello" });
    let denied = shop(NO_DATABASE).cloud().call_with_role(Service::Sns, "Publish", elsewhere).unwrap_err();
    assert_eq!(denied.code, "AccessDenied");
}

#[test]
fn install_takes_only_the_arn_of_one_standard_topic() {
    for (arguments, cause) in [
        (&["databases"][..], "expected the ARN"),
        (&["arn:aws:sqs:eu-west-1:123456789012:databases"], "expected the ARN"),
        (&["arn:aws:sns:eu-west-1:123456789012:*"], "expected the ARN"),
        (&["arn:aws:sns:eu-west-1:123456789012:databases.fifo"], "FIFO"),
        (&[TOPIC, "--parameter", "NotificationTopicArn="], "disagree"),
    ] {
        let ran = run::holdfast(&[&["install", "--notify"], arguments].concat());
        assert!(ran.status == Some(2) && ran.stderr.contains(cause), "{arguments:?}: {}", ran.stderr);
    }
}
