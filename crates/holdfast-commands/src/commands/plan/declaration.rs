//! A resource of one template, with its properties evaluated.

use holdfast_template::{Environment, Evaluator, Node, Resource, Value};

use super::changes::resource_in;
use crate::resources::class::{DEPENDENT, RESTORED, Sort};

#[derive(Clone, Debug)]
pub(super) struct Declaration<'t> {
    pub resource: Resource<'t>,
    /// Always a mapping. What a macro adds stands under the function's name.
    pub properties: Value,
    /// Why some properties cannot be evaluated. Those stand as they are written.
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

    /// The value at a path with dots, or the unknown that it is a part of.
    pub(super) fn at(&self, path: &str) -> &Value {
        static ABSENT: Value = Value::ABSENT;
        path.split('.').fold(&self.properties, |value, key| match value.as_unknown() {
            Some(_) => value,
            None => value.get(key).unwrap_or(&ABSENT),
        })
    }

    /// Whether it may hold data of its own, as a member or a replica does not.
    pub(super) fn holds_data(&self) -> bool {
        let is_surely_set = |key: &&str| is_blank(self.at(key)) == Some(false);
        !matches!(Sort::of(self.resource.type_name()), Some(Sort::Instance))
            || !DEPENDENT.iter().any(is_surely_set)
            || RESTORED.iter().any(|key| is_blank(self.at(key)) != Some(true))
    }
}

/// Whether a value is absent, empty or `false`, if that is known. What a resource gives is none of these.
pub(super) fn is_blank(value: &Value) -> Option<bool> {
    let of_one = |value: &Value| match value.as_unknown() {
        Some(_) if value.parts().iter().any(|part| resource_in(part).is_some()) => Some(false),
        Some(_) => value.parts().iter().any(|part| part.as_text().is_some()).then_some(false),
        None => Some(value.is_absent() || matches!(value.as_text(), Some("" | "false"))),
    };
    value.alternatives().into_iter().map(of_one).reduce(|a, b| a.filter(|_| a == b)).flatten()
}
