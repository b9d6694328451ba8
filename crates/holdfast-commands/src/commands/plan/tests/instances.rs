//! Holdfast's standalone instances.

use super::super::Survivor;
use super::super::Verdict::{Create, Delete, InPlace, Refused, Replace, Retain, Unchanged, Unknown};
use super::{Entry, edited, plan, plan_with};

const BILLING: &str = "
Parameters:
  Open: { Type: String }
Resources:
  Key: { Type: AWS::KMS::Key, DeletionPolicy: Retain }
  Options:
    Type: AWS::RDS::OptionGroup
    Properties: { OptionGroupDescription: d, EngineName: mysql, MajorEngineVersion: '8.0' }
  Group:
    Type: AWS::RDS::DBParameterGroup
    Properties: { Description: d, Family: mysql8.0, Parameters: { max_connections: 100 } }
  Billing:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBInstanceIdentifier: billing
      Engine: mysql
      EngineVersion: '8.0.39'
      DBInstanceClass: db.m7g.large
      AllocatedStorage: 200
      MasterUsername: app
      MasterUserPassword: '{{resolve:secretsmanager:billing}}'
      Port: 3306
      Replicas: [{ Name: reports, DBInstanceClass: db.m7g.large }]
";
const MINOR: (&str, &str) = ("8.0.39", "8.0.42");
const MAJOR: (&str, &str) = ("'8.0.39'", "'8.4.5'\n      AllowMajorVersionUpgrade: true");
const GREEN: &str = "UpgradeStrategy: BlueGreen\n      Switchover: Automatic";
const ENCRYPT: (&str, &str) = ("Engine: mysql", "Engine: mysql\n      StorageEncrypted: true");
const WITH_KEY: (&str, &str) = ("Engine: mysql", "Engine: mysql\n      KmsKeyId: !GetAtt Key.Arn");

fn with(property: &str) -> String {
    edited(BILLING, &[("Port: 3306", property)])
}

fn steps(entry: &Entry) -> Vec<&str> {
    entry.steps.iter().map(|step| step.action.as_str()).collect()
}

#[test]
fn a_new_instance_hands_its_password_to_rds_once_its_replica_is_built() {
    let managed = ("MasterUserPassword: '{{resolve:secretsmanager:billing}}'", "ManageMasterUserPassword: true");
    let report = plan_with("Resources: { Topic: { Type: AWS::SNS::Topic } }", &edited(BILLING, &[managed]), &[]);
    let steps = steps(report.expect("Billing", Create, true));
    assert!(matches!(steps[..], [_, _, last] if last.contains("ManageMasterUserPassword")), "{steps:?}");
}

#[test]
fn a_replica_is_upgraded_before_its_source() {
    assert_eq!(
        steps(plan(BILLING, &[MINOR]).expect("Billing", InPlace, true)),
        [
            "take the snapshot billing-before-upgrade-<id>",
            "upgrade the replica billing-reports from 8.0.39 to 8.0.42",
            "upgrade billing from 8.0.39 to 8.0.42",
        ]
    );
}

#[test]
fn a_native_replica_blocks_an_upgrade_unless_it_is_ahead() {
    let old = format!(
        "{BILLING}  Copy: {{ Type: AWS::RDS::DBInstance, Properties: {{ SourceDBInstanceIdentifier: !Ref Billing }} }}"
    );
    plan(&old, &[MINOR]).expect("Billing", Refused, false).says("The replica copy must be on 8.0.42");
    let ahead = edited(&old, &[("!Ref Billing", "!Ref Billing, EngineVersion: '8.0.42'")]);
    plan(&ahead, &[MINOR]).expect("Billing", InPlace, true);
}

#[test]
fn an_option_group_is_followed_to_its_major_version() {
    let old = with("OptionGroupName: !Ref Options");
    plan(&old, &[MAJOR]).expect("Billing", Refused, false).says("needs mysql8.4");
    plan(&old, &[MAJOR, ("'8.0' }", "'8.4' }")]).expect("Billing", InPlace, true).says("Options is made in the");
}

