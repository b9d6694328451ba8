//! Standalone instances and their replicas.

use serde_json::json;

use super::{Error, adopted, attempt, resources};

const SOURCE: &str = "\
Resources:
  Db:
    Type: AWS::RDS::DBInstance
    Properties:
      DBInstanceIdentifier: billing
      DBInstanceClass: db.m7g.large
      Engine: MySQL
";

/// A replica of [`SOURCE`], to which a test appends.
const REPLICA: &str = "  Reports:
    Type: AWS::RDS::DBInstance
    Properties:
      DBInstanceIdentifier: reports
      SourceDBInstanceIdentifier: !Ref Db
";

fn kept(text: &str) -> Vec<String> {
    let kept = match attempt(text) {
        Err(Error::NothingToMove { kept }) => kept,
        other => other.unwrap().kept,
    };
    kept.into_iter().map(|it| format!("{}: {}", it.logical_id, it.reason)).collect()
}

#[test]
fn a_replica_moves_with_its_source_however_it_names_that() {
    for name in ["!Ref Db", "!GetAtt Db.DBInstanceArn", "billing"] {
        let [first, second] = resources(&format!("{SOURCE}{}      Engine: mysql\n", REPLICA.replace("!Ref Db", name)));
        assert_eq!([&first["Db"]["DeletionPolicy"], &first["Reports"]["DeletionPolicy"]], ["Retain"; 2]);
        assert_eq!(Vec::from_iter(second.as_object().unwrap().keys()), ["DbHoldfast"]);
        assert_eq!(second["DbHoldfast"]["Type"], "Custom::RdsInstance");
        assert_eq!(
            second["DbHoldfast"]["Properties"]["Replicas"],
            json!([{"Name": "Reports", "DBInstanceIdentifier": "reports", "DBInstanceClass": "db.m7g.large"}])
        );
    }
}

#[test]
fn every_form_of_reference_to_a_replica_reads_its_attribute_of_the_twin() {
    let outputs = "Outputs:
  A: {Value: !Ref Reports}
  B: {Value: !GetAtt Reports.Endpoint.Address}
  C: {Value: {'Fn::GetAtt': [Reports, DbiResourceId]}}
  D: {Value: !Sub '${Reports.Endpoint.Port} ${Db.Endpoint.Port}'}
";
    let expected = "Outputs:
  A: {Value: !GetAtt DbHoldfast.Replicas.Reports.Id}
  B: {Value: !GetAtt DbHoldfast.Replicas.Reports.Endpoint.Address}
  C: {Value: {'Fn::GetAtt': [DbHoldfast, Replicas.Reports.DbiResourceId]}}
  D: {Value: !Sub '${DbHoldfast.Replicas.Reports.Endpoint.Port} ${DbHoldfast.Endpoint.Port}'}
";
    let [_, second] = adopted(&format!("{SOURCE}{REPLICA}{outputs}")).steps;
    assert!(second.source().ends_with(expected), "{}", second.source());
}

#[test]
fn replicas_stay_native_for_an_attribute_that_the_twin_lacks() {
    let text = format!("{SOURCE}{REPLICA}Outputs: {{Arn: {{Value: !GetAtt Reports.DBInstanceArn}}}}");
    assert_eq!(kept(&text), ["Reports: the template reads DBInstanceArn of Reports"]);
    assert_eq!(
        resources(&text)[1]["Reports"]["Properties"]["SourceDBInstanceIdentifier"],
        json!({"Ref": "DbHoldfast"})
    );
}

#[test]
fn a_replica_of_a_replica_stays_and_follows_the_same_instance() {
    let further = REPLICA.replace("Reports", "Far").replace("reports", "far").replace("Ref Db", "Ref Reports");
    let text = format!("{SOURCE}{REPLICA}{further}");
    assert_eq!(kept(&text), ["Far: it may be a replica, which moves only with a source in this template"]);
    assert_eq!(
        resources(&text)[1]["Far"]["Properties"]["SourceDBInstanceIdentifier"],
        json!({"Fn::GetAtt": ["DbHoldfast", "Replicas.Reports.Id"]})
    );
}

#[test]
fn a_restore_to_a_point_in_time_is_a_database_of_its_own() {
    let restore = "      UseLatestRestorableTime: true\n      Engine: mysql\n      DBInstanceClass: db.m7g.large\n";
    let moved = adopted(&format!("{SOURCE}{REPLICA}{restore}")).moved;
    assert_eq!(Vec::from_iter(moved.iter().map(|it| (&*it.logical_id, it.members.len()))), [("Db", 0), ("Reports", 0)]);

    let moved = adopted(&format!("{SOURCE}{REPLICA}      UseLatestRestorableTime: false\n")).moved;
    assert_eq!(moved[0].members, ["Reports"]);
}

#[test]
fn an_instance_of_another_or_an_unknown_engine_stays_with_its_replica() {
    for (engine, reason) in [
        ("oracle-ee", "Db: its engine is \"oracle-ee\", not one of "),
        ("!Ref Engine", "Db: its engine is not known"),
        ("!Ref AWS::NoValue", "Db: it declares no Engine"),
    ] {
        let kept =
            kept(&format!("{}{REPLICA}Parameters: {{Engine: {{Type: String}}}}", SOURCE.replace("MySQL", engine)));
        assert!(kept[0].starts_with(reason), "{kept:?}");
        assert_eq!(kept[1], "Reports: its instance Db stays native");
    }
}
