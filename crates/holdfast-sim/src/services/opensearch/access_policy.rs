//! The service does not keep an access policy as it was sent.

use serde_json::{Value, json};

use crate::api::{ApiError, arn};

/// Adds a missing `Resource`, spells an account as its root's ARN, and unwraps lists of one.
pub(super) fn rewrite(policy: &str, domain_arn: &str) -> Result<String, ApiError> {
    if policy.is_empty() {
        return Ok(String::new());
    }
    let refused =
        || ApiError::new("InvalidTypeException", "Error setting policy: it is not a policy document.").with_status(409);
    let mut document: Value = serde_json::from_str(policy).map_err(|_| refused())?;
    let statements = document.get_mut("Statement").ok_or_else(refused)?;
    if statements.is_object() {
        *statements = json!([statements]);
    }
    for statement in statements.as_array_mut().ok_or_else(refused)? {
        let fields = statement.as_object_mut().ok_or_else(refused)?;
        if !fields.contains_key("NotResource") {
            fields.entry("Resource").or_insert_with(|| format!("{domain_arn}/*").into());
        }
        if let Some(principals) = statement.pointer_mut("/Principal/AWS") {
            spell_out_accounts(principals);
        }
        unwrap_lists_of_one(statement);
    }
    Ok(document.to_string())
}

fn spell_out_accounts(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(spell_out_accounts),
        Value::String(id) if id.len() == 12 && id.bytes().all(|digit| digit.is_ascii_digit()) => {
            *id = arn::global(id, "iam", "root")
        }
        _ => {}
    }
}

fn unwrap_lists_of_one(value: &mut Value) {
    match value {
        Value::Array(items) if items.len() == 1 => *value = items.remove(0),
        Value::Object(fields) => fields.values_mut().for_each(unwrap_lists_of_one),
        _ => {}
    }
}
