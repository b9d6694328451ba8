//! Templates in the shape that the CDK package gives them, against a simulated account. The package's own tests, in
//! `cdk/test`, run whole apps through `plan --from` and `simulate`.

use holdfast_commands::status::{LeftoverKind, Report};
use holdfast_sim::{Deployment, Service, StackStatus};
use serde_json::json;

use crate::shop::{Shop, deployment};

const GROUPS: &str = "
Resources:
  ClusterGroup:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties: { Description: d, Family: aurora-postgresql15 }
  MemberGroup:
    Type: AWS::RDS::DBParameterGroup
    Properties: { Description: d, Family: aurora-postgresql15 }
";

/// The member's logical id is too long for a `Name`.
const NATIVE: &str = "
  Orders:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: Retain
    Properties:
      Engine: aurora-postgresql
      EngineVersion: '15.10'
      MasterUsername: app
      ManageMasterUserPassword: true
      DBClusterParameterGroupName: !Ref ClusterGroup
  StorageOrdersClusterwriter1A2B3C4D:
    Type: AWS::RDS::DBInstance
    DeletionPolicy: Retain
    Properties:
      DBClusterIdentifier: !Ref Orders
      Engine: aurora-postgresql
      DBInstanceClass: db.r6g.large
      DBParameterGroupName: !Ref MemberGroup
";

const TWIN: &str = "
  OrdersHoldfast:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Adopt: true # adopting
      DBClusterIdentifier: !Ref Orders # adopting
      AllowMajorVersionUpgrade: true
      Engine: aurora-postgresql
      EngineVersion: '15.10'
      MasterUsername: app
      ManageMasterUserPassword: true
      DBClusterParameterGroupName: !Ref ClusterGroup
      Instances:
        - Name: rdersClusterwriter1A2B3C4D
          DBInstanceIdentifier: !Ref StorageOrdersClusterwriter1A2B3C4D # adopting
          DBInstanceClass: db.r6g.large
          DBParameterGroupName: !Ref MemberGroup
";

fn managed() -> String {
    let twin: Vec<_> = TWIN.lines().filter(|line| !line.ends_with("# adopting")).collect();
    format!("{GROUPS}{}\n", twin.join("\n"))
}

fn upgraded() -> String {
    managed().replace("'15.10'", "'16.8'").replace("postgresql15", "postgresql16")
}

#[test]
fn plan_follows_names_that_only_the_stack_knows_and_exports_keep_their_values() {
    let exporting = |resources: String, value: &str| {
        format!("{resources}Outputs:\n  Writer: {{ Value: {value}, Export: {{ Name: writer }} }}\n")
    };
    let before = "!Ref StorageOrdersClusterwriter1A2B3C4D";
    let after = "!GetAtt OrdersHoldfast.Instances.rdersClusterwriter1A2B3C4D.Id";
    let mut shop = Shop::with(&exporting(format!("{GROUPS}{NATIVE}"), before));
    let importer = "Resources: { Topic: { Type: AWS::SNS::Topic, Properties: { DisplayName: !ImportValue writer } } }";
    let importer = Deployment::new("service", holdfast_template::Template::parse(importer).unwrap());
    assert_eq!(shop.simulation.deploy(importer), Ok(StackStatus::CreateComplete));

    let adopting = exporting(format!("{GROUPS}{NATIVE}{TWIN}"), before);
    for template in [adopting, exporting(managed(), after), exporting(upgraded(), after)] {
        let report = shop.plan(&template);
        assert!(report.resources.iter().all(|entry| entry.is_safe), "{report:#?}");
        shop.update(&template);
        let status = shop.status();
        assert!(status.is_well && groups_in(&status).is_empty(), "{status:#?}");
    }
}

/// The commands that remove forgotten groups.
fn groups_in(report: &Report) -> Vec<&str> {
    let groups = report.leftovers.iter().filter(|it| it.kind == LeftoverKind::Group);
    groups.flat_map(|it| &it.removal).map(String::as_str).collect()
}

#[test]
fn groups_that_a_rollback_forgot_are_withheld_until_the_retry_frees_them() {
    let mut shop = Shop::with(&managed());
    let failing = Deployment { fail_at_the_end: true, ..deployment(&upgraded()) };
    assert_eq!(shop.simulation.deploy(failing), Ok(StackStatus::UpdateRollbackComplete));
    let report = shop.status();
    let in_use: Vec<_> = report.withheld.iter().filter(|it| it.reason.ends_with("uses it")).collect();
    assert!(in_use.len() == 2 && groups_in(&report).is_empty(), "{report:#?}");

    shop.update(&upgraded());
    let (of_cluster, of_member) = (&in_use[0].name, &in_use[1].name);
    let expected = [
        format!("aws rds delete-db-cluster-parameter-group --db-cluster-parameter-group-name {of_cluster}"),
        format!("aws rds delete-db-parameter-group --db-parameter-group-name {of_member}"),
    ];
    assert_eq!(groups_in(&shop.status()), expected.map(|command| command + " --region us-east-1"));

    shop.meddle(Service::Rds, "DeleteDBClusterParameterGroup", json!({ "DBClusterParameterGroupName": of_cluster }));
    shop.meddle(Service::Rds, "DeleteDBParameterGroup", json!({ "DBParameterGroupName": of_member }));
    assert!(groups_in(&shop.status()).is_empty());
    assert_eq!(shop.simulation.cloud().account.rds.parameter_groups().count(), 2);
}

#[test]
fn an_old_option_group_is_withheld_while_a_snapshot_keeps_it() {
    let billing = "
Resources:
  Options:
    Type: AWS::RDS::OptionGroup
    Properties: { EngineName: mysql, MajorEngineVersion: '8.0', OptionGroupDescription: d }
  Billing:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      AllowMajorVersionUpgrade: true
      Engine: mysql
      EngineVersion: '8.0.39'
      DBInstanceClass: db.m6g.large
      AllocatedStorage: 100
      MasterUsername: app
      ManageMasterUserPassword: true
      OptionGroupName: !Ref Options
";
    let mut shop = Shop::with(billing);
    shop.update(&billing.replace("'8.0.39'", "'8.4.6'").replace("'8.0'", "'8.4'"));
    let report = shop.status();
    let kept: Vec<_> = report.withheld.iter().filter(|it| it.name.starts_with("shop-options-")).collect();
    assert!(matches!(kept[..], [group] if group.reason.contains("upgrade")), "{report:#?}");
    assert!(groups_in(&report).is_empty(), "{report:#?}");
}
