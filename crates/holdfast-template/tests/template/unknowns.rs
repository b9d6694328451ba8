//! Evaluation offline, where parameters, resources and imports may be unknown.

use holdfast_template::{Cause, Difference, Evaluator, Inputs, Template, Truth, Value};

const SECTIONS: &str = "\
Parameters:
  Stage: {Type: String}
  Other: {Type: String}
  Image: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /image}
  Password: {Type: String, NoEcho: true, Default: hunter2}
Mappings:
  Sizes: {prod: {Class: large, Port: 1}, dev: {Class: small, Port: 2}}
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
  IsLive: !Equals [prod, !Ref Stage]
  Never: !And [!Condition IsProd, !Equals [a, b]]
  Always: !Or [!Condition IsProd, !Equals [!Ref Other, !Ref Other]]
Resources:
  Key: {Type: AWS::KMS::Key}
";

fn evaluate_with(sections: &str, expression: &str, inputs: &Inputs) -> Value {
    let template = Template::parse(&format!("Data: {expression}\n{sections}")).unwrap();
    Evaluator::new(&template, inputs).evaluate(template.root().get("Data").unwrap()).unwrap()
}

fn evaluate(expression: &str) -> Value {
    evaluate_with(SECTIONS, expression, &Inputs::default())
}

#[test]
fn values_differ_certainly_possibly_or_not_at_all() {
    for (old, new, expected) in [
        ("7", "'7'", Difference::None),
        ("!Ref Stage", "!Sub '${Stage}'", Difference::None),
        ("!Sub 'a-${Key.Arn}'", "!Join ['-', [a, !GetAtt Key.Arn]]", Difference::None),
        ("!If [IsProd, a, b]", "!If [IsLive, a, b]", Difference::None),
        ("!If [IsProd, a, a]", "a", Difference::None),
        ("!GetAZs ''", "{'Fn::GetAZs': !Ref 'AWS::Region'}", Difference::None),
        ("!Ref Stage", "!Ref Other", Difference::Possible),
        ("!Ref Stage", "prod", Difference::Possible),
        ("!Ref Key", "!GetAtt Key.Arn", Difference::Possible),
        ("!ImportValue a", "!ImportValue b", Difference::Possible),
        ("!If [IsProd, a, b]", "!If [IsProd, a, c]", Difference::Possible),
        ("[a]", "[a, !If [IsProd, b, !Ref 'AWS::NoValue']]", Difference::Possible),
        ("!Sub 'a${Stage}'", "!Sub '${Stage}a'", Difference::Possible),
        ("{a: false}", "{}", Difference::Certain),
        ("{a: !Ref Stage}", "{}", Difference::Certain),
        ("!If [IsProd, a, b]", "c", Difference::Certain),
        ("!Sub 'a-${Stage}'", "!Sub 'b-${Other}'", Difference::Certain),
        ("!Sub '${Stage}'", "!Sub '${Stage}-2'", Difference::Certain),
        ("[!Ref Stage, a]", "[!Ref Other, b]", Difference::Certain),
    ] {
        assert_eq!(evaluate(old).difference(&evaluate(new)), expected, "{old} against {new}");
        assert_eq!(evaluate(new).difference(&evaluate(old)), expected, "{new} against {old}");
    }
}

#[test]
fn an_unknown_says_what_it_depends_on() {
    let value = evaluate("!If [IsProd, !Sub '${Key.Arn}/${Image}', !ImportValue shared]");
    let causes: Vec<_> = value.causes().into_iter().map(Cause::to_string).collect();
    let expected = [
        "parameter Stage has no value",
        "parameter Image is read from the Parameter Store",
        "Key.Arn is known only to the stack",
        "the export \"shared\" belongs to another stack",
    ];
    assert_eq!(causes, expected);
    assert_eq!(value.to_json(), None);
}

#[test]
fn an_unknown_displays_as_its_expression_without_secrets() {
    assert_eq!(evaluate("!If [IsProd, !Sub 'db-${Stage}', 1]").to_string(), r#"If(IsProd, "db-${Stage}", 1)"#);
    assert_eq!(evaluate("!If [IsProd, !Ref Password, 1]").to_string(), "If(IsProd, ****, 1)");
    let mixed = evaluate("!Sub '${Password}${Stage}'");
    assert!(!format!("{mixed} {:?} {:?}", mixed.data(), mixed.parts()).contains("hunter2"));
}

#[test]
fn a_known_operand_can_settle_a_condition() {
    let template = Template::parse(SECTIONS).unwrap();
    let evaluator = Evaluator::new(&template, &Inputs::default());
    assert_eq!(evaluator.condition("IsProd").unwrap().known(), None);
    assert_eq!(evaluator.condition("Never"), Ok(Truth::False));
    assert_eq!(evaluator.condition("Always"), Ok(Truth::True));
}

#[test]
fn a_lookup_with_an_unknown_key_changes_only_with_the_entries_that_it_may_reach() {
    let class = |sections: &str| evaluate_with(sections, "!FindInMap [Sizes, !Ref Stage, Class]", &Inputs::default());
    assert_eq!(class(SECTIONS), class(&SECTIONS.replace("Port: 2", "Port: 3")));
    assert_ne!(class(SECTIONS), class(&SECTIONS.replace("small", "medium")));
}

#[test]
fn a_parameter_store_value_changes_with_its_key() {
    assert_ne!(evaluate("!Ref Image"), evaluate_with(SECTIONS, "!Ref Image", &Inputs::new([("Image", "/other")])));
}

#[test]
fn a_masked_parameter_is_unknown_and_does_not_fall_back_to_its_default() {
    assert!(!evaluate_with(SECTIONS, "!Ref Password", &Inputs::new([("Password", "****")])).is_known());
}

#[test]
fn a_list_of_uncertain_length_is_not_indexed() {
    assert_eq!(evaluate("!Select [1, [!Ref Stage, b]]").as_text(), Some("b"));
    assert!(!evaluate("!Select [1, [!If [IsProd, a, !Ref 'AWS::NoValue'], b, c]]").is_known());
}

#[test]
fn a_side_that_fails_under_an_unknown_condition_is_unknown() {
    assert_eq!(evaluate("!If [IsProd, !Select [3, [a]], b]").alternatives()[1].as_text(), Some("b"));
}

#[test]
fn a_macro_is_unknown_and_changes_with_its_text() {
    let include =
        |location: &str| evaluate(&format!("{{a: 1, 'Fn::Transform': {{Name: Include, Location: {location}}}}}"));
    assert!(!include("x").is_known());
    assert_eq!(include("x"), include("x"));
    assert_eq!(include("x").difference(&include("y")), Difference::Possible);
}

#[test]
fn a_transform_may_declare_names_that_the_template_does_not() {
    let sections = format!("Transform: AWS::Serverless-2016-10-31\n{SECTIONS}");
    assert!(!evaluate_with(&sections, "!Ref ServerlessRestApi", &Inputs::default()).is_known());
}
