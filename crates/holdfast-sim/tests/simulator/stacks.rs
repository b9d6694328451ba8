use std::time::Duration;

use holdfast_sim::{Deployment, Event, Rejection, ResourceStatus, Service, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

use crate::idle_simulation;

fn deployment(resources: &str) -> Deployment {
    Deployment::new("shop", Template::parse(&format!("Resources:\n{resources}")).unwrap())
}

fn custom(logical_id: &str, more: &str) -> String {
    format!(
        "  {logical_id}: {{ Type: Custom::RdsCluster, Properties: {{ ServiceToken: !ImportValue HoldfastServiceToken, {more} }} }}\n"
    )
}

/// Waits for the request with this number, and gives it.
fn request(simulation: &mut Simulation, number: usize) -> Value {
    simulation.run_until(|cloud| cloud.record.requests.get(number).map(|request| request.event.clone()))
}

fn answer(simulation: &mut Simulation, number: usize, mut reply: Value) -> Value {
    let request = request(simulation, number);
    for echoed in ["StackId", "RequestId", "LogicalResourceId"] {
        reply[echoed] = request[echoed].clone();
    }
    let put = json!({ "Url": request["ResponseURL"], "Body": reply.to_string() });
    simulation.cloud().call(Service::S3, "PutObject", put).unwrap();
    request
}

fn success() -> Value {
    json!({ "Status": "SUCCESS", "PhysicalResourceId": "db" })
}

fn created(resources: &str) -> Simulation {
    let mut simulation = idle_simulation();
    simulation.start_deployment(deployment(resources)).unwrap();
    answer(&mut simulation, 0, success());
    assert_eq!(simulation.wait_for("shop"), Ok(StackStatus::CreateComplete));
    simulation
}

fn reasons(simulation: &Simulation, wanted: ResourceStatus) -> Vec<String> {
    let reason = |event: &Event| match event {
        Event::Resource { status, reason, .. } if *status == wanted => reason.clone(),
        _ => None,
    };
    simulation.cloud().record.timeline.iter().filter_map(|entry| reason(&entry.event)).collect()
}

#[test]
fn a_failed_update_is_followed_by_one_with_the_properties_exchanged() {
    let mut simulation = created(&custom("Db", "Port: 1"));
    simulation.start_deployment(deployment(&custom("Db", "Port: 2"))).unwrap();
    answer(&mut simulation, 1, json!({ "Status": "FAILED", "Reason": "no", "PhysicalResourceId": "db" }));
    let rollback = answer(&mut simulation, 2, success());
    assert_eq!([&rollback["OldResourceProperties"]["Port"], &rollback["ResourceProperties"]["Port"]], ["2", "1"]);
    let template =
        simulation.cloud().call(Service::CloudFormation, "GetTemplate", json!({ "StackName": "shop" })).unwrap();
    assert!(template["TemplateBody"].as_str().unwrap().contains("Port: 1"));
    assert_eq!(simulation.wait_for("shop"), Ok(StackStatus::UpdateRollbackComplete));
}

#[test]
fn an_unanswered_rollback_strands_the_stack() {
    let mut simulation = created(&custom("Db", "ServiceTimeout: 60"));
    let update = deployment(&custom("Db", "ServiceTimeout: 120"));
    assert_eq!(simulation.deploy(update.clone()), Ok(StackStatus::UpdateRollbackFailed));
    assert_eq!(simulation.cloud().elapsed().as_secs(), 183);
    assert_eq!(simulation.deploy(update), Err(Rejection::WrongStatus(StackStatus::UpdateRollbackFailed)));
}

#[test]
fn a_cancelled_update_rolls_back_without_waiting_for_the_answer() {
    let mut simulation = created(&custom("Db", "Port: 1"));
    let update = Deployment { cancel_after: Some(Duration::from_secs(10)), ..deployment(&custom("Db", "Port: 2")) };
    simulation.start_deployment(update).unwrap();
    answer(&mut simulation, 2, success());
    assert_eq!(simulation.wait_for("shop"), Ok(StackStatus::UpdateRollbackComplete));
    assert_eq!(reasons(&simulation, ResourceStatus::UpdateFailed), ["Resource update cancelled"]);
}

#[test]
fn a_create_abandoned_for_a_sibling_is_deleted_under_a_made_up_id() {
    let mut simulation = idle_simulation();
    simulation.start_deployment(deployment(&(custom("A", "Port: 1") + &custom("B", "Port: 1")))).unwrap();
    answer(&mut simulation, 0, json!({ "Status": "FAILED", "Reason": "no", "PhysicalResourceId": "none" }));
    let deletes = [2, 3].map(|number| answer(&mut simulation, number, success()));
    assert_eq!(deletes[0]["PhysicalResourceId"], "none");
    assert!(deletes[1]["PhysicalResourceId"].as_str().unwrap().starts_with("shop-b-"));
    assert_eq!(simulation.wait_for("shop"), Ok(StackStatus::RollbackComplete));
}

#[test]
fn a_new_physical_id_is_followed_by_a_delete_of_the_old_one() {
    let mut simulation = created(&custom("Db", "Port: 1"));
    simulation.start_deployment(deployment(&custom("Db", "Port: 2"))).unwrap();
    answer(&mut simulation, 1, json!({ "Status": "SUCCESS", "PhysicalResourceId": "other" }));
    let delete = answer(&mut simulation, 2, success());
    assert_eq!([&delete["RequestType"], &delete["PhysicalResourceId"]], ["Delete", "db"]);
}

#[test]
fn a_reply_that_breaks_the_rules_fails_the_resource() {
    for (name, value, reason) in [
        ("Reason", Value::Null, "Invalid Response object: it has a null"),
        ("Reason", "x".repeat(4096).into(), "Response object is too long."),
        ("PhysicalResourceId", "".into(), "Invalid PhysicalResourceId"),
    ] {
        let mut simulation = idle_simulation();
        simulation.start_deployment(deployment(&custom("Db", "Port: 1"))).unwrap();
        let mut reply = success();
        reply[name] = value;
        answer(&mut simulation, 0, reply);
        request(&mut simulation, 1);
        assert_eq!(reasons(&simulation, ResourceStatus::CreateFailed), [reason]);
    }
}

#[test]
fn reading_an_attribute_that_the_reply_lacked_fails_the_stack() {
    let mut simulation = idle_simulation();
    let reader = "  Topic: { Type: AWS::SNS::Topic, Properties: { DisplayName: !GetAtt Db.Port } }";
    simulation.start_deployment(deployment(&(custom("Db", "Port: 1") + reader))).unwrap();
    answer(&mut simulation, 0, success());
    answer(&mut simulation, 1, success());
    assert_eq!(simulation.wait_for("shop"), Ok(StackStatus::RollbackComplete));
    assert!(reasons(&simulation, ResourceStatus::CreateFailed)[0].contains("doesn't contain Port attribute"));
}

#[test]
fn only_plain_ssm_references_are_resolved_for_a_custom_resource() {
    let mut simulation = idle_simulation();
    simulation.cloud().call(Service::Ssm, "PutParameter", json!({ "Name": "/a", "Value": "plain" })).unwrap();
    let text = "{{resolve:ssm:/a}} {{resolve:secretsmanager:b}}";
    simulation.start_deployment(deployment(&custom("Db", &format!("Text: '{text}'")))).unwrap();
    assert_eq!(request(&mut simulation, 0)["ResourceProperties"]["Text"], "plain {{resolve:secretsmanager:b}}");
}

const NATIVE: &str = "
  Key: { Type: AWS::KMS::Key }
  Group: { Type: AWS::RDS::DBClusterParameterGroup, Properties: { Family: aurora-mysql8.0 } }
  Db:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: POLICY
    Properties:
      { DBClusterIdentifier: db, Engine: aurora-mysql, MasterUsername: a, ManageMasterUserPassword: true,
        StorageEncrypted: true, KmsKeyId: !Ref Key, DBClusterParameterGroupName: !Ref Group }
";

#[test]
fn a_group_in_use_is_tried_three_times_and_then_forgotten() {
    let mut simulation = idle_simulation();
    simulation.deploy(deployment(&NATIVE.replace("POLICY", "Retain"))).unwrap();
    assert_eq!(simulation.deploy(deployment("  Key: { Type: AWS::KMS::Key }")), Ok(StackStatus::UpdateComplete));
    assert_eq!(reasons(&simulation, ResourceStatus::DeleteFailed).len(), 3);
    let account = &simulation.cloud().account;
    assert_eq!(Vec::from_iter(account.stack("shop").unwrap().resources.keys()), ["Key"]);
    assert_eq!(account.rds.cluster("db").unwrap().tags["aws:cloudformation:logical-id"], "Db");
}

#[test]
fn a_final_snapshot_dies_with_its_key() {
    let mut simulation = idle_simulation();
    simulation.deploy(deployment(&NATIVE.replace("POLICY", "Snapshot"))).unwrap();
    let data = simulation.cloud().account.rds.cluster("db").unwrap().data;
    assert_eq!(simulation.delete("shop"), Ok(StackStatus::DeleteComplete));
    let account = &simulation.cloud().account;
    assert_eq!((account.rds.snapshots().count(), account.holders(data)), (1, vec![]));
}

#[test]
fn a_circle_of_dependencies_is_rejected() {
    let circle =
        deployment("  A: { Type: AWS::SNS::Topic, DependsOn: B }\n  B: { Type: AWS::SNS::Topic, DependsOn: A }");
    assert_eq!(
        idle_simulation().deploy(circle).unwrap_err().to_string(),
        "circular dependency between resources: A, B"
    );
}
