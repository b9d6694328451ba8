//! Intrinsic functions, parameters and conditions, when everything is known.

use holdfast_template::{Environment, Error, Evaluator, Inputs, Template, Truth, Value};
use serde_json::json;

const SECTIONS: &str = "\
Parameters:
  Stage: {Type: String, Default: prod, AllowedValues: [dev, prod]}
  Zones: {Type: CommaDelimitedList, Default: 'a, b'}
  Image: {Type: 'AWS::SSM::Parameter::Value<List<String>>', Default: /images}
  Password: {Type: String, NoEcho: true}
Mappings:
  Sizes: {prod: {Class: large, Ports: [1, 2]}}
Conditions:
  Either: !Or [!Condition IsDev, !Not [!Condition IsDev]]
  IsDev: !Equals [!Ref Stage, dev]
  Both: !And [!Condition Either, !Equals [1, '1'], !Equals [yes, 'true']]
Resources:
  Key: {Type: AWS::KMS::Key}
  Spare: {Type: AWS::KMS::Key, Condition: IsDev}
  Database:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: !If [IsDev, Delete, Retain]
    Properties: {KmsKeyId: !If [IsDev, !Ref Spare, !Sub '${Key.Arn}']}
";

struct Account;

impl Environment for Account {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        Ok(Some(format!("{logical_id}/{}", attribute.unwrap_or("id")).into()))
    }

    fn import(&self, name: &str) -> Result<Option<Value>, String> {
        if name == "prod-vpc" { Ok(Some("vpc-1".into())) } else { Err(format!("no export named {name}")) }
    }

    fn availability_zones(&self, region: &str) -> Result<Option<Vec<String>>, String> {
        Ok(Some(vec![format!("{region}a")]))
    }
}

fn inputs() -> Inputs {
    let mut inputs =
        Inputs::new([("Password", "hunter2")]).with_stack_id("arn:aws-cn:cloudformation:cn-north-1:123:stack/shop/1");
    inputs.resolved.insert("Image".into(), "x,y".into());
    inputs
}

fn evaluate(expression: &str) -> Result<Value, Error> {
    let template = Template::parse(&format!("Data: {expression}\n{SECTIONS}")).unwrap();
    Evaluator::new(&template, &inputs()).evaluate_in(template.root().get("Data").unwrap(), &Account)
}

