//! The name that a resource has in AWS, as far as the stack or the template tells.

use holdfast_template::{Environment, Evaluator, Offline, Resource, Value};

use super::declaration::is_blank;
use crate::application::deployed::Deployed;
use crate::resources::class::ResourceClass;
use crate::resources::native::NativeType;

/// A resource's name: its physical id if the stack lists it, and otherwise what its template declares.
/// It may be absent or unknown.
pub(super) fn name(side: &Evaluator<'_>, resource: Resource<'_>, stack: Option<&Deployed>) -> Value {
    match stack.and_then(|stack| stack.listed(resource.logical_id())) {
        Some(listed) => listed.physical_id.as_str().into(),
        None => declared_name(side, resource, stack),
    }
}

pub(super) fn declared_name(side: &Evaluator<'_>, resource: Resource<'_>, stack: Option<&Deployed>) -> Value {
    let property = match ResourceClass::of(resource.type_name()) {
        Some(ResourceClass::Holdfast(resource_type)) => Some(resource_type.name_property()),
        _ => NativeType::named(resource.type_name()).and_then(|native| native.name_property),
    };
    let environment = stack.map_or(&Offline as &dyn Environment, |stack| stack);
    let name = property.and_then(|property| side.evaluate_in(resource.property(property)?, environment).ok());
    name.filter(|name| is_blank(name) != Some(true)).unwrap_or(Value::ABSENT)
}
