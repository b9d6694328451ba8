//! Reading CloudFormation: a stack's status, its resources and its template.

mod mangled;
pub(crate) mod nesting;
pub mod status;

use std::collections::{BTreeMap, BTreeSet};

use aws_sdk_cloudformation::types::{OperationType, Parameter, StackResourceSummary, TemplateStage};
use holdfast_core::ownership::Owner;
use holdfast_core::stack::{Declarations, Declared, Listed, StackId};
use holdfast_core::{RELAY_TYPE, Tags};
use holdfast_template::{Cause, Evaluator, Inputs, MASK, Offline, Resource, Template, Value};
use jiff::Timestamp;

pub use self::mangled::{parse_returned, without_doubtful_parameters};
pub use self::status::{is_rolling_back, is_running};
use crate::error::if_found;
use crate::{Aws, Error, time};

/// The type under which a stack lists one that is nested in it.
pub const NESTED_TYPE: &str = "AWS::CloudFormation::Stack";

#[derive(Clone, Debug)]
pub struct Stack {
    pub id: StackId,
    pub status: String,
    /// The top of its nesting, if it is nested.
    pub root: Option<StackId>,
    /// The stack that declares it, if it is nested.
    pub parent: Option<StackId>,
    /// The id of its latest create or update, where CloudFormation gives one. A rollback does not change it.
    pub operation_id: Option<String>,
    /// It is being deleted because its creation failed, as `OnFailure=DELETE` asks.
    pub is_deleted_on_failure: bool,
    /// When its latest create or update began.
    pub changed: Timestamp,
    pub tags: Tags,
    /// What its template is evaluated with. `NoEcho` parameters stay unknown.
    pub inputs: Inputs,
}

#[derive(Clone, Debug)]
pub struct ResourceState {
    pub physical_id: Option<String>,
    pub status: String,
    pub changed: Option<Timestamp>,
}

/// The stack of this name or id, unless it is gone.
pub async fn describe(aws: &Aws, stack: &str) -> Result<Option<Stack>, Error> {
    let answer = if_found(aws.cloudformation().describe_stacks().stack_name(stack).send().await)?;
    let Some(stack) = answer.as_ref().and_then(|answer| answer.stacks().first()) else { return Ok(None) };
    let tags = stack.tags().iter().filter_map(|tag| Some((tag.key()?.into(), tag.value()?.into())));
    let id = stack.stack_id().ok_or_else(|| Error::incomplete("DescribeStacks", "StackId"))?;
    let values = |read: fn(&Parameter) -> Option<&str>| {
        stack.parameters().iter().filter_map(|it| Some((it.parameter_key()?.into(), read(it)?.into()))).collect()
    };
    let inputs = Inputs {
        parameters: values(Parameter::parameter_value),
        resolved: values(Parameter::resolved_value),
        ..Inputs::default()
    };
    let status = stack.stack_status().map(ToString::to_string).unwrap_or_default();
    // The newest comes first.
    let deployment = stack
        .last_operations()
        .iter()
        .find(|it| matches!(it.operation_type(), Some(OperationType::CreateStack | OperationType::UpdateStack)));
    // Only the reason tells. A stack that was kept after it failed may have been used since, so it does not count.
    let is_deleted_on_failure = status::is_deleting(&status)
        && stack.stack_status_reason().is_some_and(|reason| reason.contains("failed to create"))
        && stack.last_updated_time().is_none()
        && stack.disable_rollback() != Some(true);
    let stack = Stack {
        id: StackId::new(id),
        status,
        parent: stack.parent_id().map(StackId::new),
        operation_id: deployment.and_then(|it| it.operation_id.clone()),
        is_deleted_on_failure,
        root: stack.root_id().map(StackId::new),
        changed: stack.last_updated_time().or(stack.creation_time()).map(time::from_aws).unwrap_or_default(),
        tags: tags.collect(),
        inputs: inputs.with_stack_id(id),
    };
    Ok((!status::is_gone(&stack.status)).then_some(stack))
}

