use std::time::Duration;

use holdfast_sim::{ApiError, Deployment, Fate, OnFailure, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

use super::bench::{Bench, NAME, cluster, deployment};

/// `leaf`, at the end of a chain of nested stacks with these logical ids.
fn nested(path: &[&str], leaf: &Value) -> Deployment {
    let Some((logical_id, rest)) = path.split_first() else { return deployment(leaf) };
    let Deployment { template, mut nested_templates, .. } = nested(rest, leaf);
    let url = path.join("/");
    let stack = json!({ "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": url } });
    nested_templates.insert(url, template);
    Deployment { nested_templates, ..deployment(&json!({ "Resources": { *logical_id: stack } })) }
}

fn unnamed() -> Value {
    let mut template = cluster(json!({ "OnDelete": "Delete" }));
    template["Resources"]["Database"]["Properties"].as_object_mut().unwrap().remove("DBClusterIdentifier");
    template
}

#[test]
fn no_rename_or_move_under_a_root_swaps_in_an_empty_database() {
    let moves: [(&[&str], &[&str]); 5] = [
        (&["Data"], &["Storage"]),
        (&["App", "Data"], &["Shop", "Data"]),
        (&["App", "Data"], &["App", "Storage"]),
        (&["Data"], &[]),
        (&[], &["Data"]),
    ];
    for (from, to) in moves {
        let mut bench = Bench::new();
        assert_eq!(bench.0.deploy(nested(from, &unnamed())), Ok(StackStatus::CreateComplete));
        assert_eq!(bench.0.deploy(nested(to, &unnamed())), Ok(StackStatus::UpdateRollbackComplete), "{from:?} {to:?}");
        assert!(bench.refusal().contains("Adopt") && !bench.has_written("DeleteDBCluster"), "{from:?} {to:?}");
    }
}

#[test]
fn a_rename_is_found_though_a_stale_read_of_the_old_stack_lists_no_database_yet() {
    let mut bench = Bench::new();
    bench.0.deploy(nested(&["Data"], &unnamed())).unwrap();
    bench.intercept(|call| {
        let is_of_the_old_stack = call.parameters["StackName"].as_str().is_some_and(|it| it.contains("shop-Data-"));
        (is_of_the_old_stack && call.action == "ListStackResources").then_some(Fate::Stale(Duration::from_secs(90)))
    });
    assert_eq!(bench.0.deploy(nested(&["Storage"], &unnamed())), Ok(StackStatus::UpdateRollbackComplete));
    assert!(bench.refusal().contains("Adopt"), "{}", bench.refusal());
}

#[test]
fn a_move_into_an_existing_nested_stack_is_found_though_the_root_is_shown_as_it_was() {
    let topic = json!({ "Resources": { "Topic": { "Type": "AWS::SNS::Topic" } } });
    let mut before = unnamed();
    before["Resources"]["Data"] =
        json!({ "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": "Data" } });
    let mut bench = Bench::new();
    bench.0.deploy(Deployment { template: deployment(&before).template, ..nested(&["Data"], &topic) }).unwrap();
    bench.0.wait(Duration::from_hours(1));
    bench.intercept(|call| {
        let is_of_the_root = call.parameters["StackName"].as_str().is_some_and(|it| it.contains("/shop/"));
        (is_of_the_root && call.action == "GetTemplate").then_some(Fate::Stale(Duration::from_secs(90)))
    });
    assert_eq!(bench.0.deploy(nested(&["Data"], &unnamed())), Ok(StackStatus::UpdateRollbackComplete));
    assert!(bench.refusal().contains("Adopt"), "{}", bench.refusal());
}

#[test]
fn a_renamed_nested_stack_adopts_its_database() {
    let mut bench = Bench::new();
    bench.0.deploy(nested(&["App", "Data"], &cluster(json!({ "OnDelete": "Delete" })))).unwrap();
    let renamed = nested(&["Shop", "Data"], &cluster(json!({ "Adopt": true })));
    assert_eq!(bench.0.deploy(renamed), Ok(StackStatus::UpdateComplete));
    let cloud = bench.0.cloud();
    assert!(cloud.account.rds.cluster(NAME).unwrap().tags["holdfast:stack-id"].contains("shop-Shop-"));
}

#[test]
fn a_second_nested_stack_may_have_a_database_of_its_own() {
    let mut bench = Bench::new();
    let mut both = nested(&["Data"], &unnamed());
    bench.0.deploy(both.clone()).unwrap();
    let stack = json!({ "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": "Data" } });
    both.template = Template::parse(&json!({ "Resources": { "Data": stack, "More": stack } }).to_string()).unwrap();
    assert_eq!(bench.0.deploy(both), Ok(StackStatus::UpdateComplete));
    assert_eq!(bench.0.cloud().account.rds.clusters().count(), 2);
}

#[test]
fn the_retry_of_a_nested_stack_deletes_no_database() {
    let mut bench = Bench::new();
    let failing = Deployment { on_failure: OnFailure::DoNothing, ..nested(&["Data"], &unnamed()) };
    bench.strike("CreateDBInstance", Fate::Fail(ApiError::new("InstanceQuotaExceeded", "Too many instances.")));
    assert_eq!(bench.0.deploy(failing.clone()), Ok(StackStatus::CreateFailed));
    assert_eq!(bench.0.deploy(failing), Ok(StackStatus::UpdateComplete));
    assert!(!bench.has_written("DeleteDBCluster"));
}

#[test]
fn two_adoptions_in_one_template_are_refused_before_either_claims() {
    let mut bench = Bench::with(&cluster(json!({})));
    let adopting = cluster(json!({ "Adopt": true }))["Resources"]["Database"].take();
    let both = json!({ "Resources": { "Orders": adopting, "Sales": adopting } });
    assert_eq!(bench.deploy(&both), StackStatus::UpdateRollbackComplete);
    assert!(!bench.has_written("AddTagsToResource"));
    let replies = format!("{:?}", bench.0.cloud().record.requests);
    assert!(replies.contains("adopts the cluster orders too"), "{replies}");
}

#[test]
fn of_two_adoptions_at_once_one_wins_whole() {
    let mut bench = Bench::new();
    let mut both = nested(&["Data"], &cluster(json!({})));
    bench.0.deploy(both.clone()).unwrap();
    // One keeps the stack and the other the logical id, so each claim differs from the owner's in only one tag.
    let adopting = cluster(json!({ "Adopt": true }));
    let renamed = json!({ "Resources": { "Orders": adopting["Resources"]["Database"] } });
    let stack = |url| json!({ "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": url } });
    both.template = deployment(&json!({ "Resources": { "Data": stack("Data"), "More": stack("More") } })).template;
    both.nested_templates =
        [("Data".into(), deployment(&renamed).template), ("More".into(), deployment(&adopting).template)].into();
    assert_eq!(bench.0.deploy(both), Ok(StackStatus::UpdateRollbackComplete));
    assert!(bench.refusal().contains("belongs to"), "{}", bench.refusal());
    let cloud = bench.0.cloud();
    let tags = &cloud.account.rds.cluster(NAME).unwrap().tags;
    assert!(tags["holdfast:stack-id"].contains("shop-Data-") && tags["holdfast:logical-id"] == "Database", "{tags:?}");
}
