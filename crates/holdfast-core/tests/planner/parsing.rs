use holdfast_core::ResourceType;
use holdfast_core::property::{UNKNOWN, Unknowns, conceal};
use serde_json::{Value as Json, json};

use crate::scene::assert_mentions;

fn cluster_type() -> &'static ResourceType {
    ResourceType::named("Custom::RdsCluster").unwrap()
}

fn problems(mut properties: Json) -> Vec<String> {
    properties.as_object_mut().unwrap().entry("Engine").or_insert(json!("aurora-postgresql"));
    cluster_type().parse(&properties).problems.iter().map(ToString::to_string).collect()
}

#[test]
fn every_fault_is_named_in_one_answer() {
    let properties = json!({
        "EngineVerison": "15.4", "Port": "80", "StorageEncrypted": "yes", "GlobalClusterIdentifier": "world",
        "Instances": [{"Name": "a", "InstanceClass": "db.large"}], "VpcSecurityGroupIds": "sg-1",
    });
    assert_eq!(
        problems(properties),
        [
            "EngineVerison is not a known property. Did you mean EngineVersion?",
            "GlobalClusterIdentifier is not supported: a global database is upgraded as a whole, not one cluster at a time. Remove it.",
            "Instances[0].InstanceClass is not a known property. Did you mean DBInstanceClass?",
            "Instances[0].DBInstanceClass is required.",
            r#"Port must be a whole number from 1150 to 65535, not "80"."#,
            r#"StorageEncrypted must be true or false, not "yes"."#,
            r#"VpcSecurityGroupIds must be a list, not "sg-1"."#,
        ]
    );
}

#[test]
fn properties_that_contradict_each_other_are_refused() {
    for (properties, word) in [
        (json!({"EngineVersion": "8.0.mysql_aurora.3.10.0"}), "not a version of aurora-postgresql"),
        (json!({"EngineVersion": "16.4-limitless"}), "Limitless"),
        (json!({"MasterUserPassword": "x", "ManageMasterUserPassword": true}), "cannot be used with"),
        (json!({"SnapshotIdentifier": "a", "SourceDBClusterIdentifier": "b"}), "cannot be used with"),
        (json!({"UpgradeStrategy": "BlueGreen"}), "Switchover is required"),
        (json!({"Switchover": "Hold"}), "cannot hold back"),
        (json!({"Tags": [{"Key": "a", "Value": "1"}, {"Key": "a", "Value": "2"}]}), "two values"),
        (
            json!({"Instances": [{"Name": "a", "DBInstanceClass": "x"}, {"Name": "A", "DBInstanceClass": "x"}]}),
            "another member's",
        ),
        (json!({"ServerlessV2ScalingConfiguration": {"MinCapacity": 0.3}}), "multiple of 0.5"),
        (json!({"Tags": [{"Key": "holdfast:name", "Value": "x"}]}), "does not begin with"),
        (json!({"EngineMode": "serverless"}), "Serverless v1"),
    ] {
        assert_mentions(&problems(properties).concat(), &[word]);
    }
}

#[test]
fn a_reference_to_a_secret_works_only_in_user_names_and_passwords() {
    let reference = "{{resolve:secretsmanager:db:SecretString:password}}";
    assert_eq!(problems(json!({"MasterUsername": reference, "MasterUserPassword": reference})), [""; 0]);
    assert_mentions(
        &problems(json!({"Tags": [{"Key": "a", "Value": reference}]})).concat(),
        &["Tags[0].Value", "publish"],
    );
}

#[test]
fn a_nearly_right_type_gets_a_suggestion() {
    assert_mentions(
        &ResourceType::named("Custom::RdsClutser").unwrap_err().to_string(),
        &["Did you mean Custom::RdsCluster?"],
    );
}

#[test]
fn the_older_spelling_of_a_domain_means_the_same() {
    let parse = |name, properties| ResourceType::named(name).unwrap().parse(&properties).settings;
    assert_eq!(
        parse(
            "Custom::ElasticsearchDomain",
            json!({"ElasticsearchVersion": "7.10", "ElasticsearchClusterConfig": {"InstanceType": "r5.large.elasticsearch"}})
        ),
        parse(
            "Custom::OpenSearchDomain",
            json!({"EngineVersion": "Elasticsearch_7.10", "ClusterConfig": {"InstanceType": "r5.large.search"}})
        ),
    );
}

#[test]
fn an_unknown_value_is_understood_only_in_a_template() {
    let properties = json!({"Engine": {UNKNOWN: "Ref Engine"}});
    assert_eq!(cluster_type().parse_with(&properties, Unknowns::Allowed).problems, []);
    assert_eq!(cluster_type().parse(&properties).problems.len(), 1);
}

#[test]
fn a_password_is_concealed_wherever_it_was_put_and_the_faults_stay_the_same() {
    let original = json!({
        "Engine": "aurora", "MasterUserPassword": "hunter2", "MasterUserPasword": "hunter2",
        "Instances": [{"Name": "a", "DBInstanceClass": "x", "MasterUserPassword": "hunter2"}],
    });
    let mut open = original.clone();
    let concealed = conceal(&cluster_type().properties, &mut open);
    assert!(!open.to_string().contains("hunter2"));
    concealed.restore(&mut open);
    let [before, after] = [&original, &open].map(|properties| cluster_type().parse(properties));
    assert_eq!((&before.settings, &before.problems), (&after.settings, &after.problems));
    assert!(!format!("{before:?}").contains("hunter2"));
}
