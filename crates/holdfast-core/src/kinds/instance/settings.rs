//! Turns the changes to one instance, the source or a replica, into calls.

use super::{Action, Context, Target};
use crate::kinds::rds::groups::is_group_edited;
use crate::kinds::rds::properties::{CLASS, MEMBER_GROUP};
use crate::kinds::rds::roles::{self, Role};
use crate::kinds::rds::roster::{MemberPlan, declaration_in};
use crate::kinds::rds::{events, logs, reboots};
use crate::model::{Settings, Unanswered, Value};
use crate::planning::{Draft, Mode};
use crate::properties::{Changes, Difference};

pub(super) const BACKUPS: &str = "BackupRetentionPeriod";
const ROLES: &str = "AssociatedRoles";

pub(super) fn target(plan: &MemberPlan<'_>) -> Target {
    let id = plan.member.id.clone();
    if plan.member.is_writer { Target::Source(id) } else { Target::Replica(id) }
}

/// That deletes the automated backups.
pub(super) fn turns_backups_off(changes: &Changes) -> bool {
    changes.payload.integer(BACKUPS) == Some(0)
}

/// Plans the instance's changes, and then the reboot that this request owes it.
pub(super) fn plan(context: &Context<'_>, plan: &mut MemberPlan<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
    let (target, live) = (target(plan), &plan.member.settings);
    let mut changes = std::mem::take(&mut plan.changes);
    let is_regrouped = plan.needs_reboot || changes.payload.has(MEMBER_GROUP);
    let roles = changes.take(ROLES);
    mark_backup_restart(live, &mut changes);
    // If a reboot is still due after such a restart, the next look finds that.
    let restarts = changes.differences.iter().any(|it| it.interrupts && (it.concerns(CLASS) || it.concerns(BACKUPS)));
    events::check_last_resize(context, (target.id(), &target.modify_key()), &changes, draft)?;

    if !changes.is_empty() {
        let (logs_to_enable, logs_to_disable) = logs::changes(&changes.payload, live);
        draft.act(Action::Modify { target: target.clone(), changes, logs_to_enable, logs_to_disable });
    }
    if let Some(Value::List(wanted)) = roles {
        let (leaving, coming) = roles::changes(&wanted, live.list(ROLES).unwrap_or_default());
        // A feature takes one role, so its old one must go first.
        for Role { arn, feature } in leaving {
            draft.act(Action::RemoveRole { instance: target.id().into(), role: arn, feature });
        }
        for Role { arn, feature } in coming {
            draft.act(Action::AddRole { instance: target.id().into(), role: arn, feature });
        }
    }
    for role in live.texts("InvalidRoles").unwrap_or_default() {
        let added = Action::AddRole { instance: target.id().into(), role: role.clone(), feature: None };
        roles::check_added(context, &role, &added.key(), draft);
    }
    let is_owed = reboots::is_owed(context, plan.member, None, is_regrouped || has_edited_group(context, plan), draft);
    if (is_owed || is_regrouped) && !restarts {
        draft.act(Action::Reboot { target });
    }
    Ok(())
}

/// RDS restarts an instance to turn its backups on or off.
fn mark_backup_restart(live: &Settings, changes: &mut Changes) {
    let restarts = turns_backups_off(changes) || live.integer(BACKUPS) == Some(0);
    changes.differences.iter_mut().filter(|it| it.concerns(BACKUPS)).for_each(|it| it.interrupts = restarts);
}

/// A change that follows the creation of the source or of its green, and is foreseen before either exists.
pub(super) fn set_on_source(context: &Context<'_>, differences: Vec<Difference>, draft: &mut Draft) {
    if differences.is_empty() {
        return;
    }
    let payload = differences.iter().map(|it| (it.path.as_str(), it.wanted.clone())).collect();
    modify_source(context, Changes { payload, differences, spares_queue: false }, draft);
}

/// A call of its own, which leaves the logs as they are.
pub(super) fn modify_source(context: &Context<'_>, changes: Changes, draft: &mut Draft) {
    let target = Target::Source(context.name.into());
    draft.act(Action::Modify { target, changes, logs_to_enable: Vec::new(), logs_to_disable: Vec::new() });
}

fn has_edited_group(context: &Context<'_>, plan: &MemberPlan<'_>) -> bool {
    let Some(declared) = plan.declared.as_ref().filter(|it| it.group().is_some() && context.mode == Mode::Update)
    else {
        return false;
    };
    if plan.member.is_writer {
        declared.group() != context.previous.settings.text(MEMBER_GROUP)
    } else {
        declaration_in(context.previous, context.name, &declared.id).is_some() && is_group_edited(context, declared)
    }
}
