//! `check`: validates Holdfast's resources, and names the traps in native ones.
//!
//! An error is something that a deployment would fail on, or get wrong. A warning is a trap that a later change
//! springs. What cannot be known raises no alarm.

mod attributes;
mod branches;
mod custom;
mod excerpt;
mod finding;
mod keys;
mod passwords;
mod policies;
mod properties;
mod references;
mod relays;
#[cfg(test)]
mod tests;
mod versions;

use holdfast_template::{Evaluator, Inputs, Node, Resource, Template, UnevaluatedKind, Value};

pub use self::excerpt::Excerpt;
use self::finding::Alarm;
pub use self::finding::{Finding, Rule, Severity};
use crate::resources::class::Sort;

/// What is wrong with a template, in the order of its text.
pub fn check(template: &Template, inputs: &Inputs) -> Vec<Finding> {
    let subject = Subject { template, evaluator: Evaluator::new(template, inputs) };
    let rules = [
        custom::check,
        properties::check,
        references::check,
        attributes::check,
        relays::check,
        policies::check,
        keys::check,
        versions::check,
        passwords::check,
        unevaluated,
    ];
    let mut alarms: Vec<_> = rules.iter().flat_map(|rule| rule(&subject)).collect();
    alarms.extend(inputs.disallowed(template).into_iter().filter_map(|error| Alarm::unevaluable(&error)));
    // A parameter or an anchor that several resources share is reported once, at its gravest.
    alarms.sort_by(|a, b| (a.span, a.rule, &a.message, a.severity).cmp(&(b.span, b.rule, &b.message, b.severity)));
    alarms.dedup_by(|a, b| (a.span, a.rule, &a.message) == (b.span, b.rule, &b.message));

    let hidden = passwords::places(&subject).into_iter().chain(alarms.iter().filter_map(|alarm| alarm.conceals));
    let source = excerpt::MaskedSource::new(template.source(), hidden);
    alarms.into_iter().map(|alarm| alarm.into_finding(&source)).collect()
}

/// The template under examination.
struct Subject<'t> {
    template: &'t Template,
    evaluator: Evaluator<'t>,
}

impl<'t> Subject<'t> {
    /// The databases, members and relays.
    fn resources(&self) -> impl Iterator<Item = (Resource<'t>, Sort)> + use<'t> {
        self.template.resources().filter_map(|resource| Some((resource, Sort::of(resource.type_name())?)))
    }

    /// A node's value, which is absent without a node. `None` if it cannot be evaluated.
    fn value(&self, node: Option<&Node>) -> Option<Value> {
        node.map_or(Some(Value::ABSENT), |node| self.evaluator.evaluate(node).ok())
    }

    /// Whether the node may evaluate to one of these texts, where `None` stands for no value.
    fn may_be(&self, node: Option<&Node>, texts: &[Option<&str>]) -> bool {
        let is_listed = |value: &&Value| value.is_known() && texts.contains(&value.as_text());
        self.value(node).is_some_and(|value| value.alternatives().iter().any(is_listed))
    }

    /// Whether the stack has this resource, if the parameters settle that.
    fn exists(&self, resource: Resource<'_>) -> Option<bool> {
        self.evaluator.exists(resource).ok()?.known()
    }
}

fn unevaluated(subject: &Subject<'_>) -> Vec<Alarm> {
    let parts = subject.template.unevaluated().iter();
    let alarms = parts.map(|part| {
        let fix = match part.kind {
            UnevaluatedKind::NestedStack | UnevaluatedKind::Module => "Check its own template as well.",
            _ => "If it makes or changes a database, check what `aws cloudformation get-template` returns as well.",
        };
        Alarm::warning(Rule::NotEvaluated, part.span, part.to_string(), fix)
    });
    alarms.collect()
}
