//! Nested stacks, offline.

use super::tree::Tree;
use crate::run::holdfast;

const ROOT: &str = "Parameters: { Stage: { Type: String, Default: prod, AllowedValues: [prod, test] } }
Conditions: { Always: !Equals [a, a] }
Resources:
  Key: { Type: AWS::KMS::Key, Properties: { Enabled: true } }
  Secret:
    Type: AWS::SecretsManager::Secret
    Properties: { GenerateSecretString: { PasswordLength: 30 } }
  Data:
    Type: AWS::CloudFormation::Stack
    Condition: Always
    Properties:
      TemplateURL: data.yaml
      Parameters: { Name: shop, Key: !GetAtt Key.Arn, Secret: !Ref Secret, Group: !GetAtt Network.Outputs.Group }
  Network: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: network.yaml } }
";
const NETWORK: &str = "Resources:
  Group:
    Type: AWS::RDS::DBSubnetGroup
    Properties: { DBSubnetGroupDescription: one, SubnetIds: [subnet-1, subnet-2] }
Outputs: { Group: { Value: !Ref Group } }
";
const DATA: &str =
    "Parameters: { Name: { Type: String }, Key: { Type: String }, Secret: { Type: String }, Group: { Type: String } }
Resources:
  Db:
    Type: AWS::RDS::DBCluster
    Properties:
      Engine: aurora-postgresql
      MasterUsername: app
      MasterUserPassword: !Sub '{{resolve:secretsmanager:${Secret}}}'
      BackupRetentionPeriod: 7
      DatabaseName: !Ref Name
      DBSubnetGroupName: !Ref Group
      StorageEncrypted: true
      KmsKeyId: !Ref Key
";

pub(super) fn shop() -> Tree {
    Tree::of(&[("root.yaml", ROOT), ("network.yaml", NETWORK), ("data.yaml", DATA)])
}

#[test]
fn harmless_edits_in_any_stack_exit_0() {
    shop().plan(&[]).exits(0).has("Data/Db", "unchanged", "");
    shop().plan(&[("data.yaml", "Period: 7", "Period: 14")]).exits(0).has("Data/Db", "in-place", "14");
    shop().plan(&[("network.yaml", "one", "two")]).exits(0).has("Data/Db", "unchanged", "");
}

#[test]
fn a_nested_stack_that_stays_switched_off_puts_nothing_at_risk() {
    let for_tests = shop().edited(&[("root.yaml", "[a, a]", "[!Ref Stage, test]")]);
    let edit = [("root.yaml", "Name: shop", "Name: store")];
    for_tests
        .plan_with(&edit, &["--format=json", "--parameter=Stage=prod"])
        .exits(0)
        .has("Data/Db", "replace", "false");
    for_tests.plan(&edit).exits(1).has("Data/Db", "unknown", "Stage=test");
}

#[test]
fn a_replacement_travels_down_and_between_siblings() {
    shop().plan(&[("root.yaml", "Name: shop", "Name: store")]).exits(1).has("Data/Db", "replace", "DatabaseName");
    let named = ("network.yaml", "SubnetIds", "DBSubnetGroupName: fixed, SubnetIds");
    shop().plan(&[named]).exits(1).has("Data/Db", "unknown", "DBSubnetGroupName");
    let renamed = [("network.yaml", "  Group:\n", "  Other:\n"), ("network.yaml", "!Ref Group", "!Ref Other")];
    shop().plan(&renamed).exits(1).has("Data/Db", "replace", "DBSubnetGroupName");
}

#[test]
fn what_a_database_needs_is_followed_into_other_stacks() {
    shop().plan(&[("root.yaml", "Enabled: true", "Enabled: false")]).exits(1).has("Data/Db", "unchanged", "disabled");
    shop().plan(&[("root.yaml", "Length: 30", "Length: 32")]).exits(1).has("Data/Db", "unchanged", "new password");
    let swapped = ("network.yaml", "subnet-1, subnet-2", "subnet-3, subnet-4");
    shop().plan(&[swapped]).exits(1).has("Data/Db", "refused", "in the stack Network");
}

