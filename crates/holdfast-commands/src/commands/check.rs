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
mod passed;
mod passwords;
mod planner;
mod policies;
mod properties;
mod references;
mod relays;
mod replicas;
mod support;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::{HashMap, HashSet};

use holdfast_template::{
    Entry, Evaluator, Inputs, Node, Resource, Span, Template, Truth, Unevaluated, UnevaluatedKind, Value,
};

pub use self::excerpt::Excerpt;
use self::finding::Diagnostic;
pub use self::finding::{Finding, Rule, Severity};
use self::passed::{Passed, Role};
use crate::application::{Application, Reason, Stack, Unread};
use crate::resources::class::ResourceClass;

/// What is wrong with one template as it is written, in the order of its text.
pub fn check(template: &Template, inputs: &Inputs) -> Vec<Finding> {
    let unread = |part: &Unevaluated| Unread { part: part.clone(), reason: Reason::Opaque };
    findings_in(&Context::new(template, inputs, template.unevaluated().iter().map(unread).collect()))
}

/// What is wrong with each stack of an application, parents first.
pub fn check_application(application: &Application) -> Vec<(&Stack, Finding)> {
    let (mut roles, mut findings) = (HashMap::new(), Vec::new());
    for stack in application.stacks() {
        let context = Context {
            deployed: stack.exists.clone(),
            passed: passed::find(stack, &roles),
            ..Context::new(&stack.template, &stack.inputs, stack.unread.clone())
        };
        roles.insert(&stack.path, passed::roles(&context));
        findings.extend(findings_in(&context).into_iter().map(|finding| (stack, finding)));
    }
    findings.sort_by_key(|(stack, _)| &stack.path);
    findings
}

fn findings_in(context: &Context<'_>) -> Vec<Finding> {
    let Context { template, inputs, .. } = context;
    let rules = [
        custom::check,
        properties::check,
        references::check,
        attributes::check,
        relays::check,
        replicas::check,
        policies::check,
        keys::check,
        versions::check,
        support::check,
        passwords::check,
        unread,
    ];
    let mut diagnostics: Vec<_> = rules.iter().flat_map(|rule| rule(context)).collect();
    if context.deployed != Truth::False {
        diagnostics.extend(inputs.disallowed(template).iter().filter_map(Diagnostic::unevaluable));
    }
    // Several resources may share a faulty parameter or anchor. Report the fault once, at its highest severity.
    diagnostics.sort_by(|a, b| (a.span, a.rule, &a.message, a.severity).cmp(&(b.span, b.rule, &b.message, b.severity)));
    // What a loop or an include makes stands at one place, so there only the resource tells two faults apart.
    let is_made = |id: &str| template.written().get("Resources").and_then(|it| it.get(id)).is_none();
    let is_apart =
        |a: &Diagnostic, b: &Diagnostic| a.logical_id != b.logical_id && a.logical_id.as_deref().is_some_and(is_made);
    diagnostics.dedup_by(|a, b| (a.span, a.rule, &a.message) == (b.span, b.rule, &b.message) && !is_apart(a, b));

    let hidden =
        passwords::places(context).into_iter().chain(diagnostics.iter().filter_map(|diagnostic| diagnostic.masked));
    let includes = context.includes();
    let hidden = hidden.filter(|span| !includes.contains(span));
    let source = excerpt::MaskedSource::new(template.source(), hidden);
    diagnostics.into_iter().map(|diagnostic| diagnostic.into_finding(&source)).collect()
}

/// The template that is being checked.
struct Context<'t> {
    template: &'t Template,
    inputs: &'t Inputs,
    evaluator: Evaluator<'t>,
    unread: Vec<Unread>,
    /// Whether the stack itself is deployed.
    deployed: Truth,
    passed: Vec<Passed<'t>>,
}

impl<'t> Context<'t> {
    fn new(template: &'t Template, inputs: &'t Inputs, unread: Vec<Unread>) -> Self {
        let evaluator = Evaluator::new(template, inputs);
        Self { template, inputs, evaluator, unread, deployed: Truth::True, passed: Vec::new() }
    }

    /// Where files are included.
    fn includes(&self) -> HashSet<Span> {
        self.template.includes().iter().map(|include| include.span).collect()
    }

    /// The values that nested stacks use in this role.
    fn passed(&self, role: Role) -> impl Iterator<Item = (Resource<'t>, &'t Entry)> {
        self.passed.iter().filter(move |passed| passed.role == role).map(|passed| (passed.stack, passed.entry))
    }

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
        self.evaluator.exists(resource).ok()?.and(self.deployed.clone()).known()
    }
}

fn unread(context: &Context<'_>) -> Vec<Diagnostic> {
    let diagnostics = context.unread.iter().map(|unread| {
        let fix = match (&unread.reason, unread.part.kind) {
            (Reason::Missing(_), _) => "Correct the path, which starts beside this template.",
            (Reason::UnknownValue, _) => "Pass the parameters that the stack is deployed with.",
            (_, UnevaluatedKind::NestedStack | UnevaluatedKind::Module) => "Check its own template as well.",
            _ => "If it makes or changes a database, check what `aws cloudformation get-template` returns as well.",
        };
        Diagnostic::warning(Rule::NotEvaluated, unread.part.span, unread.to_string(), fix)
    });
    diagnostics.collect()
}
