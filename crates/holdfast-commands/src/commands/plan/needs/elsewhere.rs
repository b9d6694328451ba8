//! What a database needs from other stacks. Each is judged by the usual rule, in the stack that declares it.

use std::collections::HashMap;

use holdfast_core::key;
use holdfast_template::{Cause, Resource, Value};

use super::super::declaration::Declaration;
use super::super::directory::spelling;
use super::super::edit::Edit;
use super::super::stores::{self, Reading};
use super::super::update::Update;
use super::super::{Entry, Survivor, Verdict};
use super::{keys, secrets, subnets};
use crate::application::StackPath;
use crate::resources::class::{ALIAS_TYPE, KEY_TYPES, ResourceClass};
use crate::resources::native::{NativeType, SUBNET_GROUP_TYPE};
use crate::resources::passwords::LOGINS;
use crate::resources::stores::addresses;

/// Finds the stack that declares what a value names.
pub(in super::super) struct Suppliers<'e, 't> {
    by_path: HashMap<&'e StackPath, &'e Edit<'t>>,
    by_name: HashMap<(Option<&'t str>, &'e str), &'e Edit<'t>>,
}

impl<'e, 't> Suppliers<'e, 't> {
    pub(in super::super) fn new(edits: &'e [Edit<'t>]) -> Self {
        let names = |edit: &'e Edit<'t>| edit.directory.old_names().map(move |it| ((edit.place.environment, it), edit));
        Self {
            by_path: edits.iter().map(|edit| (&edit.place.path, edit)).collect(),
            by_name: edits.iter().flat_map(names).collect(),
        }
    }

    /// Makes the entry unsafe if another stack's deployment takes away what the database needs.
    pub(in super::super) fn check(
        &self,
        edit: &Edit<'t>,
        update: &Update<'t>,
        class: ResourceClass,
        entry: &mut Entry,
    ) {
        let Some(before) = update.before.as_ref().filter(|_| update.was_deployed() && self.by_path.len() > 1) else {
            return;
        };
        if before.holds_data() && entry.survivor != Some(Survivor::Nothing) {
            for (supplier, key) in self.keys(edit, before.at(class.info().storage_key)) {
                in_stack_of(supplier, entry, |entry| keys::check_for_data(supplier, key, entry));
            }
        }
        if matches!(entry.verdict, Verdict::Replace | Verdict::Delete) {
            return;
        }
        self.check_password(edit, update, before, entry);
        if entry.verdict == Verdict::Retain {
            let group = edit.named_before(before.at("DBSubnetGroupName"), SUBNET_GROUP_TYPE);
            let ids = group.as_ref().map_or(before.at(subnets::DOMAIN_SUBNETS), |group| group.at("SubnetIds"));
            for (supplier, _) in self.of(edit, ids.as_list().and_then(<[_]>::first).unwrap_or(ids)) {
                in_stack_of(supplier, entry, |entry| subnets::check_deletions(supplier, ids, entry));
            }
        }
        for (supplier, _) in self.of(edit, before.at("DBSubnetGroupName")).into_iter().take(1) {
            in_stack_of(supplier, entry, |entry| subnets::check(supplier, update, before, entry));
        }
        if let Some((native, after)) = NativeType::named(update.type_name()).zip(update.after.as_ref()) {
            self.check_stores(edit, native, after, entry);
        }
    }

    /// The secret with the password may be in a second stack, and the key of that secret in a third.
    fn check_password(&self, edit: &Edit<'t>, update: &Update<'t>, before: &Declaration<'t>, entry: &mut Entry) {
        let mut secret_keys = self.keys(edit, before.at("MasterUserSecret.KmsKeyId"));
        for login in &LOGINS {
            let password = before.at(login.password);
            let supplier = self.of(edit, password).first().map(|(supplier, _)| *supplier);
            let owner = supplier.unwrap_or(edit);
            for reading in Reading::all_in(owner, password) {
                if supplier.is_some() {
                    let holder = secrets::successor(edit, update);
                    in_stack_of(owner, entry, |entry| secrets::check_reading(owner, holder, login, &reading, entry));
                }
                let secret = owner.compare(reading.store.logical_id());
                let keeps_key = secret.changes.iter().all(|change| change.path != "KmsKeyId");
                let declared = secret.before.iter().filter(|_| keeps_key);
                secret_keys.extend(declared.flat_map(|secret| self.keys(owner, secret.at("KmsKeyId"))));
            }
        }
        for (supplier, key) in secret_keys {
            in_stack_of(supplier, entry, |entry| keys::check_for_secret(supplier, key, entry));
        }
    }

    /// A create-only property may read a secret or a parameter that another stack rewrites.
    fn check_stores(&self, edit: &Edit<'t>, native: &NativeType, after: &Declaration<'t>, entry: &mut Entry) {
        let mut suppliers: Vec<_> = native.triggers().flat_map(|(path, _)| self.of(edit, after.at(path))).collect();
        suppliers.sort_by_key(|(supplier, _)| &supplier.place.path);
        suppliers.dedup_by_key(|(supplier, _)| &supplier.place.path);
        for (supplier, _) in suppliers {
            for uncertainty in stores::uncertainties(supplier, native, after) {
                in_stack_of(supplier, entry, |entry| entry.mark_unknown(uncertainty.explain(edit)));
            }
        }
    }

    /// The other stacks' keys that a value names, directly or through an alias in any stack.
    fn keys(&self, edit: &Edit<'t>, value: &Value) -> Vec<(&'e Edit<'t>, Resource<'t>)> {
        let own_alias = edit.named_before(value, ALIAS_TYPE);
        let named = self.of(edit, own_alias.as_ref().map_or(value, |alias| alias.at("TargetKeyId")));
        let keys = named.into_iter().flat_map(|(supplier, resource)| {
            let is_key = KEY_TYPES.contains(&resource.type_name());
            let keys = if is_key { vec![resource] } else { supplier.old_keys.at(resource, "TargetKeyId") };
            keys.into_iter().map(move |key| (supplier, key))
        });
        keys.collect()
    }

    /// The resources of other stacks that a value is made from, or that it names by an id or a dynamic reference.
    fn of(&self, edit: &Edit<'t>, value: &Value) -> Vec<(&'e Edit<'t>, Resource<'t>)> {
        if value.is_absent() {
            return Vec::new();
        }
        let by_reference = value.causes().into_iter().filter_map(|cause| {
            let Cause::Resource { logical_id, .. } = cause else { return None };
            let (path, logical_id) = StackPath::of_qualified(logical_id)?;
            let supplier = *self.by_path.get(&path)?;
            Some((supplier, supplier.old.template().resource(logical_id)?))
        });
        let text = spelling(value);
        let names = addresses(&text).into_iter().flat_map(|address| address.names).chain([key::id_in(&text).into()]);
        let by_name = names.filter(|name| edit.directory.in_old(name).next().is_none()).filter_map(|name| {
            let supplier = *self.by_name.get(&(edit.place.environment, name.to_lowercase().as_str()))?;
            Some((supplier, supplier.directory.in_old(&name).next()?))
        });
        let mut found: Vec<_> = by_reference.chain(by_name).collect();
        found.dedup_by_key(|(supplier, resource)| (&supplier.place.path, resource.logical_id()));
        found
    }
}

/// Runs a check, and says of each reason that it adds which stack it is about.
fn in_stack_of(supplier: &Edit<'_>, entry: &mut Entry, check: impl FnOnce(&mut Entry)) {
    let known = entry.reasons.len();
    check(entry);
    let path = &supplier.place.path;
    let stack = if path.is_empty() { "the top-level stack".into() } else { format!("the stack {path}") };
    entry.reasons[known..].iter_mut().for_each(|reason| reason.push_str(&format!(" That is in {stack}.")));
}
