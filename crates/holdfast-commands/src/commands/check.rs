//! `check`: validates Holdfast's resources, and names the traps in native ones.
//!
//! An error is something that a deployment would fail on, or get wrong. A warning is something that deploys now, but
//! makes a later change dangerous. A value that cannot be known is not reported.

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
use self::finding::Diagnostic;
pub use self::finding::{Finding, Rule, Severity};
use crate::resources::class::ResourceClass;

/// What is wrong with a template, in the order of its text.
pub fn check(template: &Template, inputs: &Inputs) -> Vec<Finding> {
    let context = Context { template, evaluator: Evaluator::new(template, inputs) };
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
    let mut diagnostics: Vec<_> = rules.iter().flat_map(|rule| rule(&context)).collect();
    diagnostics.extend(inputs.disallowed(template).into_iter().filter_map(|error| Diagnostic::unevaluable(&error)));
    // Several resources may share a faulty parameter or anchor. Report the fault once, at its highest severity.
    diagnostics.sort_by(|a, b| (a.span, a.rule, &a.message, a.severity).cmp(&(b.span, b.rule, &b.message, b.severity)));
    diagnostics.dedup_by(|a, b| (a.span, a.rule, &a.message) == (b.span, b.rule, &b.message));

    let hidden =
        passwords::places(&context).into_iter().chain(diagnostics.iter().filter_map(|diagnostic| diagnostic.masked));
    let source = excerpt::MaskedSource::new(template.source(), hidden);
    diagnostics.into_iter().map(|diagnostic| diagnostic.into_finding(&source)).collect()
}

/// The template that is being checked.
struct Context<'t> {
    template: &'t Template,
    evaluator: Evaluator<'t>,
}

impl<'t> Context<'t> {
    /// The databases, members and relays.
    fn resources(&self) -> impl Iterator<Item = (Resource<'t>, ResourceClass)> + use<'t> {
        self.template.resources().filter_map(|resource| Some((resource, ResourceClass::of(resource.type_name())?)))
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

fn unevaluated(context: &Context<'_>) -> Vec<Diagnostic> {
    let parts = context.template.unevaluated().iter();
    let diagnostics = parts.map(|part| {
        let fix = match part.kind {
            UnevaluatedKind::NestedStack | UnevaluatedKind::Module => "Check its own template as well.",
            _ => "If it makes or changes a database, check what `aws cloudformation get-template` returns as well.",
        };
        Diagnostic::warning(Rule::NotEvaluated, part.span, part.to_string(), fix)
    });
    diagnostics.collect()
}
