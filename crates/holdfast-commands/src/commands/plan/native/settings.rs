//! Settings that CloudFormation sends as a plain update, but that AWS refuses or that cost data.

use holdfast_template::Value;

use super::super::Entry;
use super::super::declaration::is_blank;
use super::cluster::SCALING;
use super::{InPlace, number, storage};
use crate::resources::class::ResourceClass;
use crate::resources::passwords::MANAGED;

const RETENTION: &str = "BackupRetentionPeriod";
const LONGEST_RETENTION_DAYS: u64 = 35;
/// A domain's settings, each with the value that it cannot leave.
const ONE_WAY: [(&str, &str); 2] = [("NodeToNodeEncryptionOptions.Enabled", "true"), ("IPAddressType", "dualstack")];

pub(super) fn check_domain(change: &InPlace<'_, '_>, entry: &mut Entry) {
    for (path, last) in ONE_WAY {
        let is_last = |value: &Value| value.as_text().map(|text| text.eq_ignore_ascii_case(last));
        let Some((_, new)) = change.of(path).filter(|(old, _)| is_last(old) == Some(true)) else { continue };
        match is_last(new) {
            Some(true) => {}
            Some(false) => entry.refuse(format!("{path} cannot change once it is {last}. Put it back.")),
            None => change.doubt(format!("{path} may no longer be {last}, which AWS refuses"), [new], entry),
        }
    }
}

pub(super) fn check_rds(change: &InPlace<'_, '_>, entry: &mut Entry) {
    if change.of("EngineLifecycleSupport").is_some() {
        entry.mark_unknown(
            "AWS's published handler refuses any change to EngineLifecycleSupport, though RDS now takes one. Try the \
             change on a copy of the stack.",
        );
    }
    if !change.after.is_member() {
        check_backups(change, entry);
        storage::check(change, entry);
        check_capacity(change, entry);
        check_password(change, entry);
    }
}

fn check_backups(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let is_instance = matches!(change.class, ResourceClass::Instance);
    if let Some((old, new)) = change.of("BacktrackWindow")
        && (old.is_absent() || number(old) == Some(0))
        && number(new).is_some_and(|seconds| seconds > 0)
    {
        entry.refuse("Backtrack can be turned on only in a new cluster. Restore a snapshot into a second one.");
    }
    let Some((old, new)) = change.of(RETENTION) else { return };
    let has_backups = is_instance && change.before.holds_data() && number(old) != Some(0);
    let may_be_zero = |side: &&Value| !side.is_known() || number(side) == Some(0);
    match number(new) {
        Some(days) if days > LONGEST_RETENTION_DAYS || (days == 0 && !is_instance) => {
            entry.refuse(format!("RDS refuses a {RETENTION} of {new}. Declare 1 to {LONGEST_RETENTION_DAYS} days."))
        }
        Some(0) if has_backups => entry.mark_unsafe(format!(
            "A {RETENTION} of 0 deletes every automated backup, and interrupts service. Keep at least one day."
        )),
        None if has_backups && new.alternatives().iter().any(may_be_zero) => {
            change.doubt(format!("{RETENTION} may become 0, which deletes every automated backup"), [new], entry);
        }
        _ => {}
    }
}

fn check_capacity(change: &InPlace<'_, '_>, entry: &mut Entry) {
    let Some((_, scaling)) = change.of(SCALING) else { return };
    let units = |key| scaling.get(key)?.as_text()?.parse::<f64>().ok();
    if units("MinCapacity").zip(units("MaxCapacity")).is_some_and(|(least, most)| least > most) {
        entry.refuse(format!("RDS refuses a {SCALING} whose MinCapacity is above its MaxCapacity. Raise that too."));
    }
}

fn check_password(change: &InPlace<'_, '_>, entry: &mut Entry) {
    const PASSWORD: &str = "MasterUserPassword";
    if change.of(MANAGED).or(change.of(PASSWORD)).is_none() {
        return;
    }
    let (was_managed, password) = (change.before.at(MANAGED).as_bool() == Some(true), change.after.at(PASSWORD));
    match is_blank(change.after.at(MANAGED)) {
        Some(false) if !password.may_be_absent() && is_blank(password) != Some(true) => {
            entry.refuse(format!("RDS refuses {PASSWORD} together with {MANAGED}. Keep one of them."));
        }
        Some(true) if was_managed && is_blank(password) == Some(true) => {
            entry.refuse(format!("{MANAGED} cannot be turned off without a password. Declare {PASSWORD}."));
        }
        _ => {}
    }
}
