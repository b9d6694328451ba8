//! A cloud assembly, whose stacks are linked by exports.

use super::tree::Tree;

/// The importer comes first, and declares no dependency.
const MANIFEST: &str = r#"{ "version": "36.0.0", "artifacts": {
  "Data": { "type": "aws:cloudformation:stack", "environment": "aws://123456789012/us-east-1",
    "properties": { "templateFile": "data.yaml" },
    "metadata": { "/Data/Orders/Resource": [{ "type": "aws:cdk:logicalId", "data": "Db" }] } },
  "Base": { "type": "aws:cloudformation:stack", "environment": "aws://123456789012/us-east-1",
    "properties": { "templateFile": "base.yaml" } }
} }"#;
const BASE: &str = "Resources:
  Key: { Type: AWS::KMS::Key, Properties: { Enabled: true } }
Outputs:
  KeyArn: { Value: !GetAtt Key.Arn, Export: { Name: key } }
  Spare: { Value: one, Export: { Name: spare } }
";
const DATA: &str = "Resources:
  Db:
    Type: AWS::RDS::DBCluster
    Properties:
      Engine: aurora-postgresql
      MasterUsername: app
      ManageMasterUserPassword: true
      BackupRetentionPeriod: 7
      StorageEncrypted: true
      KmsKeyId: !ImportValue key
";

pub(super) fn assembly() -> Tree {
    Tree::of(&[("manifest.json", MANIFEST), ("base.yaml", BASE), ("data.yaml", DATA)])
}

#[test]
fn an_entry_has_its_stack_and_its_construct() {
    let plan = assembly().plan(&[("data.yaml", "Period: 7", "Period: 14")]);
    plan.exits(0).has("Data/Db", "in-place", r#""constructPath":"Data/Orders/Resource""#);
}

#[test]
fn an_export_cannot_go_or_change_while_it_is_imported() {
    assembly().plan(&[("base.yaml", "Name: key", "Name: k")]).exits(1).has(
        "Base/KeyArn",
        "refused",
        "imported by Data",
    );
    let rekeyed = [("base.yaml", "  Key:", "  Other:"), ("base.yaml", "Key.Arn", "Other.Arn")];
    assembly().plan(&rekeyed).exits(1).has("Base/KeyArn", "refused", "change").has("Data/Db", "replace", "KmsKeyId");
    assembly().plan(&[("base.yaml", "one", "two")]).exits(0).assumes("spare");
}

#[test]
fn a_key_is_followed_through_its_export() {
    assembly().plan(&[("base.yaml", "true", "false")]).exits(1).has("Data/Db", "unchanged", "disabled");
}

#[test]
fn a_stack_with_another_name_or_region_is_another_stack() {
    let plan = assembly().plan(&[("manifest.json", r#""Data":"#, r#""Store":"#)]);
    plan.exits(1).has("Store/Db", "create", "Data/Db leaves").assumes("the stack Data");
    let plain = assembly().edited(&[("data.yaml", "!ImportValue key", "alias/k")]);
    plain.plan(&[("manifest.json", "us-east-1", "eu-west-1")]).exits(1).has("Data/Db", "unchanged", "eu-west-1");
}

/// The database finds its key through the Parameter Store, and not through the export.
pub(super) fn linked_by_the_store() -> Tree {
    let entry =
        "  Entry: { Type: AWS::SSM::Parameter, Properties: { Name: /key, Type: String, Value: !GetAtt Key.Arn } }";
    let parameter = "Parameters: { Arn: { Type: 'AWS::SSM::Parameter::Value<String>', Default: /key } }\nResources:";
    assembly().edited(&[
        ("base.yaml", "Outputs:", &format!("{entry}\nOutputs:")),
        ("data.yaml", "Resources:", parameter),
        ("data.yaml", "!ImportValue key", "!Ref Arn"),
    ])
}

#[test]
fn a_value_is_followed_through_the_parameter_store() {
    let tree = linked_by_the_store();
    assert_eq!(tree.plan(&[]).exits(0).json["assumptions"].to_string(), "[]");
    tree.plan(&[("base.yaml", "true", "false")]).exits(1).has("Data/Db", "unchanged", "disabled");
    let rekeyed = [("base.yaml", "  Key:", "  Other:"), ("base.yaml", "Key.Arn", "Other.Arn")];
    tree.plan(&rekeyed).exits(1).has("Data/Db", "replace", "KmsKeyId");
}

#[test]
fn the_key_of_a_password_is_followed_too() {
    let tree = assembly().edited(&[(
        "data.yaml",
        "KmsKeyId: !ImportValue key",
        "MasterUserSecret: { KmsKeyId: !ImportValue key }",
    )]);
    tree.plan(&[("base.yaml", "true", "false")]).exits(1).has("Data/Db", "unchanged", "password cannot be read");
}
