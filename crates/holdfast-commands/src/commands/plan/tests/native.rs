//! CloudFormation's own types.

use super::super::Survivor;
use super::super::Verdict::{Create, Delete, InPlace, Refused, Replace, Retain, Unchanged, Unknown};
use super::{edited, plan, plan_with};

const SHOP: &str = "
Parameters:
  Stage: { Type: String }
  Other: { Type: String }
  Password: { Type: String, NoEcho: true, Default: first-secret }
Conditions:
  Always: !Equals [a, a]
  IsProd: !Equals [!Ref Stage, prod]
Resources:
  Key: { Type: AWS::KMS::Key }
  Subnets:
    Type: AWS::RDS::DBSubnetGroup
    Properties: { DBSubnetGroupDescription: shop, SubnetIds: [a, b] }
  Lookup:
    Type: Custom::Lookup
    Properties: { Query: one }
  Network:
    Type: AWS::CloudFormation::Stack
    Properties: { TemplateURL: v1 }
  Cluster:
    Type: AWS::RDS::DBCluster
    Condition: Always
    Properties:
      Engine: aurora
      DatabaseName: orders
      BackupRetentionPeriod: 7
      MasterUserPassword: !Ref Password
      KmsKeyId: !GetAtt Key.Arn
      DBSubnetGroupName: !Ref Subnets
  Writer:
    Type: AWS::RDS::DBInstance
    Properties: { DBClusterIdentifier: !Ref Cluster, DBInstanceClass: db.r6g.large }
  Legacy:
    Type: AWS::RDS::DBInstance
    Condition: IsProd
    Properties: { Engine: mysql, DBName: !Ref Stage, DBSubnetGroupName: !GetAtt Network.Outputs.Group, Timezone: !Ref Lookup }
  Search:
    Type: AWS::OpenSearchService::Domain
    Properties:
      EngineVersion: OpenSearch_2.11
      VPCOptions: { SubnetIds: [a] }
";
const CLUSTER: &str = "Type: AWS::RDS::DBCluster";

fn with_policy(policy: &str) -> String {
    edited(SHOP, &[(CLUSTER, &format!("{CLUSTER}\n    {policy}"))])
}

#[test]
fn a_template_never_differs_from_itself_whatever_is_unknown_or_faulty() {
    let report = plan(&edited(SHOP, &[("orders", "!Select [3, [a]]")]), &[]);
    assert!(report.is_safe && report.resources.iter().all(|it| it.verdict == Unchanged && it.changes.is_empty()));
    assert_eq!((report.resources.len(), report.warnings.len()), (5, 0));
    assert_eq!(report.expect("Network", Unchanged, true).assumptions.len(), 1);
}

#[test]
fn properties_compare_as_text() {
    plan(SHOP, &[("Period: 7", "Period: '7'")]).expect("Cluster", Unchanged, true);
    plan(SHOP, &[("Period: 7", "Period: 9")]).expect("Cluster", InPlace, true);
    plan(SHOP, &[("Period: 7", "Period: 7\n      StorageEncrypted: false")]).expect("Cluster", Replace, false);
}

#[test]
fn a_replaced_cluster_takes_its_members_along_and_leaves_what_its_policy_says() {
    for (policy, survivor) in [
        ("DeletionPolicy: Retain", Survivor::Nothing),
        ("UpdateReplacePolicy: Snapshot", Survivor::Snapshot),
        ("UpdateReplacePolicy: Retain", Survivor::Database),
        ("UpdateReplacePolicy: !If [IsProd, Retain, Delete]", Survivor::Unknown),
    ] {
        let report = plan(&with_policy(policy), &[("orders", "sales")]);
        let cluster = report.expect("Cluster", Replace, false).says("cannot change DatabaseName");
        assert_eq!((cluster.survivor, cluster.changes[0].replaces), (Some(survivor), true));
        assert_eq!(report.expect("Writer", Replace, true).survivor, None);
    }
}

#[test]
fn a_fixed_name_makes_the_replacement_fail() {
    let named = edited(SHOP, &[("Engine: aurora", "Engine: aurora\n      DBClusterIdentifier: shop")]);
    plan(&named, &[("orders", "sales")]).expect("Cluster", Replace, false).says("fails the deployment");
}

