//! What CloudFormation's own types do to data.

use holdfast_sim::{Data, Deployment, Holder, Simulation, StackStatus};
use holdfast_template::Template;

use crate::idle_simulation;

const CLUSTER: &str = "
Resources:
  Key: { Type: AWS::KMS::Key, Properties: { Enabled: true } }
  Database:
    Type: AWS::RDS::DBCluster
    UpdateReplacePolicy: Delete
    Properties:
      Engine: aurora-postgresql
      EngineVersion: '16.4'
      DatabaseName: shop
      MasterUsername: app
      ManageMasterUserPassword: true
      StorageEncrypted: true
      KmsKeyId: !Ref Key
";

const WRITER: &str = "
  Writer:
    Type: AWS::RDS::DBInstance
    Properties: { DBClusterIdentifier: !Ref Database, Engine: aurora-postgresql, DBInstanceClass: db.r6g.large }
";

const DOMAIN: &str = "
Resources:
  Database:
    Type: AWS::OpenSearchService::Domain
    UpdatePolicy: { EnableVersionUpgrade: true }
    Properties: { EngineVersion: OpenSearch_2.17, EBSOptions: { EBSEnabled: true, VolumeSize: 10 } }
";

fn deployment(stack: &str, template: &str) -> Deployment {
    Deployment::new(stack, Template::parse(template).unwrap())
}

/// The simulation after the stack's creation, and the data of its one database.
fn created(template: &str) -> (Simulation, Data) {
    let mut simulation = idle_simulation();
    assert_eq!(simulation.deploy(deployment("shop", template)), Ok(StackStatus::CreateComplete));
    let account = simulation.cloud().account.clone();
    let data = (account.rds.clusters().map(|it| it.data))
        .chain(account.domains.values().map(|it| it.data))
        .chain(account.opaque_databases.iter().map(|it| it.data));
    (simulation, Vec::from_iter(data)[0])
}

/// The status after an update in which `from` becomes `to`, and what then holds the first data.
fn edited(template: &str, from: &str, to: &str) -> (StackStatus, Vec<Holder>) {
    let (mut simulation, data) = created(template);
    let status = simulation.deploy(deployment("shop", &template.replace(from, to))).unwrap();
    (status, simulation.cloud().account.holders(data))
}

#[test]
fn the_replace_policy_decides_what_is_left_of_a_replaced_database() {
    let instance = CLUSTER.replace("DBCluster", "DBInstance").replace("aurora-postgresql", "postgres");
    for template in [CLUSTER, &instance.replace("DatabaseName", "DBName")] {
        let left = |policy| edited(&template.replace("Delete", policy), "Name: shop", "Name: store").1;
        assert_eq!(left("Delete"), []);
        assert!(matches!(left("Snapshot")[..], [Holder::Snapshot(_)]));
        assert!(matches!(left("Retain")[..], [Holder::Cluster(_) | Holder::Instance(_)]));
    }
}

#[test]
fn a_replacement_under_a_fixed_name_fails_and_keeps_the_data() {
    let named = format!("{CLUSTER}      DBClusterIdentifier: main");
    let kept = vec![Holder::Cluster("main".into())];
    assert_eq!(edited(&named, "Name: shop", "Name: store"), (StackStatus::UpdateRollbackComplete, kept));
}

#[test]
fn a_rollback_goes_back_to_the_replaced_cluster() {
    let (mut simulation, data) = created(CLUSTER);
    let replacing = deployment("shop", &CLUSTER.replace("Name: shop", "Name: store"));
    let status = simulation.deploy(Deployment { fail_at_the_end: true, ..replacing });
    assert_eq!(status, Ok(StackStatus::UpdateRollbackComplete));
    assert_eq!(Vec::from_iter(simulation.cloud().account.rds.clusters().map(|it| it.data)), [data]);
}

#[test]
fn a_cluster_is_upgraded_in_place_and_not_downgraded() {
    for (version, status) in [("16.8", StackStatus::UpdateComplete), ("15.10", StackStatus::UpdateRollbackComplete)] {
        let (ended, holders) = edited(&[CLUSTER, WRITER].concat(), "16.4", version);
        assert_eq!(ended, status);
        assert!(matches!(holders[..], [Holder::Cluster(_)]));
    }
}

#[test]
fn a_new_version_replaces_a_domain_unless_its_update_policy_says_otherwise() {
    assert!(matches!(edited(DOMAIN, "2.17", "2.19").1[..], [Holder::Domain(_)]));
    let without_policy = DOMAIN.replace("Upgrade: true", "Upgrade: false");
    assert_eq!(edited(&without_policy, "2.17", "2.19"), (StackStatus::UpdateComplete, vec![]));
}

#[test]
fn data_cannot_be_read_while_its_key_is_disabled() {
    let (mut simulation, data) = created(CLUSTER);
    for (enabled, holders) in [("Enabled: false", 0), ("Enabled: true", 1)] {
        simulation.deploy(deployment("shop", &CLUSTER.replace("Enabled: true", enabled))).unwrap();
        assert_eq!(simulation.cloud().account.holders(data).len(), holders);
    }
}

#[test]
fn an_export_that_is_imported_keeps_its_cluster_from_being_replaced() {
    let exporter = format!("{CLUSTER}Outputs: {{ Id: {{ Value: !Ref Database, Export: {{ Name: cluster }} }} }}");
    let (mut simulation, data) = created(&exporter);
    let importer = "Resources: { Topic: { Type: AWS::SNS::Topic, Properties: { Label: !ImportValue cluster } } }";
    simulation.deploy(deployment("web", importer)).unwrap();
    let replacing = deployment("shop", &exporter.replace("Name: shop", "Name: store"));
    assert_eq!(simulation.deploy(replacing.clone()), Ok(StackStatus::UpdateRollbackComplete));
    assert_eq!(simulation.cloud().account.holders(data).len(), 1);

    simulation.delete("web").unwrap();
    assert_eq!(simulation.deploy(replacing), Ok(StackStatus::UpdateComplete));
}
