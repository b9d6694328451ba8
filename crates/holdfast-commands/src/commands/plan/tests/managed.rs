//! Holdfast's own types.

use holdfast_template::{Inputs, Template};

use super::super::Survivor;
use super::super::Verdict::{Create, Delete, InPlace, Refused, Retain, Unchanged, Unknown};
use super::{Entry, edited, plan, plan_with};
use crate::adopt::adopt;

const SHOP: &str = "
Parameters:
  Open: { Type: String }
  Password: { Type: String, NoEcho: true, Default: first-secret }
Resources:
  Key: { Type: AWS::KMS::Key, DeletionPolicy: Retain }
  Group15:
    Type: AWS::RDS::DBClusterParameterGroup
    Properties: { Description: d, Family: aurora-postgresql15 }
  Orders:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: orders
      Engine: aurora-postgresql
      EngineVersion: '15.8'
      MasterUsername: shop
      MasterUserPassword: !Ref Password
      KmsKeyId: !GetAtt Key.Arn
      DBClusterParameterGroupName: !Ref Group15
      Port: 5432
      Instances: [{ Name: a, DBInstanceClass: db.r6g.large }]
";
const MAJOR: (&str, &str) = ("'15.8'", "'16.4'\n      AllowMajorVersionUpgrade: true");

fn with(property: &str) -> String {
    edited(SHOP, &[("Port: 5432", property)])
}

fn steps(entry: &Entry) -> Vec<(&str, bool)> {
    entry.steps.iter().map(|step| (step.action.as_str(), step.interrupts)).collect()
}

#[test]
fn an_upgrade_takes_a_snapshot_and_shows_its_two_ends() {
    assert_eq!(
        steps(plan(SHOP, &[("15.8", "15.12")]).expect("Orders", InPlace, true)),
        [("take the snapshot orders-before-upgrade-<id>", false), ("upgrade orders from 15.8 to 15.12", true)]
    );
}

#[test]
fn what_the_provider_would_refuse_is_refused() {
    for (from, to, cause) in [
        ("15.8", "15.4", "cannot go back"),
        ("15.8", "16.4", "AllowMajorVersionUpgrade"),
        (MAJOR.0, MAJOR.1, "needs aurora-postgresql16"),
        ("Username: shop", "Username: root", "MasterUsername cannot change"),
        ("Identifier: orders", "Identifier: sales", "DBClusterIdentifier cannot change"),
        ("Port:", "Prot:", "Did you mean Port?"),
        ("!ImportValue HoldfastServiceToken", "!GetAtt Key.Arn", "ServiceToken"),
        ("  Orders:", "  Sales:", "If this is a rename"),
    ] {
        let entry = &plan(SHOP, &[(from, to)]).resources[0];
        assert!(!entry.says(cause).is_safe && (entry.verdict == Refused || cause == "ServiceToken"), "{entry:#?}");
    }
    plan(SHOP, &[("  Key:", "  Key2:"), ("Key.Arn", "Key2.Arn")]).expect("Orders", Refused, false).says("KmsKeyId");
    plan(SHOP, &[("Policy: Retain", "Policy: Delete"), ("5432", "5433")])
        .expect("Orders", Refused, false)
        .says("KMS key");
}

#[test]
fn a_change_of_spelling_writes_nothing() {
    plan(SHOP, &[("!GetAtt Key.Arn", "!Ref Key"), ("Engine: aurora", "Engine: Aurora")])
        .expect("Orders", Unchanged, true);
}

#[test]
fn a_group_that_is_made_in_the_upgrade_is_followed_and_warned_of() {
    let report = plan(SHOP, &[MAJOR, ("postgresql15", "postgresql16")]);
    let upgrade = steps(report.expect("Orders", InPlace, true).says("deployment of its own"))[1].0;
    assert!(upgrade.ends_with("with the parameter group <new group15>"), "{upgrade}");
}

