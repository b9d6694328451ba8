//! A standalone instance moves with its replica.

use holdfast_commands::adopt::adopt;
use holdfast_commands::deployed::Deployed;
use holdfast_template::Template;

use super::outputs;
use crate::shop::Shop;

/// CloudFormation chooses both names.
const NATIVE: &str = r#"
Resources:
  Billing:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: MySQL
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
Outputs:
  Source: { Value: !Ref Billing }
  Replica: { Value: !Ref Reports }
  Addresses: { Value: !Sub "${Billing.Endpoint.Address} ${Reports.Endpoint.Address}:${Reports.Endpoint.Port}" }
"#;

#[test]
fn the_same_instance_and_replica_move_and_are_upgraded() {
    let mut shop = Shop::with(NATIVE);
    let Deployed { stack, resources, .. } = shop.simulation.run(Deployed::load(&shop.aws, "shop")).unwrap().unwrap();
    let [first, second] = adopt(&Template::parse(NATIVE).unwrap(), &stack.inputs, Some(&resources)).unwrap().steps;
    let before = outputs(&shop);
    let data = shop.simulation.cloud().account.rds.standalone(&before["Source"]).unwrap().data;
    for text in [first.source(), second.source(), &second.source().replace("8.0.42", "8.0.43")] {
        shop.update(text);
        assert_eq!(outputs(&shop), before);
    }
    let rds = &shop.simulation.cloud().account.rds;
    assert_eq!(Vec::from_iter(rds.standalones().map(|it| (it.data, it.version.name()))), [(data, "8.0.43"); 2]);
    assert!(rds.source_of(rds.standalone(&before["Replica"]).unwrap()).is_some());
}
