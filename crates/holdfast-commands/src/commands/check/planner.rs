//! Values that parse, but that the planner refuses: a password with a space, or too many tags.
//!
//! `check` does not know whether the database exists. So it reports only what is refused both for a new database and
//! for one that is given the value later.

use std::collections::BTreeSet;

use holdfast_core::forecast::{DeclaredDatabase, Surroundings, forecast};
use holdfast_core::ownership::Owner;
use holdfast_core::stack::{OperationStamp, StackId};
use holdfast_core::{Intent, Next, Refusal, RefusalKind, Request, Spec, Tags};

/// Stands for a name that the template does not give.
const NAME: &str = "the-database";

pub(super) fn refusals(spec: &Spec) -> Vec<Refusal> {
    let mut seen = BTreeSet::new();
    let mut refusals = refusals_of(spec, None);
    refusals.retain(|refusal| {
        refusal.kind != RefusalKind::MayBeStale
            && without_cause(spec, refusal).is_some_and(|before| refusals_of(spec, Some(before)).contains(refusal))
            && seen.insert(refusal.properties.clone())
    });
    refusals
}

/// The spec without the properties that decide a refusal. `None` unless it declares them all, with known values.
fn without_cause(spec: &Spec, refusal: &Refusal) -> Option<Spec> {
    let mut before = spec.clone();
    for name in &refusal.properties {
        let property = spec.resource_type.properties.iter().find(|property| property.name == name)?;
        before.settings.remove(property.key).filter(|value| !value.holds_unknown())?;
    }
    (!refusal.properties.is_empty()).then_some(before)
}

fn refusals_of(spec: &Spec, before: Option<Spec>) -> Vec<Refusal> {
    let name = spec.name().unwrap_or(NAME);
    let owner = Owner { stack: StackId::new("arn:aws:cloudformation:::stack/stack/0"), logical_id: "Database".into() };
    let declared = |spec| DeclaredDatabase { spec, owner: Some(owner.clone()), native_members: Vec::new() };
    let request = Request {
        id: "check".into(),
        owner: owner.clone(),
        operation: OperationStamp(1),
        stack_tags: Tags::default(),
        physical_id: before.is_some().then(|| name.into()),
        intent: before.clone().map_or(Intent::Create, |previous| Intent::Update { previous }),
        spec: spec.clone(),
    };
    match forecast(&request, name, before.map(declared).as_ref(), Surroundings::default()).plan.next {
        Next::Refuse(refusals) => refusals,
        _ => Vec::new(),
    }
}
