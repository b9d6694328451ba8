//! Which native properties carry over, by the declarations of Holdfast's own types.

use holdfast_core::property::{Change, Property, Shape};
use holdfast_template::{Child, Draft};

/// Removes every property, at any depth, that Holdfast's type does not support.
/// Returns each removed entry with its path.
pub(super) fn take_unsupported(properties: &mut Draft, declared: &[Property]) -> Vec<(String, Child)> {
    let mut dropped = Vec::new();
    remove_unsupported(properties, declared, "", &mut dropped);
    dropped
}

fn remove_unsupported(object: &mut Draft, declared: &[Property], path: &str, dropped: &mut Vec<(String, Child)>) {
    if let Some(sides) = object.get_mut("Fn::If") {
        return sides
            .children_mut()
            .skip(1)
            .for_each(|side| remove_unsupported(side.value_mut(), declared, path, dropped));
    }
    if object.as_call().is_some() {
        return;
    }
    let is_taken = |entry: &Child| {
        find(declared, entry.key())
            .is_some_and(|property| is_supported(property) || is_default(property, entry.value()))
    };
    let unsupported = object.take_where(|entry| !entry.key().is_empty() && !is_taken(entry));
    dropped.extend(unsupported.into_iter().map(|entry| (format!("{path}{}", entry.key()), entry)));
    for child in object.children_mut() {
        let (inner, path) = match find(declared, child.key()) {
            Some(property) => (fields(&property.shape), format!("{path}{}.", property.name)),
            None => (declared, path.to_owned()),
        };
        if !inner.is_empty() {
            remove_unsupported(child.value_mut(), inner, &path, dropped);
        }
    }
}

pub(super) fn find<'p>(declared: &'p [Property], name: &str) -> Option<&'p Property> {
    declared.iter().find(|property| property.name == name)
}

/// The properties of an object, or of each object in a list.
pub(super) fn fields(shape: &Shape) -> &[Property] {
    match shape {
        Shape::Object(properties) => properties,
        Shape::Set(item) | Shape::OpenSet(item) => fields(item),
        _ => &[],
    }
}

pub(super) fn is_supported(property: &Property) -> bool {
    !matches!(property.change, Change::Refused(_))
}

/// An unsupported property may still be declared with its default.
fn is_default(property: &Property, written: &Draft) -> bool {
    let default = property.default.as_ref().map(ToString::to_string);
    default.zip(written.as_text()).is_some_and(|(default, text)| default.trim_matches('"') == text)
}
