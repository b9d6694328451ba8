//! Standalone instances and their replicas.

use super::{NONE, findings, of_resources};

const INSTANCE: &str = "
  Billing:
    Type: Custom::RdsInstance
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: postgres
      DBInstanceClass: db.m7g.large
      Replicas: [{ Name: reports, DBInstanceClass: db.m7g.large }]";

fn reading(instance: &str, attribute: &str) -> Vec<String> {
    of_resources(&format!("{instance}\nOutputs:\n  Read: {{ Value: !GetAtt Billing.{attribute} }}"))
}

#[test]
fn a_replica_has_its_own_attributes() {
    for attribute in ["Endpoint.Address", "Replicas.reports.Id", "Replicas.reports.Endpoint.Port"] {
        assert_eq!(reading(INSTANCE, attribute), NONE);
    }
    for attribute in ["ReadEndpoint.Address", "Replicas.other.Id", "Instances.reports.Id", "Replicas.reports.Arn"] {
        assert!(reading(INSTANCE, attribute)[0].starts_with("Error attribute"), "{attribute}");
    }
}

#[test]
fn a_replica_whose_name_is_unknown_may_be_any() {
    let unnamed = INSTANCE.replace("Name: reports", "Name: !Ref Stage");
    assert_eq!(reading(&unnamed, "Replicas.other.Endpoint.Address"), NONE);
    assert_eq!(reading(&unnamed, "Instances.other.Id").len(), 1);
}

#[test]
fn a_native_replica_of_a_managed_instance_is_a_trap() {
    let replica = "\n  Copy: { Type: AWS::RDS::DBInstance, Properties: { SourceDBInstanceIdentifier: !Ref Billing } }";
    let found = of_resources(&format!("{INSTANCE}{replica}"));
    assert!(matches!(&found[..], [only] if only.starts_with("Warning native-replica")), "{found:?}");
    let restored = replica.replace("{ Source", "{ UseLatestRestorableTime: true, Source");
    assert!(!of_resources(&format!("{INSTANCE}{restored}")).concat().contains("native-replica"));
}

#[test]
fn a_native_instance_with_the_token_is_pointed_to_its_twin() {
    let found = findings(&format!("Resources:{}", INSTANCE.replace("Custom::RdsInstance", "AWS::RDS::DBInstance")));
    assert!(found.iter().any(|it| it.fix.starts_with("Use Custom::RdsInstance")), "{found:#?}");
}

#[test]
fn tags_count_even_if_their_values_are_unknown() {
    let with_tags = |count: usize| {
        let tags = Vec::from_iter((0..count).map(|key| format!("{{ Key: k{key}, Value: !Ref Stage }}"))).join(", ");
        of_resources(&format!("{INSTANCE}\n      Tags: [{tags}]"))
    };
    assert_eq!(with_tags(40), NONE);
    assert!(with_tags(49)[0].starts_with("Error property"));
}
