//! Whole applications against a simulated account.

use holdfast_sim::{Deployment, Service, Settings, Simulation, StackStatus};
use holdfast_template::Template;
use serde_json::json;

use super::assembly::{assembly, linked_by_the_store};
use super::nested::shop;
use super::tree::{Plan, Tree};
use crate::served;
use crate::shop::{Shop, example};

/// An account with a stack for each name and file.
fn account(tree: &Tree, stacks: &[(&str, &str)]) -> Simulation {
    let mut simulation =
        holdfast::simulation::with_provider(Settings { invent_what_is_missing: true, ..Settings::default() });
    stacks.iter().for_each(|(name, file)| deploy(&mut simulation, tree, name, file));
    simulation
}

fn deploy(simulation: &mut Simulation, tree: &Tree, name: &str, file: &str) {
    let templates = tree.files.iter().filter_map(|(name, text)| Some(((*name).into(), Template::parse(text).ok()?)));
    let deployment = Deployment::new(name, Template::parse(&tree.files[file]).unwrap());
    let status = simulation.deploy(Deployment { nested_templates: templates.collect(), ..deployment });
    assert_eq!(status, Ok(StackStatus::CreateComplete));
}

#[track_caller]
fn plan(simulation: &Simulation, tree: &Tree, baseline: &[&str]) -> Plan {
    let (_directory, top) = tree.write();
    let output = served::holdfast(simulation, &[&["plan", &top, "--format", "json"], baseline].concat(), |_| {});
    Plan::of(output.status.code(), &String::from_utf8_lossy(&output.stdout), &String::from_utf8_lossy(&output.stderr))
}

#[test]
fn nested_stacks_are_compared_with_the_deployed_ones() {
    let simulation = account(&shop(), &[("shop", "root.yaml")]);
    let plan = |edit| plan(&simulation, &shop().edited(&[edit]), &["--stack", "shop"]);
    plan(("data.yaml", "Period: 7", "Period: 14")).exits(0).has("Data/Db", "in-place", "14");
    plan(("root.yaml", "Name: shop", "Name: store")).exits(1).has("Data/Db", "replace", "DatabaseName");
    plan(("root.yaml", "  Data:", "  Store:")).exits(1).has("Data/Db", "delete", "").has("Store/Db", "create", "move");
    plan(("root.yaml", "Enabled: true", "Enabled: false")).exits(1).has("Data/Db", "unchanged", "disabled");
    plan(("root.yaml", "Length: 30", "Length: 32")).exits(1).has("Data/Db", "unchanged", "new password");
}

#[test]
fn a_new_child_is_read_from_s3() {
    const URL: &str = "https://code.s3.amazonaws.com/data.yaml";
    let mut tree = shop().edited(&[("root.yaml", "data.yaml", URL)]);
    let data = tree.files["data.yaml"].clone();
    let uploaded =
        Tree { files: tree.files.clone().into_iter().chain([(URL, data.clone())]).collect(), ..tree.clone() };
    let simulation = account(&uploaded, &[("shop", "root.yaml")]);
    plan(&simulation, &tree, &["--stack", "shop"]).exits(0).assumes("Data keeps its deployed template");

    simulation.cloud().account.objects.insert("code/data.yaml".into(), data.replace("!Ref Name", "other"));
    plan(&simulation, &tree, &["--stack", "shop"]).exits(1).has("Data/Db", "replace", "DatabaseName");

    tree = tree.edited(&[("root.yaml", "/data.yaml", "/gone.yaml")]);
    plan(&simulation, &tree, &["--stack", "shop"]).exits(1).has("Data", "unknown", "s3://code/gone.yaml");
}

#[test]
fn each_stack_of_an_assembly_is_compared_with_the_one_of_its_name() {
    let mut simulation = account(&assembly(), &[("Base", "base.yaml")]);
    plan(&simulation, &assembly(), &["--deployed"]).exits(0).has("Data/Db", "create", "");
    deploy(&mut simulation, &assembly(), "Data", "data.yaml");
    let edited = |edit, baseline: &[&str]| plan(&simulation, &assembly().edited(&[edit]), baseline);
    edited(("base.yaml", "one", "two"), &["--deployed"]).exits(0).has("Data/Db", "unchanged", "");
    edited(("base.yaml", "true", "false"), &["--deployed"]).exits(1).has("Data/Db", "unchanged", "disabled");
    edited(("base.yaml", "Name: key", "Name: k"), &["--stack", "Base"]).exits(1).has("Base/KeyArn", "refused", "Data");

    let (_directory, top) = assembly().edited(&[("manifest.json", "123456789012", "210987654321")]).write();
    let output = served::holdfast(&simulation, &["plan", &top, "--deployed"], |_| {});
    assert!(String::from_utf8(output.stderr).unwrap().contains("belongs in the account 210987654321"));
}

#[test]
fn a_stored_value_is_compared_with_the_stacks() {
    let template = "Parameters: { Name: { Type: 'AWS::SSM::Parameter::Value<String>', Default: /name } }
Resources:
  Db:
    Type: AWS::RDS::DBCluster
    Properties: { Engine: aurora-postgresql, MasterUsername: a, ManageMasterUserPassword: true, DatabaseName: !Ref Name }";
    let tree = Tree::of(&[("t", template)]);
    let store = |simulation: &Simulation, value| {
        let input = json!({ "Name": "/name", "Value": value, "Overwrite": true });
        simulation.cloud().call(Service::Ssm, "PutParameter", input).unwrap();
    };
    let mut simulation = account(&tree, &[]);
    store(&simulation, "one");
    deploy(&mut simulation, &tree, "shop", "t");
    plan(&simulation, &tree, &["--stack", "shop"]).exits(0).has("Db", "unchanged", "");
    store(&simulation, "two");
    plan(&simulation, &tree, &["--stack", "shop"]).exits(1).has("Db", "replace", "two");
}

#[test]
fn an_entry_that_the_application_rewrites_is_read_from_its_template() {
    let tree = linked_by_the_store();
    let simulation = account(&tree, &[("Base", "base.yaml"), ("Data", "data.yaml")]);
    plan(&simulation, &tree, &["--deployed"]).exits(0).has("Data/Db", "unchanged", "");
    let rewritten = tree.edited(&[("base.yaml", "String, Value: !GetAtt Key.Arn", "String, Value: alias/other")]);
    plan(&simulation, &rewritten, &["--deployed"]).exits(1).has("Data/Db", "replace", "alias/other");
}

#[test]
fn without_the_provider_a_holdfast_resource_is_refused() {
    let mut shop = Shop::with("Resources: { Topic: { Type: AWS::SNS::Topic } }");
    assert!(shop.plan(&example("patch-upgrade/1-before")).is_safe);
    shop.simulation.cloud().account.has_provider = false;
    let report = shop.plan(&example("patch-upgrade/1-before"));
    assert!(!report.is_safe && report.resources[0].reasons[0].contains("`holdfast install`"), "{report:#?}");
}