#[test]
fn a_native_members_group_must_outlast_the_upgrade() {
    let member = "\n  Writer: { Type: AWS::RDS::DBInstance, Properties: { DBClusterIdentifier: !Ref Orders, DBParameterGroupName: m15 } }";
    let old = edited(SHOP, &[("      Instances: [{ Name: a, DBInstanceClass: db.r6g.large }]", member)]);
    let upgrade = [MAJOR, ("postgresql15", "postgresql16")];
    plan(&old, &upgrade).expect("Orders", Refused, false).says("DBInstanceParameterGroupName");
    let both = [upgrade[0], upgrade[1], ("Port: 5432", "DBInstanceParameterGroupName: m16"), ("m15", "m16")];
    plan(&old, &both).expect("Orders", InPlace, true).says("Change it in the next deployment");
}

#[test]
fn a_single_member_is_told_how_to_avoid_its_outage() {
    let report = plan(SHOP, &[("r6g.large", "r6g.xlarge")]);
    assert!(report.expect("Orders", InPlace, true).says("A second member").steps[0].interrupts);
    assert_eq!(report.resources[0].changes[0].property, "Instances[a].DBInstanceClass");
}

#[test]
fn blue_green_names_its_prerequisite_and_what_green_will_not_get() {
    let old = with("UpgradeStrategy: BlueGreen\n      Switchover: Automatic");
    plan(&old, &[("15.8", "15.12")]).expect("Orders", Refused, false).says("rds.logical_replication");
    let ready = edited(&old, &[("Description: d", "Description: d, Parameters: { rds.logical_replication: 1 }")]);
    plan(&ready, &[("15.8", "15.12")]).expect("Orders", InPlace, true).says("large objects");
}

#[test]
fn an_unknown_matters_only_where_it_could_be_refused() {
    plan(SHOP, &[("5432", "!Ref Open")]).expect("Orders", InPlace, true);
    plan(SHOP, &[("db.r6g.large", "!Ref Open")]).expect("Orders", InPlace, true);
    for edit in [
        ("'15.8'", "!Ref Open"),
        ("Username: shop", "Username: !Ref Open"),
        ("Identifier: orders", "Identifier: !Ref Open"),
    ] {
        plan(SHOP, &[edit]).expect("Orders", Unknown, false).says("--parameter Open=");
        plan_with(&edited(SHOP, &[edit]), SHOP, &[]).expect("Orders", Unknown, false);
    }
    plan_with(&edited(SHOP, &[("EngineVersion: '15.8'", "")]), SHOP, &[])
        .expect("Orders", Unknown, false)
        .says("--stack");
    let consent = with("AllowMajorVersionUpgrade: !Ref Open");
    plan(&consent, &[("15.8", "16.4"), ("postgresql15", "postgresql16")]).expect("Orders", Unknown, false);
}

#[test]
fn a_new_password_is_sent_and_never_shown() {
    let report = plan(SHOP, &[("first-secret", "second-secret")]);
    assert!(steps(report.expect("Orders", InPlace, true))[0].0.contains("MasterUserPassword"));
    assert!(!format!("{report:?}").contains("-secret"));
}

#[test]
fn a_database_that_leaves_is_kept_unless_on_delete_says_otherwise() {
    let removal = |old: &str| plan_with(old, "Resources: {}", &[]);
    removal(SHOP).expect("Orders", Retain, true);
    assert_eq!(removal(&with("OnDelete: Snapshot")).expect("Orders", Delete, false).survivor, Some(Survivor::Snapshot));
    assert_eq!(removal(&with("OnDelete: Delete")).expect("Orders", Delete, false).survivor, Some(Survivor::Nothing));
    removal(&with("OnDelete: !Ref Open")).expect("Orders", Unknown, false);
    removal(&edited(SHOP, &[(", DeletionPolicy: Retain", "")])).expect("Orders", Retain, false).says("KMS key");
}

#[test]
fn a_rename_with_adopt_keeps_the_database() {
    let report = plan(&with("OnDelete: Delete"), &[("  Orders:", "  Sales:"), ("OnDelete: Delete", "Adopt: true")]);
    report.expect("Sales", Create, true);
    report.expect("Orders", Retain, true);
}

