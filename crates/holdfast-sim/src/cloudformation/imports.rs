//! `ListImports`: which stacks use an export.

use holdfast_template::{Cause, Evaluator, Offline};
use serde_json::{Value, json};

use super::Stack;
use super::read::invalid;
use crate::api::{Answer, Input, page};
use crate::cloud::Account;

/// Like AWS, it answers with an error where the list would be empty.
pub(super) fn list(account: &Account, input: Input<'_>) -> Answer {
    let name = input.required("ExportName")?;
    let living = account.stacks.iter().filter(|stack| !stack.status.is_deleted());
    let importers: Vec<_> = living.filter(|stack| imports(stack, name)).collect();
    if importers.is_empty() {
        return Err(invalid(format!("Export '{name}' is not imported by any stack.")));
    }
    let (stacks, next) = page(importers, input, ("NextToken", ""), account.page_size)?;
    Ok(json!({ "Imports": stacks.into_iter().map(|it| it.name.as_str()).collect::<Value>(), "NextToken": next }))
}

fn imports(stack: &Stack, name: &str) -> bool {
    let evaluator = Evaluator::new(&stack.definition.template, &stack.definition.inputs);
    let import = Cause::Import(holdfast_template::Value::from(name).to_string());
    let held = evaluator.template().resources().filter(|it| stack.resources.contains_key(it.logical_id()));
    held.filter_map(|it| evaluator.properties(it, &Offline).ok()).any(|it| it.causes().contains(&import))
}
