//! A database's key, its secret and its subnets.

use super::super::Verdict::{InPlace, Refused, Retain, Unchanged, Unknown};
use super::{edited, plan, plan_with};

const KEY: &str = "  Key: { Type: AWS::KMS::Key, Properties: { Enabled: true } }\n";
const SECRET: &str = r#"  Login:
    Type: AWS::SecretsManager::Secret
    Properties:
      Name: !Sub "${AWS::StackName}-db"
      Description: first
      GenerateSecretString: { SecretStringTemplate: '{"username":"app"}', GenerateStringKey: password, PasswordLength: 30 }
"#;
const ATTACHMENT: &str = "  Attached:
    Type: AWS::SecretsManager::SecretTargetAttachment
    Properties: { SecretId: !Ref Login, TargetId: !Ref Db }
";
const NETWORK: &str = "  Vpc: { Type: AWS::EC2::VPC, Properties: { CidrBlock: 10.0.0.0/16 } }
  A: { Type: AWS::EC2::Subnet, Properties: { VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24 } }
  B: { Type: AWS::EC2::Subnet, Properties: { VpcId: !Ref Vpc, CidrBlock: 10.0.2.0/24 } }
";
const GROUP: &str = "  Subnets:
    Type: AWS::RDS::DBSubnetGroup
    Properties: { DBSubnetGroupName: !Sub '${AWS::StackName}-net', SubnetIds: [!Ref A, !Ref B] }
";
const LONGER: (&str, &str) = ("Length: 30", "Length: 40");
const BY_REF: &str = "MasterUserPassword: !Sub '{{resolve:secretsmanager:${Login}:SecretString:password}}'";
const BY_NAME: &str =
    "MasterUserPassword: !Sub '{{resolve:secretsmanager:${AWS::StackName}-db:SecretString:password}}'";

/// A retained native instance with these properties, after these resources.
fn shop(resources: &[&str], properties: &[&str]) -> String {
    format!(
        "{}  Db:\n    Type: AWS::RDS::DBInstance\n    DeletionPolicy: Retain\n    Properties:\n      Engine: mysql\n      {}\n",
        without_database(resources),
        properties.join("\n      ")
    )
}

fn without_database(resources: &[&str]) -> String {
    let start = "Parameters: { Open: { Type: String } }\nResources:\n  Topic: { Type: AWS::SNS::Topic }\n";
    format!("{start}{}", resources.concat())
}

fn retained(resource: &str) -> String {
    resource.replacen("    Properties", "    DeletionPolicy: Retain\n    Properties", 1)
}

#[test]
fn a_key_must_stay_enabled() {
    let old = shop(&[KEY], &["KmsKeyId: !GetAtt Key.Arn"]);
    plan(&old, &[("true", "false")]).expect("Db", Unchanged, false).says("Key is disabled");
    plan(&old, &[("true", "'False'")]).expect("Db", Unchanged, false);
    plan(&old, &[("true", "!Ref Open")]).expect("Db", Unchanged, false).says("may be disabled");
    plan(&old, &[("Enabled: true", "EnableKeyRotation: true")]).expect("Db", Unchanged, true);
    plan_with(&edited(&old, &[("true", "false")]), &old, &[]).expect("Db", Unchanged, true);
    plan_with(&old, &without_database(&[&KEY.replace("true", "false")]), &[]).expect("Db", Retain, false);
}

#[test]
fn a_reference_goes_under_the_condition_that_turns_false() {
    let key = "  Key: { Type: AWS::KMS::Key, Condition: Own, DeletionPolicy: Retain }\n";
    let with = |property| format!("Conditions: {{ Own: !Equals [a, a] }}\n{}", shop(&[key], &[property]));
    let off = [("[a, a]", "[a, b]")];
    plan(&with("KmsKeyId: !Ref Key"), &off).expect("Db", Refused, false).says("condition turns false");
    plan(&with("Tags: [{ Key: k, Value: !If [Own, !Ref Key, none] }]"), &off).expect("Db", InPlace, true);
}

#[test]
fn a_key_on_the_side_of_a_condition_that_is_not_taken_is_not_needed() {
    let old = shop(&[KEY], &["KmsKeyId: !If [Own, !Ref Key, alias/aws/rds]"]);
    let with = |own| format!("Conditions: {{ Own: !Equals [a, {own}] }}\n{old}");
    for (own, is_safe) in [("a", false), ("!Ref Open", false), ("b", true)] {
        plan(&with(own), &[("Enabled: true", "Enabled: false")]).expect("Db", Unchanged, is_safe);
    }
}

#[test]
fn the_key_of_the_password_counts_too() {
    let managed = shop(&[KEY], &["ManageMasterUserPassword: true", "MasterUserSecret: { KmsKeyId: !Ref Key }"]);
    let own = shop(&[KEY, &SECRET.replace("Description: first", "KmsKeyId: !Ref Key")], &[BY_REF]);
    for old in [managed, own] {
        plan(&old, &[("Enabled: true", "Enabled: false")])
            .expect("Db", Unchanged, false)
            .says("password cannot be read");
    }
}

