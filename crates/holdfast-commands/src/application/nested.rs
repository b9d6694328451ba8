//! The resources that make nested stacks.

use std::collections::{BTreeMap, HashMap};

use holdfast_template::{Cause, Environment, Evaluator, Node, Resource, Value};

use super::order;

/// Each type, and the property that says where its template is.
const TYPES: [(&str, &str); 2] =
    [("AWS::CloudFormation::Stack", "TemplateURL"), ("AWS::Serverless::Application", "Location")];

/// Whether a resource of this type makes a stack under its own. A stack set's stacks are in other accounts.
pub fn is_nested_stack(type_name: &str) -> bool {
    location_property(type_name).is_some()
}

/// The property in which a resource of this type says where its nested stack's template is.
pub(crate) fn location_property(type_name: &str) -> Option<&'static str> {
    TYPES.iter().find(|(name, _)| *name == type_name).map(|(_, property)| *property)
}

/// The output that an attribute of a nested stack reads.
pub fn output_name(attribute: &str) -> Option<&str> {
    attribute.strip_prefix("Outputs.")
}

/// What `resource` passes to the parameters of its template, which are `names`.
///
/// A value that cannot be evaluated is unknown. So is every parameter, if the mapping as a whole is.
pub fn passed_parameters<'n>(
    parent: &Evaluator<'_>,
    resource: Resource<'_>,
    names: impl Iterator<Item = &'n str>,
    environment: &dyn Environment,
) -> BTreeMap<String, Value> {
    let Some(node) =
        resource.property("Parameters").or_else(|| resource.property("Fn::Transform").and(resource.properties()))
    else {
        return BTreeMap::new();
    };
    let is_plain = node.as_function().is_none() && node.get("Fn::Transform").is_none();
    let whole = (!is_plain).then(|| value_or_unknown(parent, node, environment));
    let passed = names.filter_map(|name| {
        let value = match &whole {
            None => value_or_unknown(parent, node.get(name)?, environment),
            Some(whole) => whole.member(name),
        };
        (!value.is_absent()).then(|| (name.to_owned(), value))
    });
    passed.collect()
}

pub(super) fn value_or_unknown(evaluator: &Evaluator<'_>, node: &Node, environment: &dyn Environment) -> Value {
    evaluator.evaluate_in(node, environment).unwrap_or_else(|error| Value::unknown(Cause::Other(error.message)))
}

/// The property that says where the template is.
pub(super) fn location(resource: Resource<'_>) -> Option<&Node> {
    resource.property(location_property(resource.type_name())?)
}

/// A template's nested stacks, each after those whose outputs it takes.
pub(super) fn in_order<'t>(evaluator: &Evaluator<'t>) -> Vec<Resource<'t>> {
    let stacks: Vec<_> = evaluator.template().resources().filter(|it| is_nested_stack(it.type_name())).collect();
    let indices: HashMap<_, _> = stacks.iter().map(|it| it.logical_id()).zip(0..).collect();
    let needed = |stack: &Resource<'t>| {
        evaluator.dependencies(*stack).iter().filter_map(|it| indices.get(it.logical_id()).copied()).collect()
    };
    order::dependencies_first(&Vec::from_iter(stacks.iter().map(needed))).into_iter().map(|at| stacks[at]).collect()
}
