//! A nested stack, as a resource of its parent: parameters go down, and outputs come up.

use std::rc::Rc;

use super::native::NativeHandler;
use super::placeholder;
use crate::api::{Input, arn, text_of};
use crate::cloudformation::cleanup::Removal;
use crate::cloudformation::deployment::accept;
use crate::cloudformation::operation::Operation;
use crate::cloudformation::{Deployment, OnFailure, Rejection, StackResource, StackStatus};

/// Deeper than any real application. A template that nests itself fails here.
const DEEPEST: usize = 20;

pub(in crate::cloudformation) fn is_type(name: &str) -> bool {
    matches!(name, "AWS::CloudFormation::Stack" | "AWS::Serverless::Application")
}

/// Whether the resource stands for a stack of the account, and is no placeholder.
pub(in crate::cloudformation) fn is_nested(resource: &StackResource) -> bool {
    is_type(&resource.resource_type) && resource.physical_id.as_deref().is_some_and(arn::is_arn)
}

pub(super) async fn provision(parent: &Operation, resource: &mut StackResource) -> Result<(), String> {
    let result = if parent.stack(|stack| stack.status.is_rolling_back()) {
        restore(parent, resource).await
    } else {
        advance(parent, resource).await
    };
    let cloud = parent.world.cloud();
    if let Some(stack) = resource.physical_id.as_deref().and_then(|id| cloud.account.stack(id)) {
        resource.attributes =
            stack.outputs.iter().map(|(name, value)| (format!("Outputs.{name}"), value.clone())).collect();
    }
    result
}

async fn advance(parent: &Operation, resource: &mut StackResource) -> Result<(), String> {
    let properties = Input(&resource.properties);
    let url = properties.text("TemplateURL").or(properties.text("Location")).unwrap_or_default();
    let path = parent.stack(|stack| format!("{}/{}", stack.path, resource.logical_id));
    let Some(template) = parent.nested_templates.get(&path).or(parent.nested_templates.get(url)) else {
        if is_nested(resource) {
            return Err(format!("There is no template at {url}"));
        }
        parent.world.cloud().warn(format!("the nested stack {} is not evaluated", resource.logical_id));
        resource.physical_id = Some(placeholder::id(NativeHandler(parent), resource));
        return Ok(());
    };
    if depth(parent) >= DEEPEST {
        return Err(format!("Stacks are nested more than {DEEPEST} deep. Does {url} nest itself?"));
    }
    let (name, mut tags, on_failure) =
        parent.stack(|stack| (stack.name.clone(), stack.definition.tags.clone(), stack.on_failure));
    let own_tags = resource.properties["Tags"].as_array().into_iter().flatten();
    tags.extend(own_tags.map(|tag| (text_of(&tag["Key"]), text_of(&tag["Value"]))));
    let parameters = resource.properties["Parameters"].as_object().into_iter().flatten();
    let stack = resource.physical_id.clone().unwrap_or_else(|| {
        format!("{name:.60}-{:.50}-{}", resource.logical_id, parent.world.cloud().random_name(12).to_uppercase())
    });
    let deployment = Deployment {
        parameters: parameters.map(|(name, value)| (name.clone(), text_of(value))).collect(),
        tags,
        nested_templates: parent.nested_templates.clone(),
        on_failure: if on_failure == OnFailure::DoNothing { on_failure } else { OnFailure::RollBack },
        ..Deployment::new(stack, template.clone())
    };
    let child = match accept(&parent.world, deployment, Some((parent, path))) {
        Err(Rejection::NoUpdates) => return Ok(()),
        accepted => Rc::new(accepted.map_err(|rejection| rejection.to_string())?),
    };
    parent.children.borrow_mut().insert(resource.logical_id.clone(), Rc::clone(&child));
    let (id, name) = child.stack(|stack| (stack.id.clone(), stack.name.clone()));
    resource.physical_id = Some(id.clone());
    parent.stack(|stack| stack.resources.get_mut(&resource.logical_id).map(|listed| listed.physical_id = Some(id)));
    Box::pin(child.advance(false)).await.map_err(|reason| {
        fail(&child, &reason);
        format!("The nested stack {name} failed. {reason}")
    })
}

fn depth(operation: &Operation) -> usize {
    let account = &operation.world.cloud().account;
    std::iter::successors(Some(&account.stacks[operation.index]), |stack| account.stack(stack.parent.as_deref()?))
        .count()
}

/// Stops a nested stack that is still being deployed. One in an update shows `UPDATE_ROLLBACK_IN_PROGRESS` at once, but
/// rolls back only when its parent does.
pub(in crate::cloudformation) fn fail(child: &Operation, reason: &str) {
    match child.stack(|stack| (stack.status, stack.on_failure)) {
        (StackStatus::UpdateInProgress, OnFailure::RollBack) => {
            child.stack(|stack| stack.status = StackStatus::UpdateRollbackInProgress);
        }
        (StackStatus::CreateInProgress | StackStatus::UpdateInProgress, _) => child.halt(reason),
        _ => {}
    }
}

/// Rolls a nested stack back. Unlike a root stack, it gets a new `LastUpdatedTime` for that.
async fn restore(parent: &Operation, resource: &StackResource) -> Result<(), String> {
    let Some(child) = parent.children.borrow().get(&resource.logical_id).cloned() else { return Ok(()) };
    let now = parent.world.cloud().account.now;
    child.stack(|stack| stack.updated = Some(now));
    Box::pin(child.restore(None)).await
}

pub(super) async fn delete(parent: &Operation, id: &str, removal: Removal) -> Result<(), String> {
    let Some(index) = parent.world.cloud().account.stack_index(id) else { return Ok(()) };
    let child = Operation::begin(&parent.world, index, StackStatus::DeleteInProgress);
    Box::pin(child.delete(Vec::new(), removal.within_nested_stack())).await
}
