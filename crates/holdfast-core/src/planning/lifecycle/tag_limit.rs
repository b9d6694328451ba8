//! AWS allows a resource fifty tags. It would say so only when they are written, which may be after an upgrade.

use std::collections::BTreeSet;

use crate::model::{Refusal, tags};
use crate::planning::{Action, Context, Draft, Kind};
use crate::properties::keys_of_unknown_tags;

const MOST_TAGS: usize = 50;
/// AWS's own tags do not count.
const UNCOUNTED: &str = "aws:";

/// Refuses each planned write that would leave its subject with too many.
pub(super) fn check<K: Kind>(context: &Context<'_, K>, live: Option<&K::Live>, draft: &mut Draft) {
    let existing = live.map(|live| [K::parts(live), vec![K::database(live).tagged()]].concat()).unwrap_or_default();
    let mut results: Vec<(&str, BTreeSet<&str>)> = Vec::new();
    for action in &draft.actions {
        results.extend(action.first_tags().map(|(name, tags)| (name, tags.keys().map(String::as_str).collect())));
        let Action::Retag(retags) = action else { continue };
        for retag in retags {
            let present = existing.iter().filter(|it| it.arn == retag.arn).flat_map(|it| it.tags.keys());
            let kept = present.filter(|key| !retag.remove.contains(*key) && !key.starts_with(UNCOUNTED));
            results.push((&retag.name, kept.chain(retag.set.keys()).map(String::as_str).collect()));
        }
    }
    // A plan has no write for a tag whose value is unknown, but the deployment will.
    let unknown: Vec<_> = keys_of_unknown_tags(&context.spec.settings).collect();
    if let Some((_, keys)) = results.iter_mut().find(|(name, _)| *name == context.name) {
        keys.extend(unknown);
    } else if let Some(live) = live.filter(|_| !unknown.is_empty()) {
        let present = K::database(live).tags.keys().map(String::as_str).filter(|key| !key.starts_with(UNCOUNTED));
        results.push((context.name, present.chain(unknown).collect()));
    }
    let refusal = |(name, keys): &(&str, BTreeSet<&str>)| {
        let own = keys.iter().filter(|key| tags::is_reserved(key)).count();
        Refusal::new(
            format!("{name} would have {} tags, {own} of them Holdfast's, and AWS allows {MOST_TAGS}", keys.len()),
            "Remove some from Tags, from the stack, or from the database.",
        )
        .decided_by(["Tags"])
    };
    let refusals: Vec<_> = results.iter().filter(|(_, keys)| keys.len() > MOST_TAGS).map(refusal).collect();
    refusals.into_iter().for_each(|refusal| draft.refuse(refusal));
}