pub async fn resource_state(aws: &Aws, stack: &StackId, logical_id: &str) -> Result<Option<ResourceState>, Error> {
    let call =
        aws.cloudformation().describe_stack_resource().stack_name(stack.as_str()).logical_resource_id(logical_id);
    let detail = if_found(call.send().await)?.and_then(|answer| answer.stack_resource_detail);
    Ok(detail.map(|detail| ResourceState {
        status: detail.resource_status().map(ToString::to_string).unwrap_or_default(),
        changed: detail.last_updated_timestamp().map(time::from_aws),
        physical_id: detail.physical_resource_id,
    }))
}

/// The resources that a stack holds. A deleted stack still lists its former ones, but holds none.
pub async fn resources(aws: &Aws, stack: &StackId) -> Result<Vec<Listed>, Error> {
    summaries(aws, stack).await.map(held)
}

async fn summaries(aws: &Aws, stack: &StackId) -> Result<Vec<StackResourceSummary>, Error> {
    if describe(aws, stack.as_str()).await?.is_none() {
        return Ok(Vec::new());
    }
    let pages = aws.cloudformation().list_stack_resources().stack_name(stack.as_str()).into_paginator();
    Ok(if_found(pages.items().send().try_collect().await)?.unwrap_or_default())
}

fn held(summaries: Vec<StackResourceSummary>) -> Vec<Listed> {
    let held = summaries.into_iter().filter_map(|summary| {
        let status = summary.resource_status?;
        (!status::is_gone(status.as_str())).then_some(Listed {
            logical_id: summary.logical_resource_id?,
            type_name: summary.resource_type?,
            physical_id: summary.physical_resource_id?,
        })
    });
    held.collect()
}

/// Whether a rollback may yet bring a resource back, in a deployment that `asker` has no part in.
pub(crate) async fn may_return(aws: &Aws, owner: &Owner, asker: &StackId) -> Result<bool, Error> {
    let is_undecided = |stack: &Stack| status::is_updating(&stack.status) || is_rolling_back(&stack.status);
    let Some(theirs) = describe(aws, owner.stack.as_str()).await?.filter(is_undecided) else { return Ok(false) };
    let top = |stack: Stack| stack.root.unwrap_or(stack.id);
    let is_shared = describe(aws, asker.as_str()).await?.map(top) == Some(top(theirs));
    Ok(!is_shared && resource_state(aws, &owner.stack, &owner.logical_id).await?.is_some())
}

/// The stack that lists a resource with this physical id.
pub(crate) async fn holder(aws: &Aws, physical_id: &str) -> Result<Option<StackId>, Error> {
    let answer =
        if_found(aws.cloudformation().describe_stack_resources().physical_resource_id(physical_id).send().await)?;
    Ok(answer.and_then(|answer| answer.stack_resources().first()?.stack_id().map(StackId::new)))
}

/// The template after its transforms: the new one during an update, and the old one during a rollback.
pub async fn template_text(aws: &Aws, stack: &StackId) -> Result<String, Error> {
    let answer = aws.cloudformation().get_template().stack_name(stack.as_str()).send().await?;
    Ok(answer.template_body.unwrap_or_default())
}

/// The template as it was submitted, before its transforms.
pub async fn original_template_text(aws: &Aws, stack: &StackId) -> Result<String, Error> {
    let call = aws.cloudformation().get_template().stack_name(stack.as_str()).template_stage(TemplateStage::Original);
    Ok(call.send().await?.template_body.unwrap_or_default())
}

/// The names of the stacks that import an export.
pub async fn importers(aws: &Aws, export: &str) -> Result<Vec<String>, Error> {
    let pages = aws.cloudformation().list_imports().export_name(export).into_paginator();
    Ok(if_found(pages.items().send().try_collect().await)?.unwrap_or_default())
}

