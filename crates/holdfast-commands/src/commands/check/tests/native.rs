use super::*;

const SAVED: &str = "
  Database:
    Type: AWS::RDS::DBCluster
    UpdateReplacePolicy: Snapshot
    Properties:";

#[test]
fn a_bare_domain_is_replaced_on_upgrade_and_saved_by_nothing() {
    for type_name in ["AWS::OpenSearchService::Domain", "AWS::Elasticsearch::Domain"] {
        let found = of_resources(&format!("\n  Search: {{ Type: {type_name} }}"));
        assert_eq!(found, ["Warning domain-upgrade at Search", "Warning unsaved-data at Search"]);
    }
}

#[test]
fn the_upgrade_policy_counts_by_its_value() {
    let with = |flag: &str| {
        of_resources(&format!(
            "
  Search:
    Type: AWS::OpenSearchService::Domain
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    UpdatePolicy: {{ EnableVersionUpgrade: {flag} }}"
        ))
    };
    assert_eq!(with("'True'"), NONE);
    assert_eq!(with("!Ref Stage"), NONE);
    assert_eq!(with("false"), ["Warning domain-upgrade at false"]);
}

#[test]
fn a_cluster_is_saved_on_deletion_by_default_but_not_on_replacement() {
    let fixes = |policies: &str| {
        let found = findings(&format!("Resources:\n  Database: {{ Type: AWS::RDS::DBCluster, {policies} }}"));
        found.into_iter().map(|it| it.fix).collect::<Vec<_>>()
    };
    assert_eq!(fixes(""), ["Set UpdateReplacePolicy to Snapshot."]);
    assert_eq!(fixes("UpdateReplacePolicy: Retain"), NONE);
    assert_eq!(fixes("UpdateReplacePolicy: Retain, DeletionPolicy: Delete"), ["Set DeletionPolicy to Snapshot."]);
}

#[test]
fn members_and_replicas_have_no_data_to_save() {
    let found = of_resources(
        "
  Member: { Type: AWS::RDS::DBInstance, Properties: { DBClusterIdentifier: shop } }
  Replica: { Type: AWS::RDS::DBInstance, Properties: { SourceDBInstanceIdentifier: shop } }
  Alone: { Type: AWS::RDS::DBInstance, Properties: { Engine: postgres } }",
    );
    assert_eq!(found, ["Warning unsaved-data at Alone"]);
}

#[test]
fn a_key_is_followed_through_its_alias() {
    let with = |key_id: &str, policy: &str| {
        of_resources(&format!(
            "{SAVED} {{ KmsKeyId: {key_id} }}
  Alias: {{ Type: AWS::KMS::Alias, Properties: {{ AliasName: alias/shop, TargetKeyId: !Ref Key }} }}
  Key: {{ Type: AWS::KMS::Key, {policy} }}"
        ))
    };
    for key_id in ["!Ref Key", "!Ref Alias", "alias/shop"] {
        assert_eq!(with(key_id, ""), ["Warning deleted-key at Key"], "{key_id}");
        assert_eq!(with(key_id, "DeletionPolicy: RetainExceptOnCreate"), NONE, "{key_id}");
    }
    assert_eq!(with("alias/other", ""), NONE);
}

#[test]
fn only_a_version_that_loses_a_digit_needs_quotes() {
    let with = |version: &str| of_resources(&format!("{SAVED} {{ EngineVersion: {version} }}"));
    assert_eq!(with("16.10"), ["Error unquoted-version at 16.10"]);
    assert_eq!(with("!If [HasPort, 16.10, 16.4]"), ["Warning unquoted-version at 16.10"]);
    for harmless in ["'16.10'", "16.4", "8.0", "16"] {
        assert_eq!(with(harmless), NONE, "{harmless}");
    }
}

#[test]
fn a_version_is_followed_into_parameters_and_mappings() {
    let with = |version: &str| {
        summary(&format!(
            "
Parameters:
  Version: {{ Type: String, Default: 16.10, AllowedValues: [16.10, '17.10'] }}
  Stage: {{ Type: String, Default: test }}
Mappings:
  Stages: {{ test: {{ Version: '15.10', Ratio: 0.50 }}, prod: {{ Version: 14.20 }} }}
Resources:{SAVED} {{ EngineVersion: {version} }}"
        ))
    };
    assert_eq!(with("!Ref Version"), ["Error unquoted-version at 16.10"; 2]);
    assert_eq!(with("!FindInMap [Stages, !Ref Stage, Version]"), ["Warning unquoted-version at 14.20"]);
}

#[test]
fn a_version_belongs_on_the_cluster_alone() {
    let member = "
  Member: { Type: AWS::RDS::DBInstance, Properties: { DBClusterIdentifier: !Ref Database, EngineVersion: '16.4' } }";
    let expected = ["Warning member-version at EngineVersion"];
    assert_eq!(of_resources(&format!("{SAVED} {{ EngineVersion: '16.4' }}{member}")), expected);
    assert_eq!(of_resources(&format!("{CLUSTER}\n      EngineVersion: '16.4'{member}")), expected);
    assert_eq!(of_resources(&format!("{SAVED} {{}}{member}")), NONE);
}
