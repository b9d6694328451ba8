//! `holdfast eject`, and its three steps on simulated AWS.

use std::collections::BTreeMap;

use holdfast_commands::adopt::adopt;
use holdfast_commands::deployed::Deployed;
use holdfast_commands::eject::{Account, Ejection, Error, eject};
use holdfast_sim::{Rejection, StackStatus};
use holdfast_template::Template;
use serde_json::{Value, json};

use crate::run::holdfast;
use crate::shop::{Shop, deployment};

/// CloudFormation chooses every name.
const NATIVE: &str = r#"
Resources:
  Orders:
    Type: AWS::RDS::DBCluster
    Properties: { Engine: aurora-postgresql, EngineVersion: "16.4", MasterUsername: shop, ManageMasterUserPassword: true }
  Writer:
    Type: AWS::RDS::DBInstance
    Properties: { DBClusterIdentifier: !Ref Orders, Engine: aurora-postgresql, DBInstanceClass: db.r6g.large }
  Billing:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: mysql
      EngineVersion: "8.0.42"
      DBInstanceClass: db.m6g.large
      AllocatedStorage: "100"
      MasterUsername: app
      MasterUserPassword: correct-horse
  Reports:
    Type: AWS::RDS::DBInstance
    Properties:
      SourceDBInstanceIdentifier: !Ref Billing
      DBInstanceClass: db.m6g.large
  Search:
    Type: AWS::OpenSearchService::Domain
    Properties: { EngineVersion: OpenSearch_2.11, EBSOptions: { EBSEnabled: true, VolumeSize: 10 } }
Outputs:
  Names: { Value: !Sub "${Orders} ${Writer} ${Billing} ${Reports} ${Search}" }
  Replica: { Value: !Ref Reports }
  Identities: { Value: !Sub "${Orders.DBClusterResourceId} ${Billing.DbiResourceId} ${Reports.DbiResourceId} ${Search.Arn}" }
  Addresses: { Value: !Sub "${Orders.Endpoint.Address} ${Billing.Endpoint.Address} ${Reports.Endpoint.Address}" }
"#;

/// Holdfast chooses the name, and would delete the instance with its resource.
const DISPOSABLE: &str = "
Resources:
  Db:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      OnDelete: Delete
      Engine: mysql
      EngineVersion: '8.0.42'
      DBInstanceClass: db.m6g.large
      AllocatedStorage: 100
      MasterUsername: app
      MasterUserPassword: correct-horse
";

impl Shop {
    fn eject(&mut self, template: &str) -> Result<Ejection, Error> {
        let stack = self.simulation.run(Deployed::load(&self.aws, "shop")).unwrap().unwrap();
        let account = self.simulation.run(Account::read(&self.aws, stack)).unwrap();
        eject(&Template::parse(template).unwrap(), &account.stack.stack.inputs, Some(&account))
    }

    fn import(&mut self, ejection: &Ejection) -> Result<(), Rejection> {
        self.simulation.import(deployment(ejection.steps[1].source()), &json!(ejection.imports))
    }

    fn leave(&mut self, ejection: &Ejection) {
        self.update(ejection.steps[0].source());
        self.import(ejection).unwrap();
        self.update(ejection.steps[2].source());
    }
}

fn outputs(shop: &Shop) -> BTreeMap<String, String> {
    shop.simulation.cloud().account.stack("shop").unwrap().outputs.clone()
}

/// The type and the physical id, by logical id.
fn resources(shop: &Shop) -> BTreeMap<String, (String, Option<String>)> {
    let resources = shop.simulation.cloud().account.stack("shop").unwrap().resources.clone();
    resources.into_iter().map(|(logical_id, it)| (logical_id, (it.resource_type, it.physical_id))).collect()
}

fn writes(shop: &Shop) -> usize {
    shop.simulation.cloud().record.database_writes().count()
}