#[test]
fn storage_grows_in_place_and_shrinks_on_a_green() {
    plan(BILLING, &[("200", "300")]).expect("Billing", InPlace, true);
    plan(BILLING, &[("200", "100")]).expect("Billing", Refused, false).says("BlueGreen");
    plan(BILLING, &[("200", "!Ref Open")]).expect("Billing", Unknown, false).says("--parameter Open=");
    let report = plan(&with(GREEN), &[("200", "100")]);
    assert!(steps(report.expect("Billing", InPlace, true))[1].ends_with("with 100 GiB of storage"), "{report:#?}");
    assert!(report.resources[0].assumptions.iter().any(|it| it.contains("fits in 100 GiB")), "{report:#?}");
}

#[test]
fn provisioned_storage_has_a_least_size() {
    let io1 = with(&format!("{GREEN}\n      StorageType: io1\n      Iops: 3000"));
    plan(&io1, &[("200", "100")]).expect("Billing", InPlace, true);
    plan(&io1, &[("200", "75")]).expect("Billing", Refused, false).says("too small for io1");
}

#[test]
fn a_new_ceiling_follows_the_switchover_to_a_smaller_green() {
    let report = plan(&with(GREEN), &[("200", "100\n      MaxAllocatedStorage: 150")]);
    let steps = steps(report.expect("Billing", InPlace, true));
    assert_eq!(steps.last(), Some(&"modify billing, setting MaxAllocatedStorage to 150"), "{steps:?}");
}

#[test]
fn a_green_encrypts_with_a_key_that_outlasts_a_rollback() {
    plan(BILLING, &[ENCRYPT]).expect("Billing", Refused, false).says("BlueGreen");
    let report = plan(&with(GREEN), &[ENCRYPT, WITH_KEY]);
    assert_eq!(steps(report.expect("Billing", InPlace, true))[1], "build a green instance, encrypted with <Key>");
    let fleeting = ("Policy: Retain", "Policy: RetainExceptOnCreate");
    plan(&with(GREEN), &[ENCRYPT, WITH_KEY, fleeting]).expect("Billing", Refused, false).says("by a rollback");
}

#[test]
fn a_green_that_encrypts_may_wait_behind_a_template_that_holds() {
    let held = edited(&with(GREEN), &[ENCRYPT, ("Automatic", "Hold")]);
    assert_eq!(
        steps(plan(&held, &[("r: Hold", "r: Automatic")]).expect("Billing", InPlace, true)),
        ["switch over to green"]
    );
    plan(&held, &[("Encrypted: true", "Encrypted: false")]).expect("Billing", Unknown, false).says("removes the green");
}

#[test]
fn an_instance_that_leaves_is_kept_unless_on_delete_says_otherwise() {
    let removal = |old: &str| plan_with(old, "Resources: {}", &[]);
    removal(BILLING).expect("Billing", Retain, true);
    for (how, survivor) in [("Snapshot", Survivor::Snapshot), ("Delete", Survivor::Nothing)] {
        let report = removal(&with(&format!("OnDelete: {how}")));
        let entry = report.expect("Billing", Delete, false);
        assert_eq!((entry.survivor, steps(entry)[0]), (Some(survivor), "remove the replica billing-reports"));
    }
}

#[test]
fn only_an_instance_with_data_of_its_own_may_have_been_renamed() {
    let old = |more| format!("Resources: {{ Old: {{ Type: AWS::RDS::DBInstance, Properties: {{ {more} }} }} }}");
    plan_with(&old("Engine: mysql"), BILLING, &[]).expect("Billing", Refused, false).says("If this is a rename");
    plan_with(&old("DBClusterIdentifier: shop"), BILLING, &[]).expect("Billing", Create, true);
    let replica = old("SourceDBInstanceIdentifier: other, DBInstanceIdentifier: billing");
    plan_with(&replica, &with("Adopt: true"), &[]).expect("Billing", Refused, false).says("a member or a replica");
}

#[test]
fn a_new_reboot_token_applies_an_edited_group() {
    let old = with("DBParameterGroupName: !Ref Group\n      RebootToken: first");
    plan(&old, &[("100", "150")]).expect("Billing", Unchanged, true).says("only if RebootToken gets a new value");
    let report = plan(&old, &[("100", "150"), ("first", "second")]);
    assert_eq!(
        steps(report.expect("Billing", InPlace, true).says("since RebootToken changes")),
        ["reboot the replica billing-reports", "reboot billing"]
    );
}

