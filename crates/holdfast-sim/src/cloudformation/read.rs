//! The calls that read stacks.

use holdfast_template::{Evaluator, MASK};
use serde_json::{Value, json};

use super::evaluation::SERVICE_TOKEN_EXPORT;
use super::status::ROLLBACK;
use super::{OnFailure, Stack, StackResource};
use crate::api::{Answer, ApiError, Input, arn, page, tags, time};
use crate::cloud::Account;

/// `DescribeStackResources` does not page, and stops here.
const MOST_DESCRIBED: usize = 100;

pub(super) fn invalid(message: impl Into<String>) -> ApiError {
    ApiError::new("ValidationError", message)
}

pub(super) fn find<'a>(account: &'a Account, input: Input<'_>) -> Result<&'a Stack, ApiError> {
    let name = input.required("StackName")?;
    account.stack(name).ok_or_else(|| invalid(format!("Stack with id {name} does not exist")))
}

pub(super) fn stacks(account: &Account, input: Input<'_>) -> Answer {
    if input.has("StackName") {
        return Ok(json!({ "Stacks": [show_stack(find(account, input)?)] }));
    }
    let living = account.stacks.iter().filter(|stack| !stack.status.is_deleted());
    let (stacks, next) = page(living, input, ("NextToken", ""), account.page_size)?;
    Ok(json!({ "Stacks": stacks.into_iter().map(show_stack).collect::<Value>(), "NextToken": next }))
}

fn show_stack(stack: &Stack) -> Value {
    let (template, inputs) = (&stack.definition.template, &stack.definition.inputs);
    let parameters = template.parameters().map(|parameter| {
        let name = parameter.name();
        let value = if parameter.no_echo() { Some(MASK) } else { inputs.parameters.get(name).map(String::as_str) };
        json!({ "ParameterKey": name, "ParameterValue": value, "ResolvedValue": inputs.resolved.get(name) })
    });
    let outputs = stack.outputs.iter().map(|(name, value)| {
        let export = template.outputs().find(|output| output.name() == name).and_then(|output| output.export_name());
        let export = export.and_then(|node| Evaluator::new(template, inputs).evaluate(node).ok()?.to_json());
        json!({ "OutputKey": name, "OutputValue": value, "ExportName": export })
    });
    json!({
        "StackId": stack.id,
        "StackName": stack.name,
        "StackStatus": stack.status.as_str(),
        "StackStatusReason": stack.reason,
        "CreationTime": time::iso(stack.created),
        "LastUpdatedTime": stack.updated.map(time::iso),
        "DeletionTime": stack.deleted.map(time::iso),
        "DisableRollback": stack.on_failure == OnFailure::DoNothing,
        "ParentId": stack.parent,
        "RootId": stack.root,
        "LastOperations": last_operations(stack),
        "Parameters": parameters.collect::<Value>(),
        "Outputs": outputs.collect::<Value>(),
        "Tags": tags::show(&stack.definition.tags),
    })
}

/// The stack's latest operation. If that is a rollback, the operation that it rolled back follows it.
fn last_operations(stack: &Stack) -> Value {
    let shown = if stack.operations.last() == Some(&ROLLBACK) { 2 } else { 1 };
    let unique = arn::resource_id(&stack.id).unwrap_or_default();
    let newest = stack.operations.iter().enumerate().rev().take(shown);
    newest
        .map(|(number, kind)| json!({ "OperationType": kind, "OperationId": format!("{unique:.24}{number:012x}") }))
        .collect()
}

/// Newest first. Only the stack's own events are simulated, and not those of its resources.
pub(super) fn events(account: &Account, input: Input<'_>) -> Answer {
    let stack = find(account, input)?;
    let (events, next) = page(stack.events.iter().enumerate().rev(), input, ("NextToken", ""), account.page_size)?;
    let events = events.into_iter().map(|(number, (at, status, reason))| {
        json!({
            "EventId": number.to_string(),
            "StackId": stack.id,
            "StackName": stack.name,
            "LogicalResourceId": stack.name,
            "PhysicalResourceId": stack.id,
            "ResourceType": "AWS::CloudFormation::Stack",
            "ResourceStatus": status.as_str(),
            "ResourceStatusReason": reason,
            "Timestamp": time::iso(*at),
        })
    });
    Ok(json!({ "StackEvents": events.collect::<Value>(), "NextToken": next }))
}

