//! A statement of an IAM policy that allows something.

use serde_json::Value;
use wildmatch::WildMatch;

use super::Need;
use crate::api::text_of;

#[derive(Debug)]
pub(super) struct Statement {
    /// `policy/Sid`.
    pub name: String,
    /// Matched exactly. Wildcards are not supported, because one would allow actions that nothing needs.
    pub actions: Vec<String>,
    resources: Vec<WildMatch>,
    conditions: Vec<(String, Test)>,
}

/// What a condition asks of its key.
#[derive(Debug)]
enum Test {
    IsPresent(bool),
    Equals(Vec<String>),
    Like(Vec<WildMatch>),
}

impl Statement {
    pub(super) fn read(policy: &str, statement: &Value) -> Self {
        assert!(statement["Effect"] == "Allow", "only statements that allow are simulated");
        let operators = statement["Condition"].as_object().into_iter().flatten();
        let conditions = operators.flat_map(|(operator, keys)| {
            keys.as_object().into_iter().flatten().map(move |(key, values)| (key.clone(), Test::read(operator, values)))
        });
        Self {
            name: format!("{policy}/{}", text_of(&statement["Sid"])),
            actions: texts(&statement["Action"]),
            resources: patterns(&statement["Resource"]),
            conditions: conditions.collect(),
        }
    }

    pub(super) fn allows(&self, need: &Need) -> bool {
        self.actions.contains(&need.action)
            && self.resources.iter().any(|pattern| pattern.matches(&need.resource))
            && self.conditions.iter().all(|(key, test)| test.passes(need.context.get(key)))
    }
}

impl Test {
    fn read(operator: &str, values: &Value) -> Self {
        match operator {
            "Null" => Self::IsPresent(text_of(values) == "false"),
            "Bool" | "StringEquals" => Self::Equals(texts(values)),
            "StringLike" => Self::Like(patterns(values)),
            _ => panic!("the condition operator {operator} is not simulated"),
        }
    }

    fn passes(&self, value: Option<&String>) -> bool {
        match self {
            Self::IsPresent(is_present) => value.is_some() == *is_present,
            Self::Equals(texts) => value.is_some_and(|value| texts.contains(value)),
            Self::Like(patterns) => value.is_some_and(|value| patterns.iter().any(|pattern| pattern.matches(value))),
        }
    }
}

fn texts(one_or_many: &Value) -> Vec<String> {
    one_or_many.as_array().map_or_else(|| vec![text_of(one_or_many)], |many| many.iter().map(text_of).collect())
}

fn patterns(one_or_many: &Value) -> Vec<WildMatch> {
    texts(one_or_many).iter().map(|text| WildMatch::new(text)).collect()
}
