//! From nodes to values.

mod cidr;
mod conditions;
mod environment;
mod functions;
mod inputs;
mod mappings;
mod scope;
mod text;

use std::collections::{BTreeMap, HashMap};

pub use conditions::Truth;
pub use environment::{Environment, Offline};
pub use inputs::Inputs;

use self::mappings::Candidates;
use self::scope::Scope;
use crate::{Error, ErrorKind, Node, Resource, Template, Value};

/// Evaluates the nodes of one template, with one set of parameters.
///
/// Parameters and conditions are worked out once, so evaluating a node takes time in proportion to its size.
#[derive(Debug)]
pub struct Evaluator<'t> {
    template: &'t Template,
    parameters: HashMap<&'t str, Value>,
    pseudo_parameters: BTreeMap<String, String>,
    passed: BTreeMap<String, Value>,
    conditions: HashMap<&'t str, Result<Truth, Error>>,
    candidates: Candidates,
    /// Whether something unevaluated may declare names that the template does not show.
    is_open: bool,
}

impl<'t> Evaluator<'t> {
    /// A parameter that `inputs` lacks takes its default, or else is unknown.
    /// A faulty condition fails where it is used.
    pub fn new(template: &'t Template, inputs: &Inputs) -> Self {
        let mut evaluator = Self {
            template,
            parameters: template.parameters().map(|parameter| (parameter.name(), inputs.value_of(parameter))).collect(),
            pseudo_parameters: inputs.pseudo_parameters.clone(),
            passed: inputs.passed.clone(),
            conditions: HashMap::new(),
            candidates: Candidates::default(),
            is_open: template.unevaluated().iter().any(|part| part.kind != crate::UnevaluatedKind::NestedStack),
        };
        evaluator.decide_conditions();
        evaluator
    }

    /// The template being evaluated.
    pub fn template(&self) -> &'t Template {
        self.template
    }

    /// The value of `node`. Resources, imports and availability zones are unknown.
    pub fn evaluate(&self, node: &Node) -> Result<Value, Error> {
        self.evaluate_in(node, &Offline)
    }

    /// The value of `node`, with resources, imports and availability zones from `environment`.
    pub fn evaluate_in(&self, node: &Node, environment: &dyn Environment) -> Result<Value, Error> {
        Scope { evaluator: self, environment }.value(node)
    }

    /// A resource's properties, as a mapping that is empty if it has none. A macro among them makes the whole unknown.
    pub fn properties(&self, resource: Resource<'_>, environment: &dyn Environment) -> Result<Value, Error> {
        resource.properties().map_or_else(|| Ok(Value::map([])), |properties| self.evaluate_in(properties, environment))
    }

    /// What a `Ref` to this parameter gives.
    pub fn parameter(&self, name: &str) -> Option<&Value> {
        self.parameters.get(name)
    }

    /// Whether the condition of this name holds.
    pub fn condition(&self, name: &str) -> Result<Truth, Error> {
        self.decided(name).unwrap_or_else(|| Err(ErrorKind::Evaluation.of_file(conditions::undeclared(name))))
    }

    /// Whether the stack has this resource: true unless its `Condition` says otherwise.
    pub fn exists(&self, resource: Resource<'_>) -> Result<Truth, Error> {
        resource.node().get("Condition").map_or(Ok(Truth::True), |name| self.named_condition(name))
    }

    /// A resource's `DeletionPolicy`, absent if it has none.
    pub fn deletion_policy(&self, resource: Resource<'_>) -> Result<Value, Error> {
        resource.deletion_policy().map_or(Ok(Value::ABSENT), |policy| self.evaluate(policy))
    }

    /// A resource's `UpdateReplacePolicy`, absent if it has none.
    pub fn update_replace_policy(&self, resource: Resource<'_>) -> Result<Value, Error> {
        resource.update_replace_policy().map_or(Ok(Value::ABSENT), |policy| self.evaluate(policy))
    }

    /// The resources that CloudFormation finishes before this one: those under `DependsOn`, and those that its
    /// properties and metadata refer to, except on the side of a `Fn::If` that is not taken. Each is listed once.
    pub fn dependencies(&self, resource: Resource<'t>) -> Vec<Resource<'t>> {
        let mut names: indexmap::IndexSet<_> = resource.depends_on().collect();
        for node in [resource.properties(), resource.metadata()].into_iter().flatten() {
            names.extend(
                node.references_where(&|condition| self.condition(condition).ok()?.known())
                    .iter()
                    .map(|reference| reference.target),
            );
        }
        names.into_iter().filter_map(|name| self.template.resource(name)).collect()
    }
}

fn invalid(node: &Node, message: impl Into<String>) -> Error {
    ErrorKind::Evaluation.at(node.span, message)
}
