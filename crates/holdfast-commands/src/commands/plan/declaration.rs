//! A resource of one template, with its properties evaluated.

use holdfast_core::path;
use holdfast_template::{Environment, Evaluator, Node, Resource, Value};

use super::changes::resource_in;
use crate::resources::class::{CLUSTER_PROPERTY, DEPENDENCY_PROPERTIES, RESTORE_PROPERTIES, ResourceClass};

#[derive(Clone, Debug)]
pub(super) struct Declaration<'t> {
    pub resource: Resource<'t>,
    /// The evaluated properties, always as a mapping. If a macro makes them, its result is under the function's name.
    pub properties: Value,
    /// The errors of properties that cannot be evaluated. Those properties are kept as written.
    pub faults: Vec<holdfast_template::Error>,
}

impl<'t> Declaration<'t> {
    pub(super) fn new(evaluator: &Evaluator<'_>, resource: Resource<'t>, environment: &dyn Environment) -> Self {
        let mut faults = Vec::new();
        let mut evaluate = |node: &Node| {
            evaluator.evaluate_in(node, environment).unwrap_or_else(|fault| {
                faults.push(fault);
                Value::from(&node.to_json())
            })
        };
        let properties = match resource.properties().map(|node| (node, node.as_function())) {
            Some((node, Some((function, _)))) => match evaluate(node) {
                chosen if chosen.as_map().is_some() => chosen,
                open => Value::map([(function.to_owned(), open)]),
            },
            Some((node, None)) => Value::map(node.entries().map(|it| (it.key().to_owned(), evaluate(it.value())))),
            None => Value::map([]),
        };
        Self { resource, properties, faults }
    }

    /// The value at a dotted path. If an object on the way is unknown, that unknown is returned.
    pub(super) fn at(&self, path: &str) -> &Value {
        static ABSENT: Value = Value::ABSENT;
        path::keys(path).fold(&self.properties, |value, key| match value.as_unknown() {
            Some(_) => value,
            None => value.get(key).unwrap_or(&ABSENT),
        })
    }

    /// Whether it is an instance that surely belongs to a cluster.
    pub(super) fn is_member(&self) -> bool {
        !self.holds_data() && is_blank(self.at(CLUSTER_PROPERTY)) == Some(false)
    }

    /// Whether it is an instance that surely follows a source.
    pub(super) fn is_replica(&self) -> bool {
        !self.holds_data() && !self.is_member()
    }

    /// Whether the resource may hold data of its own. A member or a replica does not.
    pub(super) fn holds_data(&self) -> bool {
        let is_surely_set = |key: &&str| is_blank(self.at(key)) == Some(false);
        !matches!(ResourceClass::of(self.resource.type_name()), Some(ResourceClass::Instance))
            || !DEPENDENCY_PROPERTIES.iter().any(is_surely_set)
            || RESTORE_PROPERTIES.iter().any(|key| is_blank(self.at(key)) != Some(true))
    }
}

/// Whether a value is absent, empty or `false`, if that is known. A resource's id or attribute is never blank.
pub(super) fn is_blank(value: &Value) -> Option<bool> {
    let of_one = |value: &Value| match value.as_unknown() {
        Some(_) if value.parts().iter().any(|part| resource_in(part).is_some()) => Some(false),
        Some(_) => value.parts().iter().any(|part| part.as_text().is_some()).then_some(false),
        None => Some(value.is_absent() || value.as_text() == Some("") || value.as_bool() == Some(false)),
    };
    value.alternatives().into_iter().map(of_one).reduce(|a, b| a.filter(|_| a == b)).flatten()
}
