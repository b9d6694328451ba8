//! `--parameter` and `--parameters`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde_json::Value;

use super::parameter_lines;

/// Values for a template's parameters.
#[derive(Debug, clap::Args)]
pub struct ParameterArguments {
    /// A parameter's value; may be repeated, and wins over --parameters
    #[arg(long = "parameter", value_name = "KEY=VALUE")]
    pairs: Vec<String>,
    /// A file of parameters: JSON as the AWS CLI or CodePipeline takes it, or lines of KEY=VALUE
    #[arg(long = "parameters", value_name = "FILE")]
    file: Option<PathBuf>,
}

impl ParameterArguments {
    /// The values by key. No error quotes a value, which may be a password.
    pub fn load(&self) -> anyhow::Result<BTreeMap<String, String>> {
        load_parameters(self.file.as_deref(), &self.pairs)
    }
}

/// The values of a file and of `KEY=VALUE` arguments. An argument wins over the file.
pub fn load_parameters(file: Option<&Path>, pairs: &[String]) -> anyhow::Result<BTreeMap<String, String>> {
    let mut values = BTreeMap::new();
    if let Some(path) = file {
        let read = || parse_file(&holdfast_template::decode(&std::fs::read(path)?)?);
        values.extend(read().with_context(|| format!("cannot read parameters from {}", path.display()))?);
    }
    for pair in pairs {
        values.extend([parse_pair(pair).context("cannot read --parameter")?]);
    }
    Ok(values)
}

fn parse_pair(pair: &str) -> anyhow::Result<(String, String)> {
    match pair.split_once('=') {
        Some((key, value)) if !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            Ok((key.to_owned(), value.to_owned()))
        }
        _ => bail!("expected KEY=VALUE"),
    }
}

fn parse_file(text: &str) -> anyhow::Result<Vec<(String, String)>> {
    if text.trim_start().starts_with(['[', '{']) { parse_json(text) } else { parse_lines(text) }
}

fn parse_lines(text: &str) -> anyhow::Result<Vec<(String, String)>> {
    parameter_lines::pairs(text)
        .map(|(number, pair)| parse_pair(&pair).with_context(|| format!("line {number}")))
        .collect()
}

fn parse_json(text: &str) -> anyhow::Result<Vec<(String, String)>> {
    let document: Value = serde_json::from_str(text).context("it is not JSON")?;
    match document.get("Parameters").filter(|inner| inner.is_object() || inner.is_array()).unwrap_or(&document) {
        Value::Object(values) => values.iter().map(|(key, value)| keyed(key, value)).collect(),
        Value::Array(entries) => entries.iter().filter_map(|entry| parse_entry(entry).transpose()).collect(),
        _ => bail!("expected a list or an object"),
    }
}

/// One entry of a list of parameters. `None` if it has `UsePreviousValue`.
fn parse_entry(entry: &Value) -> anyhow::Result<Option<(String, String)>> {
    match (entry.as_str(), entry["ParameterKey"].as_str()) {
        (Some(pair), _) => parse_pair(pair).map(Some),
        (_, Some(_)) if entry["UsePreviousValue"] == true => Ok(None),
        (_, Some(key)) => keyed(key, &entry["ParameterValue"]).map(Some),
        _ => bail!("each entry must be \"KEY=VALUE\", or have a ParameterKey and a ParameterValue"),
    }
}

fn keyed(key: &str, value: &Value) -> anyhow::Result<(String, String)> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => bail!("quote the value of {key}: as a number, 16.10 is 16.1"),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => bail!("the value of {key} must be a string"),
    };
    Ok((key.to_owned(), text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_form_of_file_gives_the_same_values() {
        for text in [
            r#"[{"ParameterKey": "Size", "ParameterValue": "2"}, {"ParameterKey": "Old", "UsePreviousValue": true}]"#,
            r#"["Size=2"]"#,
            r#"{"Parameters": {"Size": "2"}, "Tags": {}}"#,
            r#"{"Size": 2}"#,
            "# sizes\r\n\r\nSize=2\r\n",
        ] {
            assert_eq!(parse_file(text).unwrap(), [("Size".to_owned(), "2".to_owned())], "{text}");
        }
    }

    #[test]
    fn a_version_written_as_a_number_is_refused() {
        assert!(parse_file(r#"{"Version": 16.10}"#).unwrap_err().to_string().contains("quote the value of Version"));
    }

    #[test]
    fn an_argument_wins_over_the_file_and_may_hold_an_equals_sign() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, r#"{"A": "file", "B": "file"}"#).unwrap();
        let values = ParameterArguments { pairs: vec!["A=x=y".into()], file: Some(file.path().into()) }.load().unwrap();
        assert_eq!((&*values["A"], &*values["B"]), ("x=y", "file"));
    }

    #[test]
    fn a_file_may_be_in_utf_16() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let bytes: Vec<_> = "\u{feff}A=é".encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(ParameterArguments { pairs: vec![], file: Some(file.path().into()) }.load().unwrap()["A"], "é");
    }

    #[test]
    fn a_malformed_line_is_named_but_not_echoed() {
        assert_eq!(format!("{:#}", parse_file("A=1\nhunter2").unwrap_err()), "line 2: expected KEY=VALUE");
    }

    #[test]
    fn a_malformed_argument_is_not_echoed() {
        let error = ParameterArguments { pairs: vec!["hunter2".into()], file: None }.load().unwrap_err();
        assert_eq!(format!("{error:#}"), "cannot read --parameter: expected KEY=VALUE");
    }
}
