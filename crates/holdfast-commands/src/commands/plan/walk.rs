//! Pairs the stacks of two applications, and compares each pair in the order of deployment.
//!
//! A nested stack is compared when its parent's comparison reaches it. So what the parent replaces reaches the child's
//! parameters, and what the child replaces reaches its outputs, and from there its siblings and importers.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use holdfast_template::{Environment, Evaluator, Inputs, Template, Truth, Value};
use typed_arena::Arena;

use super::Survivor;
use super::crossing::{Values, anchored, read_store};
use super::declaration::Declaration;
use super::edit::Edit;
use super::exports::Export;
use super::native::survivor;
use super::place::{Place, Version};
use super::presence::Presence;
use super::update::Update;
use crate::application::account::Live;
use crate::application::imports::imports;
use crate::application::{StackPath, is_nested_stack};
use crate::resources::passwords::secret_parameters;

/// The template of a stack that does not exist.
static NOTHING: LazyLock<Template> = LazyLock::new(|| Template::parse("Resources: {}").expect("it is a template"));

pub(super) struct Walk<'t> {
    evaluators: &'t Arena<Evaluator<'t>>,
    live: Option<&'t HashMap<StackPath, Live>>,
    /// What the stacks so far export, by environment.
    exported: HashMap<Option<&'t str>, Values>,
    /// What they put in the Parameter Store.
    stored: HashMap<Option<&'t str>, Values>,
    /// Each stack comes before those nested in it.
    edits: Vec<Edit<'t>>,
}

impl<'t> Walk<'t> {
    /// Compares top-level stacks, each with what it is deployed with before and after. Suppliers come first.
    pub(super) fn compare(
        evaluators: &'t Arena<Evaluator<'t>>,
        live: Option<&'t HashMap<StackPath, Live>>,
        roots: impl IntoIterator<Item = (Place<'t>, [Inputs; 2])>,
    ) -> Vec<Edit<'t>> {
        let mut walk = Self { evaluators, live, exported: HashMap::new(), stored: HashMap::new(), edits: Vec::new() };
        roots.into_iter().for_each(|(place, inputs)| drop(walk.stack(place, inputs)));
        walk.edits
    }

    /// Compares one stack and those nested in it, and returns its outputs.
    fn stack(&mut self, place: Place<'t>, [mut before, mut after]: [Inputs; 2]) -> Values {
        read_store(self.stored.entry(place.environment).or_default(), &place, [&mut before, &mut after]);
        let stored_by_others = after.stored.keys().cloned().collect();
        let templates = [place.old, place.new].map(|it| it.map_or(&*NOTHING, |it| &it.stack.template));
        // A parameter that is secret in either template is masked in both.
        let secrets: BTreeSet<_> = templates.into_iter().flat_map(secret_parameters).collect();
        let [old, new] = [(templates[0], before), (templates[1], after)].map(|(template, inputs)| {
            let inputs = Inputs { secrets: &secrets | &inputs.secrets, ..inputs };
            &*self.evaluators.alloc(Evaluator::new(template, &inputs))
        });
        let (position, imported) = (self.edits.len(), self.imported(&place, old, new));
        let mut edit = Edit::new(old, new, place, imported, &mut |parent, update| self.child(parent, update));
        let outputs = edit.outputs();
        edit.exports = Export::all_of(&edit, &outputs);
        let exported = self.exported.entry(edit.place.environment).or_default();
        edit.exports.iter().for_each(|export| export.publish(exported));
        let (stored, Values { before, after }) =
            (self.stored.entry(edit.place.environment).or_default(), edit.stored());
        stored.before.extend(before);
        stored.after.extend(after);
        edit.stored_by_others = stored_by_others;
        self.edits.insert(position, edit);
        outputs
    }

    /// The values of the exports that either template imports.
    fn imported(&self, place: &Place<'t>, old: &Evaluator<'_>, new: &Evaluator<'_>) -> Values {
        let (mut values, exported) = (Values::default(), self.exported.get(&place.environment));
        for name in &imports(old) | &imports(new) {
            let as_read = || place.old.and_then(|it| it.application.export(it.stack, &name)).map(|(_, it)| &it.value);
            let before = exported.and_then(|it| it.before.get(&name)).or_else(as_read);
            let after = exported.and_then(|it| it.after.get(&name));
            let deployed = place.live.and_then(|live| live.deployed.import(&name).ok()?);
            let (before, after) = match deployed.as_ref().and_then(Value::as_text) {
                Some(deployed) => {
                    let (before, after) = anchored(deployed, before, after);
                    (Some(before), after)
                }
                None => (before.cloned(), after.cloned()),
            };
            // An export cannot go while it is imported, which is reported where it is made.
            values.after.extend(after.or_else(|| before.clone()).map(|value| (name.clone(), value)));
            values.before.extend(before.map(|value| (name, value)));
        }
        values
    }

    /// Compares the nested stack that `update` makes, and returns its outputs. `None` if a template of it is unread.
    fn child(&mut self, parent: &Edit<'t>, update: &Update<'t>) -> Option<Values> {
        let (id, presence) = (update.logical_id, &update.condition.presence);
        let nests =
            |it: &Option<Declaration<'_>>| it.as_ref().is_some_and(|it| is_nested_stack(it.resource.type_name()));
        let is_listed = parent.stack.is_none_or(|stack| stack.listed(id).is_some());
        let was_there = nests(&update.before) && is_listed && !matches!(presence, Presence::Arrives);
        let stays = nests(&update.after) && !matches!(presence, Presence::Leaves);
        let old = if was_there { Some(parent.place.old?.child(id)?) } else { None };
        let new =
            if stays { Some(parent.place.new?.child(id).or_else(|| stand_in(parent, update, old))?) } else { None };
        old.or(new)?;

        let path = parent.place.path.child(id);
        let policy = update.before.as_ref().map(|before| parent.deletion_policy(before.resource));
        let place = Place {
            environment: parent.place.environment,
            exists: update.condition.truths.clone().map(|truth| truth.unwrap_or(Truth::False)),
            is_retained: !stays && policy.is_some_and(|it| survivor(&it, Survivor::Nothing) == Survivor::Database),
            live: self.live.and_then(|live| live.get(&path)),
            declared_at: parent.place.locate(update.after.as_ref().map(|after| after.resource.span())),
            path,
            old,
            new,
        };
        let inputs = parent.inputs_of(update, &place);
        Some(self.stack(place, inputs))
    }
}

/// The deployed template stands in for a new one that cannot be fetched, as long as its URL stays.
fn stand_in<'t>(parent: &Edit<'t>, update: &Update<'t>, old: Option<Version<'t>>) -> Option<Version<'t>> {
    let moves = update.changes.iter().any(|change| ["TemplateURL", "Location"].contains(&change.property()));
    old.filter(|_| parent.stack.is_some() && !moves)
}
