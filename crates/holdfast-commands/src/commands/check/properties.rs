//! The properties of Holdfast's resources, judged by the declarations that the provider itself parses them with.

use std::collections::{BTreeSet, HashMap};

use holdfast_core::path;
use holdfast_core::property::{UNKNOWN, Unknowns};
use holdfast_core::{Refusal, RefusalKind, relay};
use holdfast_template::{Error, Node, Resource, Span};
use serde_json::{Value as Json, json};

use super::branches::{self, Assumptions};
use super::{Context, Diagnostic, ResourceClass, Rule, planner};
use crate::resources::spec::properties_json;

/// Each case reads the whole resource again, so their number is limited. Real resources have a few dozen.
const MOST_CASES: usize = 256;

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let resources = context.resources().filter(|(_, class)| class.is_custom());
    let diagnostics = resources.flat_map(|(resource, class)| {
        diagnostics_of(context, resource, class).into_iter().map(move |diagnostic| diagnostic.about(resource))
    });
    diagnostics.collect()
}

fn diagnostics_of(context: &Context<'_>, resource: Resource<'_>, class: ResourceClass) -> Vec<Diagnostic> {
    let given: Assumptions<'_> = resource.condition().map(|name| (name, true)).into_iter().collect();
    let mut cases = BTreeSet::from([given.clone()]);
    if let Some(properties) = resource.properties() {
        branches::collect_cases(properties, &given, &mut cases);
    }
    let mut diagnostics = Vec::new();
    if cases.len() > MOST_CASES {
        let message = format!("only {MOST_CASES} of the {} sides of Fn::If are checked", cases.len());
        let fix = "Pass the parameters that the stack is deployed with; the sides that they choose are checked.";
        diagnostics.push(Diagnostic::warning(Rule::NotEvaluated, resource.span(), message, fix));
    }

    let mut cases = Vec::from_iter(cases.iter().take(MOST_CASES));
    cases.sort_by_key(|assumed| assumed.len());
    let deployed = (context.exists(resource) != Some(false)).then_some(View::Deployed(context));
    let mut seen = BTreeSet::new();
    for view in deployed.into_iter().chain(cases.into_iter().map(View::Assuming)) {
        let mut reader = Reader { view, places: HashMap::new(), errors: Vec::new() };
        let json = resource.properties().map(|properties| reader.read(properties, "", None)).unwrap_or_default();
        diagnostics.extend(reader.errors.iter().filter_map(Diagnostic::unevaluable));
        for refusal in refusals(class, &json, view) {
            let place = reader.place_of(&refusal);
            // One fault can show under different indexes, since an earlier `Fn::If` may add or drop a member.
            // So the index is ignored when repeats are removed.
            let predicate = refusal.predicate().to_owned();
            let name = refusal.property.as_deref().map(path::within_item).map(str::to_owned);
            if seen.insert((place.map(|place| place.value), name, predicate)) {
                diagnostics.push(diagnostic(refusal, place, resource, &view.qualifier(&given)));
            }
        }
    }
    diagnostics
}

fn refusals(class: ResourceClass, properties: &Json, view: View<'_>) -> Vec<Refusal> {
    match class {
        _ if properties.get(UNKNOWN).is_some() => Vec::new(),
        ResourceClass::Holdfast(resource_type) => {
            let spec = resource_type.parse_with(properties, Unknowns::Allowed);
            match view {
                View::Deployed(_) if spec.problems.is_empty() => planner::refusals(&spec),
                _ => spec.problems,
            }
        }
        ResourceClass::Relay => relay::problems(properties),
        ResourceClass::Native(_) | ResourceClass::Instance => Vec::new(),
    }
}

fn diagnostic(refusal: Refusal, place: Option<Place>, resource: Resource<'_>, qualifier: &str) -> Diagnostic {
    let fix = match refusal.way_forward.as_str() {
        "" if refusal.kind == RefusalKind::Missing => "Add it.",
        "" => "See docs/properties.md for what Holdfast accepts.",
        way_forward => way_forward,
    };
    // The value of an unrecognised property may be a misplaced password, so it is masked. The provider does the same.
    let is_unread = refusal.kind == RefusalKind::Unread;
    let span = place.map_or(resource.span(), |place| if is_unread { place.key } else { place.value });
    let message = format!("{}{qualifier}", refusal.cause);
    Diagnostic::error(Rule::Property, span, message, fix).masking(place.filter(|_| is_unread).map(|place| place.value))
}

