//! Stacks that are linked through the Parameter Store: one declares an entry, and another's parameter reads it.

use holdfast_template::{Evaluator, Node, Parameter, Resource};

use super::Stack;
use crate::resources::stores::{NAME, PARAMETER_TYPE};

/// The entries that a template declares under a known name.
pub(crate) fn entries<'t>(side: &Evaluator<'t>) -> Vec<(String, Resource<'t>)> {
    let declared = side.template().resources().filter(|it| it.type_name() == PARAMETER_TYPE);
    declared.filter_map(|it| Some((side.evaluate(it.property(NAME)?).ok()?.as_text()?.into(), it))).collect()
}

/// The entry that a parameter of a Parameter Store type names, if that is known.
pub(crate) fn key_of<'s>(stack: &'s Stack, parameter: Parameter<'s>) -> Option<&'s str> {
    match (stack.inputs.parameters.get(parameter.name()), stack.inputs.passed.get(parameter.name())) {
        _ if !parameter.is_ssm() => None,
        (Some(given), _) => Some(given),
        (None, Some(passed)) => passed.as_text().filter(|_| !passed.is_secret()),
        (None, None) => parameter.default().and_then(Node::as_text),
    }
}