/// What a deployment would now read for a parameter of a Parameter Store type. Nothing is decrypted.
pub async fn stored_value(aws: &Aws, key: &str) -> Result<Option<String>, Error> {
    let answer = if_found(aws.ssm().get_parameter().name(key).send().await)?;
    Ok(answer.and_then(|answer| answer.parameter?.value))
}

/// What a stack's template declares. A stack that is gone declares nothing.
pub async fn declarations(aws: &Aws, id: &StackId) -> Result<Declarations, Error> {
    let Some(stack) = describe(aws, id.as_str()).await? else { return Ok(Declarations::Read(BTreeMap::new())) };
    let template = match template_text(aws, id).await {
        Ok(text) => parse_returned(&text).map_err(|error| error.to_string()),
        Err(error) if error.is_transient() => return Err(error),
        Err(error) => Err(error.to_string()),
    };
    Ok(template.map_or_else(Declarations::Unreadable, |template| declared_in(&template, &stack.inputs)))
}

pub fn declared_in(template: &Template, inputs: &Inputs) -> Declarations {
    let evaluator = Evaluator::new(template, &mangled::without_doubtful_parameters(inputs));
    let trusting = Evaluator::new(template, inputs);
    let is_decided = |evaluator: &Evaluator<'_>, resource: Resource<'_>| {
        evaluator.exists(resource).is_ok_and(|it| it.known().is_some())
    };
    // AWS does not say whose parameters a stack shows while it rolls back, so no literal may rest on one.
    let secrets: BTreeSet<_> = template.parameters().map(|parameter| parameter.name().to_owned()).collect();
    let parameters = secrets.iter().map(|name| (name.clone(), MASK.to_owned())).collect();
    let blind = Evaluator::new(template, &Inputs { parameters, secrets, resolved: BTreeMap::new(), ..inputs.clone() });
    let may_exist = |resource: &Resource<'_>| evaluator.exists(*resource).ok().and_then(|it| it.known()) != Some(false);
    let resources = template.resources().filter(may_exist).map(|resource| {
        let may_be_absent = !is_decided(&evaluator, resource) && is_decided(&trusting, resource);
        (resource.logical_id().into(), Declared { may_be_absent, ..declared(&evaluator, &blind, resource) })
    });
    Declarations::Read(resources.collect())
}

fn declared(evaluator: &Evaluator<'_>, blind: &Evaluator<'_>, resource: Resource<'_>) -> Declared {
    let policy = evaluator.deletion_policy(resource).ok();
    let is_retained = matches!(policy.as_ref().and_then(|it| it.as_text()), Some("Retain" | "RetainExceptOnCreate"));
    let is_lost_in_a_rollback = policy.as_ref().and_then(|it| it.as_text()) == Some("RetainExceptOnCreate");
    let type_name = resource.type_name();
    let properties = type_name.starts_with("Custom::").then(|| evaluator.properties(resource, &Offline).ok()).flatten();

    let surely_exists = evaluator.exists(resource).is_ok_and(|truth| truth.known() == Some(true));
    let operation = properties.as_ref().and_then(|it| it.get("Operation")?.as_unknown()?.as_cause());
    let follows = match operation.filter(|_| type_name == RELAY_TYPE && surely_exists) {
        Some(Cause::Resource { logical_id, attribute: Some(name) }) if name == "Operation" => Some(logical_id.clone()),
        _ => None,
    };
    // CloudFormation resolves some dynamic references before it sends a request.
    let literal = |value: &Value| Some(value.as_text().filter(|text| !text.contains("{{resolve:ssm:")).into());
    let literals =
        properties.and_then(|_| blind.properties(resource, &Offline).ok()?.json(&literal)).unwrap_or_default();
    let literals = mangled::without_doubtful_text(literals);
    Declared {
        type_name: type_name.into(),
        may_be_absent: false,
        is_retained,
        is_lost_in_a_rollback,
        follows,
        literals,
    }
}
