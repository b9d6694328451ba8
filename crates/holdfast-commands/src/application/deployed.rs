//! A deployed stack, which supplies the parameters, physical ids and exports for evaluating a template.

use std::collections::BTreeMap;
use std::sync::Arc;

use holdfast_aws::stacks::{self, Stack};
use holdfast_aws::{Aws, Error};
use holdfast_core::Arn;
use holdfast_core::stack::{Listed, StackId};
use holdfast_template::{Environment, Inputs, Template, Value};

use crate::application::lost_text;
use crate::resources::class::KEY_TYPES;
use crate::resources::native::reads_the_id;

/// A stack and its resources. As an [`Environment`] it assumes that each resource keeps its physical id, and a resource
/// that the stack lacks is unknown.
#[derive(Clone, Debug)]
pub struct Deployed {
    pub stack: Stack,
    pub resources: Vec<Listed>,
    exports: Arc<BTreeMap<String, String>>,
}

impl Deployed {
    /// The stack of this name or id, unless there is none.
    pub async fn load(aws: &Aws, name: &str) -> Result<Option<Self>, Error> {
        let Some(stack) = stacks::describe(aws, name).await? else { return Ok(None) };
        let resources = stacks::resources(aws, &stack.id).await?;
        Ok(Some(Self { stack, resources, exports: exports(aws).await? }))
    }

    /// A stack that is yet to be created. It holds nothing, and sees the account's exports.
    pub(crate) async fn future(aws: &Aws, name: &str) -> Result<Self, Error> {
        Ok(Self::empty(name, exports(aws).await?))
    }

    /// The same, for a stack that will be nested in this one.
    pub(crate) fn future_child(&self, logical_id: &str) -> Self {
        Self::empty(&format!("{}-{logical_id}", self.stack.id.name()), Arc::clone(&self.exports))
    }

    fn empty(name: &str, exports: Arc<BTreeMap<String, String>>) -> Self {
        let stack = Stack {
            id: StackId::new(format!("arn:aws:cloudformation:::stack/{name}/0")),
            status: String::new(),
            root: None,
            parent: None,
            operation_id: None,
            is_deleted_on_failure: false,
            changed: Default::default(),
            tags: Default::default(),
            inputs: Inputs::default(),
        };
        Self { stack, resources: Vec::new(), exports }
    }

    /// Whether it has been created. A stack under review has only a change set, and no template yet.
    pub(crate) fn exists(&self) -> bool {
        !matches!(self.stack.status.as_str(), "" | "REVIEW_IN_PROGRESS")
    }

    /// The stacks that are nested directly in this one, each with its logical id.
    pub async fn children(&self, aws: &Aws) -> Result<Vec<(String, Self)>, Error> {
        let mut children = Vec::new();
        for listed in self.resources.iter().filter(|it| it.type_name == stacks::NESTED_TYPE) {
            let Some(stack) = stacks::describe(aws, &listed.physical_id).await? else { continue };
            let resources = stacks::resources(aws, &stack.id).await?;
            children.push((listed.logical_id.clone(), Self { stack, resources, exports: Arc::clone(&self.exports) }));
        }
        Ok(children)
    }

    pub fn listed(&self, logical_id: &str) -> Option<&Listed> {
        self.resources.iter().find(|resource| resource.logical_id == logical_id)
    }

    /// The inputs of an update to `template`. As with `aws cloudformation deploy`, a parameter keeps its value unless
    /// it is `given`. A kept value that may have lost characters is unknown.
    pub fn inputs_for(&self, template: &Template, given: &BTreeMap<String, String>) -> Inputs {
        let mut inputs = self.stack.inputs.clone();
        inputs.resolved.retain(|name, _| given.get(name).is_none_or(|key| inputs.parameters.get(name) == Some(key)));
        inputs.parameters.retain(|name, _| template.parameter(name).is_some());
        inputs.parameters.extend(given.clone());
        for (name, _) in self.lossy_parameters().filter(|(name, _)| !given.contains_key(*name)) {
            if template.parameter(name).is_some() {
                lost_text::forget(&mut inputs, name);
            }
        }
        inputs
    }

    /// The inputs that the stack was last deployed with. A parameter that may have lost characters takes its value in
    /// `update` if the two match, and is otherwise unknown.
    pub fn inputs_before(&self, update: &Inputs) -> Inputs {
        let mut inputs = self.stack.inputs.clone();
        for (name, returned) in self.lossy_parameters() {
            match update.parameters.get(name).filter(|value| lost_text::may_be(returned, value)) {
                Some(value) => drop(inputs.parameters.insert(name.clone(), value.clone())),
                None => lost_text::forget(&mut inputs, name),
            }
        }
        inputs
    }

    /// The parameters whose value, as `DescribeStacks` gives it, may have lost characters.
    pub(crate) fn lossy_parameters(&self) -> impl Iterator<Item = (&String, &String)> {
        self.stack.inputs.parameters.iter().filter(|(_, value)| lost_text::may_have_lost(value))
    }
}

async fn exports(aws: &Aws) -> Result<Arc<BTreeMap<String, String>>, Error> {
    let exports = aws.cloudformation().list_exports().into_paginator().items().send().try_collect().await?;
    Ok(Arc::new(exports.into_iter().filter_map(|export| export.name.zip(export.value)).collect()))
}

impl Environment for Deployed {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        let Some(Listed { type_name, physical_id, .. }) = self.listed(logical_id) else { return Ok(None) };
        Ok(match Arn::parse(self.stack.id.as_str()) {
            _ if reads_the_id(type_name, attribute) => Some(physical_id.as_str().into()),
            Some(stack) if KEY_TYPES.contains(&&**type_name) && attribute == Some("Arn") => {
                Some(Arn { service: "kms", resource: &format!("key/{physical_id}"), ..stack }.to_string().into())
            }
            _ => None,
        })
    }

    fn import(&self, name: &str) -> Result<Option<Value>, String> {
        Ok(self.exports.get(name).map(|value| value.as_str().into()))
    }
}
