//! RDS never reboots an instance for a new parameter group by itself. A request reboots whatever waits because of it,
//! and with a new `RebootToken` whatever waits at all.

use super::{Group, Level, Member, RdsKind};
use crate::model::{Occasion, WaitReason};
use crate::planning::{Action, Context, Draft, Intent, Request};

pub(crate) const TOKEN: &str = "RebootToken";
/// This request changes the cluster's group; with `:<id>`, that instance's own.
pub(crate) const REGROUPED: &str = "regrouped";

/// Whether an instance waits for a reboot that this request owes it.
///
/// `cluster_group` is the one that its cluster has now. `is_regrouped` says that the request changes the instance's own
/// group. An edit counts by itself, since an earlier deployment may have attached the group and run out of time.
pub(crate) fn is_owed<K: RdsKind>(
    context: &Context<'_, K>,
    member: &Member,
    cluster_group: Option<&str>,
    is_regrouped: bool,
    draft: &mut Draft,
) -> bool {
    let mark = format!("{REGROUPED}:{}", member.id);
    if is_regrouped {
        draft.mark(&mark);
    }
    // An upgrade restarts every instance. If a reboot is still due after it, the next look finds that.
    let is_upgraded = draft.actions.iter().any(Action::upgrades_rds);
    let is_asked_for = has_new_token(context.request) && !is_upgraded;
    // A preview comes before the edit to a group, so no instance shows yet that it will wait for a reboot.
    let is_about_to_change = |level, name: Option<&str>| {
        !is_upgraded
            && name.is_some_and(|it| context.kind_facts.edited_groups.contains(&Group { level, name: it.into() }))
    };
    let waits_for_the_clusters = member.cluster_group_needs_reboot || is_about_to_change(Level::Cluster, cluster_group);
    let waits_for_its_own = member.own_group_needs_reboot || is_about_to_change(Level::Member, member.group());
    (waits_for_the_clusters && (is_asked_for || context.has_mark(REGROUPED, draft)))
        || (waits_for_its_own && (is_asked_for || context.has_mark(&mark, draft)))
}

/// A rollback never has one: its update may have been refused, or have waited in vain for the maintenance window.
pub(crate) fn has_new_token(request: &Request) -> bool {
    let token = request.spec.settings.get(TOKEN);
    matches!(&request.intent, Intent::Update { previous } if token.is_some() && token != previous.settings.get(TOKEN))
}

/// The group whose edit calls for the new token may have changed only a moment ago, and not show on the instances yet.
pub(crate) fn look_again_if_none<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) {
    // A reboot that AWS turned down is still owed, though the next read may be older than the one that called for it.
    let may_miss_one = !context.journal.has_attempted() || context.may_read_the_past();
    let has_found_none = draft.actions.is_empty() && may_miss_one && context.facts.occasion != Occasion::Forecast;
    if has_new_token(context.request) && has_found_none {
        context.wait_for_a_second_read(WaitReason::RebootsNotShown { cluster: context.name.into() }, draft);
    }
}
