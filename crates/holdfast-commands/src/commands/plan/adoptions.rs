//! Links each Holdfast resource that adopts a database to the resource that held the database in the old template.

use std::collections::{HashMap, HashSet};

use holdfast_core::KindId;
use holdfast_template::{Evaluator, Resource, Truth, Value};

use super::names::name;
use crate::application::deployed::Deployed;
use crate::conventions::twins::{is_named_after, native_id};
use crate::resources::class::{INSTANCE_TYPE, ResourceClass};
use crate::resources::members::member_in;

#[derive(Debug, Default)]
pub(super) struct Adoptions<'t> {
    /// By the logical id of each adopting resource, its source: the resource that held the database before.
    sources: HashMap<&'t str, Resource<'t>>,
    adopted: HashSet<&'t str>,
    /// The native instances of the old template, by their names.
    instances: HashMap<String, &'t str>,
}

/// A map key for a name. Two names have the same key only if they are certainly equal.
fn key(name: &Value) -> Option<String> {
    name.as_text().map(str::to_ascii_lowercase).or_else(|| Some(format!("{:?}", name.as_unknown()?.digest())))
}

impl<'t> Adoptions<'t> {
    pub(super) fn find(old: &Evaluator<'t>, new: &Evaluator<'t>, stack: Option<&Deployed>) -> Self {
        let mut adoptions = Self::default();
        let mut holders: HashMap<(KindId, String), Vec<Resource<'t>>> = HashMap::new();
        for resource in old.template().resources() {
            let Some(class) = ResourceClass::of_database(resource.type_name()) else { continue };
            let Some(key) = key(&name(old, resource, stack)) else { continue };
            if resource.type_name() == INSTANCE_TYPE {
                adoptions.instances.insert(key.clone(), resource.logical_id());
            }
            holders.entry((class.info().id, key)).or_default().push(resource);
        }
        let added = new.template().resources().filter(|it| old.template().resource(it.logical_id()).is_none());
        for (side, twin) in old.template().resources().map(|it| (old, it)).chain(added.map(|it| (new, it))) {
            let Some(class @ ResourceClass::Holdfast(_)) =
                ResourceClass::of(twin.type_name()).filter(|_| adopts(side, twin))
            else {
                continue;
            };
            let own_name = name(side, twin, stack);
            let namesakes = key(&own_name).and_then(|key| holders.get(&(class.info().id, key))).into_iter().flatten();
            let is_added = old.template().resource(twin.logical_id()).is_none();
            let earlier = namesakes.copied().filter(|namesake| is_added || !adopts(old, *namesake));
            // If the old template has both a native resource and its twin, the twin is the current holder.
            let latest = earlier.max_by_key(|namesake| adopts(old, *namesake));
            // Where CloudFormation chose the name, the logical id that `adopt` gave the twin is the only link.
            let by_logical_id = || {
                let native = old.template().resource(native_id(twin.logical_id())?)?;
                let may_agree = own_name.as_text().is_none() || name(old, native, stack).as_text().is_none();
                (may_agree && class.resource_type().is_some_and(|it| it.native == native.type_name())).then_some(native)
            };
            if let Some(source) = latest.or_else(by_logical_id) {
                adoptions.sources.insert(twin.logical_id(), source);
                if takes_over(old, new, source, twin.logical_id()) {
                    adoptions.adopted.insert(source.logical_id());
                }
            }
        }
        adoptions
    }

    pub(super) fn source_of(&self, twin: &str) -> Option<Resource<'t>> {
        self.sources.get(twin).copied()
    }

    /// Whether a resource of the new template takes over this one's database.
    pub(super) fn is_adopted(&self, logical_id: &str) -> bool {
        self.adopted.contains(logical_id)
    }

    /// The logical id of the native instance that has this name.
    pub(super) fn instance_named(&self, name: &str) -> Option<&'t str> {
        self.instances.get(name).copied()
    }

    /// Follows a reference to an adopting resource back to the reference that gave the same value before the adoption.
    pub(super) fn original<'a>(
        &'a self,
        old: &Evaluator<'a>,
        logical_id: &'a str,
        attribute: Option<&'a str>,
    ) -> (&'a str, Option<&'a str>) {
        let Some(source) = self.source_of(logical_id) else { return (logical_id, attribute) };
        let member = attribute.and_then(member_in).and_then(|(name, attribute)| {
            let mut instances = old.template().resources().filter(|it| it.type_name() == INSTANCE_TYPE);
            Some((instances.find(|it| is_named_after(name, it.logical_id()))?.logical_id(), attribute))
        });
        member.unwrap_or_else(|| self.original(old, source.logical_id(), attribute))
    }
}

fn adopts(side: &Evaluator<'_>, resource: Resource<'_>) -> bool {
    resource.property("Adopt").and_then(|flag| side.evaluate(flag).ok()?.as_bool()) == Some(true)
}

/// Whether the twin is certain to exist after the deployment, given that its source existed before.
fn takes_over(old: &Evaluator<'_>, new: &Evaluator<'_>, source: Resource<'_>, twin: &str) -> bool {
    let exists = new.template().resource(twin).and_then(|twin| new.exists(twin).ok());
    exists == Some(Truth::True)
        || (exists != Some(Truth::False) && exists.is_some() && exists == old.exists(source).ok())
}
