//! `check` on nested stacks, cloud assemblies, loops and includes, and what makes them unreadable.

use serde_json::{Value, json};

use crate::tree::{Tree, lines};

const DATA: &str = "
Parameters:
  Days: { Type: Number, Default: 7 }
  Version: { Type: String, Default: '16.4' }
  Word: { Type: String, NoEcho: true }
Resources:
  Db:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-postgresql
      EngineVersion: !Ref Version
      BackupRetentionPeriod: !Ref Days
      MasterUsername: shop
      MasterUserPassword: !Ref Word
";

fn nesting(location: &str, parameters: &str) -> String {
    format!(
        "Resources:\n  Data:\n    Type: AWS::CloudFormation::Stack\n    \
         Properties: {{ TemplateURL: {location}, Parameters: {{ {parameters} }} }}\n"
    )
}

fn findings(tree: &Tree, input: &str) -> Vec<String> {
    lines(&tree.json(&format!("check @/{input}")).1["findings"], &["rule", "file", "stack", "logicalId"])
}

#[track_caller]
fn assert_unreadable(tree: &Tree, input: &str, cause: &str) {
    let run = tree.run(&format!("check @/{input}"));
    assert!(run.status == Some(2) && run.stderr.contains(cause), "{}{}", run.stdout, run.stderr);
}