#[test]
fn adopt_upgrade_and_eject_end_with_the_same_databases_under_native_types() {
    let mut shop = Shop::with(NATIVE);
    let before = (outputs(&shop), resources(&shop));
    let Deployed { stack, resources: listed, .. } =
        shop.simulation.run(Deployed::load(&shop.aws, "shop")).unwrap().unwrap();
    let [first, second] = adopt(&Template::parse(NATIVE).unwrap(), &stack.inputs, Some(&listed)).unwrap().steps;
    // The replica's id leaves the template, so that only its tag tells it.
    let lines = second.source().split_inclusive('\n').filter(|line| !line.contains(&before.0["Replica"]));
    let upgraded =
        lines.collect::<String>().replace("16.4", "16.6").replace("8.0.42", "8.0.43").replace("2.11", "2.13");
    for text in [first.source(), second.source(), &upgraded] {
        shop.update(text);
    }

    let (ejection, written) = (shop.eject(&upgraded).unwrap(), writes(&shop));
    assert!(ejection.problems.is_empty() && ejection.notes.is_empty(), "{:?}", ejection.notes);
    shop.leave(&ejection);
    assert_eq!((outputs(&shop), resources(&shop)), before);
    let calls = Vec::from_iter(shop.simulation.cloud().record.database_writes().skip(written).cloned());
    assert!(calls.iter().all(|call| call.action.contains("Tags")), "{calls:#?}");

    shop.update(&ejection.steps[2].source().replace("2.13", "2.15").replace("db.r6g.large", "db.r6g.xlarge"));
    assert_eq!((outputs(&shop), resources(&shop)), before);
    let cloud = shop.simulation.cloud();
    assert_eq!(cloud.account.rds.clusters().next().unwrap().version.name(), "16.6");
    assert!(cloud.account.rds.standalones().all(|it| it.version.name() == "8.0.43"));
    assert_eq!(cloud.account.domains.values().next().unwrap().version.to_string(), "OpenSearch_2.15");
}

#[test]
fn a_step_that_is_taken_out_of_turn_fails_and_loses_nothing() {
    let mut shop = Shop::with(DISPOSABLE);
    let ejection = shop.eject(DISPOSABLE).unwrap();
    let instances = |shop: &Shop| Vec::from_iter(shop.simulation.cloud().account.rds.standalones().map(|it| it.data));
    let before = instances(&shop);

    assert_eq!(shop.import(&ejection).unwrap_err().to_string(), "an import cannot update or delete resources");
    for step in &ejection.steps[1..] {
        assert_eq!(shop.simulation.deploy(deployment(step.source())), Ok(StackStatus::UpdateRollbackComplete));
        assert_eq!(instances(&shop), before);
    }
    shop.leave(&ejection);
    assert_eq!(instances(&shop), before);
    assert_eq!(resources(&shop)["DbNative"].0, "AWS::RDS::DBInstance");
    // It still has Holdfast's tags, and must not be offered for removal.
    let leftovers = shop.status().leftovers;
    assert!(leftovers.is_empty(), "{leftovers:#?}");
}

#[test]
fn a_database_with_a_held_green_stays() {
    let held = format!("{DISPOSABLE}      UpgradeStrategy: BlueGreen\n      Switchover: Hold\n");
    let (mut shop, upgraded) = (Shop::with(&held), held.replace("8.0.42", "8.0.43"));
    shop.update(&upgraded);
    let Err(Error::NothingToMove { kept }) = shop.eject(&upgraded) else { panic!("it moves") };
    assert!(kept[0].message.starts_with("a green waits"), "{kept:?}");
}

#[test]
fn the_command_writes_four_files_and_prints_the_commands() {
    let directory = tempfile::tempdir().unwrap();
    let (template, out) = (directory.path().join("shop.yaml"), directory.path().join("way out"));
    let run = |text: &str, format| {
        std::fs::write(&template, text).unwrap();
        holdfast(&["eject", template.to_str().unwrap(), "--out", out.to_str().unwrap(), "--format", format])
    };
    let nameless = run(DISPOSABLE, "text");
    assert!(nameless.stdout.contains("Db: its name is not known; --stack"), "{}", nameless.stdout);
    assert_eq!((nameless.status, out.exists()), (Some(1), false));

    let named = format!(
        "{DISPOSABLE}      DBInstanceIdentifier: !Ref Name\nParameters: {{Name: {{Type: String, Default: db}}}}\n"
    );
    let text = run(&named, "text");
    assert_eq!((text.status, &*text.stderr), (Some(0), ""));
    insta::assert_snapshot!(text.stdout.replace(directory.path().to_str().unwrap(), "."));
    assert_eq!(std::fs::read_dir(&out).unwrap().count(), 4);
    let report: Value = serde_json::from_str(&run(&named, "json").stdout).unwrap();
    let imports: Value =
        serde_json::from_slice(&std::fs::read(report["importFile"].as_str().unwrap()).unwrap()).unwrap();
    assert_eq!(imports[0]["ResourceIdentifier"], json!({"DBInstanceIdentifier": "db"}));
}
