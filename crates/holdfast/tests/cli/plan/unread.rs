//! What cannot be read, and what was not given.

use super::tree::Tree;

const VENDOR: &str = "Resources:
  Queue: { Type: AWS::SQS::Queue }
  Vendor:
    Type: AWS::CloudFormation::Stack
    Properties: { TemplateURL: 'https://vendor.example/v1.yaml', Parameters: { Size: small } }
  Db:
    Type: AWS::RDS::DBCluster
    Properties: { Engine: aurora-mysql, VpcSecurityGroupIds: [!GetAtt Vendor.Outputs.Group] }
";
const STAGED: &str = "Parameters:
  Stage: { Type: String, Default: test, AllowedValues: [test, prod] }
  Tier: { Type: String, Default: small }
  Unused: { Type: String, Default: x }
Conditions:
  Wanted: !Equals [!Ref Stage, prod]
Resources:
  Db:
    Type: AWS::RDS::DBCluster
    Condition: Wanted
    Properties: { Engine: aurora-mysql, DatabaseName: !Ref Tier, BackupRetentionPeriod: 7 }
";

fn file(text: &str) -> Tree {
    Tree::of(&[("t", text)])
}

#[test]
fn an_unread_child_is_an_assumption_until_it_changes() {
    let plan = file(VENDOR).plan(&[("t", "Queue:", "Jobs:")]);
    assert_eq!(plan.exits(0).has("Vendor", "unchanged", "vendor.example").json["warnings"].to_string(), "[]");
    for edit in [("t", "v1", "v2"), ("t", "small", "large")] {
        file(VENDOR).plan(&[edit]).exits(1).has("Vendor", "unknown", "").has("Db", "unknown", "Vendor.Outputs.Group");
    }
    let module = file(VENDOR).edited(&[("t", "AWS::CloudFormation::Stack", "Acme::Data::Store::MODULE")]);
    module.plan(&[("t", "small", "large")]).exits(1).has("Vendor", "unknown", "module");
}

#[test]
fn an_unread_child_may_be_added_but_not_removed() {
    let renamed = [("t", "Vendor", "Agent")];
    file(VENDOR).plan(&renamed).exits(1).has("Vendor", "unknown", "It leaves").has("Agent", "create", "");
    let local = file(VENDOR).edited(&[("t", "https://vendor.example/", "")]);
    local.plan(&[]).exits(0).has("Vendor", "unchanged", "v1.yaml");
    local.plan(&renamed).has("Agent", "unknown", "there is no file");
}

#[test]
fn an_include_changes_with_its_location_and_with_what_it_may_use() {
    let call = "Resources:\n  Fn::Transform: { Name: AWS::Include, Parameters: { Location: 's3://b/1.yaml' } }\n";
    let tree = file(STAGED).edited(&[("t", "Resources:\n", call)]);
    tree.plan(&[("t", "Period: 7", "Period: 8")]).exits(0).has("AWS::Include", "unchanged", "s3://b/1.yaml");
    tree.plan(&[("t", "1.yaml", "2.yaml")]).exits(1).has("AWS::Include", "unknown", "");
    tree.plan(&[("t", "Default: x", "Default: y")]).exits(1).has("AWS::Include", "unknown", "Unused");
}

#[test]
fn an_include_among_properties_may_use_a_parameter_that_changes() {
    let call = "Fn::Transform: { Name: AWS::Include, Parameters: { Location: 's3://b/1.yaml' } }, Engine:";
    let tree = file(STAGED).edited(&[("t", "Engine:", call), ("t", "Default: test", "Default: prod")]);
    tree.plan(&[]).exits(0).has("Db", "unchanged", "s3://b/1.yaml");
    tree.plan(&[("t", "Default: x", "Default: y")]).exits(1).has("Db", "unknown", "Unused");
}

#[test]
fn a_macro_changes_with_what_is_addressed_to_it() {
    let tree = file(&format!("Transform: [AWS::Serverless-2016-10-31, Count]\n{STAGED}    Count: 3\n"));
    tree.plan(&[]).exits(0).has("Count", "unchanged", "");
    tree.plan(&[("t", "Count: 3", "Count: 2")]).exits(1).has("Count", "unknown", "").has("Db", "unknown", "macro");
    tree.plan(&[("t", "AWS::Serverless-2016-10-31, Count", "Count, Other")]).exits(1).has("Other", "unknown", "");
}

#[test]
fn an_edit_that_is_unsafe_for_another_value_names_only_the_parameters_that_matter() {
    let fixed = [("t", "!Ref Tier", "small")];
    file(STAGED).plan(&fixed).exits(1).has("Db", "unknown", "Pass --parameter Tier=VALUE,");
    let plan = file(STAGED).plan_with(&fixed, &["--format", "json", "--parameter", "Tier=small"]);
    plan.exits(0).assumes("given Tier; if not, pass --from-parameter");
    file(STAGED).plan(&[("t", "Stage, prod]", "Stage, live]")]).exits(1).has("Db", "unknown", "Stage=prod,");
}

#[test]
fn an_edit_that_is_safe_for_every_allowed_value_exits_0() {
    file(STAGED).plan(&[("t", "Period: 7", "Period: 8")]).exits(0);
    let either = ("t", "!Equals [!Ref Stage, prod]", "!Or [!Equals [!Ref Stage, test], !Equals [!Ref Stage, prod]]");
    file(STAGED).plan(&[either]).exits(0);
}

#[test]
fn a_loop_over_a_parameter_may_have_more_items_in_the_stack() {
    let tree = file(
        "Transform: AWS::LanguageExtensions
Parameters: { Shards: { Type: CommaDelimitedList, Default: 'A,B' } }
Resources:
  Fn::ForEach::Shards:
    - Shard
    - !Ref Shards
    - Db${Shard}: { Type: AWS::RDS::DBCluster, Properties: { Engine: aurora-mysql, BackupRetentionPeriod: 7 } }",
    );
    tree.plan(&[("t", "Period: 7", "Period: 8")]).exits(0).has("DbB", "in-place", "");
    tree.plan(&[("t", "!Ref Shards", "[A, B]")]).exits(1).has("Fn::ForEach::Shards", "unknown", "--parameter Shards");
}

#[test]
fn values_in_the_parameter_store_are_assumed_to_stay() {
    let typed = "{ Type: 'AWS::SSM::Parameter::Value<String>', Default: /shop/tier }";
    file(STAGED).edited(&[("t", "{ Type: String, Default: small }", typed)]).plan(&[]).exits(0).assumes("/shop/tier");
    file(STAGED).edited(&[("t", "!Ref Tier", "'{{resolve:ssm:/tier}}'")]).plan(&[]).exits(0).assumes("/tier");
}
