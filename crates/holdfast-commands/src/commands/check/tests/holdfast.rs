use super::*;

fn of_cluster(more: &str) -> Vec<String> {
    of_resources(&format!("{CLUSTER}{more}"))
}

#[test]
fn every_fault_is_found_at_once_and_in_its_place() {
    let found = of_cluster(
        "
      BackupRetensionPeriod: 7
      Port: 80
      Instances:
        - !Ref AWS::NoValue
        - { Name: a }
        - { Name: b, DBInstanceClass: db.r6g.large, PromotionTier: 16 }",
    );
    let expected = ["BackupRetensionPeriod", "80", "{ Name: a }", "16"];
    assert_eq!(found, expected.map(|marked| format!("Error property at {marked}")));
}

#[test]
fn both_sides_of_a_condition_are_checked_whichever_is_taken() {
    let found = findings(&format!(
        "{PREAMBLE}{CLUSTER}
      BackupRetentionPeriod: !If [IsProd, 36, 1]
      NetworkType: !If [HasPort, !If [IsProd, DUAL, IPV6], IPV4]"
    ));
    assert_eq!(
        found.iter().map(|it| it.message.as_str()).collect::<Vec<_>>(),
        [
            "BackupRetentionPeriod must be a whole number from 1 to 35, not \"36\" (when IsProd is true)",
            "NetworkType must be one of IPV4, DUAL, not \"IPV6\" (when HasPort is true and IsProd is false)",
        ]
    );
}

#[test]
fn what_conditions_keep_apart_raises_no_alarm() {
    let found = of_cluster(
        "
      Port: !If [HasPort, !Ref Port, !Ref AWS::NoValue]
      MasterUserPassword: !If [IsTest, '{{holdfast:ssm-secure:/db}}', !Ref AWS::NoValue]
      ManageMasterUserPassword: !If [IsProd, true, !Ref AWS::NoValue]
      BackupRetentionPeriod: !If [IsProd, !If [IsProd, 7, 99], '{{resolve:ssm:/days}}']",
    );
    assert_eq!(found, NONE);
}

#[test]
fn a_fault_that_several_sides_share_is_reported_once() {
    let found = of_cluster(
        "
      Instances:
        - !If [IsProd, { Name: a, DBInstanceClass: db.r6g.large }, !Ref AWS::NoValue]
        - { Name: b, DBInstanceClass: db.r6g.large, PromotionTier: 16 }",
    );
    assert_eq!(found, ["Error property at 16"]);
}

#[test]
fn a_parameter_is_judged_by_its_value() {
    let template = Template::parse(&format!("{PREAMBLE}{CLUSTER}\n      Port: !Ref Port")).unwrap();
    assert_eq!(check(&template, &Inputs::default())[0].source.marked, "!Ref Port");
    assert_eq!(check(&template, &Inputs::default().with_parameter("Port", "5432")), []);
}

#[test]
fn a_reference_to_nothing_is_an_error() {
    assert_eq!(of_cluster("\n      DatabaseName: !Ref Nowhere"), ["Error evaluation at !Ref Nowhere"]);
}

#[test]
fn only_attributes_that_exist_may_be_read() {
    let found = findings(&format!(
        "{PREAMBLE}{CLUSTER}
      Instances: [!If [IsProd, {{ Name: a, DBInstanceClass: db.r6g.large }}, !Ref AWS::NoValue]]
Outputs:
  Good: {{ Value: !Sub '${{Database.Instances.a.Id}}:${{Database.Endpoint.Port}}' }}
  Slip: {{ Value: !GetAtt Database.Endpoint.Adress }}
  Absent: {{ Value: !Sub '${{Database.Instances.b.Id}}' }}"
    ));
    let fixes: Vec<_> = found.iter().map(|it| (it.rule, it.fix.as_str())).collect();
    assert_eq!(
        fixes,
        [(Rule::Attribute, "Did you mean Endpoint.Address?"), (Rule::Attribute, "Did you mean Instances.a.Id?")]
    );
}

#[test]
fn a_member_that_a_parameter_names_may_have_any_name() {
    let found = of_cluster(
        "
      Instances: [{ Name: !Ref Stage, DBInstanceClass: db.r6g.large }]
Outputs:
  Id: { Value: !GetAtt Database.Instances.prod.Id }",
    );
    assert_eq!(found, NONE);
}

#[test]
fn a_wrong_type_is_an_error_only_with_holdfasts_token() {
    let found = of_resources(
        "
  A: { Type: Custom::RDSCluster, Properties: { ServiceToken: !ImportValue HoldfastServiceToken } }
  B: { Type: Custom::Db, Properties: { ServiceToken: !Sub 'arn:aws:lambda:${AWS::Region}:1:function:holdfast' } }
  C: { Type: Custom::RDSCluster, Properties: { ServiceToken: !ImportValue SomeoneElse } }",
    );
    assert_eq!(found, ["Error type at Custom::RDSCluster", "Error type at Custom::Db"]);
}

#[test]
fn a_token_is_needed() {
    let found = of_resources("\n  Search: { Type: Custom::OpenSearchDomain }");
    assert_eq!(found, ["Error service-token at Search"]);
}

