//! The order in which an instance meets its spec: ownership, version, the replicas' settings, its own, new replicas, tags.
//!
//! Replicas go first in most things, since RDS lets no source get ahead of them in version or size.

use super::{Action, Context, Instance, Live, Target, attributes, green, replicas, settings, storage, upgrade};
use crate::kinds::rds::green::prerequisites::Prerequisites;
use crate::kinds::rds::green::{Goal, leave_groups_to_green, tend};
use crate::kinds::rds::groups::Families;
use crate::kinds::rds::passwords::{MANAGED, SECRET};
use crate::kinds::rds::properties::{CLASS, SIZE};
use crate::kinds::rds::roster::{MemberPlan, Roster};
use crate::kinds::rds::{self, DeclaredMember, Purpose, classes, passwords, queue, reboots, route, snapshot};
use crate::model::{Retag, Settings, Unanswered, Version, path};
use crate::planning::{Draft, Mode, Wanted};
use crate::properties::Changes;

pub(super) fn plan(
    context: &Context<'_>,
    live: &Live,
    wanted: Wanted<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    refuse_unsupported(context, live, draft);
    snapshot::mention(context, draft);
    let mut roster = Roster::of(context, &live.rds, draft)?;
    plan_in_order(context, live, wanted, &mut roster, draft)?;
    green::follow_switchover(context, live, draft);
    reboots::look_again_if_none(context, draft);
    roster.wait_for_new_members::<Instance>(draft);
    Ok(())
}

pub(super) fn refuse_unsupported(context: &Context<'_>, live: &Live, draft: &mut Draft) {
    let way_forward = "Declare it in the Instances of its cluster, or in the Replicas of its source.";
    rds::refuse_unsupported(&live.rds, way_forward, draft);
    attributes::refuse_overflow(context, draft);
}

/// The source as the rules for any DB instance take it.
pub(super) fn declared_source<'a>(context: &Context<'a>) -> DeclaredMember<'a> {
    DeclaredMember { name: "", id: context.name.into(), settings: &context.spec.settings, path: String::new() }
}

fn plan_in_order<'a>(
    context: &Context<'a>,
    live: &'a Live,
    Wanted { version, mut changes, retag }: Wanted<'_>,
    roster: &mut Roster<'a>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if tend(context, &live.rds, (&mut changes, roster), draft)? {
        green::refuse_later_volume_edits(context, live, draft);
        return Ok(());
    }
    draft.retag(std::mem::take(&mut roster.claims));
    let Some(legs) = route::of_upgrade(context, &live.rds, version, draft)? else { return Ok(()) };
    let last = legs.last().map(|leg| &leg.to);
    let goal = Goal::of_new_green(context, &live.rds, last)?;
    if last.is_some() || goal.is_some() {
        rds::refuse_foreign_deployment(&live.rds, draft);
    }
    if live.rds.status.is_storage_full() && changes.payload.has(SIZE) {
        // A full instance takes no other call, and then its volume takes no second change for hours.
        let mut changes = changes.split_off_all(&storage::ALL);
        queue::spare_database(context, &live.rds, false, &mut changes, draft);
        storage::complete_change(&declared_source(context), &live.source, &mut changes, draft);
        if !changes.is_empty() {
            draft.act(Action::Resize { target: Target::Source(context.name.into()), changes });
        }
    }
    // A replica that leaves would hold these up.
    if last.is_some() || settings::turns_backups_off(&changes) {
        replicas::remove_leaving(live, roster, draft);
    }

    let declared = Some(declared_source(context));
    let mut source = MemberPlan { member: &live.source, declared, changes, needs_reboot: false, is_leaving: false };
    upgrade::vet_groups(context, live, &legs, (&source, roster), draft)?;
    if let Some(goal) = &goal {
        // Green copies blue, so everything else changes first.
        leave_groups_to_green::<Instance>(goal, &mut source.changes, roster);
        let prerequisites = Prerequisites { context, live: &live.rds, goal, changes: &source.changes };
        green::check(&prerequisites, live, &legs, (&source, roster), draft)?;
        let ids: Vec<_> = roster.declared().map(|declared| declared.id.clone()).collect();
        plan_the_rest(context, live, &live.rds.database.version, (source, roster), retag, draft)?;
        return green::build(context, live, goal, &ids, draft);
    }
    upgrade::plan(context, live, &legs, (&mut source, roster), draft)?;
    plan_the_rest(context, live, last.unwrap_or(&live.rds.database.version), (source, roster), retag, draft)?;
    replicas::confirm(context, live, roster, draft);
    Ok(())
}

