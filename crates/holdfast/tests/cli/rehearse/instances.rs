//! Rehearsals of a standalone instance, on a point-in-time restore.

use holdfast_commands::rehearse::Afterwards::{Keep, Remove};
use holdfast_commands::rehearse::HopResult::{Failed, Upgraded};
use holdfast_commands::rehearse::{Disposal, Error, Method};
use holdfast_sim::{StackStatus, UpgradeFailure};

use super::results;
use super::stage::Stage;
use crate::shop::deployment;

/// `more` holds further properties, each followed by a comma.
fn instance(engine: &str, version: &str, more: &str) -> String {
    format!(
        "Resources:
  Old: {{ Type: AWS::RDS::DBParameterGroup, Properties: {{ DBParameterGroupName: old, Description: d, Family: postgres14 }} }}
  New: {{ Type: AWS::RDS::DBParameterGroup, Properties: {{ DBParameterGroupName: new, Description: d, Family: postgres17 }} }}
  Database:
    Type: Custom::RdsInstance
    Properties: {{ ServiceToken: !ImportValue HoldfastServiceToken, DBInstanceIdentifier: orders, {more}
      Engine: {engine}, EngineVersion: '{version}', AllowMajorVersionUpgrade: true, DBInstanceClass: db.m6g.large,
      AllocatedStorage: 100, MasterUsername: app, MasterUserPassword: correct-horse }}
"
    )
}

#[test]
fn the_copy_has_the_sources_data_and_network_and_ends_on_the_new_group() {
    let rest = "DBSubnetGroupName: private, VPCSecurityGroups: [sg-1], Port: 6543, StorageType: gp3, MultiAZ: true, \
        DeletionProtection: true, Replicas: [{ Name: a, DBInstanceClass: db.m6g.large }],";
    let mut stage = Stage::with(&instance("postgres", "14.18", &format!("DBParameterGroupName: !Ref Old, {rest}")));
    let report =
        stage.rehearse(&instance("postgres", "17.6", &format!("DBParameterGroupName: !Ref New, {rest}")), Keep, &[]);
    assert!(report.is_success() && report.notes[0].contains("no replicas"), "{report:#?}");
    assert_eq!((report.proposal.method, results(&report)), (Method::Restore, vec![Upgraded]));

    let rds = stage.simulation.cloud().account.rds.clone();
    let [source, copy] = ["orders", &report.proposal.clone].map(|name| rds.standalone(name).unwrap());
    assert_eq!((copy.data, copy.version.name(), &*copy.instance.parameter_group), (source.data, "17.6", "new"));
    let restore = &stage.writes("RestoreDBInstanceToPointInTime")[0];
    let sent = ["DBSubnetGroupName", "Port", "DBParameterGroupName", "MultiAZ"].map(|key| &restore[key]);
    assert_eq!(sent, ["private", "6543", "old", "false"]);
    assert!(restore["VpcSecurityGroupIds"].to_string().contains("sg-1"), "{restore}");

    assert_eq!(stage.discard(), Some(Disposal::Removed { kept_snapshots: Vec::new() }));
    stage.assert_nothing_is_left();
}

#[test]
fn a_route_of_two_hops_waits_for_no_maintenance_window() {
    let rest = "Interruptions: MaintenanceWindow, PreferredMaintenanceWindow: 'sun:03:00-sun:03:30', \
        Replicas: [{ Name: a, DBInstanceClass: db.m6g.large }],";
    let mut stage = Stage::with(&instance("mysql", "5.7.44", rest));
    let began = stage.simulation.cloud().account.now;
    let report = stage.rehearse(&instance("mysql", "8.4.6", rest), Remove, &[]);
    assert_eq!(results(&report), [Upgraded, Upgraded], "{report:#?}");
    assert!(stage.simulation.cloud().account.now.duration_since(began).unwrap().as_secs() < 3 * 3600);
    stage.assert_nothing_is_left();
}

#[test]
fn a_blocked_upgrade_of_mysql_gives_its_compatibility_log() {
    let mut stage = Stage::with(&instance("mysql", "8.0.42", ""));
    stage.simulation.cloud().fail_next_upgrade(UpgradeFailure::Precheck("Prepared XA transactions".into()));
    let report = stage.rehearse(&instance("mysql", "8.4.6", ""), Remove, &[]);
    assert_eq!(results(&report), [Failed], "{report:#?}");
    let mut of_the_log = report.findings.iter().filter(|it| it.log == "PrePatchCompatibility.log");
    assert!(of_the_log.any(|it| it.text == "Prepared XA transactions"), "{report:#?}");
    stage.assert_nothing_is_left();
}

#[test]
fn an_interruption_leaves_nothing() {
    for minute in [0, 2, 12, 20] {
        let mut stage = Stage::with(&instance("postgres", "14.18", ""));
        stage.rehearse(&instance("postgres", "17.6", ""), Remove, &[minute]);
        stage.assert_nothing_is_left();
    }
}

#[test]
fn an_instance_without_backups_cannot_be_restored() {
    let [old, new] = ["8.0.42", "8.4.6"].map(|version| instance("mysql", version, "BackupRetentionPeriod: 0,"));
    assert!(matches!(Stage::with(&old).prepare(&new), Err(Error::NoBackups(_))));
}

#[test]
fn a_held_green_is_offered_in_place_of_a_rehearsal() {
    let hold = "UpgradeStrategy: BlueGreen, Switchover: Hold,";
    let [old, new] = ["8.0.42", "8.4.6"].map(|version| instance("mysql", version, hold));
    let mut stage = Stage::with(&old);
    assert_eq!(stage.simulation.deploy(deployment(&new)), Ok(StackStatus::UpdateComplete));
    let message = stage.prepare(&new).unwrap_err().to_string();
    assert!(
        message.starts_with("a green of orders waits for its switchover\nTest against it at orders-green"),
        "{message}"
    );
}
