//! Blue/green: building a green, switching over to it, and removing one that is no longer wanted.

mod goal;
pub(crate) mod prerequisites;

use std::collections::BTreeSet;

pub(crate) use self::goal::Goal;
use super::groups::Families;
use super::properties::{MEMBER_GROUP, OPTION_GROUP};
use super::roster::Roster;
use super::{Deployment, GreenStatus, Live, Purpose, RdsKind, declared_members, reboots, snapshot};
use crate::model::{AlertKind, Owner, Refusal, Tags, Unanswered, WaitReason, name};
use crate::planning::action::SWITCH_OVER;
use crate::planning::action::green::GreenStep;
use crate::planning::{Action, Context, Draft, Mode, check_new_key};
use crate::properties::Changes;

/// On the deployment, the version that green is built for. Green itself is on blue's version at first.
pub const VERSION_TAG: &str = "holdfast:version";
/// Followed by the name that blue has after the switchover.
const BLUE: &str = "blue:";
/// The switchover that this request sent has ended. One that an earlier request left unclosed does not count.
const SWITCHED: &str = "switched";
const LONGEST_DEPLOYMENT_NAME: usize = 60;

/// A database has at most one deployment of ours, so a later request finds it by name. A stored format.
pub fn deployment_name(owner: &Owner, database: &str) -> String {
    name::compose(&format!("holdfast-{database}"), &[owner.stack.as_str(), &owner.logical_id], LONGEST_DEPLOYMENT_NAME)
}

pub(crate) fn may_build<K: RdsKind>(context: &Context<'_, K>) -> bool {
    context.mode == Mode::Update && K::upgrades_a_copy(context.spec)
}

pub(crate) fn has_switched<K: RdsKind>(context: &Context<'_, K>) -> bool {
    context.journal.has_mark(SWITCHED)
}

/// Plans a snapshot, a green and, unless the spec holds it, the switchover. `action` gets the deployment's name and tags.
pub(crate) fn build<K: RdsKind>(
    context: &Context<'_, K>,
    goal: &Goal,
    action: impl FnOnce(String, Tags) -> Action,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if let Some(key) = &goal.rebuild.key {
        check_new_key(context, key, draft)?;
    }
    snapshot::take(context, if goal.is_upgrade { Purpose::BeforeUpgrade } else { Purpose::BeforeChange }, draft)?;
    let owner = &context.request.owner;
    let mut tags = owner.tags();
    tags.insert(VERSION_TAG.into(), goal.version.to_string());
    tags.extend(goal.rebuild.tags());
    let name = deployment_name(owner, context.name);
    draft.act(action(name.clone(), tags));
    // AWS gives the deployment its id, so until then its name stands in.
    switch_over_unless_held(context, &name, draft);
    Ok(())
}

fn switch_over_unless_held<K: RdsKind>(context: &Context<'_, K>, deployment: &str, draft: &mut Draft) {
    if !holds(context) {
        draft.act(K::green_action(GreenStep::SwitchOver { deployment: deployment.into() }));
        draft.act(K::green_action(GreenStep::Close { deployment: deployment.into() }));
    }
}

fn holds<K: RdsKind>(context: &Context<'_, K>) -> bool {
    context.spec.settings.text("Switchover") == Some("Hold")
}

/// In a major upgrade the new groups fit only green.
pub(crate) fn leave_groups_to_green<K: RdsKind>(goal: &Goal, changes: &mut Changes, roster: &mut Roster<'_>) {
    if goal.is_major {
        for changes in roster.members.iter_mut().map(|plan| &mut plan.changes).chain([changes]) {
            [K::GROUP.1, MEMBER_GROUP, OPTION_GROUP].into_iter().for_each(|group| drop(changes.take(group)));
        }
    }
}

/// Sees to the deployment that exists, if any. Says whether its green is still wanted, and so holds up all other work.
pub(crate) fn tend<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    others: (&mut Changes, &mut Roster<'_>),
    draft: &mut Draft,
) -> Result<bool, Unanswered> {
    mention_blue(context, draft);
    mention_loss(context, live, draft);
    let Some(deployment) = &live.deployment else {
        // Only this request closes the deployment that it switched over, so the read is older than that.
        if context.journal.has_written(SWITCH_OVER) && context.journal.mark_after(BLUE).is_none() {
            context.waits_for_a_write_to_show(WaitReason::WritesNotShown { database: context.name.into() }, draft);
        }
        return Ok(false);
    };
    let is_wanted = |goal: &Goal| match deployment.status {
        GreenStatus::Deleting => false,
        GreenStatus::Switched => goal.departures_from(live, deployment).is_empty(),
        _ => context.mode != Mode::Rollback || K::upgrades_a_copy(context.spec),
    };
    let goal = Goal::of(context, live)?.filter(is_wanted);
    match &goal {
        Some(_) if context.mode == Mode::Rollback => {}
        Some(goal) => {
            let (changes, roster) = others;
            // A template that is behind its database declares groups that cannot be attached, which is no edit.
            if !goal.is_upgrade {
                Families { context, version: Some(&live.database.version) }.vet_changes(changes, roster, draft)?;
            }
            advance(context, live, (deployment, goal), (changes, roster), draft);
        }
        None => retire(context, deployment, draft),
    }
    Ok(goal.is_some())
}

