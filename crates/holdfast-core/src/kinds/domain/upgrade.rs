//! A domain's upgrade: each hop is checked by AWS, then made.

use jiff::{SignedDuration, Timestamp};

use super::{Action, Attempt, Context, Live, Progress, version};
use crate::model::{Retag, Unanswered, Version, WaitReason};
use crate::planning::Draft;
use crate::planning::route::{self, Fewest, Hop};

/// How long an idle domain may show no trace of an accepted check or upgrade.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_mins(10);
/// How long the history may list one as running while the domain is idle. A check takes minutes, and an upgrade that
/// does run shows in the domain's status.
const LONGEST_IDLE_RUN: SignedDuration = SignedDuration::from_mins(15);

/// A domain refuses tags for a while after an upgrade, so `retag` goes before it, once the first check has passed.
pub(super) fn plan(
    context: &Context<'_>,
    live: &Live,
    wanted: &Version,
    mut retag: Option<Retag>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let current = &live.database.version;
    let targets = context.kind_facts.targets.ask(current)?;
    let hops_from = |from: &Version| {
        let hop = |to: &Version| Hop { to: to.clone(), is_major: version::is_major_upgrade(from, to) };
        targets.get(from).into_iter().flatten().map(hop).collect()
    };
    let hops = route::find(current, wanted, Fewest::Hops, hops_from).unwrap_or_else(|reachable| {
        draft.refuse(route::unreachable(context.spec, current, wanted, &reachable));
        Vec::new()
    });
    if let Some(refusal) = route::check_consent(context.spec, current, &hops) {
        draft.refuse(refusal);
    }

    let mut from = current;
    for Hop { to, .. } in &hops {
        let check = Action::Check { domain: context.name.into(), to: to.clone() };
        let upgrade = Action::Upgrade { domain: context.name.into(), from: from.clone(), to: to.clone() };
        let [checked, upgraded] = [&check, &upgrade].map(|action| context.journal.horizon_of(&action.key()));
        if from == current {
            follow(context, (from, to), checked, upgraded, draft)?;
        }
        if checked.is_none() {
            draft.act(check);
        }
        draft.retag(retag.take());
        if upgraded.is_none() {
            draft.act(upgrade);
        }
        from = to;
    }
    Ok(())
}

/// Waits for the check or the upgrade that this request started, and fails if it did. It is not tried again.
fn follow(
    context: &Context<'_>,
    (from, to): (&Version, &Version),
    checked: Option<Timestamp>,
    upgraded: Option<Timestamp>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    // An upgrade whose answer was lost is not in the journal, but it follows a check that is.
    let Some(horizon) = upgraded.or(checked) else { return Ok(()) };
    let ours: Vec<&Attempt> = context.kind_facts.history.ask(&())?.iter().filter(|it| it.started >= horizon).collect();
    let has = |progress| ours.iter().any(|attempt| attempt.progress == progress);
    let (what, silence) = match upgraded {
        Some(_) => (format!("upgrade to {to}"), WaitReason::NoUpgradeResult { to: to.to_string() }),
        None => (format!("upgrade check for {to}"), WaitReason::NoCheckResult { to: to.to_string() }),
    };

    let reason = if has(Progress::Failed) {
        let issues: Vec<_> = ours.iter().flat_map(|attempt| &attempt.issues).map(String::as_str).collect();
        if issues.is_empty() { "AWS gives no reason.".into() } else { format!("AWS says: {}", issues.join(" ")) }
    } else if has(Progress::Running) {
        let running = WaitReason::ListedAsRunning { to: to.to_string(), is_check: upgraded.is_none() };
        if context.waits_up_to(LONGEST_IDLE_RUN, running, draft) {
            return Ok(());
        }
        format!("AWS lists it as running, but the domain has been idle for {} minutes.", LONGEST_IDLE_RUN.as_mins())
    } else if (upgraded.is_none() && has(Progress::Succeeded)) || context.waits_up_to(LONGEST_SILENCE, silence, draft) {
        return Ok(());
    } else {
        "AWS accepted it, but shows no result.".into()
    };
    draft.fail(format!("The {what} failed, and {} is on {from}. {reason}", context.name));
    Ok(())
}