#[test]
fn a_secret_is_found_however_the_password_names_it() {
    let arn = "arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${AWS::StackName}-db";
    for password in [
        BY_REF.into(),
        BY_NAME.into(),
        BY_REF.replace("${Login}", arn),
        BY_REF.replace("${Login}", &format!("{arn}-a1B2c3")),
        "MasterUserPassword: !Join ['', ['{{resolve:secretsmanager:', !Ref Login, ':SecretString:password::}}']]"
            .into(),
    ] {
        let old = shop(&[SECRET], &[&password]);
        plan(&old, &[LONGER]).expect("Db", Unchanged, false).says("Login gets a new password");
        plan(&old, &[("first", "second")]).expect("Db", Unchanged, true);
        plan_with(&old, &without_database(&[]), &[]).expect("Db", Retain, false).says("secret Login is deleted");
    }
}

#[test]
fn another_secret_or_a_pinned_version_raises_no_alarm() {
    for password in [BY_NAME.replace("-db:", "-db-copy:"), BY_REF.replace("password}}", "password::v1}}")] {
        plan(&shop(&[SECRET], &[&password]), &[LONGER]).expect("Db", Unchanged, true);
    }
}

#[test]
fn a_secret_may_go_once_it_is_retained_or_the_database_has_another_password() {
    let old = shop(&[SECRET], &[BY_NAME]);
    plan_with(&old, &shop(&[], &[BY_NAME]), &[]).expect("Db", Unchanged, false);
    plan_with(&old, &shop(&[], &[]), &[]).expect("Db", InPlace, false);
    plan_with(&old, &shop(&[], &["ManageMasterUserPassword: true"]), &[]).expect("Db", InPlace, true);
    plan(&shop(&[SECRET], &[BY_REF]), &[("Login", "Next"), ("-db", "-next")]).expect("Db", InPlace, true);
    plan(&shop(&[SECRET], &[BY_REF]), &[("-db", "-next")]).expect("Db", InPlace, true);
    plan_with(&shop(&[&retained(SECRET)], &[BY_REF]), &without_database(&[]), &[]).expect("Db", Retain, true);
}

#[test]
fn an_attached_secret_holds_the_password_of_a_database_that_declares_none() {
    let old = shop(&[SECRET, ATTACHMENT], &["DBSnapshotIdentifier: monday"]);
    plan(&old, &[LONGER]).expect("Db", Unchanged, false);
    plan(&old, &[(SECRET, ""), (ATTACHMENT, "")]).expect("Db", Unchanged, false);
    plan(&old, &[(ATTACHMENT, "")]).expect("Db", Unchanged, true);
}

#[test]
fn an_attached_secret_holds_a_password_that_came_as_a_parameter() {
    let old = shop(&[SECRET, ATTACHMENT], &["MasterUserPassword: !Ref Open"]);
    let gone = [(SECRET, ""), (ATTACHMENT, "")];
    plan(&old, &gone).expect("Db", Unchanged, false).says("Login is deleted");
    plan(&old, &[gone[0], gone[1], ("!Ref Open", "another-one")]).expect("Db", InPlace, true);
}

#[test]
fn a_secret_may_be_renamed_if_the_database_reads_the_new_name() {
    let old = shop(&[SECRET], &[BY_NAME]);
    plan(&old, &[("-db", "-next")]).expect("Db", InPlace, true);
    plan(&old, &[("-db\"", "-next\"")]).expect("Db", Unchanged, false).says("UpdateReplacePolicy");
}

#[test]
fn a_key_keeps_what_it_was_made_with() {
    let old = shop(&[KEY], &["KmsKeyId: !Ref Key"]);
    plan(&old, &[("Enabled: true", "MultiRegion: true")]).expect("Db", Refused, false).says("MultiRegion");
    plan(&old, &[("Enabled: true", "MultiRegion: False, KeySpec: SYMMETRIC_DEFAULT")]).expect("Db", Unchanged, true);
}

