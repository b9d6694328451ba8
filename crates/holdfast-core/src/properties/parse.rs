//! Reads properties as CloudFormation sends them, and finds every fault in one pass.

use serde_json::Value as Json;

use super::{Change, Property, Shape, policy};
use crate::model::path::join;
use crate::model::{Reference, Refusal, RefusalKind, Secret, Settings, Value};

/// `{UNKNOWN: "<expression>"}` stands for a value that only a deployment can evaluate.
pub const UNKNOWN: &str = "Holdfast::Unknown";

/// Whether [`UNKNOWN`] is understood: it is in a template that is being checked, but not in a request.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Unknowns {
    Allowed,
    Refused,
}

/// The properties that could be read, and what is wrong with the others.
pub(super) fn parse(properties: &[Property], json: &Json, unknowns: Unknowns) -> (Settings, Vec<Refusal>) {
    let mut parser = Parser { unknowns, problems: Vec::new() };
    let settings = match json {
        Json::Object(entries) => parser.object(properties, entries, ""),
        _ => parser.object(properties, &serde_json::Map::new(), ""),
    };
    (settings, parser.problems)
}

/// The candidate that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Low enough for a missing prefix such as `DB`, high enough to keep unrelated names apart.
    const LEAST_SIMILARITY: f64 = 0.6;
    let written = written.to_lowercase();
    let scored =
        |candidate: &'a str| (strsim::normalized_damerau_levenshtein(&written, &candidate.to_lowercase()), candidate);
    let best = candidates.into_iter().map(scored).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 >= LEAST_SIMILARITY).then_some(best.1)
}

struct Parser {
    unknowns: Unknowns,
    problems: Vec<Refusal>,
}

impl Parser {
    fn object(&mut self, properties: &[Property], entries: &serde_json::Map<String, Json>, path: &str) -> Settings {
        let mut settings = Settings::new();
        for (name, json) in entries {
            let path = join(path, name);
            match properties.iter().find(|property| property.name == name) {
                None => self.unknown_name(&path, name, properties.iter().map(|property| property.name)),
                Some(_) if is_blank(json) => {}
                Some(property) => settings = settings.with(property.key, self.property(property, json, &path)),
            }
        }
        let is_missing = |property: &&Property| property.is_required && entries.get(property.name).is_none_or(is_blank);
        for property in properties.iter().filter(is_missing) {
            self.problems.push(Refusal::of(&join(path, property.name), "is required", "").kind(RefusalKind::Missing));
        }
        settings
    }

    fn unknown_name<'a>(&mut self, path: &str, name: &str, known: impl IntoIterator<Item = &'a str>) {
        let hint = nearest(name, known).map(|meant| format!("Did you mean {meant}?"));
        self.problems
            .push(Refusal::of(path, "is not a known property", hint.unwrap_or_default()).kind(RefusalKind::Unread));
    }

    fn property(&mut self, property: &Property, json: &Json, path: &str) -> Option<Value> {
        let Change::Refused(reason) = property.change else {
            return self.value(&property.shape, json, path);
        };
        let is_default = |default: &Value| read_scalar(&property.shape, json).is_ok_and(|value| value == *default);
        let may_be_default =
            property.default.as_ref().is_some_and(|default| is_default(default) || self.is_unknown(json));
        if !may_be_default {
            let other_than = property.default.as_ref().map(|default| format!(" other than {default}"));
            let predicate = format!("is not supported{}: {reason}", other_than.unwrap_or_default());
            self.problems.push(Refusal::of(path, predicate, "Remove it.").kind(RefusalKind::Unread));
        }
        None
    }

    fn value(&mut self, shape: &Shape, json: &Json, path: &str) -> Option<Value> {
        if self.is_unknown(json) || (matches!(shape, Shape::Policy) && self.holds_unknown(json)) {
            return Some(Value::Unknown(json.to_string()));
        }
        match (shape, json) {
            (Shape::Object(properties), Json::Object(entries)) => Some(self.object(properties, entries, path).into()),
            (Shape::Map { keys, entry }, Json::Object(entries)) => Some(self.map(keys, entry, entries, path).into()),
            (Shape::Set(item) | Shape::OpenSet(item), Json::Array(items)) => {
                let present = items.iter().enumerate().filter(|(_, json)| !is_blank(json));
                Some(present.filter_map(|(index, json)| self.value(item, json, &format!("{path}[{index}]"))).collect())
            }
            _ if !matches!(shape, Shape::UserName | Shape::Password) && is_reference(shape, json) => {
                let way_forward = "References to secrets work only in user names and passwords.";
                self.problems.push(Refusal::of(path, "would publish a secret", way_forward));
                None
            }
            _ => read_scalar(shape, json)
                .map_err(|expected| {
                    let found = describe(shape, json).map(|found| format!(", not {found}")).unwrap_or_default();
                    self.problems.push(Refusal::of(path, format!("must be {expected}{found}"), ""));
                })
                .ok(),
        }
    }

    fn map(&mut self, keys: &[&str], shape: &Shape, entries: &serde_json::Map<String, Json>, path: &str) -> Settings {
        let mut settings = Settings::new();
        for (key, json) in entries {
            if keys.is_empty() || keys.contains(&key.as_str()) {
                settings = settings.with(key, self.value(shape, json, &join(path, key)));
            } else {
                self.unknown_name(&join(path, key), key, keys.iter().copied());
            }
        }
        settings
    }

    fn is_unknown(&self, json: &Json) -> bool {
        self.unknowns == Unknowns::Allowed && json.get(UNKNOWN).is_some()
    }

    fn holds_unknown(&self, json: &Json) -> bool {
        match json {
            Json::Array(items) => items.iter().any(|item| self.holds_unknown(item)),
            Json::Object(entries) => self.is_unknown(json) || entries.values().any(|entry| self.holds_unknown(entry)),
            _ => false,
        }
    }
}

