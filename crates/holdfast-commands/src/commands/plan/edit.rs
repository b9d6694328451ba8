//! Compares the old template with the new one, resource by resource.
//! As in CloudFormation, replacing a resource changes the values that refer to it.

use std::collections::{BTreeSet, HashMap, HashSet};

use holdfast_template::{Error, Evaluator, Resource, Value};

use super::adoptions::Adoptions;
use super::changes::Comparer;
use super::crossing::Values;
use super::declaration::{Declaration, is_blank};
use super::directory::Directory;
use super::exports::Export;
use super::names;
use super::place::Place;
use super::presence::{Condition, Presence};
use super::references::{After, Before};
use super::replacement::Replacement;
use super::stores;
use super::uncertainty::Uncertainty;
use super::unconfirmed;
use super::unread::is_child;
use super::update::Update;
use crate::application::deployed::Deployed;
use crate::application::parameter_store;
use crate::resources::class::ResourceClass;
use crate::resources::keys::Keys;
use crate::resources::native::NativeType;

pub(super) struct Edit<'t> {
    pub old: &'t Evaluator<'t>,
    pub new: &'t Evaluator<'t>,
    pub place: Place<'t>,
    pub stack: Option<&'t Deployed>,
    pub adoptions: Adoptions<'t>,
    pub old_keys: Keys<'t, 't>,
    pub new_keys: Keys<'t, 't>,
    pub directory: Directory<'t>,
    /// The databases, the nested stacks, what other stacks can read, and whatever they refer to.
    updates: HashMap<&'t str, Update<'t>>,
    /// The outputs of each nested stack that was compared.
    pub children: HashMap<&'t str, Values>,
    /// The other nested stacks, and the modules.
    pub unread_children: Vec<&'t str>,
    pub imports: Values,
    /// The parameters that read an entry of the Parameter Store which another stack declares.
    pub stored_by_others: BTreeSet<String>,
    pub exports: Vec<Export<'t>>,
    /// The native databases that are created, and the databases of any class that leave the stack.
    arrivals: Vec<&'t str>,
    departures: Vec<&'t str>,
}

impl<'t> Edit<'t> {
    /// `descend` compares a nested stack when its turn comes, and gives its outputs if it could be read.
    pub(super) fn new(
        old: &'t Evaluator<'t>,
        new: &'t Evaluator<'t>,
        place: Place<'t>,
        imports: Values,
        descend: &mut dyn FnMut(&Self, &Update<'t>) -> Option<Values>,
    ) -> Self {
        let stack = place.live.map(|live| &live.deployed);
        let mut edit = Self {
            old,
            new,
            place,
            stack,
            adoptions: Adoptions::find(old, new, stack),
            old_keys: Keys::new(old),
            new_keys: Keys::new(new),
            directory: Directory::default(),
            updates: HashMap::new(),
            children: HashMap::new(),
            unread_children: Vec::new(),
            imports,
            stored_by_others: BTreeSet::new(),
            exports: Vec::new(),
            arrivals: Vec::new(),
            departures: Vec::new(),
        };
        edit.directory = Directory::of(&edit);
        let children: HashSet<_> = edit.child_ids().collect();
        for logical_id in edit.in_order_of_deployment() {
            let update = edit.compare(logical_id);
            if children.contains(logical_id) {
                match descend(&edit, &update) {
                    Some(outputs) => drop(edit.children.insert(logical_id, outputs)),
                    None => edit.unread_children.push(logical_id),
                }
            }
            edit.index(&update);
            edit.updates.insert(logical_id, update);
        }
        edit
    }

    /// The resources to compare, dependencies first.
    /// It does not recurse, since a chain of references may be any length.
    fn in_order_of_deployment(&self) -> Vec<&'t str> {
        let (mut order, mut seen) = (Vec::new(), HashSet::new());
        let template = self.new.template();
        let seen_outside = template.outputs().filter(|it| !self.place.is_root() || it.export_name().is_some());
        let sources = seen_outside.flat_map(|it| it.node().references()).filter_map(|it| template.resource(it.target));
        let sources = sources.chain(parameter_store::entries(self.new).into_iter().map(|(_, entry)| entry));
        let ids = self.database_ids().map(|(logical_id, _)| logical_id).chain(self.child_ids());
        let mut pending: Vec<_> = ids.chain(sources.map(|it| it.logical_id())).map(|id| (id, false)).collect();
        pending.reverse();
        while let Some((logical_id, is_ready)) = pending.pop() {
            if is_ready {
                order.push(logical_id);
            } else if seen.insert(logical_id) {
                pending.push((logical_id, true));
                let needed = self.new.template().resource(logical_id).map(|it| self.new.dependencies(it));
                pending.extend(needed.into_iter().flatten().map(|it| (it.logical_id(), false)));
            }
        }
        order
    }

    /// The nested stacks and modules of both templates.
    fn child_ids(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let parts = [self.new, self.old].into_iter().flat_map(|side| side.template().unevaluated());
        parts.filter(|part| is_child(part.kind)).map(|part| part.name.as_str())
    }

