//! The custom resource protocol, when something around the function goes wrong.

use std::time::Duration;

use holdfast::simulation::with_provider;
use holdfast_sim::{ApiError, Call, Caller, Deployment, Fate, Service, Settings, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

const PASSWORD: &str = "correct-horse-battery";

fn deployment(edits: Value) -> Deployment {
    let mut properties = json!({
        "ServiceToken": {"Fn::ImportValue": "HoldfastServiceToken"}, "DBClusterIdentifier": "shop",
        "Engine": "aurora-postgresql", "EngineVersion": "16.8", "MasterUsername": "app", "MasterUserPassword": PASSWORD,
        "BackupRetentionPeriod": 7, "Instances": [{"Name": "a", "DBInstanceClass": "db.r6g.large"}],
    });
    properties.as_object_mut().unwrap().extend(edits.as_object().unwrap().clone());
    let template = json!({
        "Resources": {"Database": {"Type": "Custom::RdsCluster", "Properties": properties}},
        "Outputs": {"Endpoint": {"Value": {"Fn::GetAtt": ["Database", "Endpoint.Address"]}}},
    });
    Deployment::new("shop", Template::parse(&template.to_string()).unwrap())
}

fn upgrade() -> Deployment {
    deployment(json!({"EngineVersion": "16.10"}))
}

/// A deployed cluster, after which `fate` rules every call.
fn deployed(mut fate: impl FnMut(&Call) -> Fate + Send + 'static) -> Simulation {
    let mut simulation = with_provider(Settings::default());
    assert_eq!(simulation.deploy(deployment(json!({}))).unwrap(), StackStatus::CreateComplete);
    simulation.cloud().intercept(move |call, _| fate(call));
    simulation
}

fn when(is_hit: bool, fate: Fate) -> Fate {
    if is_hit { fate } else { Fate::Proceed }
}

fn denied() -> Fate {
    Fate::Fail(ApiError::new("AccessDeniedException", "not authorized"))
}

fn is_delivery(call: &Call) -> bool {
    call.service == Service::Lambda && call.caller == Caller::CloudFormation
}

/// Deploys and lets everything end. Gives the reason in the first reply, and the writes to the database.
#[track_caller]
fn outcome(simulation: &mut Simulation, deployment: Deployment, status: StackStatus) -> (String, Vec<String>) {
    let (requests, writes) = {
        let record = &simulation.cloud().record;
        (record.requests.len(), record.database_writes().count())
    };
    assert_eq!(simulation.deploy(deployment).unwrap(), status);
    simulation.settle();

    let cloud = simulation.cloud();
    assert_eq!(cloud.account.secrets.keys().find(|name| name.starts_with("holdfast/")), None);
    let last_reply = &cloud.record.requests.last().unwrap().replies[0].body;
    let endpoint = &cloud.account.stack("shop").unwrap().outputs["Endpoint"];
    assert_eq!(endpoint.is_empty(), last_reply.contains("its attributes are empty"), "{last_reply}");
    for request in &cloud.record.requests {
        assert!(
            request.replies.iter().all(|reply| reply.body == request.replies[0].body && reply.at < request.deadline)
        );
    }
    let reply: Value = cloud.record.requests[requests].replies[0].body.parse().unwrap();
    let writes = cloud.record.database_writes().skip(writes).map(|call| call.action.clone());
    (reply["Reason"].as_str().unwrap_or_default().into(), writes.collect())
}

#[test]
fn a_duplicate_request_acts_once_however_late_it_comes() {
    for seconds in [0, 100, 3000] {
        let (mut is_first, repeat) = (true, Fate::Repeat(Duration::from_secs(seconds)));
        let mut simulation =
            deployed(move |call| when(is_delivery(call) && std::mem::take(&mut is_first), repeat.clone()));
        let (_, writes) = outcome(&mut simulation, upgrade(), StackStatus::UpdateComplete);
        assert_eq!(writes, ["CreateDBClusterSnapshot", "ModifyDBCluster"]);
    }
}

#[test]
fn a_cancelled_update_stops_writing() {
    let cancelled = Deployment { cancel_after: Some(Duration::from_secs(70)), ..upgrade() };
    let (_, writes) = outcome(&mut deployed(|_| Fate::Proceed), cancelled, StackStatus::UpdateRollbackComplete);
    assert_eq!(writes, ["CreateDBClusterSnapshot"]);
}

#[test]
fn a_request_that_arrives_after_its_stack_gave_up_writes_nothing() {
    let mut is_first = true;
    let mut simulation = deployed(move |call| {
        when(is_delivery(call) && std::mem::take(&mut is_first), Fate::Delay(Duration::from_secs(4000)))
    });
    assert_eq!(simulation.deploy(upgrade()).unwrap(), StackStatus::UpdateRollbackComplete);
    simulation.settle();
    assert_eq!(
        simulation.cloud().record.database_writes().count(),
        2,
        "only the creation of the cluster and its member"
    );
}

#[test]
fn a_function_that_keeps_dying_still_answers_and_so_does_its_rollback() {
    let mut simulation = deployed(|call| when(call.action == "DescribeDBClusters", Fate::CrashBefore));
    let (reason, _) = outcome(&mut simulation, upgrade(), StackStatus::UpdateRollbackComplete);
    assert!(reason.contains("Holdfast's function failed"), "{reason}");
}

#[test]
fn a_request_that_cannot_be_started_is_answered_at_once_and_so_is_its_rollback() {
    let mut simulation = deployed(|call| when(call.action == "StartExecution", denied()));
    let (reason, writes) = outcome(&mut simulation, upgrade(), StackStatus::UpdateRollbackComplete);
    assert!(reason.contains("StartExecution failed with AccessDeniedException") && writes.is_empty(), "{reason}");
}

#[test]
fn a_rollback_that_cannot_see_the_database_succeeds_and_says_so() {
    let mut simulation = deployed(|call| when(call.service == Service::Rds, denied()));
    let (reason, _) = outcome(&mut simulation, upgrade(), StackStatus::UpdateRollbackComplete);
    assert!(reason.contains("DescribeDBClusters failed"), "{reason}");
}

#[test]
fn a_reply_that_is_lost_is_sent_again() {
    let mut losses = 0..9;
    let mut simulation =
        deployed(move |call| when(call.service == Service::S3 && losses.next().is_some(), Fate::LoseRequest));
    assert_eq!(outcome(&mut simulation, upgrade(), StackStatus::UpdateComplete).1.len(), 2);
}

#[test]
fn a_short_timeout_is_answered_in_time_with_both_ways_forward() {
    let hurried = deployment(json!({"EngineVersion": "16.10", "ServiceTimeout": 300}));
    let (reason, _) = outcome(&mut deployed(|_| Fate::Proceed), hurried, StackStatus::UpdateRollbackComplete);
    assert!(["16.10", "Deploy again", "relays"].iter().all(|word| reason.contains(word)), "{reason}");
}

#[test]
fn a_long_reason_is_cut_to_fit() {
    let unknown = (0..300).map(|number| (format!("設定\"{number}"), json!("x"))).collect();
    let (reason, _) = outcome(
        &mut deployed(|_| Fate::Proceed),
        deployment(Value::Object(unknown)),
        StackStatus::UpdateRollbackComplete,
    );
    assert!(
        reason.starts_with("Refused, for 300 reasons. Nothing was changed.") && reason.ends_with("the rest)"),
        "{reason}"
    );
}

#[test]
fn no_history_holds_a_password_even_a_misplaced_one_or_a_signature() {
    let mut simulation = deployed(|_| Fate::Proceed);
    outcome(&mut simulation, deployment(json!({"MasterUserPasword": PASSWORD})), StackStatus::UpdateRollbackComplete);
    let cloud = simulation.cloud();
    let payloads = cloud.account.executions.values().flat_map(|execution| execution.history.iter());
    let history: String = payloads.map(|event| &*event.payload).collect();
    assert!(history.contains("MasterUserPasword") && !history.contains(PASSWORD) && !history.contains("Signature"));
}
