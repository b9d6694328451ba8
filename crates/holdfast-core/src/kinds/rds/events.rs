//! A failed upgrade or resize ends in `available`, as it was before. Only RDS's events tell, and they have no codes.

use jiff::SignedDuration;

use super::RdsKind;
use super::properties::CLASS;
use super::route::Leg;
use crate::model::{Unanswered, WaitReason};
use crate::planning::{Context, Draft, action};
use crate::properties::Changes;

/// How long a database may sit `available` on its old version after an accepted upgrade, without a word from AWS.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_mins(5);
/// Enough of a database's latest events to explain a failure.
const EVENTS_TO_QUOTE: usize = 3;
/// A phrase for each of RDS's reports of a failed upgrade. A failed patch of the operating system is none.
const FAILED_UPGRADE: [&str; 6] = [
    "cannot be upgraded",
    "could not be upgraded",
    "unable to patch the primary",
    "unable to perform a major version upgrade",
    "unable to upgrade db cluster",
    "upgrade failed",
];
const FAILED_RESIZE: [&str; 3] = [
    "insufficient instance capacity",
    "unable to modify database instance class",
    "unable to modify the db instance class",
];

/// Fails the request if the upgrade that it began along this leg has failed. It is not tried again.
///
/// `replica` is the one that was upgraded, if it was not the database itself.
pub(crate) fn check_last_upgrade<K: RdsKind>(
    context: &Context<'_, K>,
    replica: Option<&str>,
    leg: &Leg,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (journal, facts, name) = (context.journal, context.kind_facts, replica.unwrap_or(context.name));
    if !context.reads_have_caught_up() && !journal.has_attempted() {
        return Ok(());
    }
    let (events, key) = match replica {
        Some(id) => {
            (facts.member_events.ask(&(id.into(), journal.horizon()))?, action::member_upgrade_key(id, &leg.to))
        }
        None => (facts.events.ask(&journal.horizon())?, action::upgrade_key(&leg.to)),
    };
    let not_started = WaitReason::UpgradeNotStarted { database: name.into(), to: leg.to.to_string() };
    let reason = if let Some(words) = quote(events, &FAILED_UPGRADE) {
        format!("AWS says: {words}")
    } else if !journal.has_written(&key) || context.waits_up_to(LONGEST_SILENCE, not_started, draft) {
        return Ok(());
    } else {
        let latest = &events[events.len().saturating_sub(EVENTS_TO_QUOTE)..];
        format!("AWS gave no reason. Its latest events: {}", latest.join(" "))
    };
    draft.fail(format!("The upgrade to {} failed, and {name} is on {}. {reason}", leg.to, leg.from));
    Ok(())
}

/// The same for the resize of an instance, since each try restarts it. `key` is that of the call which carries it.
pub(crate) fn check_last_resize<K: RdsKind>(
    context: &Context<'_, K>,
    (id, key): (&str, &str),
    changes: &Changes,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if let Some(sent) = context.journal.horizon_of(key)
        && let Some(class) = changes.payload.text(CLASS)
        && let Some(words) = quote(context.kind_facts.member_events.ask(&(id.into(), sent))?, &FAILED_RESIZE)
    {
        draft.fail(format!("The resize of {id} to {class} failed. AWS says: {words}"));
        // A rollback goes on after a failure, and must not fail over to a member that is not as it should be.
        draft.halt();
    }
    Ok(())
}

/// RDS's words, if any event has one of the phrases.
fn quote(events: &[String], phrases: &[&str]) -> Option<String> {
    let is_report = |event: &&str| {
        let event = event.to_ascii_lowercase();
        phrases.iter().any(|phrase| event.contains(phrase)) && !event.contains("operating system")
    };
    let reports: Vec<_> = events.iter().map(String::as_str).filter(is_report).collect();
    (!reports.is_empty()).then(|| reports.join(" "))
}
