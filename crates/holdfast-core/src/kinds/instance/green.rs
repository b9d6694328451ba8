//! A green instance: what RDS asks before it builds one, and the call.

use super::engine::POSTGRESQL;
use super::settings::{self, BACKUPS};
use super::storage::{self, CEILING, VOLUME, Volume};
use super::{Action, Context, Instance, Live};
use crate::kinds::rds::green::prerequisites::Prerequisites;
use crate::kinds::rds::green::{self, Goal};
use crate::kinds::rds::properties::{CLASS, MEMBER_GROUP, OPTION_GROUP, SIZE};
use crate::kinds::rds::roster::{MemberPlan, Roster};
use crate::kinds::rds::route::Leg;
use crate::kinds::rds::{RdsKind, classes, is_custom_group};
use crate::model::{Refusal, Settings, Unanswered, Value, Version};
use crate::planning::{self, Draft, Mode};
use crate::properties::Difference;

pub(super) fn check(
    green: &Prerequisites<'_, Instance>,
    live: &Live,
    legs: &[Leg],
    (source, roster): (&MemberPlan<'_>, &Roster<'_>),
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (context, goal) = (green.context, green.goal);
    green.check(legs, roster, draft)?;
    if green.blue(BACKUPS) == Some(&Value::Integer(0)) {
        green.needs(BACKUPS, "backups, from which green is built", &format!("Set {BACKUPS} to 1 or more"), draft);
    }
    for MemberPlan { member, declared, .. } in roster.members.iter().filter(|plan| !plan.is_leaving) {
        if declared.is_none() {
            let what = format!("the replica {} in Replicas, since a switchover replaces it", member.id);
            green.needs("Replicas", &what, "Declare it", draft);
        }
        for follower in live.replicas.get(&member.id).into_iter().flat_map(|it| &it.replicas) {
            let what = format!("replicas without replicas of their own, but {} has {follower}", member.id);
            green.needs("UpgradeStrategy", &what, "Promote or delete it", draft);
        }
    }
    if let Some(declared) = source.declared.as_ref().filter(|_| goal.is_upgrade) {
        if source.changes.payload.has(CLASS) {
            classes::vet(context, declared, &[&goal.version], draft)?;
        } else if classes::legs_before_resize(context, source, &[&goal.version], draft)? == 0 {
            green.needs(CLASS, "a class that both versions are offered on", "Change the class", draft);
        }
    }
    if !goal.is_major {
        return Ok(());
    }
    if let Some(group) = live.source.settings.text(OPTION_GROUP).filter(|group| is_custom_group(group)) {
        let what = format!("the default option group for a major upgrade, and not {group}");
        green.needs(OPTION_GROUP, &what, "Change to the default in an earlier deployment", draft);
    }
    // Within a major version PostgreSQL replicates physically, and MySQL's backups turn its binary log on.
    if context.engine() == POSTGRESQL { green.check_replication(draft) } else { Ok(()) }
}

/// `replicas` are the ids of those that blue has by then.
pub(super) fn build(
    context: &Context<'_>,
    live: &Live,
    goal: &Goal,
    replicas: &[String],
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let arn = |id: &String| live.rds.members.iter().find(|it| it.id == *id).map_or(id, |it| &it.arn).clone();
    let arns = [live.source.arn.clone()].into_iter().chain(replicas.iter().map(arn)).collect();
    let version = goal.is_upgrade.then(|| goal.version.clone());
    let group = context.spec.settings.text(MEMBER_GROUP).filter(|_| goal.is_major).map(String::from);
    let (rebuild, storage) = (goal.rebuild.clone(), smaller_volume(context, live, goal, draft));
    let action = |name, tags| Action::BuildGreen { name, arns, version, group, rebuild, storage, tags }.into();
    green::build(context, goal, action, draft)?;
    let is_logical = goal.is_major && context.engine() == POSTGRESQL;
    let tables = if is_logical { "large objects, unlogged tables, schema changes, " } else { "" };
    draft.note(format!(
        "Green does not get blue's {tables}automated backups or undeclared roles, and IAM authentication policies need \
         its new resource id."
    ));
    Ok(())
}

/// A smaller green got its volume's type and speed when it was built.
pub(super) fn refuse_later_volume_edits(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    let is_edited = |key: &&str| context.spec.settings.get(key) != context.previous.settings.get(key);
    if context.mode == Mode::Update && live.rds.pending.green.size.is_some() && !is_edited(&SIZE) {
        for key in VOLUME.into_iter().filter(is_edited) {
            let way_forward = "Switch over first, with no other change.";
            draft.refuse(Refusal::of(key, "cannot change while a green instance waits", way_forward));
        }
    }
}

/// Plans the declared values that green cannot be built with, and so gets after the switchover.
pub(super) fn follow_switchover(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    if !draft.actions.iter().any(planning::Action::switches_over) {
        return;
    }
    let (mut wanted, mut green, mut keys) = (context.spec.settings.clone(), live.source.settings.clone(), Vec::new());
    if let Some(size) = storage::size_for_green(context, &live.rds) {
        green.insert(SIZE, size);
        Volume { path: "", previous: &context.spec.settings, live: &green }.settle(context, &mut wanted, draft);
        keys.push(CEILING);
    }
    let is_major = |to: &Version| Instance::is_major_upgrade(context.engine(), &live.rds.database.version, to);
    let version = context.spec.version().filter(|version| **version > live.rds.database.version);
    if version.is_some_and(is_major) && wanted.text(OPTION_GROUP).is_some_and(is_custom_group) {
        keys.push(OPTION_GROUP);
    }
    let differences = keys.into_iter().filter_map(|key| {
        let value = wanted.get(key).filter(|value| green.get(key) != Some(value))?;
        Some(Difference::new(key, green.get(key).cloned(), value.clone()))
    });
    settings::set_on_source(context, differences.collect(), draft);
}

/// The settings of green's volume, if it differs from blue's.
fn smaller_volume(context: &Context<'_>, live: &Live, goal: &Goal, draft: &mut Draft) -> Settings {
    let mut volume = Settings::new();
    if goal.rebuild.size.is_some() {
        volume.copy_from(&live.source.settings, storage::TYPE);
        for key in VOLUME.into_iter().filter(|key| context.spec.settings.has(key)) {
            volume.copy_from(&context.spec.settings, key);
        }
        storage::drop_defaults(&mut volume, goal.rebuild.size);
        storage::vet("", &volume, &live.source.settings).into_iter().for_each(|refusal| draft.refuse(refusal));
        storage::add_size_and_iops(&mut volume, &live.source.settings);
        volume.remove(SIZE);
    }
    volume
}
