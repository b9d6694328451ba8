//! Templates as people save them, and files that are not templates.

use holdfast_template::{
    Error, ErrorKind, Format, MAX_BYTES, MAX_DEPTH, MAX_NODES, Node, ReferenceKind, Template, UnevaluatedKind,
};
use serde_json::json;

const CLEAN: &str = "\
# データベース
Resources:
  Database: # 本番
    Type: AWS::RDS::DBCluster
    Condition: IsProd
    DependsOn: Network
    DeletionPolicy: Retain
    Properties:
      Note: 'ことば'  # メモ
      EngineVersion: 16.10
      Host: !GetAtt Proxy.Endpoint.Address
";

fn data(value: &str) -> Template {
    Template::parse(&format!("Resources: {{}}\nData: {value}\n")).unwrap()
}

fn refusal(text: &str) -> Error {
    Template::parse(text).unwrap_err()
}

fn source_of<'t>(template: &'t Template, node: &Node) -> &'t str {
    &template.source()[node.span().range()]
}

#[test]
fn every_encoding_and_line_ending_gives_the_clean_result() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let (crlf, marked) = (CLEAN.replace('\n', "\r\n"), format!("\u{feff}{CLEAN}"));
    for bytes in [
        crlf.clone().into_bytes(),
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&crlf, u16::to_le_bytes),
        utf16(&crlf, u16::to_be_bytes),
    ] {
        let template = Template::from_bytes(&bytes).unwrap();
        assert_eq!(template.root(), Template::parse(CLEAN).unwrap().root());
        let version = template.resource("Database").unwrap().property("EngineVersion").unwrap();
        assert_eq!((version.span().line, version.span().column, source_of(&template, version)), (10, 22, "16.10"));
    }
}

#[test]
fn another_encoding_is_refused_with_its_line() {
    let error = Template::from_bytes(b"Resources: {}\n# \x83\x66\x81\x5b\n").unwrap_err();
    assert_eq!(error.to_string(), "line 2: the file is neither UTF-8 nor UTF-16; save it as UTF-8");
}

#[test]
fn damaged_utf_16_is_named_by_its_line() {
    let valid: Vec<_> = "\u{feff}Resources:\n  # é".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (lone_surrogate, half_a_character) = (&[0x00, 0xD8, b'\n', 0][..], &b"x"[..]);
    for damage in [lone_surrogate, half_a_character] {
        let error = Template::from_bytes(&[&valid, damage].concat()).unwrap_err();
        assert_eq!(error.to_string(), "line 2: the file is neither UTF-8 nor UTF-16; save it as UTF-8");
    }
}

#[test]
fn a_span_covers_the_tag_and_the_quotes_but_no_comment() {
    let template = Template::parse(CLEAN).unwrap();
    let database = template.resource("Database").unwrap();
    assert_eq!(source_of(&template, database.property("Note").unwrap()), "'ことば'");
    assert_eq!(source_of(&template, database.property("Host").unwrap()), "!GetAtt Proxy.Endpoint.Address");
}

#[test]
fn a_resource_shows_its_attributes() {
    let template = Template::parse(CLEAN).unwrap();
    let database = template.resources().next().unwrap();
    assert_eq!((database.logical_id(), database.type_name()), ("Database", "AWS::RDS::DBCluster"));
    assert_eq!((database.condition(), database.depends_on().collect::<Vec<_>>()), (Some("IsProd"), vec!["Network"]));
    assert_eq!(database.deletion_policy().and_then(Node::as_text), Some("Retain"));
    assert!(database.update_replace_policy().is_none());
}

#[test]
fn json_with_tabs_and_escapes_reads_like_yaml() {
    let json = "{\n\t\"Resources\": {},\n\t\"Data\": [\"a\\/\\ud83d\\ude00\", 16.10, true, null, {\"Ref\": \"A\"}]\n}";
    let template = Template::parse(json).unwrap();
    assert_eq!(template.format(), Format::Json);
    assert_eq!(template.root(), data("[a/😀, 16.1, yes, ~, !Ref A]").root());
}