#[test]
fn every_function_gives_its_documented_value() {
    for (expression, expected) in [
        ("!Ref Stage", json!("prod")),
        ("!Ref Zones", json!(["a", "b"])),
        ("!Ref Image", json!(["x", "y"])),
        ("!Ref Key", json!("Key/id")),
        ("!GetAtt Database.Endpoint.Address", json!("Database/Endpoint.Address")),
        ("!GetAtt [Key, !Ref Stage]", json!("Key/prod")),
        ("!Sub '${AWS::StackName}.${AWS::Region}.${AWS::URLSuffix}'", json!("shop.cn-north-1.amazonaws.com.cn")),
        ("!Sub ['${Stage} ${!Stage} ${Key.Arn} ${', {Stage: 1}]", json!("1 ${Stage} Key/Arn ${")),
        ("!Join ['-', [a, !Ref 'AWS::NoValue', 16.10]]", json!("a-16.1")),
        ("!Join [',', []]", json!("")),
        ("!Split ['|', 'a||b']", json!(["a", "", "b"])),
        ("!Select ['1', !Ref Zones]", json!("b")),
        ("!If [Both, 1, !Ref Missing]", json!(1)),
        ("!FindInMap [Sizes, !Ref Stage, Ports]", json!([1, 2])),
        ("!FindInMap [Sizes, dev, Class, {DefaultValue: small}]", json!("small")),
        ("!Base64 hello", json!("aGVsbG8=")),
        ("!GetAZs us-east-1", json!(["us-east-1a"])),
        ("!Cidr [192.168.0.0/24, 2, 5]", json!(["192.168.0.0/27", "192.168.0.32/27"])),
        ("!Cidr [10.0.0.77/24, 2, 7]", json!(["10.0.0.0/25", "10.0.0.128/25"])),
        ("!Cidr ['::/0', 1, 128]", json!(["::/0"])),
        ("!Cidr ['2001:db8::/56', 2, 64]", json!(["2001:db8::/64", "2001:db8:0:1::/64"])),
        ("{'Fn::ImportValue': !Sub '${Stage}-vpc'}", json!("vpc-1")),
        ("{'Fn::Length': !Ref Zones}", json!(2)),
        ("!ToJsonString {a: [!Ref Stage]}", json!(r#"{"a":["prod"]}"#)),
        ("{a: !Ref 'AWS::NoValue', b: {Condition: IsDev}}", json!({"b": {"Condition": "IsDev"}})),
    ] {
        assert_eq!(evaluate(expression).unwrap().to_json(), Some(expected), "{expression}");
    }
}

#[test]
fn a_custom_resource_receives_scalars_as_strings() {
    let value = evaluate("{a: [16.10, on, 7]}").unwrap();
    assert_eq!(value.to_stringified_json(), Some(json!({"a": ["16.1", "true", "7"]})));
}

#[test]
fn a_faulty_call_names_its_line_and_its_cause() {
    for (expression, expected) in [
        ("!Ref Nothing", "there is no parameter or resource named \"Nothing\""),
        ("!GetAtt Stage.Arn", "there is no resource named \"Stage\""),
        ("!GetAtt Key", "Fn::GetAtt takes a resource and an attribute"),
        ("!If [Never, a, b]", "there is no condition named \"Never\""),
        ("!Select [2, !Ref Zones]", "Fn::Select cannot take item 2 from a list of 2"),
        ("!Sub '${Zones}'", "Fn::Sub needs a string, but found [\"a\", \"b\"]"),
        ("!Join [a, b]", "Fn::Join takes a list of a delimiter and a list"),
        ("!FindInMap [Sizes, dev, Class]", "Mappings has no entry [\"Sizes\", \"dev\", \"Class\"]"),
        ("!Cidr [10.0.0.0/24, 3, 7]", "Fn::Cidr of [\"10.0.0.0/24\", 3, 7]: the subnets do not fit in the block"),
        ("!Cidr [10.0.0.0/24, 1, 9]", "Fn::Cidr of [\"10.0.0.0/24\", 1, 9]: the subnets do not fit in the block"),
        ("!Cidr [10.0.0.0/33, 1, 0]", "Fn::Cidr of [\"10.0.0.0/33\", 1, 0]: the address block is malformed"),
        ("!ImportValue other", "no export named other"),
    ] {
        assert_eq!(evaluate(expression).unwrap_err().to_string(), format!("line 1: {expected}"));
    }
}

#[test]
fn whatever_derives_from_a_no_echo_parameter_is_masked() {
    for expression in [
        "!Ref Password",
        "!Sub 'a${Password}'",
        "!Join ['', [!Ref Password]]",
        "!Select [0, !Split ['2', !Ref Password]]",
        "{'Fn::Base64': !Ref Password}",
        "!ToJsonString [!Ref Password]",
    ] {
        let value = evaluate(expression).unwrap();
        assert!(value.is_secret() && value.as_text().is_some(), "{expression}");
        assert_eq!(format!("{value} {value:?}"), "**** ****");
    }
    assert_eq!(evaluate("{a: !Ref Password, b: 1}").unwrap().to_string(), "{a: ****, b: 1}");
}

#[test]
fn no_error_quotes_a_secret() {
    for expression in [
        "!FindInMap [Sizes, !Ref Password, Class]",
        "!Select [!Ref Password, []]",
        "!Cidr [!Ref Password, 1, 1]",
        "{'Fn::ImportValue': !Ref Password}",
    ] {
        assert!(!evaluate(expression).unwrap_err().to_string().contains("hunter2"), "{expression}");
    }
}

#[test]
fn a_resource_has_its_condition_policy_and_dependencies_evaluated() {
    let template = Template::parse(SECTIONS).unwrap();
    let evaluator = Evaluator::new(&template, &inputs());
    let database = template.resource("Database").unwrap();
    assert_eq!(evaluator.exists(database), Ok(Truth::True));
    assert_eq!(evaluator.exists(template.resource("Spare").unwrap()), Ok(Truth::False));
    assert_eq!(evaluator.deletion_policy(database).unwrap().as_text(), Some("Retain"));
    assert_eq!(evaluator.dependencies(database).iter().map(|one| one.logical_id()).collect::<Vec<_>>(), ["Key"]);
}

#[test]
fn inputs_are_checked_against_the_parameters() {
    let template = Template::parse(SECTIONS).unwrap();
    let inputs = Inputs::new([("Stage", "test"), ("Typo", "x")]);
    assert_eq!(inputs.missing(&template).iter().map(|one| one.name()).collect::<Vec<_>>(), ["Password"]);
    assert_eq!(inputs.undeclared(&template), ["Typo"]);
    let errors: Vec<_> = inputs.disallowed(&template).iter().map(Error::to_string).collect();
    assert_eq!(errors, [r#"line 2: parameter Stage is "test", but must be one of ["dev", "prod"]"#]);
}

#[test]
fn a_cycle_of_conditions_is_an_error_only_where_it_is_used() {
    let text =
        "Resources: {}\nConditions:\n  A: !Not [!Condition B]\n  B: !Equals [!If [A, 1, 2], 1]\n  C: !Equals [1, 1]\n";
    let template = Template::parse(text).unwrap();
    let evaluator = Evaluator::new(&template, &Inputs::default());
    assert!(evaluator.condition("A").unwrap_err().message.ends_with("depends on itself"));
    assert_eq!(evaluator.condition("C"), Ok(Truth::True));
}

#[test]
fn a_long_chain_of_conditions_needs_neither_a_deep_stack_nor_exponential_time() {
    let links = (0..5_000).map(|n| format!("  C{n}: !And [!Condition C{0}, !Condition C{0}]\n", n + 1));
    let text =
        format!("Resources: {{}}\nConditions:\n{}  C5000: !Equals [!Ref 'AWS::Region', x]", links.collect::<String>());
    let template = Template::parse(&text).unwrap();
    let truth = || Evaluator::new(&template, &Inputs::default()).condition("C0").unwrap();
    assert_eq!(truth().known(), None);
    assert_eq!(truth(), truth());
}

#[test]
fn text_that_doubles_at_every_level_is_refused() {
    let expression = (0..35).fold("x".to_owned(), |inner, _| format!("!Sub ['${{a}}${{a}}', {{a: {inner}}}]"));
    assert_eq!(evaluate(&expression).unwrap_err().message, "Fn::Sub makes more than 1 MB of text");
}