fn show_resource(stack: &Stack, resource: &StackResource, time_field: &str) -> Value {
    json!({
        "StackId": stack.id,
        "StackName": stack.name,
        "LogicalResourceId": resource.logical_id,
        "PhysicalResourceId": resource.physical_id,
        "ResourceType": resource.resource_type,
        "ResourceStatus": resource.status.as_str(),
        "ResourceStatusReason": resource.reason,
        time_field: time::iso(resource.changed),
    })
}

pub(super) fn resource(account: &Account, input: Input<'_>) -> Answer {
    let (stack, id) = (find(account, input)?, input.required("LogicalResourceId")?);
    let resource = stack
        .resources
        .get(id)
        .ok_or_else(|| invalid(format!("Resource {id} does not exist for stack {}", stack.name)))?;
    Ok(json!({ "StackResourceDetail": show_resource(stack, resource, "LastUpdatedTimestamp") }))
}

pub(super) fn resources(account: &Account, input: Input<'_>) -> Answer {
    let stack = match input.text("PhysicalResourceId") {
        Some(_) if input.has("StackName") => return Err(invalid("Give StackName or PhysicalResourceId, and not both")),
        Some(id) => (account.stacks.iter().filter(|stack| !stack.status.is_deleted()))
            .find(|stack| stack.resources.values().any(|resource| resource.physical_id.as_deref() == Some(id)))
            .ok_or_else(|| invalid(format!("Stack for {id} does not exist")))?,
        None => find(account, input)?,
    };
    let found =
        stack.resources.values().filter(|it| input.text("LogicalResourceId").is_none_or(|id| id == it.logical_id));
    Ok(
        json!({ "StackResources": found.take(MOST_DESCRIBED).map(|it| show_resource(stack, it, "Timestamp")).collect::<Value>() }),
    )
}

pub(super) fn list_resources(account: &Account, input: Input<'_>) -> Answer {
    let stack = find(account, input)?;
    let (resources, next) = page(stack.resources.values(), input, ("NextToken", ""), account.page_size)?;
    let summaries: Value = resources.into_iter().map(|it| show_resource(stack, it, "LastUpdatedTimestamp")).collect();
    Ok(json!({ "StackResourceSummaries": summaries, "NextToken": next }))
}

pub(super) fn exports(account: &Account, input: Input<'_>) -> Answer {
    let living = account.stacks.iter().filter(|stack| !stack.status.is_deleted());
    let all = living.flat_map(|stack| {
        stack.exports.iter().map(|(name, value)| json!({ "ExportingStackId": stack.id, "Name": name, "Value": value }))
    });
    let token = account.has_provider.then(|| json!({ "Name": SERVICE_TOKEN_EXPORT, "Value": arn::SERVICE_TOKEN }));
    let (exports, next) = page(all.chain(token), input, ("NextToken", ""), account.page_size)?;
    Ok(json!({ "Exports": exports, "NextToken": next }))
}

/// Includes and loops are expanded, unless the original is asked for.
/// Like AWS, it gives `?` for each character outside ASCII.
pub(super) fn template(account: &Account, input: Input<'_>) -> Answer {
    let template = &find(account, input)?.definition.template;
    let is_as_written = input.text("TemplateStage") == Some("Original") || template.root() == template.written();
    let text = if is_as_written { template.source().to_owned() } else { template.root().to_json().to_string() };
    let body = text.replace(|it: char| !it.is_ascii(), "?");
    Ok(json!({ "TemplateBody": body, "StagesAvailable": ["Original", "Processed"] }))
}
