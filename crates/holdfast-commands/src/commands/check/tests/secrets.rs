use super::*;

fn with(parameter: &str, password: &str) -> String {
    format!(
        "
Parameters:
  Given: {{ Type: String, {parameter} }}
Mappings:
  Logins: {{ prod: {{ Word: &word hunter2, Version: 16.10 }} }}
Resources:{CLUSTER}
      EngineVersion: !FindInMap [Logins, prod, Version]
      MasterUserPassword: {password}"
    )
}

fn exposures(text: &str) -> Vec<String> {
    let found = findings(text).into_iter().filter(|it| it.rule == Rule::ClearPassword);
    found.map(|it| it.source.to_string().trim().to_owned()).collect()
}

fn assert_hidden(text: &str) {
    let shown = serde_json::to_string(&findings(text)).unwrap();
    assert!(shown.contains("****") && !shown.contains("hunter"), "{shown}");
}

#[test]
fn a_password_in_clear_is_named_and_never_shown() {
    for password in ["hunter2 # was hunter1", "*word", "!FindInMap [Logins, prod, Word]", "!If [C, hunter2, hunter2]"] {
        let text = with("", password).replace("Mappings:", "Conditions: { C: !Equals [a, a] }\nMappings:");
        assert_eq!(exposures(&text), ["MasterUserPassword: ****"], "{password}");
        assert_hidden(&text);
    }
}

#[test]
fn a_parameter_needs_no_echo_and_no_default() {
    assert_eq!(exposures(&with("", "!Ref Given")), ["Given: { Type: String,  }"]);
    assert_eq!(exposures(&with("NoEcho: true", "!Ref Given")), NONE);
    for parameter in ["Default: hunter2", "NoEcho: true, Default: hunter2"] {
        assert_eq!(exposures(&with(parameter, "!Ref Given")).len(), 1);
        assert_hidden(&with(parameter, "!Ref Given"));
    }
}

#[test]
fn a_reference_to_a_secret_is_not_in_clear() {
    assert_eq!(exposures(&with("Default: db", "!Sub '{{resolve:secretsmanager:${Given}}}'")), NONE);
}

#[test]
fn a_password_under_a_mistyped_name_stays_hidden_from_every_finding_on_its_line() {
    assert_hidden(
        r#"{"Resources": {"D": {"Type": "Custom::RdsCluster", "Properties": {"MasterUserPasord": "hunter2", "Port": 1}}}}"#,
    );
}

#[test]
fn a_no_echo_value_is_quoted_by_no_message() {
    let text = with("NoEcho: true", "''\n      NetworkType: !Ref Given\n      Port: 1");
    let found = check(&Template::parse(&text).unwrap(), &Inputs::default().with_parameter("Given", "hunter3"));
    assert!(found.iter().any(|it| it.rule == Rule::Property) && !format!("{found:?}").contains("hunter3"));
}
