//! `holdfast check`.

mod applications;

use std::fs;
use std::path::Path;

use holdfast_template::Template;
use serde_json::Value as Json;

use crate::run::{Run, holdfast};
use crate::saved_forms::forms;

const TRAPS: &str = "crates/holdfast/tests/cli/check/traps.yaml";

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn examples() -> Vec<String> {
    let entries = |directory: &Path| fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = entries(&root().join("examples")).flat_map(|directory| entries(&directory));
    let texts = files.filter(|file| file.extension().is_some_and(|it| it == "yaml")).map(fs::read_to_string);
    texts.map(Result::unwrap).filter(|text| text.contains("Custom::")).collect()
}

fn check_file(name: &str, content: impl AsRef<[u8]>, format: &str) -> Run {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name);
    fs::write(&path, content).unwrap();
    holdfast(&["check", path.to_str().unwrap(), "--format", format])
}

/// The exit status, and these fields of each finding.
fn result(name: &str, content: impl AsRef<[u8]>, fields: &[&str]) -> (Option<i32>, Vec<Vec<Json>>) {
    let run = check_file(name, content, "json");
    let report: Json = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{name}: {}", run.stderr));
    let findings = report["findings"].as_array().unwrap().iter();
    (run.status, findings.map(|finding| fields.iter().map(|field| finding[field].clone()).collect()).collect())
}

#[test]
fn each_finding_shows_its_place_its_source_and_its_fix() {
    for format in ["text", "markdown", "json"] {
        let run = holdfast(&["check", TRAPS, "--format", format]);
        assert_eq!(run.status, Some(1));
        assert!(!run.stdout.contains("hunter2"));
        insta::assert_snapshot!(format, run.stdout);
    }
}

#[test]
fn warnings_alone_are_a_success() {
    let run = check_file("db.yaml", "Resources: { Database: { Type: AWS::RDS::DBCluster } }", "text");
    assert_eq!(run.status, Some(0));
    assert!(run.stdout.ends_with("0 errors and 1 warning in 1 template.\n"), "{}", run.stdout);
}

#[test]
fn the_examples_have_no_error() {
    let examples = examples();
    assert!(examples.len() > 10);
    for example in examples {
        assert_eq!(check_file("example.yaml", &example, "text").status, Some(0), "{example}");
    }
}

#[test]
fn a_template_gives_the_same_result_however_it_is_saved() {
    const FIELDS: &[&str] = &["severity", "rule", "logicalId", "message", "fix", "line", "column", "source"];
    for clean in examples().into_iter().chain([fs::read_to_string(root().join(TRAPS)).unwrap()]) {
        let expected = result("clean.yaml", &clean, FIELDS);
        for (name, content) in forms(&clean) {
            assert_eq!(result(name, content, FIELDS), expected, "{name}");
        }
    }
}

#[test]
fn json_with_tabs_or_on_one_line_gives_the_findings_of_the_yaml() {
    let yaml = fs::read_to_string(root().join(TRAPS)).unwrap().replace("16.10", "'16.10'");
    let sorted = |name, content: &str| {
        let (status, mut findings) = result(name, content, &["severity", "rule", "logicalId", "message", "fix"]);
        findings.sort_by_key(|finding| format!("{finding:?}"));
        assert!(!check_file(name, content, "text").stdout.contains("hunter2"));
        (status, findings)
    };
    let json = Template::parse(&yaml).unwrap().root().to_json();
    assert_eq!(sorted("tabs.json", &format!("{json:#}").replace("  ", "\t")), sorted("clean.yaml", &yaml));
    assert_eq!(sorted("one-line.json", &json.to_string()), sorted("clean.yaml", &yaml));
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_its_line_and_the_others_are_still_checked() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "Resources:\n  A: { Type: T }\n  A: { Type: T }\n").unwrap();
    let run = holdfast(&["check", file.path().to_str().unwrap(), TRAPS]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("line 3"), "{}", run.stderr);
    assert!(run.stdout.ends_with("in 1 template. 1 other file could not be read.\n"), "{}", run.stdout);
}

#[test]
fn a_parameter_that_no_template_declares_is_refused() {
    let run = holdfast(&["check", TRAPS, "--parameter", "Stag=prod"]);
    assert_eq!((run.status, run.stderr.as_str()), (Some(2), "error: no template declares the parameter Stag\n"));
}

#[test]
fn text_from_a_template_stays_text() {
    let template = "Resources:\n  \"\\e[2J<b>|\": { Type: AWS::RDS::DBCluster } # \u{202e}\n";
    let text = check_file("db.yaml", template, "text").stdout;
    assert!(text.contains(r"\u{1b}[2J<b>|: nothing saves") && text.is_ascii(), "{text}");
    let markdown = check_file("db.yaml", template, "markdown").stdout;
    assert!(markdown.contains(r"\<b\>\|") && !markdown.contains("<b>"), "{markdown}");
}