    fn database_ids(&self) -> impl Iterator<Item = (&'t str, ResourceClass)> + use<'t> {
        let (old, new) = (self.old.template(), self.new.template());
        let class =
            |resource: Resource<'t>| Some((resource.logical_id(), ResourceClass::of_database(resource.type_name())?));
        let dropped = old.resources().filter(move |it| new.resource(it.logical_id()).and_then(class).is_none());
        new.resources().chain(dropped).filter_map(class)
    }

    pub(super) fn compare(&self, logical_id: &'t str) -> Update<'t> {
        let condition = Condition::of(self, logical_id);
        let before = self.old.template().resource(logical_id).map(|it| Declaration::new(self.old, it, &Before(self)));
        let after = self.new.template().resource(logical_id).map(|it| Declaration::new(self.new, it, &After(self)));
        let (mut changes, mut unconfirmed, mut replacement) = (Vec::new(), BTreeSet::new(), Replacement::default());
        if let (Presence::Stays | Presence::MayLeave(_), Some(before), Some(after)) =
            (&condition.presence, &before, &after)
        {
            let comparer = Comparer { old: self.old.template() };
            changes = comparer.changes(&before.properties, &after.properties);
            if self.stack.is_some() {
                unconfirmed = &unconfirmed::properties(self.old, before) | &unconfirmed::properties(self.new, after);
            }
            if let Some(native) = NativeType::named(after.resource.type_name()) {
                if !changes.is_empty() || !unconfirmed.is_empty() {
                    replacement = Replacement::judge(native, (before, after), &unconfirmed, comparer, self.new);
                }
                replacement.uncertainties.extend(stores::uncertainties(self, native, after));
            }
            for change in changes.iter().filter(|change| change.path.starts_with("Fn::")) {
                let outcome = format!("What {} adds to its properties may change", change.property());
                replacement.uncertainties.push(Uncertainty::new(outcome, [&change.old, &change.new]));
            }
        }
        Update { logical_id, condition, before, after, changes, unconfirmed, replacement }
    }

    fn index(&mut self, update: &Update<'t>) {
        let (logical_id, Some(class)) = (update.logical_id, ResourceClass::of_database(update.type_name())) else {
            return;
        };
        let holds_data = update.before.iter().chain(&update.after).any(Declaration::holds_data);
        match update.condition.presence {
            Presence::Arrives if holds_data && !update.condition.is_switched_off && !class.is_custom() => {
                self.arrivals.push(logical_id);
            }
            Presence::Leaves if holds_data => self.departures.push(logical_id),
            _ => {}
        }
    }

    pub(super) fn databases(&self) -> impl Iterator<Item = (&Update<'t>, ResourceClass)> {
        self.database_ids().map(|(logical_id, class)| (&self.updates[logical_id], class))
    }

    /// The compared resources of the new template, in its order.
    pub(super) fn updates(&self) -> impl Iterator<Item = &Update<'t>> {
        self.new.template().resources().filter_map(|resource| self.update(resource.logical_id()))
    }

    pub(super) fn update(&self, logical_id: &str) -> Option<&Update<'t>> {
        self.updates.get(logical_id)
    }

    /// The native databases that are created, of the same kind as `class`.
    pub(super) fn arrivals(&self, class: ResourceClass) -> impl Iterator<Item = &Update<'t>> {
        self.alike(&self.arrivals, class)
    }

    /// The databases that leave the stack, native or not, of the same kind as `class`.
    pub(super) fn departures(&self, class: ResourceClass) -> impl Iterator<Item = &Update<'t>> {
        self.alike(&self.departures, class)
    }

    fn alike<'a>(&'a self, ids: &'a [&str], class: ResourceClass) -> impl Iterator<Item = &'a Update<'t>> {
        let is_alike =
            move |it: &&Update<'_>| ResourceClass::of(it.type_name()).is_some_and(|it| it.kind() == class.kind());
        ids.iter().filter_map(|logical_id| self.update(logical_id)).filter(is_alike)
    }

    /// The `DeletionPolicy` of a resource of the old template. A nested stack that is retained keeps all that it holds.
    pub(super) fn deletion_policy(&self, resource: Resource<'_>) -> Result<Value, Error> {
        if self.place.is_retained { Ok("Retain".into()) } else { self.old.deletion_policy(resource) }
    }

    /// The database's name before the deployment, or else the one that it gets, if that is known and no secret.
    pub(super) fn name_of(&self, logical_id: &str) -> Option<String> {
        let name_in = |side: &Evaluator<'_>| Some(names::name(side, side.template().resource(logical_id)?, self.stack));
        let name = name_in(self.old).or_else(|| name_in(self.new)).filter(|name| !name.is_secret())?;
        name.as_text().map(str::to_ascii_lowercase)
    }

    /// Whether a resource is replaced and keeps its declared name.
    /// That fails, because CloudFormation creates the new resource before it deletes the old one.
    pub(super) fn keeps_name_through_replacement(&self, update: &Update<'_>) -> bool {
        let name = NativeType::named(update.type_name()).and_then(|native| native.name_property);
        let (Some(name), Some(before), Some(after)) = (name, &update.before, &update.after) else { return false };
        let is_declared = is_blank(after.at(name)) != Some(true) && !after.at(name).may_be_absent();
        update.replacement.is_certain() && is_declared && before.at(name) == after.at(name)
    }
}
