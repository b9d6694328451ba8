use holdfast_core::ResourceType;
use holdfast_core::property::Change;
use holdfast_template::{Inputs, Template};
use serde_json::{Value, json};

use super::natives::OWN_PROPERTIES;
use super::{Ejection, Error, eject};

/// To which a test appends properties or other resources.
const CLUSTER: &str = "\
Resources:
  # The orders
  DbHoldfast:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: Shop
      Engine: aurora-mysql
";

fn attempt(text: &str) -> Result<Ejection, Error> {
    eject(&Template::parse(text).unwrap(), &Inputs::default(), None)
}

fn steps(text: &str) -> [Value; 3] {
    attempt(text).unwrap().steps.map(|step| step.root().to_json())
}

#[test]
fn the_last_template_is_the_users_text_with_native_types() {
    let ejection = attempt(&format!(
        "{CLUSTER}      OnDelete: Delete
      AllowMajorVersionUpgrade: true
      MasterUserPassword: '{{{{holdfast:ssm-secure:/shop}}}}'
      Instances:
        - Name: Writer
          DBInstanceClass: db.r6g.large # enough
Outputs:
  A: {{Value: !GetAtt DbHoldfast.Instances.Writer.Id}}
  B: {{Value: {{'Fn::GetAtt': [DbHoldfast, Instances.Writer.Id]}}}}
  C: {{Value: !Sub '${{DbHoldfast.Endpoint.Port}} ${{DbHoldfast.Instances.Writer.Id}}'}}
"
    ))
    .unwrap();
    let last = &ejection.steps[2];
    let kept = ["# The orders", "# enough", "A: {Value: !Ref Writer}", "!Sub '${Db.Endpoint.Port} ${Writer}'"];
    assert!(kept.iter().all(|text| last.source().contains(text)), "{}", last.source());
    let last = last.root().to_json();
    assert_eq!(last["Outputs"]["B"]["Value"], json!({"Ref": "Writer"}));
    assert_eq!(
        last["Resources"]["Db"]["Properties"],
        json!({"DBClusterIdentifier": "Shop", "Engine": "aurora-mysql", "MasterUserPassword": "{{resolve:ssm-secure:/shop}}"})
    );
    assert_eq!(
        last["Resources"]["Writer"]["Properties"],
        json!({
            "DBClusterIdentifier": {"Ref": "Db"},
            "DBInstanceClass": "db.r6g.large",
            "DBInstanceIdentifier": "shop-writer",
            "Engine": "aurora-mysql",
        })
    );
    assert_eq!(
        json!(ejection.imports),
        json!([
            {"LogicalResourceId": "Db", "ResourceType": "AWS::RDS::DBCluster", "ResourceIdentifier": {"DBClusterIdentifier": "shop"}},
            {"LogicalResourceId": "Writer", "ResourceType": "AWS::RDS::DBInstance", "ResourceIdentifier": {"DBInstanceIdentifier": "shop-writer"}},
        ])
    );
}

#[test]
fn only_a_member_that_is_deployed_is_imported() {
    let text = CLUSTER.replace("    Properties", "    Condition: Always\n    Properties")
        + "      Instances: [!If [Never, {Name: read-only, DBInstanceClass: db.r6g.large}, !Ref 'AWS::NoValue']]
Conditions:
  Always: !Equals [a, a]
  Never: !Equals [a, b]
";
    assert_eq!(attempt(&text).unwrap().imports.len(), 1);
    let [.., last] = steps(&text);
    assert_eq!(last["Resources"]["DbReadOnly"]["Condition"], "HasDbReadOnly");
    assert_eq!(
        last["Conditions"]["HasDbReadOnly"],
        json!({"Fn::And": [{"Condition": "Always"}, {"Condition": "Never"}]})
    );
}

#[test]
fn relays_leave_with_their_database() {
    let [.., last] = steps(&format!(
        "{CLUSTER}  Hour3: {{Type: Custom::HoldfastRelay, Properties: {{Operation: !GetAtt Hour2.Operation}}}}
  Hour2: {{Type: Custom::HoldfastRelay, Properties: {{Operation: !GetAtt DbHoldfast.Operation}}}}
  Topic: {{Type: AWS::SNS::Topic, DependsOn: [Hour3, DbHoldfast]}}
"
    ));
    assert_eq!(Vec::from_iter(last["Resources"].as_object().unwrap().keys()), ["Db", "Topic"]);
    assert_eq!(last["Resources"]["Topic"]["DependsOn"], json!(["Db"]));
}

#[test]
fn an_elasticsearch_domain_leaves_as_the_type_that_can_be_imported() {
    let [.., last] = steps(
        "Resources:
  Logs:
    Type: Custom::ElasticsearchDomain
    Properties:
      DomainName: logs
      ElasticsearchVersion: '7.10'
      ElasticsearchClusterConfig: {InstanceType: r6g.large.elasticsearch}
",
    );
    assert_eq!(
        last["Resources"]["LogsNative"],
        json!({
            "Type": "AWS::OpenSearchService::Domain",
            "DeletionPolicy": "Retain",
            "UpdateReplacePolicy": "Retain",
            "UpdatePolicy": {"EnableVersionUpgrade": true},
            "Properties": {"DomainName": "logs", "EngineVersion": "Elasticsearch_7.10", "ClusterConfig": {"InstanceType": "r6g.large.search"}},
        })
    );
}

#[test]
fn an_attribute_that_only_holdfast_gives_is_a_problem() {
    let problems =
        attempt(&format!("{CLUSTER}Outputs: {{A: {{Value: !GetAtt DbHoldfast.EngineVersion}}}}")).unwrap().problems;
    assert!(problems[0].message.starts_with("AWS::RDS::DBCluster has no attribute EngineVersion"), "{problems:?}");
}

#[test]
fn a_database_stays_when_its_import_cannot_be_written() {
    for (text, reason) in [
        (CLUSTER.replace("      DBClusterIdentifier: Shop\n", ""), "its name is not known"),
        (format!("{CLUSTER}      Adopt: true\n"), "it still has Adopt"),
        (format!("{CLUSTER}      Instances: !If [IsEast, [], []]\n"), "a function makes its Instances"),
        (format!("{CLUSTER}    Condition: IsEast\n"), "the condition IsEast is not known"),
    ] {
        let ejection = attempt(&format!("{text}Conditions: {{IsEast: !Equals [!Ref 'AWS::Region', us-east-1]}}"));
        assert!(
            matches!(&ejection, Err(Error::NothingToMove { kept }) if kept[0].message.starts_with(reason)),
            "{reason}"
        );
    }
    assert!(matches!(attempt(&format!("{CLUSTER}  Mark: {{Type: AWS::CDK::Metadata}}")), Err(Error::Cdk)));
}

#[test]
fn each_instruction_to_holdfast_is_either_dropped_or_native() {
    let native = ["AllowMajorVersionUpgrade", "DBInstanceParameterGroupName", "DeleteAutomatedBackups"];
    let all = ResourceType::all().iter().flat_map(|resource_type| &resource_type.properties);
    let instructions = all.filter(|property| matches!(property.change, Change::Instruction)).map(|it| it.name);
    let unplaced: Vec<_> =
        instructions.filter(|name| !OWN_PROPERTIES.contains(name) && !native.contains(name)).collect();
    assert!(unplaced.is_empty(), "{unplaced:?}");
}
