//! What the statuses of a database and its members add up to.

use super::{Live, Member, RdsKind, roster};
use crate::model::{Activity, Value};
use crate::planning::action::{self, MODIFY};
use crate::planning::{Context, Mode};
use crate::properties::VERSION;

pub(crate) fn of<K: RdsKind>(context: &Context<'_, K>, live: &Live) -> Activity {
    match live.status.activity(context.name) {
        Activity::Idle => {}
        Activity::Upgrading(work) => {
            let target = live.pending.version.as_ref().map(|version| format!(" to {version}"));
            return Activity::Upgrading(work + &target.unwrap_or_default());
        }
        other => return other,
    }
    // Members are built side by side, so one that is being built does not hold up the next. The roster waits for them all.
    let is_building = context.mode != Mode::Claim && roster::has_missing_members(context, live);
    let relevant = live.members.iter().filter(|member| !(is_building && member.status.is_creating()));
    let members: Vec<_> = relevant.filter_map(|member| member_activity(context, member)).collect();
    let stuck = members.iter().find(|activity| matches!(activity, Activity::Stuck(_)));
    stuck.or(members.first()).cloned().or_else(|| pending_activity(context, live)).unwrap_or(Activity::Idle)
}

fn member_activity<K: RdsKind>(context: &Context<'_, K>, member: &Member) -> Option<Activity> {
    match member.status.activity(&format!("the {} {}", K::MEMBERS.noun, member.id)) {
        Activity::Idle => None,
        // Removing a broken member is one way to repair a database.
        Activity::Stuck(_) if member.is_autoscaled() || roster::is_leaving(context, member) => None,
        Activity::Leaving(work) => Some(Activity::Changing(work)),
        other => Some(other),
    }
}

/// Just after a call the status is still `available`, and only the pending values tell.
fn pending_activity<K: RdsKind>(context: &Context<'_, K>, live: &Live) -> Option<Activity> {
    let (pending, journal, name) = (&live.pending, context.journal, context.name);
    if let Some(version) = pending.version.as_ref().filter(|it| journal.has_written(&action::upgrade_key(it))) {
        return Some(Activity::Upgrading(format!("{name} has an upgrade to {version} pending")));
    }
    for (member, queued) in &pending.members {
        if let Some(Value::Version(to)) = queued.get(VERSION)
            && journal.has_written(&action::member_upgrade_key(member, to))
        {
            return Some(Activity::Upgrading(format!("{member} has an upgrade to {to} pending")));
        }
    }
    if pending.password && journal.has_written(MODIFY) {
        return Some(Activity::Changing(format!("{name} has changes pending")));
    }
    // Before its first write, a request waits for pending changes to start. Whatever is still pending after that is
    // queued for the maintenance window, unless this request has just sent it.
    let may_start = |key: &str| !journal.has_attempted() || context.has_just_written(key);
    let upgrade = pending.version.as_ref().filter(|_| !journal.has_attempted());
    let is_pending = upgrade.is_some()
        || pending.password
        || pending.other
        || live.members.iter().any(|member| member.has_pending_changes)
        || (!pending.settings.is_empty() && (may_start(MODIFY) || may_start(&action::member_change_key(name))))
        || pending.members.keys().any(|member| may_start(&action::member_change_key(member)));
    is_pending.then(|| Activity::pending(name, upgrade))
}
