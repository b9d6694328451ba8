//! Changes that somebody queued for the maintenance window. A call that applies at once starts them all.

use super::properties::CERTIFICATE;
use super::{DeclaredMember, Live, RdsKind};
use crate::model::{Refusal, Settings, Value};
use crate::planning::{Context, Draft, Mode};
use crate::properties::{Changes, VERSION};

/// An upgrade always applies at once. It takes the place of a queued one.
pub(crate) fn spare_from_upgrade(subject: &str, queued: &Settings, declared: &Settings, draft: &mut Draft) {
    let mut foreign = foreign(queued, declared, &Changes::default());
    foreign.remove(VERSION);
    if !foreign.is_empty() {
        draft.refuse(refusal(subject, &foreign, &[VERSION]));
    }
}

/// `is_upgraded` says that an upgrade comes first, and leaves no version in the queue.
pub(crate) fn spare_database<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    is_upgraded: bool,
    changes: &mut Changes,
    draft: &mut Draft,
) {
    leave_certificate_queued(context.name, &live.pending.settings, &context.spec.settings, changes, draft);
    let version = live.pending.version.clone().filter(|_| !is_upgraded);
    let foreign = foreign(&live.pending.settings, &context.spec.settings, changes).with(VERSION, version);
    spare::<K>(context.name, &foreign, changes, draft);
}

pub(crate) fn spare_member<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    member: &DeclaredMember<'_>,
    changes: &mut Changes,
    draft: &mut Draft,
) {
    let Some(queued) = live.pending.members.get(&member.id).filter(|_| context.mode != Mode::Claim) else { return };
    leave_certificate_queued(&member.id, queued, member.settings, changes, draft);
    spare::<K>(&member.id, &foreign(queued, member.settings, changes), changes, draft);
}

/// Without `CertificateRotationRestart`, a new certificate stays queued however often it is sent.
fn leave_certificate_queued(
    id: &str,
    queued: &Settings,
    declared: &Settings,
    changes: &mut Changes,
    draft: &mut Draft,
) {
    let awaits_restart = queued.has(CERTIFICATE)
        && queued.get(CERTIFICATE) == declared.get(CERTIFICATE)
        && !declared.is_on("CertificateRotationRestart");
    if awaits_restart && changes.take(CERTIFICATE).is_some() {
        draft.note(format!("{id} gets its new {CERTIFICATE} at its next restart or maintenance window."));
    }
}

/// The queued values that the template neither asks for nor overwrites.
fn foreign(queued: &Settings, declared: &Settings, changes: &Changes) -> Settings {
    let is_foreign = |(key, value): &(&str, &Value)| !changes.payload.has(key) && declared.get(key) != Some(value);
    queued.iter().filter(is_foreign).map(|(key, value)| (key, value.clone())).collect()
}

fn spare<K: RdsKind>(subject: &str, foreign: &Settings, changes: &mut Changes, draft: &mut Draft) {
    if foreign.is_empty() {
        return;
    }
    changes.spares_queue = true;
    // A rollback goes on after a refusal, with the changes that remain.
    let blocked: Vec<_> = K::DEFERRABLE.iter().copied().filter(|key| changes.take(key).is_some()).collect();
    if !blocked.is_empty() {
        draft.refuse(refusal(subject, foreign, &blocked));
    }
}

fn refusal(subject: &str, foreign: &Settings, blocked: &[&str]) -> Refusal {
    let queued: Vec<_> = foreign.iter().map(|(key, value)| format!("{key} to {value}")).collect();
    Refusal::new(
        format!(
            "{subject} has a change of {} queued for its maintenance window, which a change of {} would start",
            queued.join(" and "),
            blocked.join(" and ")
        ),
        "Declare the queued value to have it now, or deploy after the window.",
    )
    .decided_by(blocked.iter().copied())
}
