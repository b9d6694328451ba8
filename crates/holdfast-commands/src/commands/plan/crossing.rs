//! Values that cross from one stack to another: the parameters and outputs of nested stacks, exports, and entries of
//! the Parameter Store.

use std::collections::BTreeMap;

use holdfast_template::{Cause, Environment, Evaluator, Inputs, MASK, Node, Output, Truth, Value};

use super::changes::{NEW, has_dynamic_reference};
use super::edit::Edit;
use super::place::{Place, Version};
use super::references::{After, Before};
use super::update::Update;
use crate::application::{StackPath, lost_text, parameter_store, passed_parameters};

/// Values by name, before and after the deployment.
#[derive(Debug, Default)]
pub(super) struct Values {
    pub before: BTreeMap<String, Value>,
    pub after: BTreeMap<String, Value>,
}

/// An environment whose values go to another stack.
struct Outbound<'a, E>(&'a StackPath, E);

impl<E: Environment> Environment for Outbound<'_, E> {
    fn resource(&self, logical_id: &str, attribute: Option<&str>) -> Result<Option<Value>, String> {
        Ok(self.1.resource(logical_id, attribute)?.map(|value| qualified(self.0, value)))
    }

    fn import(&self, name: &str) -> Result<Option<Value>, String> {
        self.1.import(name)
    }
}

/// What a reference gives, as other stacks know it. Logical ids repeat between stacks, so it names its own.
pub(super) fn qualified(path: &StackPath, value: Value) -> Value {
    match value.as_unknown().and_then(|it| it.as_cause()) {
        Some(Cause::Resource { logical_id, attribute }) if StackPath::of_qualified(logical_id).is_none() => {
            let (prefix, id) = logical_id.strip_prefix(NEW).map_or(("", logical_id.as_str()), |id| (NEW, id));
            let logical_id = format!("{prefix}{}", path.qualify(id));
            Value::unknown(Cause::Resource { logical_id, attribute: attribute.clone() })
        }
        _ => value,
    }
}

/// The two values of something that the account shows as `deployed`.
/// Where the templates give the same unknown twice, it keeps the deployed value.
pub(super) fn anchored(deployed: &str, before: Option<&Value>, after: Option<&Value>) -> (Value, Option<Value>) {
    let deployed = Value::from(deployed).secret_if(before.into_iter().chain(after).any(Value::is_secret));
    let is_kept = before == after && after.is_some_and(|it| !it.is_known() || has_dynamic_reference(it));
    (deployed.clone(), if is_kept { Some(deployed) } else { after.cloned() })
}

impl Edit<'_> {
    /// The outputs of the two templates.
    pub(super) fn outputs(&self) -> Values {
        let path = &self.place.path;
        let before = outputs(self.old, &Outbound(path, Before(self)));
        Values { before, after: outputs(self.new, &Outbound(path, After(self))) }
    }

    /// What the two templates put in the Parameter Store.
    pub(super) fn stored(&self) -> Values {
        let path = &self.place.path;
        let before = stored(self.old, &Outbound(path, Before(self)));
        Values { before, after: stored(self.new, &Outbound(path, After(self))) }
    }

    /// What the nested stack at `child`, which `update` makes, is deployed with before and after.
    pub(super) fn inputs_of(&self, update: &Update<'_>, child: &Place<'_>) -> [Inputs; 2] {
        let path = &self.place.path;
        let mut before = inputs(self.old, update, child.old, &Outbound(path, Before(self)));
        let mut after = inputs(self.new, update, child.new, &Outbound(path, After(self)));
        let Some(live) = child.live else { return [before, after] };
        let had = &live.deployed.stack.inputs;
        (before.resolved, after.resolved) = (had.resolved.clone(), live.stored.resolved.clone());
        after.resolved.retain(|name, _| {
            after.passed.get(name).is_none_or(|key| key.is_known() || before.passed.get(name) == Some(key))
        });
        for (name, text) in had.parameters.iter().filter(|(_, it)| *it != MASK && !lost_text::may_have_lost(it)) {
            let (old, new) = anchored(text, before.passed.get(name), after.passed.get(name));
            before.passed.insert(name.clone(), old);
            after.passed.extend(new.map(|new| (name.clone(), new)));
        }
        [before, after].map(|mut inputs| {
            inputs.pseudo_parameters.extend(had.pseudo_parameters.clone());
            inputs
        })
    }
}

fn inputs(parent: &Evaluator<'_>, update: &Update<'_>, child: Option<Version<'_>>, out: &dyn Environment) -> Inputs {
    let Some((Version { stack, .. }, resource)) = child.zip(parent.template().resource(update.logical_id)) else {
        return Inputs::default();
    };
    let mut inputs = Inputs { parameters: BTreeMap::new(), ..stack.inputs.clone() };
    inputs.passed.retain(|name, _| stack.template.parameter(name).is_none());
    inputs.passed.extend(passed_parameters(parent, resource, stack.template.parameters().map(|it| it.name()), out));
    inputs
}

fn stored(side: &Evaluator<'_>, environment: &dyn Environment) -> BTreeMap<String, Value> {
    let entries = parameter_store::entries(side).into_iter().filter(|(_, it)| side.exists(*it) != Ok(Truth::False));
    entries.filter_map(|(key, it)| Some((key, evaluated(side, it.property("Value")?, environment)))).collect()
}

/// Gives a stack's parameters the values that other stacks have `stored` for them.
pub(super) fn read_store(stored: &Values, place: &Place<'_>, [before, after]: [&mut Inputs; 2]) {
    let read = |version: Option<Version<'_>>, values: &BTreeMap<String, Value>| -> BTreeMap<String, Value> {
        let value = |stack, it| values.get(parameter_store::key_of(stack, it)?).cloned();
        let all = version.into_iter().flat_map(|it| it.stack.template.parameters().map(move |one| (it.stack, one)));
        all.filter_map(|(stack, parameter)| Some((parameter.name().into(), value(stack, parameter)?))).collect()
    };
    (before.stored, after.stored) = (read(place.old, &stored.before), read(place.new, &stored.after));
    // The account knows best what the stack was given, and what an entry holds that the deployment leaves alone.
    for name in before.resolved.keys() {
        if before.stored.remove(name).as_ref() == after.stored.get(name) {
            after.stored.remove(name);
        }
    }
}

fn outputs(side: &Evaluator<'_>, environment: &dyn Environment) -> BTreeMap<String, Value> {
    let values = side.template().outputs().filter_map(|output| {
        let value = evaluated(side, output.value()?, environment);
        (exists(side, output) != Truth::False).then(|| (output.name().to_owned(), value))
    });
    values.collect()
}

/// Whether the stack has an output. A faulty condition fails the deployment, so it hides nothing.
pub(super) fn exists(side: &Evaluator<'_>, output: Output<'_>) -> Truth {
    output.condition().and_then(|name| side.condition(name).ok()).unwrap_or(Truth::True)
}

fn evaluated(side: &Evaluator<'_>, node: &Node, environment: &dyn Environment) -> Value {
    side.evaluate_in(node, environment).unwrap_or_else(|fault| Value::unknown(Cause::Other(fault.message)))
}
