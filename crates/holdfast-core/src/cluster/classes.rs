//! Instance classes: whether AWS offers them, and where along a route a member changes its own.

use super::member_properties::CLASS;
use super::properties::SCALING;
use super::roster::{DeclaredMember, Roster, Seat};
use super::{Context, Live, Offer};
use crate::{Draft, Refusal, Unanswered, Version};

const SERVERLESS: &str = "db.serverless";

/// The first of `versions` for which AWS does not offer the class.
fn first_gap<'a>(
    context: &Context<'_>,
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
pub(super) fn vet(
    context: &Context<'_>,
    declared: &DeclaredMember<'_>,
    versions: &[&Version],
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if let Some(class) = declared.class()
        && let Some(version) = first_gap(context, class, versions)?
    {
        let predicate = format!("{class} is not offered for {} {version}", context.engine());
        draft.refuse(Refusal::of(&format!("{}.{CLASS}", declared.path), predicate, "Choose a class that is."));
    }
    Ok(())
}

/// Vets the classes that new and resized members get on one version, if that is settled.
pub(super) fn vet_changes(
    context: &Context<'_>,
    roster: &Roster<'_>,
    version: Option<&Version>,
    live: Option<&Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let resized =
        roster.seats.iter().filter(|seat| seat.changes.payload.has(CLASS)).filter_map(|seat| seat.declared.as_ref());
    let can_scale = context.spec.settings.has(SCALING) || live.is_some_and(|live| live.database.settings.has(SCALING));
    for declared in resized.chain(&roster.additions) {
        if declared.class() == Some(SERVERLESS) && !can_scale {
            let predicate = format!("{SERVERLESS} needs the cluster's {SCALING}");
            draft.refuse(
                Refusal::of(&format!("{}.{CLASS}", declared.path), predicate, "Declare it.").decided_by([SCALING]),
            );
        }
        let Some(version) = version else { continue };
        // AWS lists no class at all for a version that it has withdrawn, and yet resizes its clusters.
        if let Some(member) =
            live.filter(|live| live.database.version == *version).and_then(|live| live.members.first())
            && first_gap(context, member.class(), &[version])?.is_some()
        {
            continue;
        }
        vet(context, declared, &[version], draft)?;
    }
    Ok(())
}

/// Vets a resize that must precede the first hop, and so happens on the live version, before any other change.
pub(super) fn vet_early_resize(
    context: &Context<'_>,
    live: &Live,
    seat: &Seat<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (Some(declared), version) = (&seat.declared, &live.database.version) else { return Ok(()) };
    if declared.class() == Some(SERVERLESS) && !live.database.settings.has(SCALING) {
        let predicate =
            format!("must change before the upgrade, and {SERVERLESS} needs the cluster's {SCALING} by then");
        draft.refuse(Refusal::of(
            &format!("{}.{CLASS}", declared.path),
            predicate,
            "Declare that in an earlier deployment.",
        ));
    }
    if first_gap(context, seat.member.class(), &[version])?.is_none() {
        vet(context, declared, &[version], draft)?;
    }
    Ok(())
}

/// How many legs a member travels in its live class: all of them if it can. `stops` are the legs' ends.
///
/// A member that cannot travel the route in either class is refused.
pub(super) fn legs_before_resize(
    context: &Context<'_>,
    seat: &Seat<'_>,
    stops: &[&Version],
    draft: &mut Draft,
) -> Result<usize, Unanswered> {
    let member = seat.member;
    let Some(gap) = first_gap(context, member.class(), stops)? else { return Ok(stops.len()) };
    let reach = stops.iter().position(|stop| *stop == gap).unwrap_or_default();
    match &seat.declared {
        Some(declared) => vet(context, declared, &stops[reach.saturating_sub(1)..], draft)?,
        None => draft.refuse(Refusal::new(
            format!(
                "The member {} is a {}, which is not offered for {} {gap}",
                member.id,
                member.class(),
                context.engine()
            ),
            "Change its class, or remove it, before the deployment that upgrades.",
        )),
    }
    Ok(reach)
}
