//! What CloudFormation checks before it accepts a stack operation.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use holdfast_template::{Evaluator, Inputs, Node, Template};
use serde_json::json;

use super::operation::Operation;
use super::stack::Definition;
use super::{Stack, StackStatus, dynamic_references, evaluation, read};
use crate::account::Tags;
use crate::api::{Answer, Input};
use crate::cloud::Cloud;
use crate::settings::arn;
use crate::world::World;

/// A request to create a stack, or to update it if it exists.
#[derive(Clone, Debug)]
pub struct Deployment {
    pub stack: String,
    pub template: Template,
    pub parameters: BTreeMap<String, String>,
    pub tags: Tags,
    /// Fails the deployment once every resource is done, as one more resource might.
    pub fail_at_the_end: bool,
    /// Cancels the update after this long, if it is still in progress.
    pub cancel_after: Option<Duration>,
}

impl Deployment {
    /// Without parameters, tags or faults.
    pub fn new(stack: impl Into<String>, template: Template) -> Self {
        Self {
            stack: stack.into(),
            template,
            parameters: BTreeMap::new(),
            tags: Tags::new(),
            fail_at_the_end: false,
            cancel_after: None,
        }
    }
}

/// Why CloudFormation did not start an operation.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub enum Rejection {
    #[error("stack {0} does not exist")]
    NoSuchStack(String),
    #[error("the stack is in {0} state, which does not allow that")]
    WrongStatus(StackStatus),
    #[error("no updates are to be performed")]
    NoUpdates,
    #[error("parameters without a value: {}", .0.join(", "))]
    MissingParameters(Vec<String>),
    #[error("{0}")]
    InvalidTemplate(String),
}

impl From<holdfast_template::Error> for Rejection {
    fn from(error: holdfast_template::Error) -> Self {
        Self::InvalidTemplate(error.to_string())
    }
}

/// The stack's id, and the work that remains.
pub(crate) fn deploy(
    world: &World,
    deployment: Deployment,
) -> Result<(String, impl Future<Output = ()> + use<>), Rejection> {
    let mut cloud = world.cloud();
    let existing = cloud.account.stack(&deployment.stack).cloned();
    let id = match &existing {
        Some(stack) => stack.id.clone(),
        None => arn("cloudformation", format_args!("stack/{}/{}", deployment.stack, cloud.random_uuid())),
    };
    let inputs = inputs(&mut cloud, &deployment, &id)?;
    let definition = Arc::new(Definition { template: deployment.template, inputs, tags: deployment.tags });
    check_resources(&definition, existing.as_ref())?;
    if let Some(stack) = &existing {
        check_update(stack, &definition, deployment.fail_at_the_end)?;
    }
    definition.template.unevaluated().iter().for_each(|part| cloud.warn(part.to_string()));

    let now = cloud.account.now;
    let index = cloud.account.stack_index(&id).unwrap_or(cloud.account.stacks.len());
    let status = if let Some(stack) = cloud.account.stacks.get_mut(index) {
        (stack.definition, stack.updated, stack.cancelled) = (definition, Some(now), false);
        StackStatus::UpdateInProgress
    } else {
        cloud.account.stacks.push(Stack {
            id: id.clone(),
            name: deployment.stack,
            status: StackStatus::CreateInProgress,
            resources: BTreeMap::new(),
            outputs: BTreeMap::new(),
            exports: BTreeMap::new(),
            reason: None,
            created: now,
            updated: None,
            deleted: None,
            definition,
            cancelled: false,
        });
        StackStatus::CreateInProgress
    };
    if let Some(delay) = deployment.cancel_after {
        cloud.after(delay, move |cloud| {
            let stack = &mut cloud.account.stacks[index];
            stack.cancelled |= stack.status == StackStatus::UpdateInProgress && stack.updated == Some(now);
        });
    }
    drop(cloud);
    let operation = Operation::begin(world, index, status);
    Ok((id, operation.deploy(existing.map(|stack| stack.definition), deployment.fail_at_the_end)))
}

