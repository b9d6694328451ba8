//! SARIF 2.1.0, which code hosts show on the lines of a pull request.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::Plain;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Everything but what RFC 3986 leaves unreserved.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// One result of a run.
#[derive(Clone, Debug)]
pub struct Finding<'a> {
    pub rule: &'a str,
    pub level: Level,
    pub message: String,
    pub file: &'a Path,
    /// The line and the column, both from 1. Without them the finding is about the whole file.
    pub position: Option<(usize, usize)>,
    /// The resource, with the path of its stack.
    pub resource: Option<String>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// The log of one run of `command`. `failures` say what kept it from reading all of its input.
pub fn log(command: &str, findings: &[Finding<'_>], failures: &[String]) -> Value {
    let rules: BTreeSet<_> = findings.iter().map(|finding| finding.rule).collect();
    let notifications = failures.iter().map(|text| json!({ "level": Level::Error, "message": message(text) }));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            // A host closes the alerts that a tool's next run lacks, so each command is a tool of its own.
            "tool": { "driver": {
                "name": format!("holdfast {command}"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules.iter().map(|id| json!({ "id": id }))),
            }},
            "invocations": [{
                "executionSuccessful": failures.is_empty(),
                "toolExecutionNotifications": Vec::from_iter(notifications),
            }],
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(findings.iter().map(result)),
        }],
    })
}

fn result(finding: &Finding<'_>) -> Value {
    let (line, column) = finding.position.unwrap_or((1, 1));
    let mut location = json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri(finding.file) },
        "region": { "startLine": line, "startColumn": column },
    }});
    if let Some(resource) = &finding.resource {
        location["logicalLocations"] = json!([{ "fullyQualifiedName": resource, "kind": "resource" }]);
    }
    json!({ "ruleId": finding.rule, "level": finding.level, "message": message(&finding.message), "locations": [location] })
}

/// In SARIF, braces make a placeholder and brackets make a link.
fn message(text: &str) -> Value {
    let text = Vec::from_iter(text.lines().map(|line| Plain(line).to_string())).join("\n");
    let text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

/// Hosts match a file by its path in the repository, so the URI is relative to the working directory where it can be.
fn uri(file: &Path) -> String {
    let file = std::env::current_dir().ok().and_then(|here| file.strip_prefix(here).ok()).unwrap_or(file);
    let mut segments: Vec<String> = Vec::new();
    for component in file.components() {
        match component {
            Component::RootDir | Component::CurDir => {}
            Component::ParentDir if segments.last().is_some_and(|last| last != "..") => drop(segments.pop()),
            _ => segments.push(percent_encode(component.as_os_str().as_encoded_bytes(), ENCODED).to_string()),
        }
    }
    format!("{}{}", if file.is_absolute() { "file:///" } else { "" }, segments.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_becomes_the_uri_that_a_host_knows() {
        assert_eq!(uri(Path::new("./stacks/../my db#1.yaml")), "my%20db%231.yaml");
        assert_eq!(uri(Path::new("../../é.yaml")), "../../%C3%A9.yaml");
        assert_eq!(uri(&std::env::current_dir().unwrap().join("a/b.yaml")), "a/b.yaml");
        assert_eq!(uri(Path::new("/elsewhere/b.yaml")), "file:///elsewhere/b.yaml");
    }

    #[test]
    fn text_makes_no_link_and_no_placeholder() {
        assert_eq!(message("[a](1) {0}")["text"], r"\[a\](1) {{0}}");
    }
}
