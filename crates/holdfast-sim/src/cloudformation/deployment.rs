//! What CloudFormation checks before it accepts a stack operation.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use holdfast_template::{Evaluator, Inputs, Node, Parameter, Template};
use serde_json::json;

use super::cleanup::Removal;
use super::operation::Operation;
use super::resources::nested;
use super::stack::Definition;
use super::{Stack, StackStatus, dynamic_references, evaluation, read};
use crate::api::{Answer, Input, Tags, arn};
use crate::cloud::{Cloud, World};

/// A request to create a stack, or to update it if it exists.
#[derive(Clone, Debug)]
pub struct Deployment {
    pub stack: String,
    pub template: Template,
    pub parameters: BTreeMap<String, String>,
    pub tags: Tags,
    /// The templates of nested stacks, to any depth, by [`Stack::path`] or by `TemplateURL`. A nested stack without
    /// one is a placeholder.
    pub nested_templates: BTreeMap<String, Template>,
    pub on_failure: OnFailure,
    /// Fails the deployment once every resource is done, as one more resource might.
    pub fail_at_the_end: bool,
    /// Cancels the update after this long, if it is still in progress.
    pub cancel_after: Option<Duration>,
}

/// What CloudFormation does when a deployment fails.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum OnFailure {
    #[default]
    RollBack,
    /// As with `--disable-rollback`. The next deployment deletes what failed to be created, and tries it again.
    DoNothing,
    /// Deletes a new stack. An update is rolled back.
    Delete,
}