/// An assembly whose stage holds a stack, which nests another.
fn assembly() -> Tree {
    let stage = json!({ "type": "cdk:cloud-assembly", "properties": { "directoryName": "assembly-Prod" } });
    let logical_id = |id| json!([{ "type": "aws:cdk:logicalId", "data": id }]);
    let artifacts = json!({
        "Shop.assets": { "type": "cdk:asset-manifest", "properties": { "file": "Shop.assets.json" } },
        "Shop": {
            "type": "aws:cloudformation:stack",
            "displayName": "Prod/Shop",
            "dependencies": ["Shop.assets"],
            "properties": { "templateFile": "Shop.template.json", "stackName": "Prod-Shop" },
            "metadata": {
                "/Prod/Shop/Data.NestedStack/Data.NestedStackResource": logical_id("Data"),
                "/Prod/Shop/Data/Orders": logical_id("Db"),
            },
        },
    });
    let manifest = |artifacts: Value| json!({ "version": "48.0.0", "artifacts": artifacts }).to_string();
    Tree::with(&[
        ("out/manifest.json", &manifest(json!({ "assembly-Prod": stage }))),
        ("out/assembly-Prod/manifest.json", &manifest(artifacts)),
        ("out/assembly-Prod/Shop.assets.json", r#"{"files": {"ab12": {"source": {"path": "data.json"}}}}"#),
        ("out/assembly-Prod/Shop.template.json", &nesting("!Sub 'https://${AWS::URLSuffix}/b/ab12.json'", "Days: 99")),
        ("out/assembly-Prod/data.json", DATA),
    ])
}

#[test]
fn a_value_is_judged_two_stacks_below_the_one_that_gives_it() {
    let middle = "
Transform: AWS::Serverless-2016-10-31
Parameters: { Keep: { Type: Number } }
Resources:
  App:
    Type: AWS::Serverless::Application
    Properties: { Location: ../data.yaml, Parameters: { Days: !Ref Keep } }";
    let tree = Tree::with(&[("sam/app.yaml", middle), ("data.yaml", DATA)]);
    tree.write("root.yaml", &nesting("sam/app.yaml", "Keep: 35"));
    assert_eq!(findings(&tree, "root.yaml"), [""; 0]);
    tree.write("root.yaml", &nesting("sam/app.yaml", "Keep: 36"));
    assert_eq!(findings(&tree, "root.yaml"), ["property @/sam/../data.yaml Data/App Db"]);
}

#[test]
fn a_version_and_a_password_are_judged_where_the_parent_writes_them() {
    let root = nesting("data.yaml", "Version: 16.10, Word: hunter22");
    let tree = Tree::with(&[("root.yaml", &root), ("data.yaml", DATA)]);
    assert_eq!(findings(&tree, "root.yaml"), ["unquoted-version @/root.yaml Data", "clear-password @/root.yaml Data"]);
    assert!(!tree.run("check @/root.yaml").stdout.contains("hunter22"));
}

#[test]
fn a_fault_in_a_file_that_is_reached_twice_is_reported_once() {
    let tree = Tree::with(&[("root.yaml", &nesting("data.yaml", "")), ("data.yaml", &DATA.replace(": 7", ": 99"))]);
    let (status, report) = tree.json("check @/root.yaml @/data.yaml");
    assert_eq!((status, &report["templates"], &report["errors"]), (Some(1), &json!(2), &json!(1)));
}

#[test]
fn a_finding_in_a_stage_of_an_assembly_shows_its_construct() {
    let (status, report) = assembly().json("check @/out");
    let found = lines(&report["findings"], &["rule", "stack", "constructPath"]);
    assert_eq!((status, found), (Some(1), vec!["property Prod-Shop/Data Prod/Shop/Data/Orders".into()]));
}

#[test]
fn loops_and_includes_are_expanded() {
    let root = "
Transform: AWS::LanguageExtensions
Resources:
  Fn::Transform: { Name: AWS::Include, Parameters: { Location: more.yaml } }
  Fn::ForEach::Shards: [Shard, [A, B], { 'Db${Shard}': { Type: AWS::RDS::DBCluster } }]";
    let more = "{ One: { Type: AWS::RDS::DBCluster }, Two: { Type: AWS::RDS::DBCluster } }";
    let found = findings(&Tree::with(&[("root.yaml", root), ("more.yaml", more)]), "root.yaml");
    assert_eq!(found, ["One", "Two", "DbA", "DbB"].map(|id| format!("unsaved-data @/root.yaml {id}")));
}

#[test]
fn a_missing_child_is_unread_and_its_file_is_named() {
    let run = Tree::with(&[("root.yaml", &nesting("gone.yaml", ""))]).run("check @/root.yaml");
    assert!(run.status == Some(0) && run.stdout.contains("there is no file @/gone.yaml"), "{}", run.stdout);
}

#[test]
fn a_circle_of_templates_is_an_error() {
    let tree = Tree::with(&[("a.yaml", &nesting("b.yaml", "")), ("b.yaml", &nesting("./a.yaml", ""))]);
    assert_unreadable(&tree, "a.yaml", "in a circle: @/a.yaml -> @/b.yaml -> @/a.yaml");
}

#[test]
fn a_damaged_assembly_is_an_error() {
    let tree = assembly();
    let manifest = tree.read("out/assembly-Prod/manifest.json");
    for (text, cause) in [
        (manifest[..40].to_owned(), "manifest.json is damaged"),
        (manifest.replace("templateFile", "other"), "the artifact Shop has no templateFile"),
        (manifest.replace("Shop.template.json", "gone.json"), "cannot read @/out/assembly-Prod/gone.json"),
        (manifest.replacen('{', r#"{"missing": [{}], "#, 1), "lookups were not made"),
    ] {
        tree.write("out/assembly-Prod/manifest.json", &text);
        assert_unreadable(&tree, "out", cause);
    }
    assert_unreadable(&tree, "", "without a manifest.json");
}

#[test]
fn small_files_that_multiply_reach_the_limit_of_the_whole() {
    let tree = Tree::with(&[("20.yaml", "Resources: {}")]);
    for level in 0..20 {
        let child = json!({ "Type": "AWS::CloudFormation::Stack", "Properties": { "TemplateURL": format!("{}.yaml", level + 1) } });
        tree.write(&format!("{level}.yaml"), &json!({ "Resources": { "A": child, "B": child } }).to_string());
    }
    assert_unreadable(&tree, "0.yaml", "the application has more than");
}

#[test]
fn the_sources_of_other_tools_name_the_command_that_makes_a_template() {
    let rain = "Resources: { Db: { Type: !Rain::Module db.yaml } }";
    let tree = Tree::with(&[("serverless.yml", "{ service: shop, provider: { name: aws } }"), ("rain.yaml", rain)]);
    assert_unreadable(&tree, "serverless.yml", "serverless package");
    assert_unreadable(&tree, "rain.yaml", "rain pkg");
}

#[test]
fn sarif_points_at_the_line_in_the_child_and_says_what_was_not_read() {
    let tree = Tree::with(&[("root.yaml", &nesting("data.yaml", "Days: 99")), ("data.yaml", DATA)]);
    let run = tree.run("check @/root.yaml @/gone.yaml --format sarif");
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    let [result] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log:#}") };
    let place = &result["locations"][0]["physicalLocation"];
    assert!(place["artifactLocation"]["uri"].as_str().unwrap().ends_with("/data.yaml"));
    assert_eq!((&result["ruleId"], &place["region"]["startLine"]), (&json!("property"), &json!(13)));
    assert_eq!((run.status, &log["runs"][0]["invocations"][0]["executionSuccessful"]), (Some(2), &json!(false)));
}