/// How intrinsic functions are evaluated in one pass over a resource.
#[derive(Clone, Copy)]
enum View<'a> {
    /// With the parameters' values and defaults.
    Deployed(&'a Context<'a>),
    /// With conditions assumed, to reach the sides of `Fn::If` that other parameters would choose. Every other function
    /// is unknown, because a parameter's default may be the very value that the condition guards against.
    Assuming(&'a Assumptions<'a>),
}

impl View<'_> {
    fn decide(self, condition: &str) -> Option<bool> {
        match self {
            Self::Deployed(context) => context.evaluator.condition(condition).ok()?.known(),
            Self::Assuming(assumed) => assumed.get(condition).copied(),
        }
    }

    /// The suffix that tells in which case a fault occurs, such as ` (when IsLarge is true)`.
    fn qualifier(self, given: &Assumptions<'_>) -> String {
        let Self::Assuming(assumed) = self else { return String::new() };
        let own = assumed.iter().filter(|(name, _)| !given.contains_key(*name));
        let clauses: Vec<_> = own.map(|(name, holds)| format!("{name} is {holds}")).collect();
        if clauses.is_empty() { String::new() } else { format!(" (when {})", clauses.join(" and ")) }
    }
}

#[derive(Clone, Copy)]
struct Place {
    key: Span,
    value: Span,
}

/// Turns properties into what the provider would be sent, and remembers where each path stands in the text.
struct Reader<'a> {
    view: View<'a>,
    places: HashMap<String, Place>,
    errors: Vec<Error>,
}

impl Reader<'_> {
    fn read(&mut self, node: &Node, path: &str, key: Option<Span>) -> Json {
        if let Some((condition, if_true, if_false)) = branches::as_choice(node)
            && let Some(holds) = self.view.decide(condition)
        {
            return self.read(if holds { if_true } else { if_false }, path, key);
        }
        self.places.insert(path.into(), Place { key: key.unwrap_or(node.span()), value: node.span() });
        if node.as_function().is_some() || node.entries().any(|entry| entry.key().starts_with("Fn::")) {
            return self.call(node);
        }
        if let Some(items) = node.as_list() {
            let mut present = Vec::new();
            for item in items {
                let item = self.read(item, &format!("{path}[{}]", present.len()), None);
                present.extend(Some(item).filter(|item| !item.is_null()));
            }
            return present.into();
        }
        match node.as_scalar() {
            Some(scalar) => properties_json(&scalar.into()),
            None if node.is_null() => Json::Null,
            None => {
                let dot = if path.is_empty() { "" } else { "." };
                let entries = node.entries().map(|entry| {
                    let path = format!("{path}{dot}{}", entry.key());
                    (entry.key(), self.read(entry.value(), &path, Some(entry.key_span())))
                });
                entries.filter(|(_, value)| !value.is_null()).collect()
            }
        }
    }

    fn call(&mut self, node: &Node) -> Json {
        match self.view {
            View::Deployed(context) => match context.evaluator.evaluate(node) {
                Ok(value) => return properties_json(&value),
                Err(error) => self.errors.push(error),
            },
            View::Assuming(_) if node.get("Ref").and_then(Node::as_text) == Some("AWS::NoValue") => return Json::Null,
            View::Assuming(_) => {}
        }
        json!({ UNKNOWN: "" })
    }

    /// Where the refused property is written, or else the nearest object or list that contains it.
    fn place_of(&self, refusal: &Refusal) -> Option<Place> {
        let property = refusal.property.as_ref().or(refusal.properties.first());
        let mut paths = std::iter::successors(property.map(String::as_str), |path| path::parent(path));
        paths.find_map(|path| self.places.get(path).copied())
    }
}
