//! What the two templates say.

use holdfast_core::stack::Listed;
use holdfast_template::{Format, Inputs, Template};
use serde_json::json;

use super::{CLUSTER, Error, MEMBER, adopt, adopted, attempt, resources};

const SHOP: &str = include_str!("shop/native.yaml");
const SHOP_STEPS: [&str; 2] = [include_str!("shop/1-adopt.yaml"), include_str!("shop/2-finish.yaml")];

fn stack(resources: &[(&str, &str, &str)]) -> Vec<Listed> {
    let listed = |&(logical_id, type_name, physical_id): &(&str, &str, &str)| Listed {
        logical_id: logical_id.into(),
        type_name: type_name.into(),
        physical_id: physical_id.into(),
    };
    resources.iter().map(listed).collect()
}

#[test]
fn both_templates_are_the_users_own_text_with_the_fewest_edits() {
    assert_eq!(adopted(SHOP).steps.each_ref().map(Template::source), SHOP_STEPS);
}

#[test]
fn line_endings_survive() {
    let steps = adopted(&SHOP.replace('\n', "\r\n")).steps;
    assert_eq!(steps.each_ref().map(Template::source), SHOP_STEPS.map(|step| step.replace('\n', "\r\n")));
}

#[test]
fn json_stays_json_and_says_what_the_yaml_says() {
    let json = format!("{:#}", Template::parse(SHOP).unwrap().root().to_json()).replace("  ", "\t");
    for (step, yaml) in adopted(&json).steps.iter().zip(SHOP_STEPS) {
        assert_eq!(step.format(), Format::Json);
        assert!(step.source().lines().all(|line| !line.trim_start_matches('\t').starts_with(' ')));
        let (mut found, mut expected) = (step.root().to_json(), Template::parse(yaml).unwrap().root().to_json());
        // `to_json` sorted the resources, and with them the members.
        for template in [&mut found, &mut expected] {
            template["Resources"]["OrdersHoldfast"]["Properties"]["Instances"]
                .as_array_mut()
                .unwrap()
                .sort_by_key(ToString::to_string);
        }
        assert_eq!(found, expected);
    }
}

#[test]
fn only_a_policy_that_may_retain_becomes_on_delete() {
    let conditions = "Conditions: {IsProd: !Equals [!Ref 'AWS::AccountId', '1']}";
    let no_value = json!({"Ref": "AWS::NoValue"});
    for (policy, expected) in [
        ("Retain", json!("Retain")),
        ("RetainExceptOnCreate", json!("Retain")),
        ("Snapshot", json!(null)),
        ("Delete", json!(null)),
        ("!Ref Policy", json!("Retain")),
        ("!If [IsProd, Retain, Delete]", json!({"Fn::If": ["IsProd", "Retain", no_value]})),
        ("!If [IsProd, Snapshot, Delete]", json!(null)),
    ] {
        let [first, second] = resources(&format!("{CLUSTER}    DeletionPolicy: {policy}\n{conditions}"));
        assert!(first["Db"]["DeletionPolicy"].as_str().unwrap().starts_with("Retain"), "{policy}");
        assert_eq!(second["DbHoldfast"]["Properties"]["OnDelete"], expected, "{policy}");
        assert_eq!(second["DbHoldfast"].get("DeletionPolicy"), None);
    }
}

#[test]
fn a_key_is_retained_in_both_steps_however_it_is_named() {
    let keys = "  Key: {Type: AWS::KMS::Key, DeletionPolicy: Delete}
  Unrelated: {Type: AWS::KMS::Key}
  Alias: {Type: AWS::KMS::Alias, Properties: {AliasName: alias/db, TargetKeyId: !Ref Key}}
Conditions: {Never: !Equals [a, b]}
";
    let domain = "Resources:\n  Search:\n    Type: AWS::OpenSearchService::Domain\n    Properties:\n";
    for key in ["!Ref Key", "!Sub '${Key.Arn}'", "!Ref Alias", "alias/db", "!If [Never, !Ref Key, alias/other]"] {
        for database in [
            format!("{CLUSTER}      StorageEncrypted: true\n      KmsKeyId: {key}\n"),
            format!("{domain}      EncryptionAtRestOptions: {{Enabled: true, KmsKeyId: {key}}}\n"),
        ] {
            for step in resources(&format!("{database}{keys}")) {
                assert_eq!(step["Key"]["DeletionPolicy"], "Retain", "{database}");
                assert_eq!(step["Unrelated"].get("DeletionPolicy"), None);
            }
        }
    }
}

#[test]
fn names_come_from_the_stack_when_there_is_one() {
    let listed = stack(&[("Orders", "AWS::RDS::DBCluster", "shop-orders-x1")]);
    let adoption = adopt(&Template::parse(SHOP).unwrap(), &Inputs::new([("Stage", "dev")]), Some(&listed)).unwrap();
    let properties = adoption.steps[1].resource("OrdersHoldfast").unwrap().properties().unwrap().to_json();
    assert!(adoption.parameters.is_empty());
    assert_eq!(properties["DBClusterIdentifier"], "shop-orders-x1");
    // This stack has no reader, so Holdfast may name it when it is wanted.
    assert_eq!(
        properties["Instances"][1]["Fn::If"][1],
        json!({"Name": "Reader", "Engine": "aurora-postgresql", "DBInstanceClass": "db.r6g.large"})
    );
}

