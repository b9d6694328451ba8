//! Instance classes: whether AWS offers them, and where along a route a member changes its own.

use super::properties::CLASS;
use super::roster::MemberPlan;
use super::{DeclaredMember, Member, Offer, RdsKind};
use crate::model::{Refusal, Unanswered, Version, path};
use crate::planning::{Context, Draft};

/// The first of `versions` for which AWS does not offer the class.
fn first_gap<'a, K: RdsKind>(
    context: &Context<'_, K>,
    class: &str,
    versions: &[&'a Version],
) -> Result<Option<&'a Version>, Unanswered> {
    for &version in versions {
        let offer = Offer { engine: context.engine().into(), version: version.clone(), class: class.into() };
        if !*context.kind_facts.offers.ask(&offer)? {
            return Ok(Some(version));
        }
    }
    Ok(None)
}

/// Refuses a declared class that one of `versions` lacks.
pub(crate) fn vet<K: RdsKind>(
    context: &Context<'_, K>,
    declared: &DeclaredMember<'_>,
    versions: &[&Version],
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if let Some(class) = declared.class()
        && let Some(version) = first_gap(context, class, versions)?
    {
        let predicate = format!("{class} is not offered for {} {version}", context.engine());
        draft.refuse(Refusal::of(&path::join(&declared.path, CLASS), predicate, "Choose a class that is."));
    }
    Ok(())
}

/// Vets the class that an instance gets on `version`. `live` is one of the database's instances, if it is on that version.
pub(crate) fn vet_change<K: RdsKind>(
    context: &Context<'_, K>,
    declared: &DeclaredMember<'_>,
    version: &Version,
    live: Option<&Member>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    // AWS lists no class at all for a version that it has withdrawn, and yet resizes its instances.
    match live {
        Some(member) if first_gap(context, member.class(), &[version])?.is_some() => Ok(()),
        _ => vet(context, declared, &[version], draft),
    }
}

/// How many legs a member travels in its live class: all of them if it can. `stops` are the legs' ends.
///
/// A member that cannot travel the route in either class is refused.
pub(crate) fn legs_before_resize<K: RdsKind>(
    context: &Context<'_, K>,
    plan: &MemberPlan<'_>,
    stops: &[&Version],
    draft: &mut Draft,
) -> Result<usize, Unanswered> {
    let member = plan.member;
    let Some(gap) = first_gap(context, member.class(), stops)? else { return Ok(stops.len()) };
    let reach = stops.iter().position(|stop| *stop == gap).unwrap_or_default();
    match &plan.declared {
        Some(declared) => vet(context, declared, &stops[reach.saturating_sub(1)..], draft)?,
        None => draft.refuse(Refusal::new(
            format!(
                "The {} {} is a {}, which is not offered for {} {gap}",
                K::MEMBERS.noun,
                member.id,
                member.class(),
                context.engine()
            ),
            "Change its class, or remove it, before the deployment that upgrades.",
        )),
    }
    Ok(reach)
}
