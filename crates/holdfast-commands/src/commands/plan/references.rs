//! What `Ref` and `Fn::GetAtt` give before and after the deployment.

use holdfast_template::{Cause, Environment, Evaluator, Resource, Value};

use super::changes::NEW;
use super::edit::Edit;
use super::names;
use super::presence::Presence;
use crate::application::output_name;
use crate::resources::class::ResourceClass;
use crate::resources::native::{NativeType, reads_the_id};

impl Edit<'_> {
    /// What a reference gives before the deployment.
    pub(super) fn value_before(&self, logical_id: &str, attribute: Option<&str>) -> Value {
        if let Some(value) = attribute.and_then(output_name).and_then(|name| self.output_before(logical_id, name)) {
            return value.clone();
        }
        let (logical_id, attribute) = self.adoptions.original(self.old, logical_id, attribute);
        let resource = self.old.template().resource(logical_id);
        let listed = self.stack.and_then(|stack| stack.resource(logical_id, attribute).ok()?);
        listed.unwrap_or_else(|| self.identity(self.old, resource, logical_id.into(), attribute))
    }

    /// A nested stack's output. Until that stack has been compared, it is the value with which it was read.
    fn output_before(&self, child: &str, name: &str) -> Option<&Value> {
        match self.children.get(child) {
            Some(outputs) => outputs.before.get(name),
            None => self.place.old?.child(child)?.stack.outputs.get(name),
        }
    }

    /// What a reference gives once its resource has been deployed.
    pub(super) fn value_after(&self, logical_id: &str, attribute: Option<&str>) -> Value {
        let Some(update) = self.update(logical_id) else { return self.value_before(logical_id, attribute) };
        let (resource, new_id) = (self.new.template().resource(logical_id), format!("{NEW}{logical_id}"));
        let has_rules =
            NativeType::named(update.type_name()).is_some() || ResourceClass::of(update.type_name()).is_some();
        let is_child = self.children.contains_key(logical_id) || self.unread_children.contains(&logical_id);
        let unknown = |clause: &str| Value::unknown(Cause::Other(format!("{logical_id} {clause}")));
        if let Some((outputs, name)) = self.children.get(logical_id).zip(attribute.and_then(output_name)) {
            return match outputs.after.get(name) {
                Some(value) => value.clone(),
                None if outputs.before.contains_key(name) => unknown(&format!("loses its output {name}")),
                None => self.value_before(logical_id, attribute),
            };
        }
        match update.condition.presence {
            _ if self.is_unread_and_changed(update) => {
                let name = attribute.map_or_else(|| logical_id.into(), |it| format!("{logical_id}.{it}"));
                Value::unknown(Cause::Unevaluated(self.place.label(&name)))
            }
            Presence::Arrives if self.adoptions.source_of(logical_id).is_some() => {
                self.value_before(logical_id, attribute)
            }
            Presence::Arrives if has_rules => self.identity(self.new, resource, new_id, attribute),
            Presence::Arrives => unknown("is new, and only the deployment tells what it gives"),
            _ if self.keeps_name_through_replacement(update) => self.identity(self.new, None, new_id, attribute),
            _ if update.replacement.is_certain() => self.identity(self.new, resource, new_id, attribute),
            _ if has_rules && !update.replacement.uncertainties.is_empty() => unknown("may be replaced"),
            _ if has_rules || !update.may_change() || is_child => self.value_before(logical_id, attribute),
            _ => unknown(&format!("({}) changes, and may give another value", update.type_name())),
        }
    }

    /// What a reference to the resource gives: its declared name if the reference reads that, and otherwise an unknown
    /// that is specific to `id` and `attribute`.
    fn identity(
        &self,
        side: &Evaluator<'_>,
        resource: Option<Resource<'_>>,
        id: String,
        attribute: Option<&str>,
    ) -> Value {
        let by_id = resource.filter(|resource| reads_the_id(resource.type_name(), attribute));
        let name = by_id.map(|resource| names::declared_name(side, resource, self.stack));
        let attribute = attribute.filter(|_| by_id.is_none()).map(Into::into);
        name.filter(|name| name.as_text().is_some())
            .unwrap_or_else(|| Value::unknown(Cause::Resource { logical_id: id, attribute }))
    }
}

pub(super) struct Before<'a>(pub &'a Edit<'a>);
pub(super) struct After<'a>(pub &'a Edit<'a>);

impl Environment for Before<'_> {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        Ok(Some(self.0.value_before(logical_id, attribute)))
    }

    fn import(&self, name: &str) -> Result<Option<Value>, String> {
        let deployed = || self.0.stack?.import(name).ok()?;
        Ok(self.0.imports.before.get(name).cloned().or_else(deployed))
    }
}

impl Environment for After<'_> {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        Ok(Some(self.0.value_after(logical_id, attribute)))
    }

    fn import(&self, name: &str) -> Result<Option<Value>, String> {
        self.0.imports.after.get(name).map_or_else(|| Before(self.0).import(name), |value| Ok(Some(value.clone())))
    }
}