#[test]
fn both_steps_of_an_adoption_are_safe_and_skipping_the_first_is_not() {
    let written = include_str!("../../adopt/tests/shop/native.yaml");
    let members_stay = edited(written, &[("${Writer}", "${Writer.Endpoint.Address}")]);
    for (native, writer) in [(written, Retain), (&members_stay, Unchanged)] {
        let steps = adopt(&Template::parse(native).unwrap(), &Inputs::default(), None).unwrap().steps;
        let [first, second] = steps.each_ref().map(Template::source);
        let report = plan_with(native, first, &[]);
        assert!(report.is_safe, "{report:#?}");
        report.expect("OrdersHoldfast", Create, true);

        let report = plan_with(first, second, &[]);
        assert!(report.is_safe, "{report:#?}");
        report.expect("Orders", Retain, true);
        report.expect("Writer", writer, true);
        plan_with(native, second, &[]).expect("Search", Retain, true);
        plan_with(native, second, &[]).expect("Orders", Delete, false);

        let unretained = edited(first, &[("DeletionPolicy: Retain # finance", "# finance")]);
        plan_with(native, &unretained, &[]).expect("OrdersHoldfast", Refused, false).says("DeletionPolicy: Retain");
    }
}

#[test]
fn a_database_cannot_be_taken_from_a_resource_that_stays() {
    let rival = "Resources:\n  Rival: { Type: Custom::RdsCluster, Properties: \
        { ServiceToken: t, Adopt: true, DBClusterIdentifier: orders, Engine: aurora-postgresql } }";
    for owner in [SHOP, &with("Adopt: true")] {
        plan(owner, &[("Resources:", rival)]).expect("Rival", Refused, false).says("belongs to Orders");
    }
}

#[test]
fn two_new_resources_cannot_have_one_database() {
    let domain = "{ Type: Custom::OpenSearchDomain, Properties: { ServiceToken: t, DomainName: search } }";
    plan_with("Resources: {}", &format!("Resources: {{ A: {domain}, B: {domain} }}"), &[]).expect("B", Unknown, false);
}

#[test]
fn an_adopter_that_may_not_exist_saves_nothing() {
    let old =
        format!("Conditions: {{ Never: !Equals [a, b], Maybe: !Equals [a, !Ref Open] }}{}", with("OnDelete: Delete"));
    for condition in ["Never", "Maybe"] {
        let renamed = format!("  Sales:\n    Condition: {condition}");
        plan(&old, &[("  Orders:", &renamed), ("OnDelete: Delete", "Adopt: true")]).expect("Orders", Delete, false);
    }
}

#[test]
fn a_green_may_wait_behind_a_template_that_holds() {
    let held = with("UpgradeStrategy: BlueGreen\n      Switchover: Hold");
    assert_eq!(
        steps(plan(&held, &[("r: Hold", "r: Automatic")]).expect("Orders", InPlace, true)),
        [("switch over to green", true)]
    );
    plan(&held, &[("15.8", "15.4")]).expect("Orders", Unknown, false).says("removes the green");
}

#[test]
fn a_password_stays_hidden_under_a_mistyped_name_and_wherever_its_parameter_is_used() {
    let tagged = edited(&with("Tags: [{ Key: a, Value: !Ref Password }]"), &[("NoEcho: true, ", "")]);
    let reports = [plan(SHOP, &[("Port: 5432", "MasterPasword: other-secret")]), plan_with(&tagged, SHOP, &[])];
    let tag = plan(SHOP, &[("!Ref Password", "!tagged-secret x")]);
    assert!(!format!("{reports:?}{tag:?}").contains("-secret"), "{reports:#?}{tag:#?}");
}

#[test]
fn a_secure_parameter_in_cloudformations_spelling_is_refused() {
    let template = "
Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      Engine: aurora-mysql
      MasterUsername: admin
      MasterUserPassword: !Sub '{{holdfast:ssm-secure:/${AWS::StackName}/db:1}}'";
    plan(template, &[("db:1", "db:2")]).expect("Database", InPlace, true);
    let report = plan(template, &[("{{holdfast", "{{resolve")]);
    report.expect("Database", Refused, false).says("{{holdfast:ssm-secure:");
}