/// Everything but the version. The source is on `version` by then.
fn plan_the_rest(
    context: &Context<'_>,
    live: &Live,
    version: &Version,
    (mut source, roster): (MemberPlan<'_>, &mut Roster<'_>),
    retag: Option<Retag>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let is_upgraded = *version != live.rds.database.version;
    let on_version = Some(&live.source).filter(|_| !is_upgraded);
    for plan in roster.members.iter_mut().filter(|plan| plan.declared.is_some()) {
        // An upgrade that failed halfway leaves replicas ahead of their source.
        let version = version.max(live.version_of(&plan.member.id));
        Families { context, version: Some(version) }.vet_member_change(plan, draft)?;
        vet_hardware(context, plan, version, on_version.is_some(), draft)?;
        settings::plan(context, plan, draft)?;
    }

    let families = Families { context, version: Some(version) };
    families.vet_change("", Some(&context.previous.settings), &mut source.changes, draft)?;
    queue::spare_database(context, &live.rds, is_upgraded, &mut source.changes, draft);
    vet_hardware(context, &mut source, version, !is_upgraded, draft)?;
    passwords::complete_change(context, &live.source.settings, &mut source.changes, draft)?;
    passwords::vet(context, &source.changes.payload, draft);
    if settings::turns_backups_off(&source.changes) {
        replicas::refuse_backups_off(context, live, roster, draft);
        // An instance that this request restored has its source to go back to.
        if context.mode != Mode::Create {
            snapshot::take(context, Purpose::BeforeChange, draft)?;
        }
    }
    // RDS builds no replica of a source whose password it manages.
    let awaits_replicas = source.changes.payload.is_on(MANAGED) && !roster.additions.is_empty();
    let mut password = if awaits_replicas { source.changes.split_off(MANAGED) } else { Changes::default() };
    if awaits_replicas {
        source.changes.differences.retain(|difference| !path::is_within(&difference.path, SECRET));
        password.payload = password.payload.with(SECRET, source.changes.payload.remove(SECRET));
    }
    let changed = live.source.settings.iter().chain(source.changes.payload.iter());
    let changed: Settings = changed.map(|(key, value)| (key, value.clone())).collect();
    settings::plan(context, &mut source, draft)?;

    for declared in &roster.additions {
        families.vet_declared(&declared.path, declared.settings, draft)?;
        classes::vet_change(context, declared, version, on_version, draft)?;
        replicas::add(context, declared, (&changed, Some(&live.source.arn)), draft);
    }
    if awaits_replicas {
        settings::modify_source(context, password, draft);
    }
    replicas::remove_leaving(live, roster, draft);
    draft.retag(retag.into_iter().chain(std::mem::take(&mut roster.retags)));
    Ok(())
}

/// Vets a new class and a new volume.
fn vet_hardware(
    context: &Context<'_>,
    plan: &mut MemberPlan<'_>,
    version: &Version,
    is_on_it_now: bool,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Some(declared) = &plan.declared else { return Ok(()) };
    if plan.changes.payload.has(CLASS) {
        classes::vet_change(context, declared, version, is_on_it_now.then_some(plan.member), draft)?;
    }
    storage::complete_change(declared, plan.member, &mut plan.changes, draft);
    Ok(())
}
