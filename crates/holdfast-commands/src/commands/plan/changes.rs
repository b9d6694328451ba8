//! Where two declarations of a resource differ, and whether each difference is certain.

use std::collections::{BTreeMap, BTreeSet};

use holdfast_core::path;
use holdfast_template::{Cause, Difference, Template, Value};

use crate::resources::dynamic_references;
use crate::resources::native::NativeType;

/// A prefix for a logical id, to tell the resource that the deployment creates from the one that it replaces.
/// It cannot clash with a real logical id, which has no spaces.
pub(super) const NEW: &str = "new ";
/// The properties that tell the items of a list apart.
const ITEM_KEYS: [&str; 3] = ["Name", "Key", "RoleArn"];

#[derive(Clone, Debug)]
pub(super) struct PropertyChange {
    /// Such as `EBSOptions.VolumeSize` or `Instances[a].DBInstanceClass`.
    pub path: String,
    pub old: Value,
    pub new: Value,
    pub is_certain: bool,
}

impl PropertyChange {
    /// The top-level property that contains the change.
    pub(super) fn property(&self) -> &str {
        path::top(&self.path)
    }
}

/// The logical id of the resource whose id or attribute a value is.
pub(super) fn resource_in(value: &Value) -> Option<&str> {
    match value.as_unknown()?.as_cause()? {
        Cause::Resource { logical_id, .. } => Some(logical_id),
        _ => None,
    }
}

/// Whether a value holds a dynamic reference.
pub(super) fn has_dynamic_reference(value: &Value) -> bool {
    let is_reference = |part: &Value| part.as_text().is_some_and(dynamic_references::has_any);
    value.alternatives().iter().flat_map(|side| side.parts()).any(is_reference)
}

/// Compares values of the old template with those of the new one.
#[derive(Clone, Copy)]
pub(super) struct Comparer<'t> {
    pub old: &'t Template,
}

impl Comparer<'_> {
    pub(super) fn difference(self, old: &Value, new: &Value) -> Difference {
        match old.difference(new) {
            Difference::None => Difference::None,
            difference if old.is_absent() || new.is_absent() => difference,
            _ if has_dynamic_reference(old) || has_dynamic_reference(new) => Difference::Possible,
            _ if names_a_new_resource(new) || self.name_two_resources(old, new) => Difference::Certain,
            difference => difference,
        }
    }

    /// Whether the values are the ids of two different native resources, which are never equal.
    fn name_two_resources(self, old: &Value, new: &Value) -> bool {
        let is_native = |id| self.old.resource(id).is_some_and(|it| NativeType::named(it.type_name()).is_some());
        resource_in(old).zip(resource_in(new)).is_some_and(|(a, b)| a != b && is_native(a) && is_native(b))
    }

    /// The smallest parts that differ.
    pub(super) fn changes(self, old: &Value, new: &Value) -> Vec<PropertyChange> {
        let mut found = Vec::new();
        self.descend("", old, new, &mut found);
        found
    }

    fn descend(self, path: &str, old: &Value, new: &Value, found: &mut Vec<PropertyChange>) {
        if old == new {
            return;
        }
        let known = found.len();
        if let Some((old, new)) = parts(path, old).zip(parts(path, new)) {
            for path in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                let [old, new] = [&old, &new].map(|parts| parts.get(path).map_or(Value::ABSENT, |&it| it.clone()));
                self.descend(path, &old, &new, found);
            }
        }
        if found.len() == known {
            let is_certain = self.difference(old, new) == Difference::Certain;
            found.push(PropertyChange { path: path.into(), old: old.clone(), new: new.clone(), is_certain });
        }
    }
}

fn names_a_new_resource(value: &Value) -> bool {
    let is_new = |part: &Value| resource_in(part).is_some_and(|logical_id| logical_id.starts_with(NEW));
    value.as_list().map_or_else(|| value.parts().iter().any(is_new), |items| items.iter().any(names_a_new_resource))
}

/// The parts of a value by their paths: a mapping's values, or a list's items if each has a distinct [key](ITEM_KEYS).
fn parts<'v>(path: &str, value: &'v Value) -> Option<BTreeMap<String, &'v Value>> {
    if let Some(items) = value.as_list() {
        let label = |item: &'v Value| ITEM_KEYS.iter().find_map(|key| item.get(key)).filter(|it| !it.is_secret());
        let labelled = items.iter().map(|item| Some((format!("{path}[{}]", label(item)?.as_text()?), item)));
        return labelled.collect::<Option<BTreeMap<_, _>>>().filter(|parts| parts.len() == items.len());
    }
    let entries = value.as_map().map(|map| map.iter().map(|(key, it)| (path::join(path, key), it)).collect());
    entries.or_else(|| value.is_absent().then(BTreeMap::new))
}
