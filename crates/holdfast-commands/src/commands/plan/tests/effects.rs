//! Outages, and what does not happen, in deployments that are safe.

use super::super::Verdict::{Delete, InPlace, Refused, Replace, Unchanged};
use super::{Entry, edited, plan};

const NATIVE: &str = "
Resources:
  Group: { Type: AWS::RDS::DBClusterParameterGroup, Properties: { Parameters: { max_connections: 100 } } }
  Db:
    Type: AWS::RDS::DBCluster
    Properties:
      Engine: aurora-postgresql
      EngineVersion: '15.10'
      DBClusterParameterGroupName: !Ref Group
      ReplicationSourceIdentifier: legacy
";
const WRITER: &str = "  A:
    Type: AWS::RDS::DBInstance
    Properties: { DBClusterIdentifier: !Ref Db, DBInstanceIdentifier: shop-a, DBInstanceClass: db.r6g.large }
";
const DOMAIN: &str = "
Resources:
  Db:
    Type: AWS::OpenSearchService::Domain
    Properties:
      DomainName: logs
      EngineVersion: OpenSearch_2.11
      ClusterConfig: { InstanceType: r6g.large.search, InstanceCount: 2, DedicatedMasterEnabled: true }
      EBSOptions: { EBSEnabled: true, VolumeType: gp3, VolumeSize: 20 }
";

fn reader() -> String {
    edited(WRITER, &[("  A:", "  B:"), ("shop-a", "shop-b")])
}

fn shop() -> String {
    [NATIVE, WRITER, &reader()].concat()
}

/// The template with Holdfast's type in place of a native one.
fn as_holdfast(template: &str, native: &str, own: &str) -> String {
    let declared = format!("Type: {own}\n    Properties:\n      ServiceToken: t");
    edited(template, &[(&format!("Type: {native}\n    Properties:"), &declared)])
}

fn both_clusters() -> [String; 2] {
    [NATIVE.into(), as_holdfast(NATIVE, "AWS::RDS::DBCluster", "Custom::RdsCluster")]
}

fn mentions(entry: &Entry, phrase: &str) -> bool {
    entry.notes.iter().any(|note| note.contains(phrase))
}

#[test]
fn an_outage_is_said_when_no_member_keeps_running() {
    assert!(!mentions(plan(&shop(), &[("shop-a", "shop-1")]).expect("A", Replace, true), "interrupts"));
    plan(&shop(), &[("shop-", "db-")]).expect("A", Replace, true).says("Every member of Db is replaced");
    plan(&shop(), &[("  A:", "  C:"), ("  B:", "  D:"), ("shop-", "db-")])
        .expect("A", Delete, true)
        .says("Every member");
    assert!(!mentions(plan(&shop(), &[(WRITER, "")]).expect("A", Delete, true), "outage"));
    plan(&shop(), &[(WRITER, ""), (&reader(), "")]).expect("B", Delete, true).says("left without a member");
}

#[test]
fn a_member_that_is_renamed_under_its_name_fails() {
    let report = plan(&shop(), &[("  A:", "  C:")]);
    report.expect("C", Refused, false).says("name is taken");
}

#[test]
fn a_restart_is_said_unless_it_is_deferred() {
    let larger = ("r6g.large", "r6g.xlarge");
    plan(&shop(), &[larger]).expect("A", InPlace, true).says("DBInstanceClass restarts it");
    let deferring = edited(&shop(), &[("shop-a", "shop-a, ApplyImmediately: false")]);
    let report = plan(&deferring, &[larger, ("15.10", "15.12")]);
    assert!(!mentions(report.expect("A", InPlace, true).says("maintenance window"), "restarts"));
    report.expect("Db", InPlace, true).says("upgrades at once");
}

#[test]
fn a_cluster_is_not_promoted_by_dropping_its_source_but_an_instance_is() {
    for (template, verdict) in both_clusters().into_iter().zip([InPlace, Unchanged]) {
        let report = plan(&template, &[("ReplicationSourceIdentifier: legacy", "")]);
        report.expect("Db", verdict, true).says("does not promote");
    }
    let replica = "Resources: { Db: { Type: AWS::RDS::DBInstance, Properties: { SourceDBInstanceIdentifier: main } } }";
    plan(replica, &[("SourceDBInstanceIdentifier: main", "")]).expect("Db", InPlace, true).says("promotes the replica");
}

#[test]
fn an_edited_parameter_shows_on_its_database_and_waits_for_a_reboot() {
    for template in both_clusters() {
        let report = plan(&template, &[("100", "200")]);
        let entry = report.expect("Db", Unchanged, true).says("waits for a reboot");
        assert_eq!(entry.changes[0].property, "Group.Parameters.max_connections");
    }
    plan(NATIVE, &[("!Ref Group", "other")]).expect("Db", InPlace, true).says("until each member is rebooted");
    let idle = ("Engine: ", "DBInstanceParameterGroupName: tuned\n      Engine: ");
    plan(NATIVE, &[idle]).expect("Db", InPlace, true).says("only in a major upgrade");
}

#[test]
fn a_domain_says_which_changes_start_a_blue_green() {
    let own = as_holdfast(DOMAIN, "AWS::OpenSearchService::Domain", "Custom::OpenSearchDomain");
    for template in [DOMAIN, &own] {
        for (from, to, moves) in [
            ("r6g.large", "r6g.xlarge", true),
            ("Count: 2", "Count: 4", false),
            ("MasterEnabled: true", "MasterEnabled: false", true),
            ("Size: 20", "Size: 40", false),
            ("Size: 20", "Size: 10", true),
            ("gp3", "gp2", true),
            ("DomainName: logs", "DomainName: logs\n      Tags: [{ Key: a, Value: b }]", false),
        ] {
            let report = plan(template, &[(from, to)]);
            assert_eq!(mentions(report.expect("Db", InPlace, true), "blue/green"), moves, "{to}");
        }
    }
}