#[test]
fn a_replaced_subnet_group_or_key_replaces_the_cluster() {
    plan(SHOP, &[("[a, b]", "[a, b, c]")]).expect("Cluster", Unchanged, true);
    plan(SHOP, &[("Description: shop", "Description: shop, DBSubnetGroupName: !Ref Other")])
        .expect("Cluster", Replace, false);
    plan(SHOP, &[("Subnets", "Private")]).expect("Cluster", Replace, false);

    let report = plan(&with_policy("UpdateReplacePolicy: Snapshot"), &[("  Key:", "  Key2:"), ("Key.Arn", "Key2.Arn")]);
    assert_eq!(
        report.expect("Cluster", Replace, false).says("KMS key Key is deleted").survivor,
        Some(Survivor::Nothing)
    );
}

#[test]
fn changes_that_aws_sometimes_makes_in_place_are_told_apart() {
    for (logical_id, from, to, verdict) in [
        ("Cluster", "Engine: aurora", "Engine: aurora-mysql", InPlace),
        ("Cluster", "Engine: aurora", "Engine: aurora-postgresql", Replace),
        ("Cluster", "Period: 7", "Period: 7\n      MasterUsername: root", Unknown),
        ("Legacy", "Engine: mysql", "Engine: mysql, DBSnapshotIdentifier: monday", Replace),
        ("Legacy", "Engine: mysql", "Engine: mysql, PerformanceInsightsKMSKeyId: k", InPlace),
        ("Search", "[a] }", "[b] }", InPlace),
        ("Search", "VPCOptions: { SubnetIds: [a] }", "", Replace),
        ("Search", "[a] }", "[a] }\n      EncryptionAtRestOptions: { Enabled: true }", InPlace),
    ] {
        plan(SHOP, &[(from, to)]).expect(logical_id, verdict, verdict == InPlace);
    }
    let restored = edited(SHOP, &[("Engine: mysql", "Engine: mysql, DBSnapshotIdentifier: monday")]);
    plan_with(&restored, SHOP, &[]).expect("Legacy", InPlace, true);
}

#[test]
fn a_domain_upgrades_in_place_only_under_its_update_policy() {
    let under = |flag: &str| {
        let policy = format!("Service::Domain\n    UpdatePolicy: {{ EnableVersionUpgrade: {flag} }}");
        plan(SHOP, &[("2.11", "2.19"), ("Service::Domain", &policy)])
    };
    plan(SHOP, &[("2.11", "2.19")]).expect("Search", Replace, false).says("EnableVersionUpgrade");
    under("false").expect("Search", Replace, false);
    under("true").expect("Search", InPlace, true);
    under("!Ref Other").expect("Search", Unknown, false).says("--parameter Other=");
}

#[test]
fn a_renamed_logical_id_is_never_safe() {
    let rename = [("  Cluster:", "  Orders:"), ("!Ref Cluster", "!Ref Orders")];
    let report = plan(SHOP, &rename);
    assert_eq!(report.expect("Cluster", Delete, false).survivor, Some(Survivor::Snapshot));
    report.expect("Writer", Replace, true);

    let report = plan(&with_policy("DeletionPolicy: Retain"), &rename);
    report.expect("Cluster", Retain, true);
    report.expect("Orders", Create, false).says("If this is a rename");
}

#[test]
fn a_condition_that_flips_deletes_and_one_that_may_is_unknown() {
    plan(SHOP, &[("[a, a]", "[a, b]")]).expect("Cluster", Delete, false).says("turns false");
    let to_live = edited(SHOP, &[("Stage, prod", "Stage, live")]);
    plan_with(SHOP, &to_live, &[]).expect("Legacy", Unknown, false).says("--parameter Stage=");
    plan_with(SHOP, &to_live, &[("Stage", "prod")]).expect("Legacy", Delete, false);
    plan_with(SHOP, &to_live, &[("Stage", "live")]).expect("Legacy", Create, true);
    plan_with(SHOP, &edited(SHOP, &[("mysql", "postgres")]), &[("Stage", "dev")]).expect("Legacy", Replace, false);
}

