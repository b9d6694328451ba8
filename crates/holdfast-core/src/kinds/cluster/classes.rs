//! The classes that new and resized members get, of which the serverless one needs a setting of the cluster.

use super::properties::SCALING;
use super::{Context, Live};
use crate::kinds::rds::classes::vet_change;
use crate::kinds::rds::properties::CLASS;
use crate::kinds::rds::roster::{MemberPlan, Roster};
use crate::model::{Refusal, Unanswered, Version};
use crate::planning::Draft;

const SERVERLESS: &str = "db.serverless";

/// Vets the classes that new and resized members get on one version, if that is settled.
pub(super) fn vet_changes(
    context: &Context<'_>,
    roster: &Roster<'_>,
    version: Option<&Version>,
    live: Option<&Live>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let resized =
        roster.members.iter().filter(|plan| plan.changes.payload.has(CLASS)).filter_map(|plan| plan.declared.as_ref());
    let can_scale = context.spec.settings.has(SCALING) || live.is_some_and(|live| live.database.settings.has(SCALING));
    for declared in resized.chain(&roster.additions) {
        if declared.class() == Some(SERVERLESS) && !can_scale {
            let predicate = format!("{SERVERLESS} needs the cluster's {SCALING}");
            draft.refuse(
                Refusal::of(&format!("{}.{CLASS}", declared.path), predicate, "Declare it.").decided_by([SCALING]),
            );
        }
        let Some(version) = version else { continue };
        let on_it = live.filter(|live| live.database.version == *version).and_then(|live| live.members.first());
        vet_change(context, declared, version, on_it, draft)?;
    }
    Ok(())
}

/// Vets a resize that must precede the first hop, and so happens on the live version, before any other change.
pub(super) fn vet_early_resize(
    context: &Context<'_>,
    live: &Live,
    plan: &MemberPlan<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (Some(declared), version) = (&plan.declared, &live.database.version) else { return Ok(()) };
    if declared.class() == Some(SERVERLESS) && !live.database.settings.has(SCALING) {
        let predicate =
            format!("must change before the upgrade, and {SERVERLESS} needs the cluster's {SCALING} by then");
        draft.refuse(Refusal::of(
            &format!("{}.{CLASS}", declared.path),
            predicate,
            "Declare that in an earlier deployment.",
        ));
    }
    vet_change(context, declared, version, Some(plan.member), draft)
}
