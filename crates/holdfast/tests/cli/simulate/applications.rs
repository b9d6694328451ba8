//! Nested stacks and cloud assemblies.

use serde_json::{Value, json};

use super::{simulate_files, stdout};

const PARENT: &str = "
Resources:
  Data:
    Type: AWS::CloudFormation::Stack
    Properties: { TemplateURL: data/child.yaml, Parameters: { Name: shop } }
";

const CHILD: &str = "
Transform: AWS::LanguageExtensions
Parameters: { Name: { Type: String }, Tenants: { Type: CommaDelimitedList, Default: 'north,south' } }
Resources:
  Fn::ForEach::Databases:
    - Tenant
    - !Ref Tenants
    - Db${Tenant}:
        Type: AWS::RDS::DBCluster
        Properties:
          DBClusterIdentifier: !Sub ${Name}-${Tenant}
          Engine: aurora-postgresql
          MasterUsername: app
          ManageMasterUserPassword: true
";

fn places(report: &Value) -> Vec<[&str; 2]> {
    let databases = report["databases"].as_array().unwrap();
    databases.iter().map(|it| ["name", "place"].map(|key| it[key].as_str().unwrap())).collect()
}

#[test]
fn each_tree_has_its_own_child_and_a_loop_in_it_is_expanded() {
    let edited = CHILD.replace("north,south", "north");
    let files =
        [("1/app.yaml", PARENT), ("1/data/child.yaml", CHILD), ("2/app.yaml", PARENT), ("2/data/child.yaml", &edited)];
    let report: Value =
        stdout(simulate_files(&files, &["1/app.yaml", "2/app.yaml", "--format=json"]), 1).parse().unwrap();
    assert_eq!(places(&report), [["shop-north", "in-stack"], ["shop-south", "deleted"]]);
    let timeline = report["deployments"][1]["timeline"].as_array().unwrap();
    assert!(timeline.iter().any(|it| it["subject"] == "Data/Dbsouth" && it["event"] == "DELETE_COMPLETE"), "{report}");
}

#[test]
fn a_sam_application_is_a_nested_stack() {
    let parent = PARENT.replace("CloudFormation::Stack", "Serverless::Application").replace("TemplateURL", "Location");
    let parent = format!("Transform: AWS::Serverless-2016-10-31{parent}");
    let files = [("app.yaml", parent.as_str()), ("data/child.yaml", CHILD)];
    let report: Value = stdout(simulate_files(&files, &["app.yaml", "--format=json"]), 0).parse().unwrap();
    assert_eq!(places(&report), [["shop-north", "in-stack"], ["shop-south", "in-stack"]]);
}

#[test]
fn a_missing_child_is_named() {
    let text = stdout(simulate_files(&[("app.yaml", PARENT)], &["app.yaml"]), 0);
    assert!(text.contains("there is no file") && text.contains("child.yaml"), "{text}");
}

const NAMES: &str = "
Resources: { Topic: { Type: AWS::SNS::Topic } }
Outputs: { Name: { Value: shop, Export: { Name: name } } }
";

const DATA: &str = "
Resources:
  Db:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: !ImportValue name
      Engine: aurora-postgresql
      EngineVersion: '16.8'
      MasterUsername: app
      ManageMasterUserPassword: true
";

#[test]
fn an_assembly_is_deployed_in_order_and_stops_at_an_export_that_is_in_use() {
    let stack = |file, needs: &[&str]| json!({ "type": "aws:cloudformation:stack", "properties": { "templateFile": file }, "dependencies": needs });
    let artifacts = json!({ "Data": stack("data.yaml", &["Names"]), "Names": stack("names.yaml", &[]) });
    let (manifest, renamed) =
        (json!({ "version": "48.0.0", "artifacts": artifacts }).to_string(), NAMES.replace("shop", "store"));
    let files = [
        ("1/manifest.json", manifest.as_str()),
        ("1/names.yaml", NAMES),
        ("1/data.yaml", DATA),
        ("2/manifest.json", &manifest),
        ("2/names.yaml", &renamed),
        ("2/data.yaml", DATA),
    ];
    let report: Value = stdout(simulate_files(&files, &["1", "2", "--format=json"]), 1).parse().unwrap();
    let deployments = report["deployments"].as_array().unwrap().iter().map(|it| json!([it["stack"], it["status"]]));
    assert_eq!(
        Value::from_iter(deployments),
        json!([["Names", "CREATE_COMPLETE"], ["Data", "CREATE_COMPLETE"], ["Names", "UPDATE_ROLLBACK_COMPLETE"]])
    );
    assert_eq!(places(&report), [["shop", "in-stack"]]);
}

#[test]
fn a_loop_of_holdfast_clusters_gains_one_and_no_other_seems_to_leave() {
    let own = "Custom::RdsCluster
        Properties:
          ServiceToken: !ImportValue HoldfastServiceToken
          EngineVersion: '16.8'";
    let before = CHILD.replace("AWS::RDS::DBCluster\n        Properties:", own);
    let after = before.replace("north,south", "north,south,west");
    let files = [("1.yaml", before.as_str()), ("2.yaml", &after)];
    let run = simulate_files(&files, &["1.yaml", "2.yaml", "--parameter=Name=shop", "--format=json"]);
    let report: Value = stdout(run, 0).parse().unwrap();
    assert_eq!(places(&report), ["shop-north", "shop-south", "shop-west"].map(|name| [name, "in-stack"]));
}