#[test]
fn the_wrong_stack_is_an_error() {
    let listed = stack(&[("Orders", "AWS::S3::Bucket", "orders")]);
    let result = adopt(&Template::parse(SHOP).unwrap(), &Inputs::default(), Some(&listed));
    assert!(matches!(result, Err(Error::NotInStack { logical_id, .. }) if logical_id == "Orders"));
}

#[test]
fn a_name_that_may_be_missing_or_needs_the_cluster_becomes_a_parameter() {
    let cluster = CLUSTER.replace("shop", "!If [IsEast, shop, !Ref 'AWS::NoValue']");
    let rest =
        "      DBInstanceIdentifier: !Sub '${Db}-1'\nConditions: {IsEast: !Equals [!Ref 'AWS::Region', us-east-1]}";
    let [_, second] = resources(&format!("{cluster}{MEMBER}{rest}"));
    let properties = &second["DbHoldfast"]["Properties"];
    assert_eq!(properties["DBClusterIdentifier"], json!({"Ref": "DbPhysicalId"}));
    assert_eq!(properties["Instances"][0]["DBInstanceIdentifier"], json!({"Ref": "WriterPhysicalId"}));
}

#[test]
fn new_names_avoid_those_in_use() {
    let adoption = adopted(&format!(
        "{CLUSTER}{MEMBER}  DbHoldfast: {{Type: A}}\nParameters:\n  WriterPhysicalId: {{Type: String}}\n"
    ));
    assert_eq!((&*adoption.moved[0].twin, &*adoption.parameters[0].name), ("DbHoldfast2", "WriterPhysicalId2"));
}

#[test]
fn a_domain_without_properties_gets_them() {
    let [first, _] = resources("Resources:\n  Search:\n    Type: AWS::Elasticsearch::Domain\n");
    let expected = json!({
        "Type": "Custom::ElasticsearchDomain",
        "Properties": {
            "ServiceToken": {"Fn::ImportValue": "HoldfastServiceToken"},
            "Adopt": true,
            "DomainName": {"Ref": "SearchPhysicalId"},
        },
    });
    assert_eq!(first["SearchHoldfast"], expected);
}

#[test]
fn what_does_not_carry_over_is_named() {
    let adoption = adopted(&format!(
        "{CLUSTER}      EngineMode: provisioned\n      Novelty: 1\n{MEMBER}      StorageEncrypted: true\n"
    ));
    let notes: Vec<_> = adoption.notes.iter().map(|note| (&*note.subject, &*note.message)).collect();
    assert_eq!(notes, [("Db", "not carried over: Novelty"), ("Writer", "not carried over: StorageEncrypted")]);
}

#[test]
fn a_value_that_holdfast_would_refuse_is_reported_unless_it_is_secret() {
    let parameters = "Parameters: {Days: {Type: String, NoEcho: true, Default: hunter2}}";
    let problems = attempt(&format!("{CLUSTER}      Port: many\n      BackupRetentionPeriod: !Ref Days\n{parameters}"))
        .unwrap()
        .problems;
    assert!(
        matches!(&problems[..], [only] if only.subject == "DbHoldfast" && only.message.starts_with("Port must be")),
        "{problems:?}"
    );
}

#[test]
fn a_twin_that_does_not_evaluate_is_reported() {
    let problems = attempt(&format!("{CLUSTER}      Port: !Ref Typo\n")).unwrap().problems;
    assert_eq!(problems[0].message, "there is no parameter or resource named \"Typo\"");
}

#[test]
fn a_secure_parameter_gets_holdfasts_spelling_in_the_twin_alone() {
    for form in [
        "'{{WORD:ssm-secure:/db:1}}'",
        "&password \"{{WORD:ssm-secure:/db}}\" # rotated yearly",
        "!Sub '{{WORD:ssm-secure:/${AWS::StackName}/db}}'",
        "!Sub ['{{WORD:ssm-secure:${Name}}}', { Name: /db }]",
        "!Sub >-\n        {{WORD:ssm-secure:/${AWS::StackName}/db}}",
        "!Join ['', ['{{WORD:ssm-secure:', !Ref AWS::StackName, '}}']]",
        "!Join [':', ['{{WORD', ssm-secure, !Ref AWS::StackName, '1}}']]",
    ] {
        let template = |word| format!("{CLUSTER}      MasterUserPassword: {}\n", form.replace("WORD", word));
        let password = |resource: &serde_json::Value| resource["Properties"]["MasterUserPassword"].clone();
        let as_written =
            |word| password(&Template::parse(&template(word)).unwrap().root().to_json()["Resources"]["Db"]);
        let [first, second] = resources(&template("resolve"));
        assert_eq!(password(&first["Db"]), as_written("resolve"));
        assert_eq!([first, second].map(|it| password(&it["DbHoldfast"])), ["holdfast"; 2].map(as_written));
    }
}

#[test]
fn a_secure_parameter_that_cannot_be_respelled_is_a_problem() {
    let parameters = "Parameters: { Password: { Type: String, Default: '{{resolve:ssm-secure:/db}}' } }";
    let adoption = attempt(&format!("{CLUSTER}      MasterUserPassword: !Ref Password\n{parameters}")).unwrap();
    assert!(format!("{:?}", adoption.problems).contains("{{holdfast:ssm-secure:"), "{:?}", adoption.problems);
}
