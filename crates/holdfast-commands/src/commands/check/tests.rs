mod holdfast;
mod instances;
mod native;
mod secrets;
mod support;

use super::*;

const CLUSTER: &str = "
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-postgresql";

/// Two parameters that no default settles, and conditions on them.
const PREAMBLE: &str = "
Parameters:
  Stage: { Type: String }
  Port: { Type: String, Default: '0' }
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsTest: !Not [!Condition IsProd]
  HasPort: !Not [!Equals [!Ref Port, '0']]
Resources:";

fn findings(text: &str) -> Vec<Finding> {
    check(&Template::parse(text).unwrap(), &Inputs::default())
}

/// Each finding as `severity rule at marked text`.
fn summary(text: &str) -> Vec<String> {
    let line = |it: &Finding| format!("{:?} {} at {}", it.severity, it.rule.name(), it.source.marked);
    findings(text).iter().map(line).collect()
}

fn of_resources(resources: &str) -> Vec<String> {
    summary(&format!("{PREAMBLE}{resources}"))
}

const NONE: [&str; 0] = [];

#[test]
fn what_is_not_evaluated_is_named() {
    let text = "
Transform: AWS::LanguageExtensions
Resources:
  Child: { Type: AWS::CloudFormation::Stack }
  Fn::ForEach::Each: [Name, [a], {}]";
    let expected = ["AWS::LanguageExtensions", "Child", "Fn::ForEach::Each"];
    assert_eq!(summary(text), expected.map(|marked| format!("Warning not-evaluated at {marked}")));
}

#[test]
fn a_long_line_is_cut_around_the_finding() {
    let padding = "é".repeat(5000);
    let text =
        format!(r#"{{"A": "{padding}", "Resources": {{"R": {{"Type": "Custom::HoldfastRelay"}}}}, "Z": "{padding}"}}"#);
    let source = &findings(&text)[0].source;
    assert_eq!(source.marked, "\"R\"");
    assert!(source.before.starts_with("...é") && source.after.ends_with("é...") && source.to_string().len() < 200);
}