#[test]
fn yaml_in_flow_style_may_open_like_json() {
    let template = Template::parse(r#"{"Resources": {}, "Data": [!GetAtt A.B ]}"#).unwrap();
    assert_eq!(template.format(), Format::Yaml);
    assert_eq!(template.root(), data("[!GetAtt A.B]").root());
}

#[test]
fn short_forms_read_as_long_ones() {
    let template = data("[!Ref 12, !GetAtt A.B.C, !GetAtt [A, B], !Condition C, !GetAZs , !If [C, !Sub x, 1]]");
    let expected = json!([
        {"Ref": "12"}, {"Fn::GetAtt": ["A", "B.C"]}, {"Fn::GetAtt": ["A", "B"]}, {"Condition": "C"},
        {"Fn::GetAZs": ""}, {"Fn::If": ["C", {"Fn::Sub": "x"}, 1]},
    ]);
    assert_eq!(template.root().to_json()["Data"], expected);
}

#[test]
fn unquoted_scalars_follow_yaml_1_1() {
    for (written, expected) in [
        ("16.10", json!(16.1)),
        ("8.0", json!(8.0)),
        ("'16.10'", json!("16.10")),
        ("!!str 16.10", json!("16.10")),
        ("5.7.12", json!("5.7.12")),
        ("Off", json!(false)),
        ("y", json!("y")),
        ("010", json!(8)),
        ("012345678901", json!("012345678901")),
        ("0x1F", json!(31)),
        ("-1_000", json!(-1000)),
        ("1e3", json!("1e3")),
        ("2012-10-17", json!("2012-10-17")),
        ("123456789012345678901234", json!("123456789012345678901234")),
    ] {
        assert_eq!(data(written).root().to_json()["Data"], expected, "{written}");
    }
}

#[test]
fn a_scalar_remembers_how_it_was_written() {
    let template = data("[16.10, '16.10']");
    let scalars = template.root().get("Data").unwrap().one_or_many().iter().filter_map(Node::as_scalar);
    let seen: Vec<_> = scalars.map(|one| (one.written(), one.text(), one.is_quoted(), one.is_altered())).collect();
    assert_eq!(seen, [("16.10", "16.1", false, true), ("16.10", "16.10", true, false)]);
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_sources_over_later() {
    let template = data("[&a {x: 1, y: 1}, &b {y: 2, z: 2}, {<<: [*a, *b], x: 3}, {'<<': *a}]");
    assert_eq!(template.root().to_json()["Data"][2], json!({"x": 3, "y": 1, "z": 2}));
    assert_eq!(template.root().to_json()["Data"][3], json!({"<<": {"x": 1, "y": 1}}));
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, expected) in [
        ("Resources:\n  A: {Type: X}\n  A: {Type: Y}\n", "line 3: duplicate key \"A\", first used on line 2"),
        ("{\"Resources\": {},\n\"Resources\": {}}", "line 2: duplicate key \"Resources\", first used on line 1"),
        ("{\"Resources\": {},\n}", "line 2: invalid JSON at column 1: expected a key in double quotes"),
        ("{\"Resources\": {}}\nx", "line 2: invalid JSON at column 1: expected the end of the file"),
        ("Resources:\n  A: b: c\n", "line 2: invalid YAML at column 7: mapping values are not allowed in this context"),
        ("Resources: {}\n---\nResources: {}\n", "line 3: a template is one YAML document; this is a second"),
        ("Resources: &a\n  A: *a\n", "line 2: this alias is inside its own anchor"),
        ("Resources: {}\nA: {{resolve:ssm:x}}\n", "line 2: a key must be a string; quote text that starts with { or ["),
        ("Resources:\n  A: {}\n", "line 2: resource \"A\" has no Type"),
        ("Resources: []\n", "line 1: Resources must be a mapping"),
        ("hello", "this is not a CloudFormation template: it has no Resources section"),
        ("# nothing\n", "the file is empty"),
    ] {
        assert_eq!(refusal(text).to_string(), expected);
    }
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond_it() {
    let lists = |levels: usize| format!("{}{}", "[".repeat(levels), "]".repeat(levels));
    let forms: [fn(String) -> String; 2] =
        [|lists| format!("Resources: {{}}\nA: {lists}"), |lists| format!("{{\"Resources\": {{}}, \"A\": {lists}}}")];
    for form in forms {
        assert!(Template::parse(&form(lists(MAX_DEPTH - 1))).is_ok());
        assert_eq!(refusal(&form(lists(MAX_DEPTH))).kind, ErrorKind::Limit);
        assert_eq!(refusal(&form(lists(100_000))).kind, ErrorKind::Limit);
    }
    assert_eq!(refusal(&"- ".repeat(100_000)).kind, ErrorKind::Limit);
}

#[test]
fn aliases_count_towards_the_limits_as_if_expanded() {
    let chain = |first: &str, levels: usize, link: fn(usize) -> String| {
        (1..levels).fold(format!("a0: &a0 {first}\n"), |text, level| {
            format!("{text}a{level}: &a{level} {}\n", link(level - 1))
        })
    };
    let doubling = |below| format!("[*a{below}, *a{below}]");
    assert!(refusal(&chain("x", 40, doubling)).message.contains("a million nodes"));
    assert!(refusal(&chain(&"x".repeat(10_000), 15, doubling)).message.contains("16 MB"));
    assert!(refusal(&chain("x", 200, |below| format!("[*a{below}]"))).message.contains("128 levels"));
}

#[test]
fn a_huge_list_in_brackets_is_refused_before_the_parser_has_read_to_its_end() {
    let never_closed = format!("- [{}", ",".repeat(2 * MAX_NODES));
    assert_eq!(refusal(&never_closed).to_string(), "the template expands to more than a million nodes");
}

#[test]
fn an_oversized_file_is_refused() {
    assert_eq!(
        Template::from_bytes(&vec![b' '; MAX_BYTES + 1]).unwrap_err().to_string(),
        "the file is larger than 16 MB"
    );
}

#[test]
fn whatever_is_not_evaluated_is_listed() {
    let text = "\
Transform: [AWS::LanguageExtensions]
Rules: {R: {Assertions: [{Assert: !Contains [[a], a]}]}}
Resources:
  Fn::ForEach::Topics: [Name, [A, B], {'Topic${Name}': {Type: AWS::SNS::Topic}}]
  Child: {Type: AWS::CloudFormation::Stack}
  Bucket:
    Type: AWS::S3::Bucket
    Properties:
      Fn::Transform: {Name: AWS::Include}
      Tags: !Rain::Include tags.yaml
";
    let template = Template::parse(text).unwrap();
    let listed: Vec<_> = template.unevaluated().iter().map(|part| (part.span.line, part.kind, &*part.name)).collect();
    let expected = [
        (1, UnevaluatedKind::Transform, "AWS::LanguageExtensions"),
        (4, UnevaluatedKind::ForEach, "Fn::ForEach::Topics"),
        (5, UnevaluatedKind::NestedStack, "Child"),
        (9, UnevaluatedKind::Macro, "AWS::Include"),
        (10, UnevaluatedKind::Function, "Fn::Rain::Include"),
    ];
    assert_eq!(listed, expected);
    assert_eq!(template.resources().count(), 2);
}

#[test]
fn references_leave_out_escaped_and_local_variables() {
    let template = data("[!Ref A, {'Fn::GetAtt': B.X.Y}, !Sub ['${C.Z} ${!D} ${E}', {E: !GetAtt [F, !Ref G]}]]");
    let found: Vec<_> = template.references().iter().map(|one| (one.kind, one.target, one.attribute)).collect();
    let expected = [
        (ReferenceKind::Ref, "A", None),
        (ReferenceKind::GetAtt, "B", Some("X.Y")),
        (ReferenceKind::Sub, "C", Some("Z")),
        (ReferenceKind::GetAtt, "F", None),
        (ReferenceKind::Ref, "G", None),
    ];
    assert_eq!(found, expected);
}
