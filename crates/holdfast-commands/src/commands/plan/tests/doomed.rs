//! Native changes that AWS refuses, beside their nearest neighbours that it makes.

use super::super::Verdict::{InPlace, Refused, Replace, Unchanged, Unknown};
use super::{edited, plan, plan_with};

const INSTANCE: &str = "
Parameters:
  Open: { Type: String }
Resources:
  Db:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: postgres
      EngineVersion: '15.10'
      AllocatedStorage: 100
      BackupRetentionPeriod: 7
      ManageMasterUserPassword: true
      Port: 5432
";
const CLUSTER: &str = "
Resources:
  Group: { Type: AWS::RDS::DBClusterParameterGroup, Properties: { Description: c, Family: aurora-postgresql15 } }
  Members: { Type: AWS::RDS::DBParameterGroup, Properties: { Description: m, Family: 'aurora-postgresql15' } }
  Db:
    Type: AWS::RDS::DBCluster
    Properties:
      DBClusterIdentifier: shop
      Engine: aurora-postgresql
      EngineVersion: '15.10'
      DBClusterParameterGroupName: !Ref Group
  Writer:
    Type: AWS::RDS::DBInstance
    Properties: { DBClusterIdentifier: !Ref Db, DBParameterGroupName: !Ref Members }
";
const DOMAIN: &str = "
Resources:
  Db:
    Type: AWS::OpenSearchService::Domain
    UpdatePolicy: { EnableVersionUpgrade: true }
    Properties:
      EngineVersion: OpenSearch_2.11
      IPAddressType: dualstack
      EncryptionAtRestOptions: { Enabled: true }
      NodeToNodeEncryptionOptions: { Enabled: True }
";
const MAJOR: (&str, &str) = ("'15.10'", "'16.8'");
const CONSENT: (&str, &str) = ("Engine: ", "AllowMajorVersionUpgrade: true\n      Engine: ");
const FAMILIES: (&str, &str) = ("postgresql15", "postgresql16");
const MEMBER_GROUP: (&str, &str) = ("Engine: ", "DBInstanceParameterGroupName: !Ref Members\n      Engine: ");

fn instance_with(property: &str, resources: &str) -> String {
    edited(INSTANCE, &[("Port: 5432", property)]) + resources
}

#[test]
fn every_engine_tells_minor_from_major_and_goes_only_forward() {
    for (engine, [from, minor, major]) in [
        ("postgres", ["15.8", "15.10", "16.4"]),
        ("postgres", ["9.5.25", "9.5.26", "9.6.24"]),
        ("postgres", ["11.22", "11.22-rds.20240418", "12.20"]),
        ("mysql", ["8.0.39", "8.0.40", "8.4.3"]),
        ("mysql", ["5.7.44", "5.7.44-rds.20240408", "8.0"]),
        ("mariadb", ["10.6.18", "10.6.19", "10.11.9"]),
        ("sqlserver-se", ["15.00.4345.5.v1", "15.00.4355.3.v1", "16.00.4095.4.v1"]),
        ("oracle-ee", ["19.0.0.0.ru-2023-10.rur-2023-10.r1", "19.0.0.0.ru-2024-01.rur-2024-01.r1", "21"]),
    ] {
        let on = |version| edited(INSTANCE, &[("postgres", engine), ("15.10", version)]);
        plan_with(&on(from), &on(minor), &[]).expect("Db", InPlace, true).says("interrupts service");
        plan_with(&on(from), &on(major), &[]).expect("Db", Refused, false).says("AllowMajorVersionUpgrade");
        plan_with(&on(from), &edited(&on(major), &[CONSENT]), &[]).expect("Db", InPlace, true);
        plan_with(&on(major), &on(from), &[]).expect("Db", Refused, false).says("no downgrade");
    }
}

#[test]
fn a_version_that_is_shortened_dropped_or_unknown_is_no_downgrade() {
    plan(INSTANCE, &[("'15.10'", "'15'")]).expect("Db", InPlace, true);
    plan(INSTANCE, &[("EngineVersion: '15.10'", "")]).expect("Db", InPlace, true);
    plan(INSTANCE, &[("'15.10'", "!Ref Open")]).expect("Db", Unknown, false).says("--parameter Open=");
    plan(INSTANCE, &[("'15.10'", "'{{resolve:ssm:/version:2}}'")]).expect("Db", Unknown, false);
}

