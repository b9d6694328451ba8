//! The properties of `Custom::HoldfastRelay`.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::spec::protocol_properties;
use super::{Change, Property, Shape, Unknowns, parse};
use crate::model::Refusal;

const OPERATION: &str = "Operation";
const LONGEST_EXECUTION_NAME: usize = 80;

static PROPERTIES: LazyLock<Vec<Property>> = LazyLock::new(|| {
    let execution_name = |text: &str| {
        let is_name =
            text.len() <= LONGEST_EXECUTION_NAME && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        if is_name { Ok(text.into()) } else { Err("the Operation attribute of a database or of another relay".into()) }
    };
    let operation = Property::new(OPERATION, Shape::Formatted(execution_name)).required().change(Change::Instruction);
    protocol_properties().into_iter().chain([operation]).collect()
});

pub fn properties() -> &'static [Property] {
    &PROPERTIES
}

/// The operation that a relay's request waits for.
pub fn operation(properties: &Json) -> Result<String, Vec<Refusal>> {
    let (settings, problems) = parse(&PROPERTIES, properties, Unknowns::Refused);
    settings.exposed(OPERATION).filter(|_| problems.is_empty()).ok_or(problems)
}

/// What is wrong with a relay's properties in a template.
pub fn problems(properties: &Json) -> Vec<Refusal> {
    parse(&PROPERTIES, properties, Unknowns::Allowed).1
}