fn inputs(cloud: &mut Cloud, deployment: &Deployment, stack_id: &str) -> Result<Inputs, Rejection> {
    let template = &deployment.template;
    let mut inputs = Inputs::new(deployment.parameters.clone())
        .with_stack_id(stack_id)
        .with_pseudo_parameter("AWS::NotificationARNs", "");
    if let Some(name) = inputs.undeclared(template).first() {
        return Err(Rejection::InvalidTemplate(format!("parameter {name} does not exist in the template")));
    }
    let missing = inputs.missing(template);
    if !missing.is_empty() {
        return Err(Rejection::MissingParameters(
            missing.iter().map(|parameter| parameter.name().to_owned()).collect(),
        ));
    }
    if let Some(error) = inputs.disallowed(template).into_iter().next() {
        return Err(error.into());
    }
    for parameter in template.parameters() {
        let default = || {
            parameter
                .default()
                .into_iter()
                .flat_map(Node::one_or_many)
                .filter_map(Node::as_text)
                .collect::<Vec<_>>()
                .join(",")
        };
        let value = inputs.parameters.entry(parameter.name().to_owned()).or_insert_with(default);
        if parameter.is_ssm() {
            let resolved = dynamic_references::parameter(cloud, value, false).map_err(Rejection::InvalidTemplate)?;
            inputs.resolved.insert(parameter.name().to_owned(), resolved);
        }
    }
    Ok(inputs)
}

fn check_resources(definition: &Definition, existing: Option<&Stack>) -> Result<(), Rejection> {
    let invalid = |message| Err(Rejection::InvalidTemplate(message));
    let evaluator = Evaluator::new(&definition.template, &definition.inputs);
    let mut waiting = evaluation::dependency_graph(&evaluator)?;
    for resource in definition.template.resources().filter(|resource| waiting.contains_key(resource.logical_id())) {
        let id = resource.logical_id();
        evaluator.properties(resource, &holdfast_template::Offline)?;
        let needed = resource.depends_on().chain(waiting[id].iter().map(String::as_str));
        if let Some(absent) = needed.into_iter().find(|other| !waiting.contains_key(*other)) {
            return invalid(format!("{id} depends on {absent}, which the stack does not have"));
        }
        if existing
            .and_then(|stack| stack.resources.get(id))
            .is_some_and(|old| old.resource_type != resource.type_name())
        {
            return invalid(format!("the type of {id} cannot change"));
        }
    }
    while !waiting.is_empty() {
        let names: BTreeSet<_> = waiting.keys().cloned().collect();
        waiting.retain(|_, needed| needed.iter().any(|other| names.contains(other)));
        if waiting.len() == names.len() {
            return invalid(format!("circular dependency between resources: {}", Vec::from_iter(names).join(", ")));
        }
    }
    Ok(())
}

fn check_update(stack: &Stack, new: &Definition, fails: bool) -> Result<(), Rejection> {
    if !matches!(
        stack.status,
        StackStatus::CreateComplete | StackStatus::UpdateComplete | StackStatus::UpdateRollbackComplete
    ) {
        return Err(Rejection::WrongStatus(stack.status));
    }
    let old = &stack.definition;
    let same_inputs = (&old.inputs.parameters, &old.inputs.resolved) == (&new.inputs.parameters, &new.inputs.resolved);
    if old.template.root() == new.template.root() && same_inputs && old.tags == new.tags && !fails {
        return Err(Rejection::NoUpdates);
    }
    Ok(())
}

/// The stack's id, and the work that remains.
pub(crate) fn delete(
    world: &World,
    name: &str,
    retain: &[&str],
) -> Result<(String, impl Future<Output = ()> + use<>), Rejection> {
    let mut cloud = world.cloud();
    let index = cloud.account.stack_index(name).ok_or_else(|| Rejection::NoSuchStack(name.to_owned()))?;
    let now = cloud.account.now;
    let stack = &mut cloud.account.stacks[index];
    if stack.status.is_in_progress() || !retain.is_empty() && stack.status != StackStatus::DeleteFailed {
        return Err(Rejection::WrongStatus(stack.status));
    }
    stack.deleted = Some(now);
    let id = stack.id.clone();
    drop(cloud);
    let retain = retain.iter().map(|id| (*id).to_owned()).collect();
    Ok((id, Operation::begin(world, index, StackStatus::DeleteInProgress).delete(retain)))
}

pub(super) fn cancel(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let id = read::find(&cloud.account, input)?.id.clone();
    let updating =
        cloud.account.stacks.iter_mut().find(|stack| stack.id == id && stack.status == StackStatus::UpdateInProgress);
    updating.ok_or_else(|| read::invalid("CancelUpdateStack cannot be called from current stack status"))?.cancelled =
        true;
    cloud.notify();
    Ok(json!({}))
}
