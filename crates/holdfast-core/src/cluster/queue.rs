//! Changes that somebody queued for the maintenance window. A call that applies at once starts them all.

use super::member_properties::{CERTIFICATE, CLASS};
use super::roster::DeclaredMember;
use super::{Context, Live};
use crate::property::{Changes, Settings, Value};
use crate::spec::VERSION;
use crate::{Draft, Mode, Refusal};

/// What may wait for the window unless its call applies at once. Everything else takes effect either way.
const DEFERRABLE: [&str; 7] = [
    CLASS,
    CERTIFICATE,
    "BackupRetentionPeriod",
    "EnableIAMDatabaseAuthentication",
    "NetworkType",
    "Port",
    "StorageType",
];

/// An upgrade always applies at once. It takes the place of a queued one.
pub(super) fn spare_from_upgrade(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    let foreign = foreign(&live.pending.settings, &context.spec.settings, &Changes::default());
    if !foreign.is_empty() {
        draft.refuse(refusal(context.name, &foreign, &[VERSION]));
    }
}

/// `is_upgraded` says that an upgrade comes first, and leaves no version in the queue.
pub(super) fn spare_cluster(
    context: &Context<'_>,
    live: &Live,
    is_upgraded: bool,
    changes: &mut Changes,
    draft: &mut Draft,
) {
    let version = live.pending.version.clone().filter(|_| !is_upgraded);
    let foreign = foreign(&live.pending.settings, &context.spec.settings, changes).with(VERSION, version);
    spare(context.name, &foreign, changes, draft);
}

pub(super) fn spare_member(
    context: &Context<'_>,
    live: &Live,
    member: &DeclaredMember<'_>,
    changes: &mut Changes,
    draft: &mut Draft,
) {
    let Some(queued) = live.pending.members.get(&member.id).filter(|_| context.mode != Mode::Claim) else { return };
    let awaits_restart = queued.has(CERTIFICATE)
        && queued.get(CERTIFICATE) == member.settings.get(CERTIFICATE)
        && !member.settings.is_on("CertificateRotationRestart");
    if awaits_restart && changes.take(CERTIFICATE).is_some() {
        draft.note(format!("{} gets its new {CERTIFICATE} at its next restart or maintenance window.", member.id));
    }
    spare(&member.id, &foreign(queued, member.settings, changes), changes, draft);
}

/// The queued values that the template neither asks for nor overwrites.
fn foreign(queued: &Settings, declared: &Settings, changes: &Changes) -> Settings {
    let is_foreign = |(key, value): &(&str, &Value)| !changes.payload.has(key) && declared.get(key) != Some(value);
    queued.iter().filter(is_foreign).map(|(key, value)| (key, value.clone())).collect()
}

fn spare(subject: &str, foreign: &Settings, changes: &mut Changes, draft: &mut Draft) {
    if foreign.is_empty() {
        return;
    }
    changes.spares_queue = true;
    // A rollback goes on after a refusal, with the changes that remain.
    let blocked: Vec<_> = DEFERRABLE.into_iter().filter(|key| changes.take(key).is_some()).collect();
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