#[test]
fn a_version_that_yaml_shortens_is_explained() {
    let old = edited(INSTANCE, &[("15.10", "15.8")]);
    plan(&old, &[("'15.8'", "15.10")]).expect("Db", Refused, false).says("in quotes");
    assert!(!plan(&old, &[("15.8", "15.7")]).expect("Db", Refused, false).reasons[0].contains("quotes"));
}

#[test]
fn a_hidden_version_stays_hidden_in_a_refusal() {
    let hidden = [("Type: String", "Type: String, NoEcho: true, Default: '14.77'"), ("'15.10'", "!Ref Open")];
    let report = plan(INSTANCE, &hidden);
    assert!(!format!("{:?}", report.expect("Db", Refused, false)).contains("14.77"));
}

#[test]
fn an_instance_upgrades_only_with_groups_of_the_new_version() {
    let group = "  Group: { Type: AWS::RDS::DBParameterGroup, Properties: { Family: postgres15 } }";
    let declared = instance_with("DBParameterGroupName: !Ref Group", group);
    plan(&declared, &[MAJOR, CONSENT]).expect("Db", Refused, false).says("DBParameterGroupName");
    plan(&declared, &[MAJOR, CONSENT, ("postgres15", "postgres16")]).expect("Db", InPlace, true);
    plan(&declared, &[MAJOR, CONSENT, ("postgres15", "postgres17")]).expect("Db", Refused, false).says("not fit");
    plan(&declared, &[("postgres15", "postgres16")]).expect("Db", Refused, false).says("not fit");
    plan(&declared, &[("15.10", "15.12")]).expect("Db", InPlace, true);

    let outside = instance_with("DBParameterGroupName: tuned", "");
    plan(&outside, &[MAJOR, CONSENT]).expect("Db", Refused, false);
    let report = plan(&outside, &[MAJOR, CONSENT, ("tuned", "tuned-next")]);
    assert!(report.expect("Db", InPlace, true).assumptions.iter().any(|it| it.contains("fits EngineVersion")));
    plan(&instance_with("DBParameterGroupName: default.postgres15", ""), &[MAJOR, CONSENT]).expect("Db", InPlace, true);
}

#[test]
fn an_option_group_belongs_to_one_major_version() {
    let group = "  Options: { Type: AWS::RDS::OptionGroup, Properties: { MajorEngineVersion: '8.0' } }";
    let old =
        edited(&instance_with("OptionGroupName: !Ref Options", group), &[("postgres", "mysql"), ("15.10", "8.0.40")]);
    plan(&old, &[("8.0.40", "8.4.3"), CONSENT]).expect("Db", Refused, false).says("OptionGroupName");
    plan(&old, &[("8.0.40", "8.4.3"), ("'8.0'", "'8.4'"), CONSENT]).expect("Db", InPlace, true);
}

#[test]
fn a_cluster_upgrades_only_with_a_new_group_for_itself_and_for_its_members() {
    plan(CLUSTER, &[("15.10", "15.12")]).expect("Db", InPlace, true);
    plan(CLUSTER, &[MAJOR]).expect("Db", Refused, false).says("DBClusterParameterGroupName");
    plan(CLUSTER, &[MAJOR, FAMILIES]).expect("Db", Refused, false).says("DBInstanceParameterGroupName");
    assert!(plan(CLUSTER, &[MAJOR, FAMILIES, MEMBER_GROUP]).is_safe);
    let by_name = edited(CLUSTER, &[("!Ref Db", "Shop")]);
    plan(&by_name, &[MAJOR, FAMILIES]).expect("Db", Refused, false).says("member Writer");
    plan(CLUSTER, &[("'aurora-postgresql15'", "aurora-postgresql16")]).expect("Writer", Refused, false).says("not fit");
}

#[test]
fn another_family_is_doubted_where_the_version_is_not_declared() {
    let unpinned = edited(CLUSTER, &[("EngineVersion: '15.10'", "")]);
    plan(&unpinned, &[FAMILIES]).expect("Db", Unknown, false).says("may not fit");
    let open =
        format!("Parameters: {{ Open: {{ Type: String }} }}{}", unpinned.replace("aurora-postgresql15 ", "!Ref Open "));
    plan(&open, &[("!Ref Open", "aurora-postgresql16")]).expect("Db", Unknown, false).says("may not fit");
    plan(&unpinned, &[("Description: c", "Description: d")]).expect("Db", InPlace, true);
}