impl Deployment {
    /// Without parameters, tags or faults.
    pub fn new(stack: impl Into<String>, template: Template) -> Self {
        Self {
            stack: stack.into(),
            template,
            parameters: BTreeMap::new(),
            tags: Tags::new(),
            nested_templates: BTreeMap::new(),
            on_failure: OnFailure::default(),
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

/// Accepts the operation, and returns the stack's id with the future that carries it out.
pub(crate) fn deploy(
    world: &World,
    deployment: Deployment,
) -> Result<(String, impl Future<Output = ()> + use<>), Rejection> {
    let fail_at_the_end = deployment.fail_at_the_end;
    let operation = accept(world, deployment, None)?;
    Ok((operation.stack(|stack| stack.id.clone()), operation.deploy(fail_at_the_end)))
}

/// Validates a deployment, and puts its stack in progress. For a nested stack, `nesting` has the parent's operation and
/// the stack's path.
pub(super) fn accept(
    world: &World,
    deployment: Deployment,
    nesting: Option<(&Operation, String)>,
) -> Result<Operation, Rejection> {
    let (parent, path) = nesting.unzip();
    let (parent, root) = parent
        .map(|parent| parent.stack(|stack| (stack.id.clone(), stack.root.clone().unwrap_or_else(|| stack.id.clone()))))
        .unzip();
    let mut cloud = world.cloud();
    let existing = cloud.account.stack(&deployment.stack).cloned();
    let id = match &existing {
        Some(stack) => stack.id.clone(),
        None => arn::stack(&deployment.stack, &cloud.random_uuid()),
    };
    let inputs = inputs(&mut cloud, &deployment, &id)?;
    let definition =
        Arc::new(Definition { template: deployment.template.expand(&inputs)?, inputs, tags: deployment.tags });
    check_resources(&definition, existing.as_ref())?;
    if let Some(stack) = &existing {
        if !stack.status.allows_update(deployment.on_failure) {
            return Err(Rejection::WrongStatus(stack.status));
        }
        if !deployment.fail_at_the_end && is_up_to_date(stack, &definition) {
            return Err(Rejection::NoUpdates);
        }
    }
    // A nested stack gets its warning when its template turns out to be missing.
    let is_nested = |name: &str| definition.template.resource(name).is_some_and(|it| nested::is_type(it.type_name()));
    for part in definition.template.unevaluated().iter().filter(|part| !is_nested(&part.name)) {
        cloud.warn(part.to_string());
    }

    let now = cloud.account.now;
    let index = cloud.account.stack_index(&id).unwrap_or(cloud.account.stacks.len());
    let status = if let Some(stack) = cloud.account.stacks.get_mut(index) {
        (stack.definition, stack.updated, stack.cancelled) = (definition, Some(now), false);
        stack.on_failure = deployment.on_failure;
        StackStatus::UpdateInProgress
    } else {
        cloud.account.stacks.push(Stack {
            id: id.clone(),
            name: deployment.stack,
            status: StackStatus::CreateInProgress,
            resources: BTreeMap::new(),
            outputs: BTreeMap::new(),
            exports: BTreeMap::new(),
            parent,
            root,
            path: path.unwrap_or_default(),
            imports: BTreeSet::new(),
            reason: None,
            created: now,
            updated: None,
            events: Vec::new(),
            deleted: None,
            definition,
            cancelled: false,
            on_failure: deployment.on_failure,
            is_deleted_on_failure: false,
            operations: Vec::new(),
        });
        StackStatus::CreateInProgress
    };
    if let Some(delay) = deployment.cancel_after {
        cloud.after(delay, move |cloud| {
            let stack = &mut cloud.account.stacks[index];
            stack.cancelled |= stack.status.allows_cancel() && stack.updated == Some(now);
        });
    }
    drop(cloud);
    let mut operation = Operation::begin(world, index, status);
    (operation.before, operation.nested_templates) = (existing, deployment.nested_templates);
    Ok(operation)
}

pub(super) fn inputs(cloud: &mut Cloud, deployment: &Deployment, stack_id: &str) -> Result<Inputs, Rejection> {
    let template = &deployment.template;
    let mut inputs = Inputs::new(deployment.parameters.clone())
        .with_stack_id(stack_id)
        .with_pseudo_parameter("AWS::NotificationARNs", "");
    for parameter in template.parameters().filter(|parameter| parameter.no_echo()) {
        let given = deployment.parameters.get(parameter.name()).cloned();
        cloud.record.no_echo_values.extend([default_of(parameter)].into_iter().chain(given));
    }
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
        let value = inputs.parameters.entry(parameter.name().to_owned()).or_insert_with(|| default_of(parameter));
        if parameter.is_ssm() {
            let resolved = dynamic_references::parameter(cloud, value, false).map_err(Rejection::InvalidTemplate)?;
            cloud.record.no_echo_values.extend(parameter.no_echo().then(|| resolved.clone()));
            inputs.resolved.insert(parameter.name().to_owned(), resolved);
        }
    }
    Ok(inputs)
}

fn default_of(parameter: Parameter<'_>) -> String {
    Vec::from_iter(parameter.default().into_iter().flat_map(Node::one_or_many).filter_map(Node::as_text)).join(",")
}

pub(super) fn check_resources(definition: &Definition, existing: Option<&Stack>) -> Result<(), Rejection> {
    let invalid = |message| Err(Rejection::InvalidTemplate(message));
    let evaluator = Evaluator::new(&definition.template, &definition.inputs);
    let mut waiting = evaluation::dependency_graph(&evaluator)?;
    for resource in definition.template.resources().filter(|resource| waiting.contains_key(resource.logical_id())) {
        let id = resource.logical_id();
        let properties = evaluator.properties(resource, &holdfast_template::Offline)?;
        if resource.type_name().starts_with("Custom::") || resource.type_name() == "AWS::CloudFormation::CustomResource"
        {
            dynamic_references::check_custom_resource(id, &evaluation::stringify(&properties))
                .map_err(Rejection::InvalidTemplate)?;
        }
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

/// Whether CloudFormation would answer that there are no updates. It never does for a stack that failed, or for one
/// with nested stacks, whose templates may have changed.
fn is_up_to_date(stack: &Stack, new: &Definition) -> bool {
    let old = &stack.definition;
    !stack.status.is_failed_without_rollback()
        && !stack.resources.values().any(nested::is_nested)
        && (&old.inputs.parameters, &old.inputs.resolved) == (&new.inputs.parameters, &new.inputs.resolved)
        && old.template.root() == new.template.root()
        && old.tags == new.tags
}

/// Accepts the operation, and returns the stack's id with the future that carries it out.
pub(crate) fn delete(
    world: &World,
    name: &str,
    retain: &[&str],
) -> Result<(String, impl Future<Output = ()> + use<>), Rejection> {
    let cloud = world.cloud();
    let index = cloud.account.stack_index(name).ok_or_else(|| Rejection::NoSuchStack(name.to_owned()))?;
    let stack = &cloud.account.stacks[index];
    if !stack.status.allows_delete(!retain.is_empty()) {
        return Err(Rejection::WrongStatus(stack.status));
    }
    let id = stack.id.clone();
    drop(cloud);
    let retain = retain.iter().map(|id| (*id).to_owned()).collect();
    let operation = Operation::begin(world, index, StackStatus::DeleteInProgress);
    Ok((id, async move { drop(operation.delete(retain, Removal::StackDeletion).await) }))
}

pub(super) fn cancel(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let id = read::find(&cloud.account, input)?.id.clone();
    let updating = cloud.account.stacks.iter_mut().find(|stack| stack.id == id && stack.status.allows_cancel());
    updating.ok_or_else(|| read::invalid("CancelUpdateStack cannot be called from current stack status"))?.cancelled =
        true;
    cloud.notify();
    Ok(json!({}))
}
