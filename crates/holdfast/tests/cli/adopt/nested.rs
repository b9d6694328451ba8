//! `adopt` on a template with nested stacks, loops and includes.

use std::path::Path;

use holdfast_commands::application::{Application, Sources, Stack};
use holdfast_sim::{Deployment, Service, StackStatus};
use holdfast_template::Inputs;
use serde_json::{Value, json};

use super::{NATIVE, outputs};
use crate::served;
use crate::shop::Shop;
use crate::tree::{Tree, lines};

const ROOT: &str = "\
Resources:
  Middle:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: stacks/middle.yaml # holds the data
  Alarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: stacks/alarms.yaml
Outputs:
  Cluster: { Value: !GetAtt Middle.Outputs.Cluster }
";

const MIDDLE: &str = "\
Resources:
  Data: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: data.yaml } }
Outputs:
  Cluster: { Value: !GetAtt Data.Outputs.Cluster }
";

fn project(data: &str) -> Tree {
    let alarms = "Resources: { Topic: { Type: AWS::SNS::Topic } }";
    Tree::with(&[
        ("shop.yaml", ROOT),
        ("stacks/middle.yaml", MIDDLE),
        ("stacks/data.yaml", data),
        ("stacks/alarms.yaml", alarms),
    ])
}

fn read(tree: &Tree, root: &str, inputs: &Inputs) -> Application {
    let application = Application::read(Path::new(&tree.path(root)), inputs, &Sources::default()).unwrap();
    assert_eq!(application.unread().count(), 0);
    application
}

fn deploy(shop: &mut Shop, tree: &Tree, root: &str) {
    let application = read(tree, root, &Inputs::default());
    let by_url = |child: &Stack| {
        let resource = application.parent(child)?.template.resource(child.path.logical_id()?)?;
        Some((resource.property("TemplateURL")?.as_text()?.to_owned(), child.template.clone()))
    };
    let nested_templates = application.stacks().iter().filter_map(by_url).collect();
    let deployment = Deployment::new("shop", application.roots().next().unwrap().template.clone());
    assert_eq!(shop.simulation.deploy(Deployment { nested_templates, ..deployment }), Ok(StackStatus::UpdateComplete));
}

fn deployed(tree: &Tree) -> Shop {
    let mut shop = Shop::with("Resources: { Topic: { Type: AWS::SNS::Topic } }");
    deploy(&mut shop, tree, "shop.yaml");
    shop
}