#[test]
fn policies_that_a_custom_resource_cannot_honour_are_named() {
    assert_eq!(of_cluster("\n    DeletionPolicy: !If [IsProd, Snapshot, Delete]"), ["Error policy at Snapshot"]);
    assert_eq!(of_cluster("\n      OnDelete: Snapshot\n    DeletionPolicy: Retain"), ["Warning policy at Snapshot"]);
    assert_eq!(of_cluster("\n      OnDelete: Retain\n    DeletionPolicy: Retain"), NONE);
}

#[test]
fn a_relay_must_follow_a_database_or_another_relay() {
    let relay = |name: &str, operation: &str| {
        format!("\n  {name}: {{ Type: Custom::HoldfastRelay, Properties: {{ ServiceToken: t, {operation} }} }}")
    };
    let relays = [
        relay("Hour2", "Operation: !GetAtt Database.Operation"),
        relay("Hour3", "Operation: !GetAtt Hour2.Operation"),
        relay("Beside", "Operation: !Sub '${Hour2.Operation}'"),
        relay("ByName", "Operation: !Ref Database"),
        relay("Empty", ""),
    ];
    assert_eq!(
        of_cluster(&relays.concat()),
        ["Warning relay at !Sub '${Hour2.Operation}'", "Warning relay at !Ref Database", "Error property at Empty"]
    );
}

#[test]
fn a_key_that_the_provider_would_refuse_is_an_error() {
    let key = "\n  Key: { Type: AWS::KMS::Key }";
    assert_eq!(of_cluster(&format!("\n      KmsKeyId: !GetAtt Key.Arn{key}")), ["Error deleted-key at Key"]);
    assert_eq!(of_cluster(&format!("\n      KmsKeyId: !Ref Key\n      OnDelete: Delete{key}")), NONE);
    let conditional = format!("\n      KmsKeyId: !If [HasPort, !Ref Key, !Ref AWS::NoValue]{key}");
    assert_eq!(of_cluster(&conditional), ["Warning deleted-key at Key"]);
}

#[test]
fn a_secure_parameter_needs_the_spelling_that_its_resource_takes() {
    let native = CLUSTER.replace("Custom::RdsCluster", "AWS::RDS::DBCluster").replace("ServiceToken", "DatabaseName");
    for form in [
        "'{{WORD:ssm-secure:/db:1}}'",
        "!Sub '{{WORD:ssm-secure:/${Stage}/db}}'",
        "!Join [':', ['{{WORD', ssm-secure, !Ref Stage, '1}}']]",
        "!If [HasPort, '{{WORD:ssm-secure:/db}}', !Ref AWS::NoValue]",
    ] {
        let about_it = |resource: &str, word| {
            let found =
                findings(&format!("{PREAMBLE}{resource}\n      MasterUserPassword: {}", form.replace("WORD", word)));
            Vec::from_iter(found.into_iter().filter(|it| it.rule != Rule::UnsavedData).map(|it| (it.severity, it.fix)))
        };
        for (resource, right, wrong) in [(CLUSTER, "holdfast", "resolve"), (&native, "resolve", "holdfast")] {
            assert_eq!(about_it(resource, right), [], "{form}");
            let [(Severity::Error, fix)] = &about_it(resource, wrong)[..] else { panic!("{wrong} passes in {form}") };
            assert!(fix.contains(&format!("{right}:ssm-secure")), "{fix}");
        }
    }
}

#[test]
fn a_secure_parameter_is_refused_where_it_would_be_published() {
    let found = of_cluster("\n      Tags: [{ Key: k, Value: '{{holdfast:ssm-secure:/db}}' }]");
    assert_eq!(found, ["Error property at '{{holdfast:ssm-secure:/db}}'"]);
}

#[test]
fn what_the_planner_refuses_of_any_database_is_an_error() {
    let tags = |count| {
        let tags = (0..count).map(|number| format!("{{ Key: k{number}, Value: v }}"));
        of_cluster(&format!("\n      Tags: [{}]", Vec::from_iter(tags).join(", ")))
    };
    assert_eq!(tags(40), NONE);
    assert!(matches!(&tags(48)[..], [only] if only.starts_with("Error property at [{ Key: k0")), "{:?}", tags(48));

    let found = of_cluster("\n      MasterUsername: shop\n      MasterUserPassword: open sesame");
    assert_eq!(found, ["Warning clear-password at MasterUserPassword", "Error property at ****"]);
}

#[test]
fn too_many_tags_are_found_on_a_member_and_on_an_adopted_database() {
    let tags = Vec::from_iter((0..48).map(|number| format!("{{ Key: k{number}, Value: v }}"))).join(", ");
    for more in [
        format!("\n      Instances: [{{ Name: a, DBInstanceClass: db.r6g.large, Tags: [{tags}] }}]"),
        format!("\n      DBClusterIdentifier: shop\n      Adopt: true\n      Tags: [{tags}]"),
    ] {
        let found = findings(&format!(
            "{PREAMBLE}{CLUSTER}\n      MasterUsername: shop\n      ManageMasterUserPassword: true{more}"
        ));
        assert!(matches!(&found[..], [only] if only.message.contains("AWS allows 50")), "{found:?}");
    }
}
