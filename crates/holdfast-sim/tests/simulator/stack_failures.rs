use holdfast_sim::{Deployment, Event, OnFailure, Rejection, Service, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

use crate::idle_simulation;

/// Nothing answers the custom resource, so it fails after a second.
const FAILING: &str = "
Description: café
Resources:
  Db: { Type: Custom::RdsCluster, Properties: { ServiceToken: token, ServiceTimeout: 1, Password: plain } }
";

fn deployment(template: &str, on_failure: OnFailure) -> Deployment {
    Deployment { on_failure, ..Deployment::new("shop", Template::parse(template).unwrap()) }
}

fn read(simulation: &Simulation, action: &str) -> Value {
    simulation.cloud().call(Service::CloudFormation, action, json!({ "StackName": "shop" })).unwrap()
}

#[test]
fn without_rollback_the_retry_of_a_create_begins_with_a_delete() {
    let mut simulation = idle_simulation();
    assert_eq!(simulation.deploy(deployment(FAILING, OnFailure::DoNothing)), Ok(StackStatus::CreateFailed));
    assert_eq!(
        simulation.deploy(deployment(FAILING, OnFailure::RollBack)),
        Err(Rejection::WrongStatus(StackStatus::CreateFailed))
    );
    assert_eq!(simulation.deploy(deployment(FAILING, OnFailure::DoNothing)), Ok(StackStatus::UpdateFailed));
    let requests = &simulation.cloud().record.requests;
    assert_eq!(Vec::from_iter(requests.iter().map(|it| &it.event["RequestType"])), ["Create", "Delete"]);
    assert!(!requests[1].rolling_back);
}

#[test]
fn a_stack_that_is_deleted_on_failure_says_so_only_in_its_reason() {
    let mut simulation = idle_simulation();
    simulation.deploy(deployment(FAILING, OnFailure::Delete)).unwrap();
    let cloud = simulation.cloud();
    let mut changes = cloud.record.timeline.iter().filter_map(|entry| match &entry.event {
        Event::Stack { status, reason, .. } => Some((*status, reason.as_deref())),
        _ => None,
    });
    let reason = "The following resource(s) failed to create: [Db]. Delete requested by user.";
    assert_eq!(changes.nth(1), Some((StackStatus::DeleteInProgress, Some(reason))));
}

#[test]
fn a_rollback_is_listed_before_the_operation_that_it_undoes() {
    let mut simulation = idle_simulation();
    simulation.start_deployment(deployment(FAILING, OnFailure::RollBack)).unwrap();
    let creation = read(&simulation, "DescribeStacks")["Stacks"][0]["LastOperations"][0].clone();
    simulation.settle();
    let operations = &read(&simulation, "DescribeStacks")["Stacks"][0]["LastOperations"];
    assert_eq!((&operations[0]["OperationType"], &operations[1]), (&json!("ROLLBACK"), &creation));
    assert_ne!(operations[0]["OperationId"], creation["OperationId"]);
}

#[test]
fn a_template_comes_back_in_ascii() {
    let mut simulation = idle_simulation();
    simulation.start_deployment(deployment(FAILING, OnFailure::RollBack)).unwrap();
    assert_eq!(read(&simulation, "GetTemplate")["TemplateBody"], FAILING.replace('é', "?"));
}

#[test]
fn a_secure_parameter_on_a_custom_resource_is_rejected() {
    let template = FAILING.replace("plain", "'{{resolve:ssm-secure:/db}}'");
    let rejection = idle_simulation().deploy(deployment(&template, OnFailure::RollBack)).unwrap_err();
    assert!(rejection.to_string().contains("{{holdfast:ssm-secure:NAME[:VERSION]}}"), "{rejection}");
}
