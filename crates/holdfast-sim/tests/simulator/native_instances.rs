//! Native standalone instances, their replicas and their option groups.

use holdfast_sim::{Deployment, Holder, Simulation, StackStatus, Standalone};
use holdfast_template::Template;

use crate::idle_simulation;

const SOURCE: &str = "
Resources:
  Options:
    Type: AWS::RDS::OptionGroup
    Properties: { EngineName: mysql, MajorEngineVersion: '8.0', OptionGroupDescription: Shop }
  Database:
    Type: AWS::RDS::DBInstance
    Properties:
      DBInstanceIdentifier: db
      Engine: mysql
      EngineVersion: 8.0.39
      DBInstanceClass: db.m6g.large
      AllocatedStorage: '100'
      MaxAllocatedStorage: 500
      Port: '3306'
      EnableCloudwatchLogsExports: [error]
      OptionGroupName: !Ref Options
      MasterUsername: app
      MasterUserPassword: password
";

const REPLICA: &str = "
  Parameters: { Type: AWS::RDS::DBParameterGroup, Properties: { Family: mysql8.0, Description: Reports } }
  Replica:
    Type: AWS::RDS::DBInstance
    Properties:
      DBInstanceIdentifier: reports
      DBInstanceClass: db.t4g.small
      DBParameterGroupName: !Ref Parameters
      SourceDBInstanceIdentifier: !Ref Database
";

fn deploy(simulation: &mut Simulation, template: &str) -> StackStatus {
    simulation.deploy(Deployment::new("shop", Template::parse(template).unwrap())).unwrap()
}

fn created(template: &str) -> Simulation {
    let mut simulation = idle_simulation();
    assert_eq!(deploy(&mut simulation, template), StackStatus::CreateComplete);
    simulation
}

fn live(simulation: &Simulation, id: &str) -> Standalone {
    simulation.cloud().account.rds.standalone(id).unwrap().clone()
}

#[test]
fn an_instance_is_changed_in_place() {
    let mut simulation = created(SOURCE);
    let edits = [("8.0.39", "8.0.43"), ("'100'", "'200'"), ("3306", "3307"), ("error", "audit"), ("Max", "# Max")];
    let edited = edits.iter().fold(SOURCE.to_owned(), |template, (from, to)| template.replace(from, to));
    assert_eq!(deploy(&mut simulation, &edited), StackStatus::UpdateComplete);
    let Standalone { version, storage, instance, .. } = live(&simulation, "db");
    assert_eq!((version.name(), storage.size, storage.limit), ("8.0.43", 200, None));
    assert_eq!(instance.fields["EnabledCloudwatchLogsExports"].to_string(), r#"["audit"]"#);
    assert_eq!(
        simulation.cloud().account.stack("shop").unwrap().resources["Database"].attributes["Endpoint.Port"],
        "3307"
    );
}

#[test]
fn a_replica_gets_its_parameter_group_afterwards_and_is_promoted_when_its_source_is_dropped() {
    let template = [SOURCE, REPLICA].concat();
    let mut simulation = created(&template);
    let replica = live(&simulation, "reports");
    assert!(replica.replication.is_some() && !replica.instance.awaits_reboot_for_own_group);
    assert!(replica.instance.parameter_group.starts_with("shop-parameters-"));
    assert_eq!(deploy(&mut simulation, &template.replace("SourceDB", "# SourceDB")), StackStatus::UpdateComplete);
    assert!(live(&simulation, "reports").replication.is_none());
}

#[test]
fn cloudformation_upgrades_the_source_first_which_rds_refuses() {
    let template = format!("{SOURCE}{REPLICA}      EngineVersion: 8.0.39");
    let mut simulation = created(&template);
    assert_eq!(deploy(&mut simulation, &template.replace("8.0.39", "8.0.43")), StackStatus::UpdateRollbackComplete);
    let calls = &simulation.cloud().record.calls;
    assert!(calls.iter().flat_map(|served| &served.error).any(|error| error.code == "DBUpgradeDependencyFailure"));
}

#[test]
fn the_final_snapshot_of_the_source_keeps_its_option_group_from_being_deleted() {
    let mut simulation = created(&[SOURCE, REPLICA].concat());
    let data = live(&simulation, "db").data;
    assert_eq!(simulation.delete("shop"), Ok(StackStatus::DeleteFailed));
    let account = &simulation.cloud().account;
    assert!(matches!(account.holders(data)[..], [Holder::Snapshot(_)]));
    assert_eq!((account.rds.instances().count(), account.rds.option_groups().count()), (0, 1));
}