/// Waits for a green that is wanted, and switches over unless told to hold.
fn advance<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Live,
    (deployment, goal): (&Deployment, &Goal),
    (changes, roster): (&mut Changes, &mut Roster<'_>),
    draft: &mut Draft,
) {
    let (noun, name, status, wanted) = (K::NOUN, context.name, deployment.status.as_str(), &goal.version);
    if matches!(deployment.status, GreenStatus::Switching | GreenStatus::Switched) {
        return draft.wait_while(format!("{name} is switching over to its green on {wanted}"));
    }
    leave_groups_to_green::<K>(goal, changes, roster);
    let edited = [goal.departures_from(live, deployment), other_edits(context, goal, changes, roster)].concat();
    // Green was copied from blue, so the switchover would undo a change made since.
    for property in edited {
        let way_forward = format!("Switch over first, with no other change. {}", goal.how_to_remove());
        let refusal = Refusal::of(property, format!("cannot change while a green {noun} waits"), way_forward);
        draft.refuse(refusal.decided_by(["EngineVersion"]).may_be_stale());
    }

    let reason = deployment.details.as_deref().unwrap_or("AWS gives no reason").trim_end_matches('.');
    let stays = format!("{name} still serves on {}. AWS says: {reason}.", live.database.version);
    let building = format!("the green {noun} on {wanted} is {status}");
    match &deployment.status {
        GreenStatus::Broken(_) => {
            draft.fail(format!("The green {noun} on {wanted} failed ({status}), and {stays} {}", goal.how_to_remove()))
        }
        GreenStatus::Building(_) if holds(context) => draft.wait_if_possible(building),
        GreenStatus::Building(_) => draft.wait_while(building),
        _ if holds(context) => {
            let rebuild = &goal.rebuild;
            let comma = if rebuild.is_empty() { "" } else { "," };
            draft.note(format!(
                "A green {noun} on {wanted}{rebuild}{comma} waits. Set Switchover to Automatic to switch."
            ))
        }
        _ if context.journal.has_written(SWITCH_OVER) => {
            let has_failed = deployment.status == GreenStatus::SwitchoverFailed
                || !context.waits_for_a_write_to_show(WaitReason::SwitchoverNotStarted { cluster: name.into() }, draft);
            if has_failed {
                draft.fail(format!("The switchover to {wanted} failed, and {stays}"));
            }
            return;
        }
        _ => {}
    }
    switch_over_unless_held(context, &deployment.id, draft);
}

/// The properties that the spec would change besides its goal.
fn other_edits<'a, K: RdsKind>(
    context: &Context<'_, K>,
    goal: &Goal,
    changes: &'a Changes,
    roster: &'a Roster<'_>,
) -> Vec<&'a str> {
    let differences = roster.members.iter().flat_map(|plan| &plan.changes.differences).chain(&changes.differences);
    let mut properties: Vec<_> = differences.map(|difference| difference.path.as_str()).collect();
    if !roster.additions.is_empty() || !roster.claims.is_empty() || roster.members.iter().any(|plan| plan.is_leaving) {
        properties.push(K::MEMBERS.property);
    }
    if !K::upgrades_a_copy(context.spec) {
        properties.push("UpgradeStrategy");
    }
    if reboots::has_new_token(context.request) && !context.journal.has_attempted() {
        properties.push(reboots::TOKEN);
    }
    if context.spec.tags() != context.previous.tags() && !context.journal.has_attempted() {
        properties.push("Tags");
    }
    // Green's groups are left out of the differences, so only the two declarations show an edit to them.
    if context.spec.version() == context.previous.version() && (goal.is_upgrade || !context.journal.has_attempted()) {
        let groups = |spec| -> BTreeSet<_> {
            declared_members(spec, context.name)
                .iter()
                .map(|it| (it.id.clone(), it.group().map(String::from)))
                .collect()
        };
        let is_edited = |key: &&str| context.spec.settings.get(key) != context.previous.settings.get(key);
        properties.extend(K::GREEN_GROUPS.iter().copied().filter(is_edited));
        if groups(context.spec) != groups(context.previous) || !roster.retags.is_empty() {
            properties.push(K::MEMBERS.property);
        }
    }
    properties
}

/// Closes a deployment that has switched over, and discards one that has not. Blue is never deleted.
pub(crate) fn retire<K: RdsKind>(context: &Context<'_, K>, deployment: &Deployment, draft: &mut Draft) {
    let id = || deployment.id.clone();
    match deployment.status {
        GreenStatus::Switching => draft.wait_while(format!("{} is switching over", context.name)),
        GreenStatus::Deleting => {
            draft.wait_while(format!("the blue/green deployment {} is being deleted", deployment.id))
        }
        GreenStatus::Switched => {
            draft.mark(format!("{BLUE}{}", deployment.blue));
            if context.journal.has_tried(SWITCH_OVER) {
                draft.mark(SWITCHED);
            }
            draft.act(K::green_action(GreenStep::Close { deployment: id() }));
        }
        _ => {
            if let Some(green) = deployment.green.as_ref().filter(|green| green.is_protected) {
                draft.act(K::green_action(GreenStep::Unprotect { green: green.name.clone() }));
            }
            draft.act(K::green_action(GreenStep::Discard { deployment: id() }));
        }
    }
}

/// A rollback does not build again the green that its update removed.
fn mention_loss<K: RdsKind>(context: &Context<'_, K>, live: &Live, draft: &mut Draft) {
    let awaited = context.spec.version().filter(|wanted| live.database.version.against(wanted).is_lt());
    if let Some(wanted) =
        awaited.filter(|_| context.mode == Mode::Rollback && holds(context) && live.deployment.is_none())
    {
        let version = &live.database.version;
        draft.not_undone(format!(
            "No green on {wanted} waits any more. Declare {version}, then raise it to build another."
        ));
    }
}

pub(crate) fn mention_blue<K: RdsKind>(context: &Context<'_, K>, draft: &mut Draft) {
    if let Some(blue) = context.journal.mark_after(BLUE) {
        let kept = format!("The former {} is kept as {blue}, and costs money until you delete it.", K::NOUN);
        draft.alert(AlertKind::KeptBlue, kept);
    }
}
