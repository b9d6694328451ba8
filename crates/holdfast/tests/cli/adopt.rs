//! `holdfast adopt`, and its two templates deployed on simulated AWS.

mod instances;
mod nested;

use std::collections::BTreeMap;
use std::path::Path;

use holdfast_commands::adopt::adopt;
use holdfast_commands::deployed::Deployed;
use holdfast_sim::Service;
use holdfast_template::Template;
use serde_json::{Value, json};

use crate::run::{Run, holdfast};
use crate::shop::Shop;

/// CloudFormation chooses the names of the domain, the cluster and its member.
const NATIVE: &str = r#"
Resources:
  Key:
    Type: AWS::KMS::Key
  Orders:
    Type: AWS::RDS::DBCluster
    Properties:
      Engine: aurora-postgresql
      EngineVersion: "16.4"
      MasterUsername: shop
      ManageMasterUserPassword: true
      StorageEncrypted: true
      KmsKeyId: !GetAtt Key.Arn
  Writer:
    Type: AWS::RDS::DBInstance
    Properties:
      DBClusterIdentifier: !Ref Orders
      Engine: aurora-postgresql
      DBInstanceClass: db.r6g.large
  Search:
    Type: AWS::OpenSearchService::Domain
    Properties:
      EngineVersion: OpenSearch_2.11
      EBSOptions: { EBSEnabled: true, VolumeSize: 10 }
Outputs:
  Cluster: { Value: !Ref Orders }
  Writer: { Value: !Ref Writer }
  Domain: { Value: !Ref Search }
  Addresses: { Value: !Sub "${Orders.Endpoint.Address}:${Orders.Endpoint.Port} ${Search.Arn}" }
  Secret: { Value: !GetAtt Orders.MasterUserSecret.SecretArn }
"#;

fn run_on(directory: &Path, text: &str, format: &str) -> Run {
    let (template, out) = (directory.join("shop.yaml"), directory.join("out"));
    std::fs::write(&template, text).unwrap();
    holdfast(&["adopt", template.to_str().unwrap(), "--out", out.to_str().unwrap(), "--format", format])
}

/// The native stack, deployed, and the two templates made from it.
fn native_stack() -> (Shop, [Template; 2]) {
    let mut shop = Shop::with(NATIVE);
    let Deployed { stack, resources, .. } = shop.simulation.run(Deployed::load(&shop.aws, "shop")).unwrap().unwrap();
    (shop, adopt(&Template::parse(NATIVE).unwrap(), &stack.inputs, Some(&resources)).unwrap().steps)
}

fn outputs(shop: &Shop) -> BTreeMap<String, String> {
    shop.simulation.cloud().account.stack("shop").unwrap().outputs.clone()
}

#[test]
fn the_same_databases_move_and_are_upgraded_as_planned_and_their_drift_is_found() {
    let (mut shop, steps) = native_stack();
    let before = outputs(&shop);
    let upgraded = steps[1].source().replace("16.4", "16.6").replace("2.11", "2.13");
    for text in [steps[0].source(), steps[1].source(), &upgraded] {
        shop.deploy_as_planned(text);
        assert_eq!(outputs(&shop), before);
    }
    let report = shop.status();
    let versions: Vec<_> = report.databases.iter().map(|it| (&it.name, it.version.as_deref().unwrap())).collect();
    assert_eq!(versions, [(&before["Cluster"], "16.6"), (&before["Domain"], "OpenSearch_2.13")]);
    assert!(report.is_well, "{report:#?}");

    let resize =
        json!({"DBInstanceIdentifier": before["Writer"], "DBInstanceClass": "db.r6g.xlarge", "ApplyImmediately": true});
    shop.meddle(Service::Rds, "ModifyDBInstance", resize);
    let grow = json!({"DomainName": before["Domain"], "EBSOptions": {"EBSEnabled": true, "VolumeSize": 20}});
    shop.meddle(Service::OpenSearch, "UpdateDomainConfig", grow);
    let report = shop.status();
    let drift: Vec<_> = report.databases.iter().flat_map(|it| &it.drift).map(|it| &it.property).collect();
    assert_eq!(drift, ["Instances[0].DBInstanceClass", "EBSOptions.VolumeSize"]);
    assert!(!report.is_well);
}

#[test]
fn the_original_template_undoes_the_first_step() {
    let (mut shop, [first, _]) = native_stack();
    let before = outputs(&shop);
    for text in [first.source(), NATIVE] {
        shop.update(text);
    }
    let cloud = shop.simulation.cloud();
    let tags = &cloud.account.rds.cluster(&before["Cluster"]).unwrap().tags;
    assert!(tags.keys().all(|key| !key.starts_with("holdfast:")), "{tags:?}");
    assert!(cloud.account.domains.contains_key(&before["Domain"]));
}

#[test]
fn the_command_writes_two_files_and_says_what_to_do_with_them() {
    let directory = tempfile::tempdir().unwrap();
    let run = run_on(directory.path(), NATIVE, "text");
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    insta::assert_snapshot!(run.stdout.replace(directory.path().to_str().unwrap(), "."));
    assert_eq!(std::fs::read_dir(directory.path().join("out")).unwrap().count(), 2);

    let report: Value = serde_json::from_str(&run_on(directory.path(), NATIVE, "json").stdout).unwrap();
    assert_eq!(report["moved"][0]["members"], json!(["Writer"]));
    assert_eq!(report["parameters"][0], json!({"name": "OrdersPhysicalId", "logicalId": "Orders"}));
}

#[test]
fn with_nothing_to_move_it_exits_1_and_writes_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let run = run_on(directory.path(), "Resources: {'<b>': {Type: AWS::RDS::DBInstance}}", "markdown");
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains(r"- \<b\> (AWS::RDS::DBInstance)"), "{}", run.stdout);

    let run = run_on(directory.path(), &NATIVE.replace("AWS::KMS::Key", "AWS::CDK::Metadata"), "text");
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("docs/cdk.md"));
    assert!(!directory.path().join("out").exists());
}

#[test]
fn a_twin_that_would_be_refused_exits_1_and_a_broken_template_2() {
    let directory = tempfile::tempdir().unwrap();
    let run = run_on(directory.path(), &NATIVE.replace("VolumeSize: 10", "VolumeSize: ten"), "text");
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("SearchHoldfast: EBSOptions.VolumeSize must be"), "{}", run.stdout);

    let run = run_on(directory.path(), "Resources: {}\nResources: {}", "text");
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("line 2: duplicate key"), "{}", run.stderr);
}
