//! What the statuses of a cluster and its members add up to.

use std::fmt;

use super::{Context, Live, Member, action, roster};
use crate::action::MODIFY;
use crate::{Activity, Mode};

/// The status of a cluster, a member or a snapshot. AWS adds new ones, which count as busy.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Status(String);

impl Status {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn is_available(&self) -> bool {
        self.0 == "available"
    }

    pub fn is_deleting(&self) -> bool {
        matches!(self.0.as_str(), "deleting" | "delete-precheck")
    }

    pub(super) fn is_creating(&self) -> bool {
        self.0 == "creating"
    }

    pub(super) fn is_stopped(&self) -> bool {
        matches!(self.0.as_str(), "stopped" | "stopping")
    }

    /// Stopped or broken: it will not become available by itself.
    pub fn is_stuck(&self) -> bool {
        let status = self.0.as_str();
        self.is_stopped()
            || status.starts_with("incompatible-")
            || status.starts_with("inaccessible-")
            || status.ends_with("failed")
            || matches!(status, "restore-error" | "storage-full" | "insufficient-capacity")
    }

    pub(super) fn activity(&self, subject: &str) -> Activity {
        let description = format!("{subject} is {self}");
        match self.0.as_str() {
            // Optimisation can last hours, and holds up neither clients nor changes.
            "available" | "storage-optimization" => Activity::Idle,
            "upgrading" => Activity::Upgrading(description),
            _ if self.is_stuck() => Activity::Stuck(description),
            _ if self.is_deleting() => Activity::Leaving(description),
            "modifying"
            | "creating"
            | "rebooting"
            | "failing-over"
            | "resetting-master-credentials"
            | "update-iam-db-auth" => Activity::Changing(description),
            status if status.starts_with("configuring-") || status.starts_with("scaling-") => {
                Activity::Changing(description)
            }
            _ => Activity::Busy(description),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn activity(context: &Context<'_>, live: &Live) -> Activity {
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

fn member_activity(context: &Context<'_>, member: &Member) -> Option<Activity> {
    match member.status.activity(&format!("the member {}", member.id)) {
        Activity::Idle => None,
        // Removing a broken member is one way to repair a cluster.
        Activity::Stuck(_) if member.is_autoscaled() || roster::is_leaving(context, member) => None,
        Activity::Leaving(work) => Some(Activity::Changing(work)),
        other => Some(other),
    }
}

/// Just after a call the status is still `available`, and only the pending values tell.
fn pending_activity(context: &Context<'_>, live: &Live) -> Option<Activity> {
    let (pending, journal, name) = (&live.pending, context.journal, context.name);
    if let Some(version) = pending.version.as_ref().filter(|it| journal.has_written(&action::upgrade_key(it))) {
        return Some(Activity::Upgrading(format!("{name} has an upgrade to {version} pending")));
    }
    if pending.password && journal.has_written(MODIFY) {
        return Some(Activity::Changing(format!("{name} has changes pending")));
    }
    // A request's first write comes after that wait. What is still pending later is queued, unless we just sent it.
    let may_start = |key: &str| !journal.has_attempted() || context.has_just_written(key);
    let upgrade = pending.version.as_ref().filter(|_| !journal.has_attempted());
    let is_pending = upgrade.is_some()
        || pending.password
        || pending.other
        || live.members.iter().any(|member| member.has_pending_changes)
        || (!pending.settings.is_empty() && may_start(MODIFY))
        || pending.members.keys().any(|member| may_start(&action::member_change_key(member)));
    is_pending.then(|| Activity::pending(name, upgrade))
}
