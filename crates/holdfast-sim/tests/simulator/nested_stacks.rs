use holdfast_sim::{Deployment, Event, Service, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::json;

use crate::idle_simulation;

const ROOT: &str = "
Parameters: { Name: { Type: String } }
Resources:
  Middle: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: middle, Parameters: { Name: !Ref Name } } }
Outputs: { Name: { Value: !GetAtt Middle.Outputs.Name } }
";
const LEAF: &str = "
Parameters: { Name: { Type: String } }
Resources:
  TOPIC: { Type: AWS::SNS::Topic, Properties: { Label: !Ref Name } }
Outputs: { Name: { Value: !GetAtt TOPIC.Label } }
";

/// Three levels. `topic` is the logical id of the leaf's one resource.
fn deployment(name: &str, topic: &str) -> Deployment {
    let parse = |text: &str| Template::parse(text).unwrap();
    let middle = ROOT.replace("Middle", "Leaf").replace("middle", "leaf");
    Deployment {
        parameters: [("Name".into(), name.into())].into(),
        nested_templates: [("middle".into(), parse(&middle)), ("leaf".into(), parse(&LEAF.replace("TOPIC", topic)))]
            .into(),
        ..Deployment::new("shop", parse(ROOT))
    }
}

fn created() -> Simulation {
    let mut simulation = idle_simulation();
    assert_eq!(simulation.deploy(deployment("first", "Old")), Ok(StackStatus::CreateComplete));
    simulation.cloud().record.timeline.clear();
    simulation
}

/// The root's statuses and the topics', in order.
fn story(simulation: &Simulation) -> Vec<String> {
    let line = |event: &Event| match event {
        Event::Stack { stack, status, .. } if stack == "shop" => Some(status.to_string()),
        Event::Resource { logical_id, resource_type, status, .. } if resource_type == "AWS::SNS::Topic" => {
            (!status.is_in_progress()).then(|| format!("{logical_id} {status}"))
        }
        _ => None,
    };
    simulation.cloud().record.timeline.iter().filter_map(|entry| line(&entry.event)).collect()
}

fn statuses(simulation: &Simulation) -> Vec<StackStatus> {
    simulation.cloud().account.stacks.iter().map(|stack| stack.status).collect()
}

#[test]
fn parameters_go_down_and_outputs_come_up() {
    let simulation = created();
    let mut cloud = simulation.cloud();
    let stacks = &cloud.call(Service::CloudFormation, "DescribeStacks", json!({})).unwrap()["Stacks"];
    assert_eq!(stacks[0]["Outputs"][0]["OutputValue"], "first");
    assert_eq!([&stacks[2]["RootId"], &stacks[2]["ParentId"]], [&stacks[0]["StackId"], &stacks[1]["StackId"]]);
}

#[test]
fn a_nested_stack_cleans_up_when_its_root_does() {
    let mut simulation = created();
    assert_eq!(simulation.deploy(deployment("first", "New")), Ok(StackStatus::UpdateComplete));
    let cleanup = "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS";
    assert_eq!(
        story(&simulation),
        ["UPDATE_IN_PROGRESS", "New CREATE_COMPLETE", cleanup, "Old DELETE_COMPLETE", "UPDATE_COMPLETE"]
    );
    assert_eq!(statuses(&simulation), [StackStatus::UpdateComplete; 3]);
}

#[test]
fn a_nested_stack_that_was_done_rolls_back_with_its_root() {
    let mut simulation = created();
    simulation.deploy(Deployment { fail_at_the_end: true, ..deployment("second", "New") }).unwrap();
    let cleanup = "UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS";
    assert_eq!(
        story(&simulation)[2..],
        ["UPDATE_ROLLBACK_IN_PROGRESS", cleanup, "New DELETE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE"]
    );
    assert_eq!(statuses(&simulation), [StackStatus::UpdateRollbackComplete; 3]);
    assert_eq!(simulation.cloud().account.stacks[1].outputs["Name"], "first");
}

#[test]
fn deleting_the_root_deletes_every_level() {
    let mut simulation = created();
    simulation.delete("shop").unwrap();
    assert_eq!(statuses(&simulation), [StackStatus::DeleteComplete; 3]);
}

#[test]
fn a_template_that_nests_itself_fails() {
    let mut endless = deployment("first", "Old");
    endless.nested_templates.insert("middle".into(), endless.template.clone());
    assert_eq!(idle_simulation().deploy(endless), Ok(StackStatus::RollbackComplete));
}