#[test]
fn only_the_field_that_is_read_counts() {
    let written = r#"  Login:
    Type: AWS::SecretsManager::Secret
    Properties:
      SecretString: !Sub '{"username":"app","password":"${Open}","host":"a"}'
"#;
    let old = shop(&[written], &[BY_REF, &BY_REF.replace("Password", "name").replace("password", "username")]);
    plan(&old, &[(r#""a""#, r#""b""#)]).expect("Db", Unchanged, true);
    plan(&old, &[("${Open}", "${Open}2")]).expect("Db", Unchanged, false).says("new password");
    plan(&old, &[("app", "admin")]).expect("Db", Unknown, false).says("MasterUsername is read from Login");
}

#[test]
fn a_domains_master_password_is_followed() {
    let domain = format!(
        "  Db:\n    Type: AWS::OpenSearchService::Domain\n    Properties:\n      AdvancedSecurityOptions:\n        \
         MasterUserOptions:\n          {BY_REF}\n"
    );
    plan(&without_database(&[SECRET, &domain]), &[LONGER]).expect("Db", Unchanged, false).says("new password");
}

#[test]
fn the_secret_outlives_the_native_cluster_that_holdfast_adopted() {
    let native = format!(
        "  Db:\n    Type: AWS::RDS::DBCluster\n    DeletionPolicy: Retain\n    Properties:\n      \
         DBClusterIdentifier: shop\n      Engine: aurora-mysql\n      {BY_REF}\n"
    );
    let twin = "  Twin:\n    Type: Custom::RdsCluster\n    Properties:\n      ServiceToken: t\n      Adopt: true\n      \
                DBClusterIdentifier: shop\n      Engine: aurora-mysql\n";
    let old = without_database(&[SECRET, &native, twin]);
    plan(&old, &[(&native, "")]).expect("Db", Retain, true);
    plan(&old, &[(&native, ""), (SECRET, "")]).expect("Db", Retain, false).says("secret Login is deleted");
    let managed = ("Adopt: true", "ManageMasterUserPassword: true");
    plan(&old, &[(&native, ""), (SECRET, ""), managed]).expect("Db", Retain, true);
}

#[test]
fn subnets_may_join_a_group_but_not_leave_it() {
    for name in ["!Ref Subnets", "!Sub '${AWS::StackName}-net'"] {
        let old = shop(&[NETWORK, GROUP], &[&format!("DBSubnetGroupName: {name}")]);
        let with = |subnets| plan(&old, &[("[!Ref A, !Ref B]", subnets)]);
        with("[!Ref B, !Ref A, subnet-c]").expect("Db", Unchanged, true);
        with("[!Ref A]").expect("Db", Unknown, false).says("loses");
        with("!Split [',', !Ref Open]").expect("Db", Unknown, false).says("--parameter Open=");
    }
    let old = shop(&[NETWORK, GROUP], &["DBSubnetGroupName: !Ref Subnets"]);
    plan(&old, &[("10.0.2.0", "10.0.3.0")]).expect("Db", Unknown, false);
    plan(&old, &[("10.0.0.0/16", "10.0.0.0/17")]).expect("Db", Refused, false).says("Every subnet");
}

#[test]
fn a_retained_database_keeps_its_group_and_its_subnets() {
    let property = ["DBSubnetGroupName: !Ref Subnets"];
    let (old, kept) = (shop(&[NETWORK, GROUP], &property), shop(&[NETWORK, &retained(GROUP)], &property));
    plan_with(&old, &without_database(&[NETWORK]), &[]).expect("Db", Retain, false).says("group Subnets is deleted");
    plan_with(&kept, &without_database(&[NETWORK]), &[]).expect("Db", Retain, true);
    plan_with(&kept, &without_database(&[]), &[]).expect("Db", Retain, false).says("subnet A is deleted");
}

#[test]
fn a_domain_moves_only_within_its_vpc() {
    let domain = "  Db: { Type: AWS::OpenSearchService::Domain, Properties: { VPCOptions: { SubnetIds: [!Ref A] } } }";
    let old = without_database(&[NETWORK, domain]);
    plan(&old, &[("[!Ref A]", "[!Ref B]")]).expect("Db", InPlace, true).says("blue/green");
    plan(&old, &[("10.0.0.0/16", "10.0.0.0/17")]).expect("Db", Refused, false).says("another VPC");
}

#[test]
fn a_loop_that_cannot_be_read_may_use_a_key_that_is_disabled() {
    let template = "
Transform: AWS::LanguageExtensions
Parameters: { Tenants: { Type: CommaDelimitedList } }
Resources:
  Key: { Type: AWS::KMS::Key, Properties: { Enabled: true } }
  Fn::ForEach::Tenants:
    - Tenant
    - !Ref Tenants
    - Db${Tenant}: { Type: AWS::RDS::DBInstance, Properties: { Engine: mysql, KmsKeyId: !Ref Key } }
";
    assert!(plan(template, &[("Enabled: true", "Enabled: true, Description: d")]).is_safe);
    let report = plan(template, &[("Enabled: true", "Enabled: false")]);
    report.expect("Fn::ForEach::Tenants", Unknown, false).says("KMS key Key");
}

#[test]
fn an_include_among_properties_may_use_a_key_that_is_disabled() {
    let template = "
Resources:
  Key: { Type: AWS::KMS::Key, Properties: { Enabled: true } }
  Db:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: mysql
      Fn::Transform: { Name: AWS::Include, Parameters: { Location: 's3://shared/encryption.yaml' } }
";
    assert!(plan(template, &[("Enabled: true", "Enabled: true, Description: d")]).is_safe);
    plan(template, &[("Enabled: true", "Enabled: false")]).expect("Db", Unknown, false).says("KMS key Key");
}
