//! Compares access policies by meaning, since the service rewrites the text that it is given.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use super::parse::scalar_text;
use crate::model::Arn;

/// The policy as JSON text, whether the template gave an object or text.
pub(super) fn read(json: &Json) -> Option<String> {
    let document = match json {
        Json::String(text) => serde_json::from_str(text).ok()?,
        other => other.clone(),
    };
    document.is_object().then(|| document.to_string())
}

/// A statement without `Resource` is about everything under `arn`.
pub(super) fn same(a: &str, b: &str, arn: &str) -> bool {
    a == b || meaning(a, arn).is_some_and(|a| Some(a) == meaning(b, arn))
}

fn meaning(text: &str, arn: &str) -> Option<Json> {
    let mut document: Map<String, Json> = serde_json::from_str(text).ok()?;
    let statements = match document.remove("Statement") {
        Some(Json::Array(statements)) => statements,
        single => Vec::from_iter(single),
    };
    document.insert("Statement".into(), statements.into_iter().map(|each| completed(each, arn)).collect());
    document.entry("Version").or_insert(json!("2008-10-17"));
    Some(normal_form(&Json::Object(document), ""))
}

fn completed(statement: Json, arn: &str) -> Json {
    let Json::Object(mut fields) = statement else { return statement };
    fields.retain(|key, value| key != "Sid" || value != "");
    if !fields.contains_key("NotResource") {
        fields.entry("Resource").or_insert_with(|| json!(format!("{arn}/*")));
    }
    if fields.get("Principal").is_some_and(|principal| principal == "*") {
        fields.insert("Principal".into(), json!({"AWS": "*"}));
    }
    Json::Object(fields)
}

/// Lists become sorted sets, a set of one becomes its item, and scalars become text.
fn normal_form(json: &Json, key: &str) -> Json {
    match json {
        Json::Object(fields) => {
            let sorted: BTreeMap<_, _> = fields.iter().map(|(key, value)| (key, normal_form(value, key))).collect();
            json!(sorted)
        }
        Json::Array(items) => {
            let items = items.iter().map(|item| normal_form(item, key));
            let set: BTreeMap<_, _> = items.map(|item| (item.to_string(), item)).collect();
            <[Json; 1]>::try_from(Vec::from_iter(set.into_values())).map_or_else(Json::Array, |[only]| only)
        }
        _ => json!(scalar_text(json).map(|text| match key {
            "Action" | "NotAction" => text.to_ascii_lowercase(),
            "AWS" => account_of_root(&text).unwrap_or(&text).to_owned(),
            _ => text,
        })),
    }
}

fn account_of_root(principal: &str) -> Option<&str> {
    Arn::parse(principal).filter(|arn| arn.resource == "root").map(|arn| arn.account)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARN: &str = "arn:aws:es:eu-west-1:123456789012:domain/logs";

    fn agree(a: Json, b: Json) -> bool {
        let document = |statement| json!({"Version": "2012-10-17", "Statement": statement}).to_string();
        same(&document(a), &document(b), ARN)
    }

    #[test]
    fn what_the_service_rewrites_is_no_difference() {
        assert!(agree(
            json!({"Effect": "Allow", "Principal": {"AWS": ["123456789012"]}, "Action": ["es:B", "es:A"]}),
            json!([{
                "Sid": "", "Action": ["es:a", "es:b"], "Effect": "Allow", "Resource": format!("{ARN}/*"),
                "Principal": {"AWS": "arn:aws:iam::123456789012:root"},
            }])
        ));
    }

    #[test]
    fn a_narrower_resource_or_another_effect_is_a_difference() {
        assert!(!agree(json!({"Effect": "Allow"}), json!({"Effect": "Allow", "Resource": format!("{ARN}/orders/*")})));
        assert!(!agree(json!({"Effect": "Allow"}), json!({"Effect": "Deny"})));
    }
}