#[test]
fn what_cannot_be_known_is_unknown_and_says_what_would_settle_it() {
    let other = edited(SHOP, &[("DBName: !Ref Stage", "DBName: !Ref Other")]);
    plan_with(SHOP, &other, &[]).expect("Legacy", Unknown, false).says("--parameter Other=");
    plan_with(SHOP, &other, &[("Stage", "prod"), ("Other", "prod")]).expect("Legacy", Unchanged, true);
    plan(SHOP, &[("Query: one", "Query: two")]).expect("Legacy", Unknown, false).says("Custom::Lookup");
    plan(SHOP, &[("orders", "!ImportValue Name")]).expect("Cluster", Unknown, false).says("--stack");
    plan(SHOP, &[("Period: 7", "Period: 7\n      Fn::Transform: { Name: More }")]).expect("Cluster", Unknown, false);
    plan(SHOP, &[("TemplateURL: v1", "TemplateURL: v2")]).expect("Legacy", Unknown, false).says("Network");
}

#[test]
fn cloudformation_refuses_another_type_and_a_broken_reference() {
    plan(SHOP, &[(CLUSTER, "Type: Custom::RdsCluster")]).expect("Cluster", Refused, false).says("holdfast adopt");
    plan(SHOP, &[("!Ref Subnets", "!Ref Subnet")]).expect("Cluster", Refused, false).says("Subnet");
}

#[test]
fn no_password_shows() {
    let options = "[a] }\n      AdvancedSecurityOptions: !If [IsProd, {MasterUserOptions: {MasterUserPassword: third-secret}}, {}]";
    let report = plan(SHOP, &[("first-secret", "second-secret"), ("orders", "!Ref Password"), ("[a] }", options)]);
    assert_eq!(report.expect("Cluster", Replace, false).changes.len(), 2);
    let literal = plan(SHOP, &[("!Ref Password", "fourth-secret")]);
    assert!(!format!("{report:?}{literal:?}").contains("-secret"), "{report:#?}{literal:#?}");
}

#[test]
fn a_key_that_is_named_only_by_its_alias_is_followed() {
    let keyed = "Resources:\n  Db: { Type: AWS::RDS::DBCluster, Properties: { KmsKeyId: alias/shop } }\n";
    let key = "  Key: { Type: AWS::KMS::Key }\n  \
        Alias: { Type: AWS::KMS::Alias, Properties: { AliasName: alias/shop, TargetKeyId: !Ref Key } }";
    plan_with(&format!("{keyed}{key}"), keyed, &[]).expect("Db", Unchanged, false).says("KMS key Key is deleted");
}

#[test]
fn a_dynamic_reference_is_followed_to_a_secret_or_parameter_that_changes() {
    for (store, reference) in [
        (
            "AWS::SecretsManager::Secret, Properties: { SecretString: one }",
            "!Sub '{{resolve:secretsmanager:${Store}}}'",
        ),
        ("AWS::SSM::Parameter, Properties: { Name: /shop/name, Value: one }", "'{{resolve:ssm:/shop/name}}'"),
    ] {
        let old = edited(SHOP, &[("orders", reference), ("  Key:", &format!("  Store: {{ Type: {store} }}\n  Key:"))]);
        plan(&old, &[("Period: 7", "Period: 9")]).expect("Cluster", InPlace, true);
        plan(&old, &[("one }", "two }")]).expect("Cluster", Unknown, false).says("read from Store");
    }
}

#[test]
fn a_replica_that_is_replaced_without_its_source_is_empty() {
    let replica = edited(SHOP, &[("Engine: mysql", "SourceDBInstanceIdentifier: main, Engine: mysql")]);
    plan_with(&replica, &edited(SHOP, &[("mysql", "mariadb")]), &[]).expect("Legacy", Replace, false).says("empty");
}

#[test]
fn a_parameter_that_changes_its_type_may_change_its_value() {
    let stored = ("Stage: { Type: String }", "Stage: { Type: 'AWS::SSM::Parameter::Value<String>' }");
    plan(SHOP, &[stored]).expect("Legacy", Unknown, false);
}
