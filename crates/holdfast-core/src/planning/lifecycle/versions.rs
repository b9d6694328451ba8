//! Versions only go forward, and only when the template asks for it.

use std::cmp::Ordering;

use super::rollback::unseen_writes;
use crate::model::{Refusal, Version};
use crate::planning::{Context, Draft, Intent, Kind, Mode};
use crate::properties::Difference;

/// Lets a request that found an upgrade running carry on with the hops after it.
const FOUND_UPGRADING: &str = "found-upgrading";

/// The version to upgrade to, if any.
pub(super) fn judge<'a, K: Kind>(
    context: &Context<'a, K>,
    live: &Version,
    is_upgrading: bool,
    draft: &mut Draft,
) -> Option<&'a Version> {
    let (wanted, previous) = (context.spec.version()?, context.previous.version());
    let property = context.spec.resource_type.version_property();
    let is_lowered = previous.is_some_and(|previous| previous.against(wanted).is_gt());
    match live.against(wanted) {
        Ordering::Equal => {
            // The last deployment may have made the upgrade, and this read be older than that.
            let goes_forward = matches!(context.request.intent, Intent::Update { .. });
            if is_lowered && goes_forward && !is_upgrading && context.can_outwait_the_lag() {
                draft.wait(unseen_writes(context));
            }
            return None;
        }
        Ordering::Greater if is_lowered => {
            let hint = wanted.quoting_hint([live].into_iter().chain(previous));
            let predicate = format!("cannot go back (live {live}, template {wanted})");
            draft.refuse(Refusal::of(property, predicate, format!("Put it back, or declare {live}.{hint}")));
        }
        Ordering::Greater => {
            draft.note(ahead(context, live, wanted));
            return None;
        }
        Ordering::Less => {
            if is_upgrading {
                draft.mark(FOUND_UPGRADING);
            }
            let was_edited = previous.is_none_or(|previous| previous.numbers() != wanted.numbers());
            // The retry of a refused update may carry the refused version as the old one, and add only the consent.
            let gives_consent = context.spec.allows_major_upgrade() && !context.previous.allows_major_upgrade();
            if was_edited || gives_consent || context.mode == Mode::Create || context.has_mark(FOUND_UPGRADING, draft) {
                draft.differences.push(difference(context, live, wanted));
                return Some(wanted);
            }
            draft.refuse(
                Refusal::of(
                    property,
                    format!(
                        "is {wanted}, but {} is on {live}, and this update did not ask for an upgrade",
                        context.name
                    ),
                    format!("Declare {live} and deploy. Then raise it again if you want the upgrade."),
                )
                .may_be_stale(),
            );
        }
    }
    draft.differences.push(difference(context, live, wanted));
    None
}

pub(super) fn difference<K: Kind>(context: &Context<'_, K>, live: &Version, wanted: &Version) -> Difference {
    let property = context.spec.resource_type.version_property();
    Difference::new(property, Some(live.clone().into()), wanted.clone())
}

pub(super) fn ahead<K: Kind>(context: &Context<'_, K>, live: &Version, wanted: &Version) -> String {
    format!("{} stays on {live}, ahead of the template's {wanted}.", context.name)
}
