//! Dynamic references to secrets and parameters that the same deployment changes.

use holdfast_template::{Cause, Difference, Resource, Value};

use super::changes::has_dynamic_reference;
use super::declaration::Declaration;
use super::directory::spelling;
use super::edit::Edit;
use super::references::{After, Before};
use super::uncertainty::Uncertainty;
use crate::resources::native::NativeType;
use crate::resources::stores::{ATTACHMENT_TARGET, ATTACHMENT_TYPE, SECRET_TYPE, Service, addresses};

const GENERATOR: &str = "GenerateSecretString";

/// What a property reads from a secret or a parameter that one of the templates declares.
pub(super) struct Reading<'t> {
    pub store: Resource<'t>,
    /// `None` for the whole content.
    json_key: Option<String>,
    is_pinned: bool,
}

impl<'t> Reading<'t> {
    /// What the value may read, on either side of an undecided condition.
    pub(super) fn all_in(edit: &Edit<'t>, value: &Value) -> Vec<Self> {
        let mut readings = Vec::new();
        for side in value.alternatives().into_iter().filter(|side| has_dynamic_reference(side)) {
            let known = readings.len();
            for address in addresses(&spelling(side)) {
                let named = |name: &String| edit.directory.in_old(name).chain(edit.directory.in_new(name));
                let mut stores = address.names.iter().flat_map(named).filter_map(|it| store_behind(edit, it));
                if let Some(store) = stores.find(|it| Service::of(it.type_name()) == Some(address.service)) {
                    readings.push(Self { store, json_key: address.json_key, is_pinned: address.is_pinned });
                }
            }
            // A function may hide which store is named, but not which ones it chooses from.
            if readings.len() == known {
                let mentioned = side.causes().into_iter().filter_map(|cause| match cause {
                    Cause::Resource { logical_id, .. } => store_behind(edit, edit.old.template().resource(logical_id)?),
                    _ => None,
                });
                readings.extend(mentioned.map(|store| Self { store, json_key: None, is_pinned: false }));
            }
        }
        readings
    }

    /// The passwords of the secrets that are attached to a database.
    pub(super) fn attached_to(edit: &Edit<'t>, database: &str) -> Vec<Self> {
        let attachments = edit.linked_to(database, ATTACHMENT_TARGET);
        let stores = attachments.filter_map(|attachment| store_behind(edit, attachment));
        stores.map(|store| Self { store, json_key: Some("password".into()), is_pinned: false }).collect()
    }

    /// Whether the same reference gives another value after the deployment.
    pub(super) fn difference(&self, edit: &Edit<'_>) -> Difference {
        let id = self.store.logical_id();
        let before = edit.old.template().resource(id).map(|it| Declaration::new(edit.old, it, &Before(edit)));
        let after = edit.new.template().resource(id).map(|it| Declaration::new(edit.new, it, &After(edit)));
        match (before, after) {
            (_, None) => Difference::None,
            _ if self.is_pinned => Difference::None,
            (None, Some(_)) => Difference::Possible,
            (Some(before), Some(after)) => {
                let (old, new) = (content(&before), content(&after));
                match self.field(&before).zip(self.field(&after)) {
                    Some((old, new)) if old == new => Difference::None,
                    _ => old.difference(new),
                }
            }
        }
    }

    /// The field that is read, if the declaration spells it out. A generated one is new after any edit.
    fn field(&self, store: &Declaration<'_>) -> Option<serde_json::Value> {
        let key = self.json_key.as_deref()?;
        let json = match store.at(GENERATOR) {
            none if none.is_absent() => content(store),
            generator if generator.get("GenerateStringKey")?.as_text()? == key => return None,
            generator => generator.get("SecretStringTemplate")?,
        };
        serde_json::from_str::<serde_json::Value>(&spelling(json)).ok()?.get(key).cloned()
    }
}

/// The property that decides what a store holds.
fn content<'a>(store: &'a Declaration<'_>) -> &'a Value {
    let declared = [GENERATOR, "SecretString"].into_iter().map(|key| store.at(key)).find(|it| !it.is_absent());
    declared.unwrap_or_else(|| store.at("Value"))
}

/// The resource itself if it is a store, or the secret that it attaches.
fn store_behind<'t>(edit: &Edit<'t>, resource: Resource<'t>) -> Option<Resource<'t>> {
    if resource.type_name() != ATTACHMENT_TYPE {
        return Service::of(resource.type_name()).map(|_| resource);
    }
    let secret = edit.old.evaluate_in(resource.property("SecretId")?, &Before(edit)).ok()?;
    edit.directory.in_old(&spelling(&secret)).find(|it| it.type_name() == SECRET_TYPE)
}

/// Finds create-only properties that read a changed store.
/// Their text stays the same, but CloudFormation sees a new value and may replace the resource.
pub(super) fn uncertainties(edit: &Edit<'_>, native: &NativeType, after: &Declaration<'_>) -> Vec<Uncertainty> {
    let uncertainties = native.triggers().filter_map(|(path, _)| {
        let changed =
            Reading::all_in(edit, after.at(path)).into_iter().find(|it| it.difference(edit) != Difference::None);
        let store = changed?.store.logical_id();
        Some(Uncertainty::new(
            format!("{path} is read from {store}, which changes, and another value may replace it"),
            [],
        ))
    });
    uncertainties.collect()
}
