//! The properties of Holdfast's resources, judged by the declarations that the provider itself parses them with.

use std::collections::{BTreeSet, HashMap};

use holdfast_core::property::{UNKNOWN, Unknowns};
use holdfast_core::{Refusal, RefusalKind, relay};
use holdfast_template::{Error, Node, Resource, Span};
use serde_json::{Value as Json, json};

use super::branches::{self, Assumptions};
use super::{Alarm, Rule, Sort, Subject};
use crate::resources::spec::properties_json;

/// Each way reads the whole resource again. Real ones have a few dozen.
const MOST_WAYS: usize = 256;

pub(super) fn check(subject: &Subject<'_>) -> Vec<Alarm> {
    let resources = subject.resources().filter(|(_, sort)| sort.is_custom());
    let alarms = resources.flat_map(|(resource, sort)| {
        alarms_of(subject, resource, sort).into_iter().map(move |alarm| alarm.about(resource))
    });
    alarms.collect()
}

fn alarms_of(subject: &Subject<'_>, resource: Resource<'_>, sort: Sort) -> Vec<Alarm> {
    let given: Assumptions<'_> = resource.condition().map(|name| (name, true)).into_iter().collect();
    let mut ways = BTreeSet::from([given.clone()]);
    if let Some(properties) = resource.properties() {
        branches::ways_into(properties, &given, &mut ways);
    }
    let mut alarms = Vec::new();
    if ways.len() > MOST_WAYS {
        let message = format!("only {MOST_WAYS} of the {} sides of Fn::If are checked", ways.len());
        let fix = "Pass the parameters that the stack is deployed with; the sides that they choose are checked.";
        alarms.push(Alarm::warning(Rule::NotEvaluated, resource.span(), message, fix));
    }

    let mut ways = Vec::from_iter(ways.iter().take(MOST_WAYS));
    ways.sort_by_key(|assumed| assumed.len());
    let deployed = (subject.exists(resource) != Some(false)).then_some(View::Deployed(subject));
    let mut seen = BTreeSet::new();
    for view in deployed.into_iter().chain(ways.into_iter().map(View::Assuming)) {
        let mut reading = Reading { view, places: HashMap::new(), errors: Vec::new() };
        let json = resource.properties().map(|properties| reading.read(properties, "", None)).unwrap_or_default();
        alarms.extend(reading.errors.iter().filter_map(Alarm::unevaluable));
        for refusal in refusals(sort, &json) {
            let place = reading.place_of(&refusal);
            // A member's index depends on the sides taken before it, so it does not tell two faults apart.
            let predicate = refusal.predicate().to_owned();
            let name = refusal.property.as_deref().and_then(|path| path.rsplit(']').next()).map(str::to_owned);
            if seen.insert((place.map(|place| place.value), name, predicate)) {
                alarms.push(alarm(refusal, place, resource, &view.qualifier(&given)));
            }
        }
    }
    alarms
}

fn refusals(sort: Sort, properties: &Json) -> Vec<Refusal> {
    match sort {
        _ if properties.get(UNKNOWN).is_some() => Vec::new(),
        Sort::Holdfast(resource_type) => resource_type.parse_with(properties, Unknowns::Allowed).problems,
        Sort::Relay => relay::problems(properties),
        Sort::Native(_) | Sort::Instance => Vec::new(),
    }
}

fn alarm(refusal: Refusal, place: Option<Place>, resource: Resource<'_>, qualifier: &str) -> Alarm {
    let fix = match refusal.way_forward.as_str() {
        "" if refusal.kind == RefusalKind::Missing => "Add it.",
        "" => "See docs/properties.md for what Holdfast accepts.",
        way_forward => way_forward,
    };
    // As in the provider, the value of a property that is not read may be a misplaced password.
    let is_unread = refusal.kind == RefusalKind::Unread;
    let span = place.map_or(resource.span(), |place| if is_unread { place.key } else { place.value });
    let message = format!("{}{qualifier}", refusal.cause);
    Alarm::error(Rule::Property, span, message, fix).concealing(place.filter(|_| is_unread).map(|place| place.value))
}

/// How functions are read.
#[derive(Clone, Copy)]
enum View<'a> {
    /// With the parameters' values and defaults.
    Deployed(&'a Subject<'a>),
    /// On sides that other parameters would choose. Every other function is unknown, since a default such as an empty
    /// string may be the very thing that a condition guards against.
    Assuming(&'a Assumptions<'a>),
}

impl View<'_> {
    fn decide(self, condition: &str) -> Option<bool> {
        match self {
            Self::Deployed(subject) => subject.evaluator.condition(condition).ok()?.known(),
            Self::Assuming(assumed) => assumed.get(condition).copied(),
        }
    }

    /// ` (when IsLarge is true)`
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
struct Reading<'a> {
    view: View<'a>,
    places: HashMap<String, Place>,
    errors: Vec<Error>,
}

impl Reading<'_> {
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
            View::Deployed(subject) => match subject.evaluator.evaluate(node) {
                Ok(value) => return properties_json(&value),
                Err(error) => self.errors.push(error),
            },
            View::Assuming(_) if node.get("Ref").and_then(Node::as_text) == Some("AWS::NoValue") => return Json::Null,
            View::Assuming(_) => {}
        }
        json!({ UNKNOWN: "" })
    }

    /// Where the property stands, or else the nearest thing around it.
    fn place_of(&self, refusal: &Refusal) -> Option<Place> {
        let mut paths =
            std::iter::successors(refusal.property.as_deref(), |path| Some(&path[..path.rfind(['.', '['])?]));
        paths.find_map(|path| self.places.get(path).copied())
    }
}