/// Templates pass an empty parameter to mean "none".
fn is_blank(json: &Json) -> bool {
    json.is_null() || json == ""
}

fn is_reference(shape: &Shape, json: &Json) -> bool {
    (json.is_string() || matches!(shape, Shape::Policy)) && Reference::occurs_in(&json.to_string())
}

/// Scalars arrive as strings in a request, and with their own types in a template.
pub(super) fn scalar_text(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Bool(_) | Json::Number(_) => Some(json.to_string()),
        _ => None,
    }
}

/// The error completes "… must be".
fn read_scalar(shape: &Shape, json: &Json) -> Result<Value, String> {
    let expected = || shape.expectation();
    if matches!(shape, Shape::Policy) {
        return policy::read(json).map(Value::Text).ok_or_else(expected);
    }
    let text = scalar_text(json).ok_or_else(expected)?;
    let secret = |text: String| {
        let secret = Secret::new(text);
        secret.fragments().map(|_| Value::Secret(secret.clone())).map_err(|fault| format!("well formed, but {fault}"))
    };
    match shape {
        Shape::Formatted(format) => format(&text).map(Value::Text),
        Shape::Version(format) => format(&text).map(Value::Version),
        Shape::Password => secret(text),
        Shape::UserName if Reference::occurs_in(&text) => secret(text),
        Shape::Text | Shape::Key | Shape::UserName => Ok(Value::Text(text)),
        Shape::Boolean => text.to_ascii_lowercase().parse().ok().map(Value::Boolean).ok_or_else(expected),
        Shape::Integer(range) => {
            text.parse().ok().filter(|n| range.contains(n)).map(Value::Integer).ok_or_else(expected)
        }
        Shape::Number(range) => text.parse().ok().filter(|n| range.contains(n)).map(Value::Number).ok_or_else(expected),
        Shape::Choice(choices) => {
            choices.iter().find(|choice| choice.eq_ignore_ascii_case(&text)).map(|&it| it.into()).ok_or_else(expected)
        }
        Shape::Policy | Shape::Set(_) | Shape::OpenSet(_) | Shape::Map { .. } | Shape::Object(_) => Err(expected()),
    }
}

/// What was found instead, unless it might be a password.
fn describe(shape: &Shape, json: &Json) -> Option<String> {
    match json {
        Json::Array(_) => Some("a list".into()),
        Json::Object(_) => Some("an object".into()),
        _ if shape.holds_password() || matches!(shape, Shape::UserName) => None,
        _ => scalar_text(json).map(|text| Value::Text(text).to_string()),
    }
}

impl Shape {
    /// What a value must be, as a phrase.
    pub fn expectation(&self) -> String {
        match self {
            Self::Boolean => "true or false".into(),
            Self::Integer(range) if *range.end() == i64::from(i32::MAX) => {
                format!("a whole number from {}", range.start())
            }
            Self::Integer(range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Self::Number(range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Choice([only]) => (*only).into(),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::Text | Self::Formatted(_) => "text".into(),
            Self::Version(_) => "a version".into(),
            Self::Key => "a KMS key's id, alias or ARN".into(),
            Self::UserName | Self::Password => "text or a reference to a secret".into(),
            Self::Policy => "a policy document".into(),
            Self::Set(_) | Self::OpenSet(_) => "a list".into(),
            Self::Map { .. } | Self::Object(_) => "an object".into(),
        }
    }
}