#[test]
fn a_member_is_made_only_with_its_clusters_engine() {
    let with = |engine| edited(CLUSTER, &[("!Ref Db,", &format!("!Ref Db, Engine: {engine},"))]);
    let old = with("aurora-postgresql");
    plan_with(&old, &with("postgres"), &[]).expect("Writer", Refused, false).says("Make them agree");
    plan_with(&old, &with("postgres").replace("Writer", "Next"), &[]).expect("Next", Refused, false);
    assert!(plan_with(&old, &with("Aurora-PostgreSQL").replace("Writer", "Next"), &[]).is_safe);
}

#[test]
fn a_serverless_member_needs_a_range_of_capacity() {
    let serverless = ("!Ref Db,", "!Ref Db, DBInstanceClass: db.serverless,");
    let range = "ServerlessV2ScalingConfiguration: { MinCapacity: 0.5, MaxCapacity: 4 }\n      Engine: ";
    plan(CLUSTER, &[serverless]).expect("Writer", Refused, false).says("ScalingConfiguration");
    assert!(plan(CLUSTER, &[serverless, ("Engine: ", range)]).is_safe);
    plan(CLUSTER, &[("Engine: ", range), ("0.5", "8")]).expect("Db", Refused, false).says("MinCapacity");
}

#[test]
fn a_global_database_takes_a_major_upgrade_as_a_whole() {
    let old = "Resources:
      Global: { Type: AWS::RDS::GlobalCluster, Properties: { EngineVersion: \"15.10\" } }
      Db: { Type: AWS::RDS::DBCluster, Properties: { GlobalClusterIdentifier: !Ref Global, EngineVersion: '15.10' } }";
    plan(old, &[MAJOR]).expect("Db", Unknown, false).says("global cluster too");
    plan(old, &[("15.10", "16.8")]).expect("Db", InPlace, true);
}

#[test]
fn a_group_that_needs_replacement_under_its_name_fails_the_database() {
    let named = edited(CLUSTER, &[("Description: c", "Description: c, DBClusterParameterGroupName: shop")]);
    plan(&named, &[("Description: c", "Description: d")]).expect("Db", Refused, false).says("keeps its name");
}

#[test]
fn a_member_may_drop_its_version_but_not_raise_it() {
    let twice = edited(CLUSTER, &[("!Ref Members }", "!Ref Members, EngineVersion: '15.10' }")]);
    plan(&twice, &[("15.10", "15.12")]).expect("Writer", Refused, false).says("holdfast adopt");
    plan(&twice, &[("'15.10'\n", "'15.12'\n")]).expect("Writer", Unchanged, true);
    plan_with(&twice, CLUSTER, &[]).expect("Writer", InPlace, true);
    plan_with(CLUSTER, &twice, &[]).expect("Writer", Unknown, false);
}

#[test]
fn replicas_upgrade_in_the_order_that_their_engine_wants() {
    let replica = "  Replica:\n    Type: AWS::RDS::DBInstance\n    Properties:\n      Engine: postgres\n      \
                   SourceDBInstanceIdentifier: !Ref Db\n      EngineVersion: \"15.10\"\n";
    let old = format!("{INSTANCE}{replica}");
    plan(&old, &[("15.10", "15.12")]).expect("Db", Refused, false).says("replica Replica upgraded first");
    let ahead = edited(&old, &[("\"15.10\"", "\"15.12\"")]);
    assert!(plan_with(&old, &ahead, &[]).is_safe && plan(&ahead, &[("15.10", "15.12")]).is_safe);
    assert!(plan(&old, &[MAJOR, CONSENT]).is_safe);
    plan(&old, &[("\"15.10\"", "'16.8'"), CONSENT]).expect("Replica", Refused, false).says("only with its source");
}

#[test]
fn settings_of_an_instance_that_rds_refuses_or_that_cost_data() {
    for (from, to, verdict, is_safe) in [
        ("Storage: 100", "Storage: 50", Refused, false),
        ("Storage: 100", "Storage: 105", Unknown, false),
        ("Storage: 100", "Storage: 110", InPlace, true),
        ("Port: 5432", "MaxAllocatedStorage: 50", Refused, false),
        ("Port: 5432", "MaxAllocatedStorage: 500", InPlace, true),
        ("Port: 5432", "StorageType: io2", Refused, false),
        ("Port: 5432", "StorageType: io2\n      Iops: 3000", InPlace, true),
        ("Port: 5432", "StorageType: gp3\n      Iops: 3000", Refused, false),
        ("Storage: 100", "Storage: 400\n      StorageType: gp3\n      Iops: 12000", InPlace, true),
        ("Period: 7", "Period: 0", InPlace, false),
        ("Period: 7", "Period: !Ref Open", Unknown, false),
        ("Period: 7", "Period: 35", InPlace, true),
        ("Period: 7", "Period: 90", Refused, false),
        ("Password: true", "Password: false", Refused, false),
        ("ManageMasterUserPassword: true", "MasterUserPassword: !Ref Open", InPlace, true),
        ("Port: 5432", "MasterUserPassword: long-enough", Refused, false),
        ("Port: 5432", "EngineLifecycleSupport: open-source-rds-extended-support-disabled", Unknown, false),
    ] {
        plan(INSTANCE, &[(from, to)]).expect("Db", verdict, is_safe);
    }
    for property in ["BackupRetentionPeriod: 0", "BacktrackWindow: 3600"] {
        plan(CLUSTER, &[("Engine: ", &format!("{property}\n      Engine: "))]).expect("Db", Refused, false);
    }
}

#[test]
fn an_instance_is_replaced_only_where_its_handler_says_so() {
    for (old, new, verdict) in [
        ("MultiAZ: false", "MultiAZ: true", InPlace),
        ("AutoMinorVersionUpgrade: true", "AutoMinorVersionUpgrade: false", InPlace),
        ("PreferredMaintenanceWindow: a", "PreferredMaintenanceWindow: b", InPlace),
        ("StorageType: gp2", "StorageType: gp3", InPlace),
        ("AvailabilityZone: a", "MultiAZ: true", InPlace),
        ("AvailabilityZone: a", "MultiAZ: 'False'", Replace),
        ("AvailabilityZone: a", "AvailabilityZone: b", Replace),
        ("PerformanceInsightsKMSKeyId: ''", "PerformanceInsightsKMSKeyId: k", InPlace),
        ("PerformanceInsightsKMSKeyId: k", "", Replace),
        ("DBSnapshotIdentifier: monday", "DBSnapshotIdentifier: ''", InPlace),
        ("DBSnapshotIdentifier: monday", "DBSnapshotIdentifier: tuesday", Replace),
        ("UseLatestRestorableTime: true", "UseLatestRestorableTime: 'False'", InPlace),
        ("DBName: a", "DBName: b", Replace),
        ("", "DBInstanceIdentifier: shop", Replace),
    ] {
        plan_with(&instance_with(old, ""), &instance_with(new, ""), &[]).expect("Db", verdict, verdict == InPlace);
    }
}

#[test]
fn a_domain_takes_one_upgrade_at_a_time() {
    for (from, to, verdict) in [
        ("OpenSearch_2.9", "OpenSearch_2.11", InPlace),
        ("OpenSearch_2.11", "OpenSearch_2.9", Refused),
        ("OpenSearch_1.3", "OpenSearch_2.19", InPlace),
        ("OpenSearch_1.2", "OpenSearch_2.19", Refused),
        ("OpenSearch_2.11", "OpenSearch_3.1", Refused),
        ("OpenSearch_2.19", "OpenSearch_3.1", InPlace),
        ("Elasticsearch_7.10", "OpenSearch_1.3", InPlace),
        ("Elasticsearch_7.10", "OpenSearch_2.11", Refused),
        ("Elasticsearch_6.7", "Elasticsearch_7.10", Refused),
        ("OpenSearch_2.11", "Opensearch 2.19", Unknown),
    ] {
        let on = |version| edited(DOMAIN, &[("OpenSearch_2.11", version)]);
        plan_with(&on(from), &on(to), &[]).expect("Db", verdict, verdict == InPlace);
    }
}

#[test]
fn only_true_turns_a_domains_update_policy_on() {
    for (flag, verdict) in [("'True'", InPlace), ("'False'", Replace), ("'FALSE'", Replace), ("'maybe'", Unknown)] {
        let policy = format!("Upgrade: {flag}");
        plan(DOMAIN, &[("2.11", "2.19"), ("Upgrade: true", &policy)]).expect("Db", verdict, verdict == InPlace);
    }
}

#[test]
fn a_domain_keeps_its_key_and_what_it_cannot_turn_off() {
    let key = ("{ Enabled: true }", "{ Enabled: true, KmsKeyId: k }");
    plan(DOMAIN, &[key]).expect("Db", Replace, false).says("KmsKeyId");
    let plain = edited(DOMAIN, &[("EncryptionAtRestOptions: { Enabled: true }", "")]);
    plan_with(&plain, &edited(DOMAIN, &[key]), &[]).expect("Db", InPlace, true);
    plan(DOMAIN, &[("Enabled: True", "Enabled: false")]).expect("Db", Refused, false);
    plan(DOMAIN, &[("dualstack", "ipv4")]).expect("Db", Refused, false);
}
