//! No part of a `NoEcho` value shows.

use super::simulate_files;

/// `PROPERTY` stands for the line that uses the parameter.
const TEMPLATE: &str = "
Parameters:
  Text: { Type: String, NoEcho: true, Default: 'Hush1x/Hush2x' }
  List: { Type: CommaDelimitedList, NoEcho: true, Default: 'Hush3x,Hush4x' }
  Limited: { Type: String, NoEcho: true, Default: Hush5x, AllowedValues: [Hush5x] }
Resources:
  Db:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-postgresql
      EngineVersion: '16.8'
      MasterUsername: app
      ManageMasterUserPassword: true
      PROPERTY
";

#[test]
fn not_in_a_write_a_refusal_an_error_or_a_name() {
    let plain = TEMPLATE.replace("PROPERTY", "");
    for property in [
        "VpcSecurityGroupIds: !Ref List",
        "DBClusterParameterGroupName: !Select [1, !Ref List]",
        "DBClusterIdentifier: !Select [1, !Split [/, !Ref Text]]",
        "BackupRetentionPeriod: !Ref Text",
        "DatabaseName: !Sub 'a${Limited}'",
        "Port: !ImportValue { Ref: Text }",
    ] {
        let edited = TEMPLATE.replace("PROPERTY", property);
        let files = [("plain.yaml", plain.as_str()), ("edited.yaml", &edited)];
        for format in ["--format=text", "--format=json"] {
            let run = simulate_files(&files, &["plain.yaml", "edited.yaml", format]);
            let all = run.stdout + &run.stderr;
            assert!(all.contains("****") && !all.to_lowercase().contains("hush"), "{property}: {all}");
        }
    }
}

#[test]
fn not_in_the_error_for_a_value_that_is_not_allowed() {
    let run =
        simulate_files(&[("t.yaml", &TEMPLATE.replace("PROPERTY", ""))], &["t.yaml", "--parameter=Limited=Hush6x"]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("Limited") && !run.stderr.contains("Hush"), "{}", run.stderr);
}
