//! Dynamic references to secrets and parameters that the same deployment changes.

use holdfast_template::{Difference, Value};

use super::Entry;
use super::changes::has_dynamic_reference;
use super::declaration::Declaration;
use super::directory::spelling;
use super::edit::Edit;
use super::locator::{Located, Locator, Stacks};
use super::references::After;
use super::uncertainty::Uncertainty;
use super::update::Update;
use crate::resources::native::NativeType;
use crate::resources::stores::{ATTACHMENT_TARGET, ATTACHMENT_TYPE, SECRET_TYPE, Service, addresses};

const GENERATOR: &str = "GenerateSecretString";

/// What a property reads from a secret or a parameter that the application declares.
pub(super) struct Reading<'t> {
    pub store: Located<'t>,
    /// `None` for the whole content.
    json_key: Option<String>,
    is_pinned: bool,
    /// It is read by a name that only the new template gives it.
    pub is_new: bool,
}

impl<'t> Reading<'t> {
    /// What the value may read, on either side of an undecided condition.
    pub(super) fn all_in(locator: Locator<'t>, value: &Value) -> Vec<Self> {
        let mut readings = Vec::new();
        for side in value.alternatives().into_iter().filter(|side| has_dynamic_reference(side)) {
            let known = readings.len();
            for address in addresses(&spelling(side)) {
                let named = |name: &String| {
                    let arriving = locator.edit.directory.in_new(name).map(|it| locator.own(it));
                    locator.named(name).into_iter().chain(arriving)
                };
                let mut stores = address.names.iter().flat_map(named).filter_map(store_behind);
                if let Some(store) = stores.find(|it| Service::of(it.resource.type_name()) == Some(address.service)) {
                    let is_new = address.names.iter().all(|name| locator.named(name).is_empty());
                    readings.push(Self { store, json_key: address.json_key, is_pinned: address.is_pinned, is_new });
                }
            }
            // A function may hide which store is named, but not which ones it chooses from.
            if readings.len() == known {
                let mentioned = locator.mentioned_in(side).into_iter().filter_map(store_behind);
                readings.extend(mentioned.map(|store| Self { store, json_key: None, is_pinned: false, is_new: false }));
            }
        }
        readings
    }

    /// The passwords of the secrets that are attached to a database.
    pub(super) fn attached_to(locator: Locator<'t>, database: &str) -> Vec<Self> {
        let attachments = locator.edit.linked_to(database, ATTACHMENT_TARGET);
        let stores = attachments.filter_map(|attachment| store_behind(locator.own(attachment)));
        stores.map(|store| Self { store, json_key: Some("password".into()), is_pinned: false, is_new: false }).collect()
    }

    /// Whether the same reference gives another value after the deployment.
    pub(super) fn difference(&self) -> Difference {
        let (edit, id, before) = (self.store.locator.edit, self.store.id(), self.store.before());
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
fn store_behind(found: Located<'_>) -> Option<Located<'_>> {
    match found.resource.type_name() {
        ATTACHMENT_TYPE => found.locator.named_before(found.before()?.at("SecretId"), SECRET_TYPE),
        type_name => Service::of(type_name).map(|_| found),
    }
}

/// The doubts about a resource whose create-only properties read a store that its own stack changes.
pub(super) fn uncertainties(edit: &Edit<'_>, native: &NativeType, after: &Declaration<'_>) -> Vec<Uncertainty> {
    changed(Stacks::default().seen_from(edit), native, after).into_iter().map(|(_, doubt)| doubt).collect()
}

/// The same for the stores of other stacks, which are known only once every stack has been compared.
pub(super) fn check_other_stacks(locator: Locator<'_>, update: &Update<'_>, entry: &mut Entry) {
    let Some((native, after)) = NativeType::named(update.type_name()).zip(update.deployed()) else { return };
    for (_, doubt) in changed(locator, native, after).into_iter().filter(|(store, _)| store.is_foreign()) {
        entry.mark_unknown(doubt.explain(locator.home));
    }
}

/// Finds create-only properties that read a changed store.
/// Their text stays the same, but CloudFormation sees a new value and may replace the resource.
fn changed<'a>(locator: Locator<'a>, native: &NativeType, after: &Declaration<'_>) -> Vec<(Located<'a>, Uncertainty)> {
    let found = native.triggers().filter_map(|(path, _)| {
        let mut readings = Reading::all_in(locator, after.at(path)).into_iter();
        let store = readings.find(|it| it.difference() != Difference::None)?.store;
        let outcome = format!("{path} is read from {store}, which changes, and another value may replace it");
        Some((store, Uncertainty::new(outcome, [])))
    });
    found.collect()
}