#[test]
fn a_stack_that_leaves_takes_its_databases_unless_it_is_retained() {
    let off = [("root.yaml", "[a, a]", "[a, b]")];
    shop().plan(&off).exits(1).has("Data/Db", "delete", "");
    let retained = shop().edited(&[("root.yaml", "    Condition:", "    DeletionPolicy: Retain\n    Condition:")]);
    retained.plan(&off).exits(0).has("Data/Db", "retain", "");
}

#[test]
fn a_renamed_stack_is_a_move_even_if_the_database_is_retained() {
    let retained = shop().edited(&[("data.yaml", "    Properties:", "    DeletionPolicy: Retain\n    Properties:")]);
    let plan = retained.plan(&[("root.yaml", "  Data:", "  Storage:")]);
    plan.exits(1).has("Storage/Db", "create", "Data/Db leaves its stack").has("Data/Db", "retain", "Storage/Db");
}

#[test]
fn a_parameter_that_was_not_given_reaches_a_nested_stacks_condition() {
    let plan = shop().plan(&[("root.yaml", "[a, a]", "[!Ref Stage, prod]")]);
    plan.exits(1).has("Data/Db", "unknown", "Stage=test");
}

#[test]
fn a_child_that_both_sides_read_from_one_file_is_an_assumption() {
    let (directory, new) = shop().write();
    let old = directory.path().join("old.yaml");
    std::fs::copy(&new, &old).unwrap();
    let run = holdfast(&["plan", &new, "--from", old.to_str().unwrap()]);
    assert_eq!(run.status, Some(0));
    assert!(run.stdout.contains("data.yaml has not changed") && run.stdout.contains("git worktree"), "{}", run.stdout);
}

#[test]
fn sarif_points_at_the_line_that_replaces_and_never_into_the_old_tree() {
    let place = |edit| {
        let plan = shop().plan_with(&[edit], &["--format", "sarif"]);
        let result = &plan.exits(1).json["runs"][0]["results"][0];
        let place = &result["locations"][0]["physicalLocation"];
        let file = place["artifactLocation"]["uri"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{} {} {file}:{}", result["level"], result["ruleId"], place["region"]["startLine"])
    };
    assert_eq!(place(("root.yaml", "Name: shop", "Name: store")), r#""error" "replace" data.yaml:10"#);
    assert_eq!(place(("root.yaml", "[a, a]", "[a, b]")), r#""error" "delete" root.yaml:8"#);
}

#[test]
fn a_new_parameter_that_a_condition_tests_may_be_given_another_value_than_its_default() {
    let root = "Parameters: { Name: { Type: String, Default: shop } }
Resources:
  Data: { Type: AWS::CloudFormation::Stack, Properties: { TemplateURL: data.yaml, Parameters: { Name: !Ref Name } } }";
    let data = "Parameters: { Name: { Type: String } }
Resources:
  Db: { Type: AWS::RDS::DBCluster, Properties: { Engine: aurora-mysql, DatabaseName: shop } }";
    let tree = Tree::of(&[("root.yaml", root), ("data.yaml", data)]);
    let added = [
        ("root.yaml", "{ Name: { Type", "{ Env: { Type: String, Default: shop }, Name: { Type"),
        ("root.yaml", "{ Name: !Ref Name", "{ Stage: !Ref Env, Name: !Ref Name"),
        ("data.yaml", "{ Name: { Type", "{ Stage: { Type: String }, Name: { Type"),
    ];
    let as_a_value = [("data.yaml", "DatabaseName: shop", "DatabaseName: !Ref Stage")];
    tree.plan(&[&added[..], &as_a_value].concat()).exits(0);
    let as_a_switch = [
        ("data.yaml", "Resources:", "Conditions: { Wanted: !Equals [!Ref Stage, shop] }\nResources:"),
        ("data.yaml", "DBCluster,", "DBCluster, Condition: Wanted,"),
    ];
    let edits = [&added[..], &as_a_switch].concat();
    tree.plan(&edits).exits(1).has("Data/Db", "unknown", "Pass --parameter Env=VALUE,");
    tree.plan_with(&edits, &["--format", "json", "--parameter", "Env=shop"]).exits(0);
}
