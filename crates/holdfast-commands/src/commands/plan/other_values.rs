//! Offline, a parameter that was not given may have another value in the stack than its default. So may a new one
//! that a condition tests: a template has conditions because it is deployed with several values.
//!
//! The plan is made again with all such parameters unknown. Where that is less safe, a search through their
//! `AllowedValues` either finds the values that make it so, or shows that there are none.

use std::collections::{BTreeMap, HashMap};

use holdfast_template::{Cause, Inputs, Node, Value};

use super::place::{Place, Version};
use super::{Entry, Report};

/// The search stops after this many plans. What it has not cleared by then stays `unknown`.
const MOST_PLANS: usize = 100;

/// Parameters that do not have their defaults, each with its value or else as an unknown.
pub(super) type Assignment<'t> = BTreeMap<&'t str, Option<&'t str>>;

/// Gives a stack the assigned values, the same before and after, as a deployment keeps them.
pub(super) fn assign(assignment: &Assignment<'_>, place: &Place<'_>, inputs: &mut Inputs) {
    for (name, _) in not_given(place) {
        let Some(value) = assignment.get(name) else { continue };
        inputs
            .passed
            .insert(name.into(), value.map_or_else(|| Value::unknown(Cause::Parameter(name.into())), Into::into));
    }
}

/// The parameters for which only a default was taken, each with its `AllowedValues`.
pub(super) fn not_given<'t>(place: &Place<'t>) -> Vec<(&'t str, Vec<&'t str>)> {
    let Some(old) = place.old else { return Vec::new() };
    let deployed = old.stack.template.parameters().map(|parameter| (old, parameter));
    let switches = place.new.into_iter().flat_map(|new| {
        let added = new.stack.template.parameters().filter(move |it| old.stack.template.parameter(it.name()).is_none());
        added.filter(move |it| is_tested(new, it.name())).map(move |parameter| (new, parameter))
    });
    let open = deployed.chain(switches).filter(|(version, it)| {
        it.default().is_some() && !it.is_ssm() && !version.stack.inputs.parameters.contains_key(it.name())
    });
    let listed = open.map(|(_, parameter)| {
        // A secret's values are never shown, and a list's allowed values are those of its items.
        let allowed = parameter.allowed_values().iter().filter(|_| !parameter.no_echo() && !parameter.is_list());
        (parameter.name(), allowed.filter_map(Node::as_text).collect())
    });
    listed.collect()
}

/// Whether a condition reads the parameter, in this stack or in a nested one to which it is passed.
fn is_tested(version: Version<'_>, name: &str) -> bool {
    let template = &version.stack.template;
    let reads_it = |node: &Node| node.references().iter().any(|it| it.target == name);
    template.conditions().any(|condition| reads_it(condition.value()))
        || template.resources().any(|resource| {
            let mut passed = resource.property("Parameters").into_iter().flat_map(Node::entries);
            passed.any(|it| {
                reads_it(it.value())
                    && version.child(resource.logical_id()).is_some_and(|child| is_tested(child, it.key()))
            })
        })
}

/// Makes each safe entry `unknown` that `plan` finds unsafe for other values of the `open` parameters.
pub(super) fn check<'t>(
    open: BTreeMap<&'t str, Vec<&'t str>>,
    plan: impl Fn(&Assignment<'t>) -> Report,
    report: &mut Report,
) {
    if open.is_empty() {
        return;
    }
    let unknown: Assignment<'t> = open.keys().map(|name| (*name, None)).collect();
    let mut search = Search { open, plan, faults: HashMap::new() };
    for suspect in search.faults(&unknown).cloned().unwrap_or_default() {
        let known = report.resources.iter().position(|entry| entry.is_about_the_same(&suspect));
        if known.is_some_and(|at| !report.resources[at].is_safe) {
            continue;
        }
        let Some(witness) = search.witness(&suspect, unknown.clone()) else { continue };
        let witness = search.reduced(&suspect, witness);
        let reason = explain(&witness, search.fault(&suspect, &witness).unwrap_or(&suspect));
        let at = known.unwrap_or_else(|| {
            report.resources.push(Entry { reasons: Vec::new(), ..suspect });
            report.resources.len() - 1
        });
        report.resources[at].mark_unknown(reason);
    }
}

struct Search<'t, P> {
    open: BTreeMap<&'t str, Vec<&'t str>>,
    plan: P,
    /// The unsafe entries of each plan that was made.
    faults: HashMap<Assignment<'t>, Vec<Entry>>,
}

impl<'t, P: Fn(&Assignment<'t>) -> Report> Search<'t, P> {
    /// `None` once no more plans may be made.
    fn faults(&mut self, values: &Assignment<'t>) -> Option<&Vec<Entry>> {
        if !self.faults.contains_key(values) && self.faults.len() < MOST_PLANS {
            let faults = (self.plan)(values).resources.into_iter().filter(|entry| !entry.is_safe);
            self.faults.insert(values.clone(), faults.collect());
        }
        self.faults.get(values)
    }

    fn fault(&mut self, suspect: &Entry, values: &Assignment<'t>) -> Option<&Entry> {
        self.faults(values)?.iter().find(|entry| entry.is_about_the_same(suspect))
    }

    /// The assignment without the parameters that may as well have their defaults.
    /// They are dropped in runs of shrinking length, since few of a template's many parameters matter to one edit.
    fn reduced(&mut self, suspect: &Entry, mut values: Assignment<'t>) -> Assignment<'t> {
        let mut length = values.len();
        while length > 1 {
            length = length.div_ceil(2);
            for run in Vec::from_iter(values.keys().copied()).chunks(length) {
                let mut fewer = values.clone();
                fewer.retain(|name, _| !run.contains(name));
                if self.fault(suspect, &fewer).is_some() {
                    values = fewer;
                }
            }
        }
        values
    }

    /// Values for which the suspect is unsafe, with an allowed value in place of each unknown that matters.
    fn witness(&mut self, suspect: &Entry, values: Assignment<'t>) -> Option<Assignment<'t>> {
        if self.faults(&values).is_none() {
            return Some(values);
        }
        self.fault(suspect, &values)?;
        let needed = self.reduced(suspect, values.clone());
        let listed = needed.iter().find(|(name, value)| value.is_none() && !self.open[**name].is_empty());
        let Some((&name, _)) = listed else { return Some(needed) };
        self.open[name].clone().into_iter().find_map(|value| {
            let mut values = values.clone();
            values.insert(name, Some(value));
            self.witness(suspect, values)
        })
    }
}

fn explain(witness: &Assignment<'_>, fault: &Entry) -> String {
    let values = witness.iter().map(|(name, value)| match value {
        Some(value) => format!("{name}={value}"),
        None => format!("another {name} than the default"),
    });
    let flags = witness.keys().map(|name| format!("--parameter {name}=VALUE"));
    format!(
        "The stack may have {}, and then this is not safe: its verdict is {}. Pass {}, or plan with --stack.",
        Vec::from_iter(values).join(" and "),
        fault.verdict.name(),
        Vec::from_iter(flags).join(" "),
    )
}
