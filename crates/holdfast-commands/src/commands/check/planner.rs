//! Values that parse, but that the planner refuses: a password with a space, or too many tags.
//!
//! `check` does not know whether the database exists. So it reports only what is refused both for a new database and
//! for one that is given the value later. A database that is adopted is taken to agree with the template.

use std::collections::BTreeSet;

use holdfast_core::forecast::{DeclaredDatabase, Surroundings, forecast};
use holdfast_core::ownership::Owner;
use holdfast_core::stack::{OperationStamp, StackId};
use holdfast_core::{Intent, Next, Refusal, RefusalKind, Request, Spec, Tags};

/// Stands for a name that the template does not give.
const NAME: &str = "name-of-database";

pub(super) fn refusals(spec: &Spec) -> Vec<Refusal> {
    let mut refusals = refusals_of(spec, Intent::Create);
    refusals.retain(|refusal| refusal.kind != RefusalKind::MayBeStale && !refusal.properties.is_empty());
    if !refusals.is_empty() && !spec.adopts() {
        let updates = spec.settings.iter().map(|(key, _)| {
            let mut previous = spec.clone();
            previous.settings.remove(key);
            refusals_of(spec, Intent::Update { previous })
        });
        let refused_later: Vec<_> = updates.flatten().collect();
        refusals.retain(|refusal| refused_later.contains(refusal));
    }
    // A cluster's tags are its members' too, and one finding says it.
    let mut seen = BTreeSet::new();
    refusals.retain(|refusal| seen.insert(refusal.properties.clone()));
    refusals
}

fn refusals_of(spec: &Spec, intent: Intent) -> Vec<Refusal> {
    let name = spec.name().unwrap_or(NAME);
    let owner = Owner { stack: StackId::new("arn:aws:cloudformation:::stack/stack/0"), logical_id: "Database".into() };
    let declared = |spec: &Spec, owner| DeclaredDatabase { spec: spec.clone(), owner, native_members: Vec::new() };
    let live = match &intent {
        Intent::Update { previous } => Some(declared(previous, Some(owner.clone()))),
        _ => spec.adopts().then(|| declared(spec, None)),
    };
    let request = Request {
        id: "check".into(),
        owner,
        operation: OperationStamp(1),
        stack_tags: Tags::default(),
        physical_id: live.is_some().then(|| name.into()),
        intent,
        spec: spec.clone(),
    };
    match forecast(&request, name, live.as_ref(), Surroundings::default()).plan.next {
        Next::Refuse(refusals) => refusals,
        _ => Vec::new(),
    }
}