#[test]
fn an_interruption_names_the_window_that_it_waits_for() {
    let old = with("Interruptions: MaintenanceWindow\n      PreferredMaintenanceWindow: sun:03:00-sun:04:00");
    plan(&old, &[MINOR]).expect("Billing", InPlace, true).says("sun:03:00-sun:04:00 UTC");
}

const NATIVE: &str = "
Resources:
  Db:
    Type: AWS::RDS::DBInstance
    DeletionPolicy: Retain
    Properties: { Engine: postgres, EngineVersion: '16.4', DBInstanceClass: db.m7g.large, AllocatedStorage: 50 }
  Copy:
    Type: AWS::RDS::DBInstance
    DeletionPolicy: Retain
    Properties: { SourceDBInstanceIdentifier: !Ref Db, DBInstanceClass: db.m7g.large }
";

#[test]
fn both_steps_of_an_adoption_with_a_replica_are_safe() {
    let twin = "
  DbHoldfast:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Adopt: true
      DBInstanceIdentifier: !Ref Db
      Engine: postgres
      EngineVersion: '16.4'
      DBInstanceClass: db.m7g.large
      AllocatedStorage: 50
      Replicas: [{ Name: Copy, DBInstanceIdentifier: !Ref Copy, DBInstanceClass: db.m7g.large }]";
    let reader = |address| {
        format!("\n  Reader: {{ Type: AWS::RDS::DBCluster, Properties: {{ DatabaseName: !GetAtt {address} }} }}")
    };
    let native = format!("{NATIVE}{}", reader("Copy.Endpoint.Address"));
    let first = format!("{native}{twin}");
    let report = plan_with(&native, &first, &[]);
    assert!(report.is_safe, "{report:#?}");
    report.expect("DbHoldfast", Create, true);
    for resource in ["Db", "Copy"] {
        let kept = format!("  {resource}:\n    Type: AWS::RDS::DBInstance\n    DeletionPolicy: Retain");
        let unretained = edited(&first, &[(&kept, kept.trim_end_matches("DeletionPolicy: Retain"))]);
        plan_with(&native, &unretained, &[]).expect("DbHoldfast", Refused, false).says(&format!("Keep {resource}"));
    }

    let alone = edited(
        twin,
        &[("Adopt: true", ""), ("DBInstanceIdentifier: !Ref Db", ""), ("DBInstanceIdentifier: !Ref Copy, ", "")],
    );
    let second = format!("Resources:{alone}{}", reader("DbHoldfast.Replicas.Copy.Endpoint.Address"));
    let report = plan_with(&first, &second, &[]);
    assert!(report.is_safe, "{report:#?}");
    report.expect("Db", Retain, true).says("Holdfast has adopted it");
    report.expect("Copy", Retain, true);
    report.expect("Reader", Unchanged, true);
    assert_eq!(steps(report.expect("DbHoldfast", Unchanged, true)), [""; 0]);
}

#[test]
fn a_native_replacement_for_encryption_names_the_way_that_keeps_the_data() {
    let encrypt = ("Storage: 50", "Storage: 50, StorageEncrypted: true");
    plan(NATIVE, &[encrypt]).expect("Db", Replace, false).says("UpgradeStrategy: BlueGreen");
    let (encrypted, oracle) = (edited(NATIVE, &[encrypt]), edited(NATIVE, &[("postgres", "oracle-ee")]));
    for report in [plan_with(&encrypted, NATIVE, &[]), plan(&oracle, &[encrypt])] {
        assert_eq!(report.expect("Db", Replace, false).notes, [""; 0]);
    }
}

#[test]
fn a_restore_by_resource_id_says_that_it_assumes_the_backups_and_their_key() {
    let restored =
        edited(BILLING, &[("MasterUsername: app", "SourceDbiResourceId: db-ABC\n      UseLatestRestorableTime: true")]);
    let report = plan_with("Resources: { Topic: { Type: AWS::SNS::Topic } }", &restored, &[]);
    let assumptions = &report.expect("Billing", Create, true).assumptions;
    for words in ["backups that SourceDbiResourceId names", "KMS key of its source"] {
        assert!(assumptions.iter().any(|it| it.contains(words)), "{assumptions:?}");
    }
}