fn adopt_from_stack(shop: &Shop, tree: &Tree) -> Value {
    let arguments =
        ["adopt", &tree.path("shop.yaml"), "--out", &tree.path("out"), "--stack", "shop", "--format", "json"];
    let output = served::holdfast(&shop.simulation, &arguments, |_| {});
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn databases_two_stacks_down_move_in_two_deployments_of_the_root() {
    let tree = project(NATIVE);
    let mut shop = deployed(&tree);
    let before = outputs(&shop);
    let report = adopt_from_stack(&shop, &tree);
    assert_eq!(lines(&report["moved"], &["stack", "logicalId"]), ["Middle/Data Orders", "Middle/Data Search"]);
    assert_eq!([&report["parameters"], &report["differences"], &report["notes"]], [&json!([]); 3]);
    let expected = ROOT
        .replace("stacks/middle", "nested/middle.2-finish")
        .replace("stacks/alarms.yaml", r#""../stacks/alarms.yaml""#);
    assert_eq!(tree.read("out/shop.2-finish.yaml"), expected);

    for step in ["out/shop.1-adopt.yaml", "out/shop.2-finish.yaml"] {
        deploy(&mut shop, &tree, step);
        assert_eq!(outputs(&shop), before);
    }
    let cloud = shop.simulation.cloud();
    assert!(cloud.account.rds.cluster(&before["Cluster"]).unwrap().tags.keys().any(|key| key.starts_with("holdfast:")));
}

#[test]
fn with_a_stack_it_warns_of_what_the_live_database_would_refuse() {
    let tree = project(NATIVE);
    let mut shop = deployed(&tree);
    let cluster = outputs(&shop)["Cluster"].clone();
    let upgrade = json!({"DBClusterIdentifier": cluster, "EngineVersion": "16.6", "ApplyImmediately": true});
    shop.meddle(Service::Rds, "ModifyDBCluster", upgrade);
    tree.write("stacks/data.yaml", &NATIVE.replace("MasterUsername: shop", "MasterUsername: other"));
    let differences = lines(&adopt_from_stack(&shop, &tree)["differences"], &["subject", "message"]);
    let [only] = &differences[..] else { panic!("{differences:#?}") };
    assert!(only.starts_with("Middle/Data/OrdersHoldfast ") && only.contains("MasterUsername"), "{only}");
}

#[test]
fn without_a_stack_a_name_is_handed_down_from_a_parameter_of_the_root() {
    let tree = project(NATIVE);
    let (status, report) = tree.json("adopt @/shop.yaml --out @/out");
    let parameters = lines(&report["parameters"], &["name", "stack", "logicalId"]);
    assert_eq!((status, &*parameters[0]), (Some(0), "MiddleDataOrdersPhysicalId Middle/Data Orders"));
    let moved = read(&tree, "out/shop.2-finish.yaml", &Inputs::new([("MiddleDataOrdersPhysicalId", "orders")]));
    let data = moved.stacks().iter().find(|stack| stack.path.logical_id() == Some("Data")).unwrap();
    assert_eq!(data.evaluator().parameter("OrdersPhysicalId").unwrap().as_text(), Some("orders"));
}

#[test]
fn stacks_share_their_new_templates_only_if_those_agree() {
    let twice = || {
        let tree = project(NATIVE);
        tree.write("shop.yaml", &ROOT.replace("alarms.yaml", "data.yaml"));
        tree
    };
    let count = |report: &Value| report["nestedTemplates"].as_array().unwrap().len();
    assert_eq!(count(&twice().json("adopt @/shop.yaml --out @/out").1), 4);
    let tree = twice();
    assert_eq!(count(&adopt_from_stack(&deployed(&tree), &tree)), 6);
}

#[test]
fn what_a_loop_makes_stays_native_and_follows_the_twin() {
    let readers = "  Fn::ForEach::Readers:
    - Name
    - [A]
    - Reader${Name}: { Type: AWS::RDS::DBInstance, Properties: { DBClusterIdentifier: !Ref Orders } }
      Other${Name}: { Type: AWS::RDS::DBCluster, Properties: { Engine: aurora-mysql } }
Outputs:";
    let tree = project(&format!("Transform: AWS::LanguageExtensions{}", NATIVE.replace("Outputs:", readers)));
    let (status, report) = tree.json("adopt @/stacks/data.yaml --out @/out");
    let kept = [
        "OtherA a loop or an included file makes it",
        "Writer a loop or an included file makes ReaderA",
        "ReaderA a loop or an included file makes ReaderA",
    ];
    assert_eq!((status, lines(&report["kept"], &["logicalId", "reason"])), (Some(0), kept.map(String::from).into()));
    assert!(!tree.read("out/data.2-finish.yaml").contains("!Ref Orders "));
}

#[test]
fn an_include_is_still_found_and_its_reference_to_the_database_is_a_problem() {
    let include = "Resources:\n  Fn::Transform: { Name: AWS::Include, Parameters: { Location: alarm.yaml } }";
    let alarm = "Alarm: { Type: AWS::CloudWatch::Alarm, Properties: { AlarmName: !Ref Orders } }";
    let tree = Tree::with(&[("shop.yaml", &NATIVE.replace("Resources:", include)), ("alarm.yaml", alarm)]);
    let (status, report) = tree.json("adopt @/shop.yaml --out @/out");
    assert_eq!((status, lines(&report["problems"], &["subject"])), (Some(1), vec!["Orders".into()]));
    assert!(tree.read("out/shop.1-adopt.yaml").contains("Location: \"../alarm.yaml\""));
}

#[test]
fn a_child_that_cannot_be_read_is_named_when_nothing_moves() {
    let run = Tree::with(&[("shop.yaml", MIDDLE)]).run("adopt @/shop.yaml --out @/out");
    assert!(run.status == Some(1) && run.stdout.contains("there is no file @/data.yaml"), "{}", run.stdout);
}
