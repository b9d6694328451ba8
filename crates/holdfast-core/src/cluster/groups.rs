//! Parameter groups: which fit a version, which an upgrade carries, and who must be rebooted for them.

use super::member_properties::{CLASS, MEMBER_GROUP};
use super::properties::{CLUSTER_GROUP, UPGRADE_MEMBER_GROUP};
use super::roster::{DeclaredMember, Roster, Seat, declared_members};
use super::route::{self, Leg};
use super::{Context, Group, Groups, Level, Live};
use crate::action::MODIFY;
use crate::property::Changes;
use crate::{Draft, Mode, Refusal, Unanswered, Version, WaitReason};

const DEFAULT_PREFIX: &str = "default.";
/// This request changes the cluster's group; with `:<id>`, that member's own.
const REGROUPED: &str = "regrouped";

pub(super) fn is_custom(group: &str) -> bool {
    !group.starts_with(DEFAULT_PREFIX)
}

pub(super) fn uses_custom(live: &Live) -> bool {
    let cluster_group = live.database.settings.text(CLUSTER_GROUP);
    live.members.iter().filter_map(|member| member.group()).chain(cluster_group).any(is_custom)
}

/// Tells whether groups fit one version.
pub(super) struct Families<'a> {
    pub context: &'a Context<'a>,
    /// `None` leaves the choice to AWS, and then any group may fit.
    pub version: Option<&'a Version>,
}

impl Families<'_> {
    /// `None` if the group does not exist.
    fn family<'a>(&'a self, level: Level, name: &'a str) -> Result<Option<&'a str>, Unanswered> {
        // A default group exists only once it has been used.
        Ok(match name.strip_prefix(DEFAULT_PREFIX) {
            Some(family) => Some(family),
            None => self.context.kind_facts.families.ask(&Group { level, name: name.into() })?.as_deref(),
        })
    }

    /// Why the group does not fit, completing "The group …".
    fn misfit(&self, level: Level, name: &str) -> Result<Option<String>, Unanswered> {
        let Some(family) = self.family(level, name)? else { return Ok(Some("does not exist".into())) };
        let Some(version) = self.version else { return Ok(None) };
        let needed = route::family_of(self.context, version)?.filter(|needed| *needed != family);
        Ok(needed.map(|needed| format!("is of the family {family}, but {version} needs {needed}")))
    }

    pub(super) fn suits(&self, level: Level, name: &str) -> Result<bool, Unanswered> {
        Ok(self.misfit(level, name)?.is_none())
    }

    pub(super) fn suits_member(&self, declared: &DeclaredMember<'_>) -> Result<bool, Unanswered> {
        declared.group().map_or(Ok(true), |group| self.suits(Level::Member, group))
    }

    /// Says whether a declared group fits. A misfit is refused, unless the cluster has merely moved on without it.
    fn vet(&self, level: Level, path: &str, name: &str, may_stay: bool, draft: &mut Draft) -> Result<bool, Unanswered> {
        let Some(misfit) = self.misfit(level, name)? else { return Ok(true) };
        if may_stay || self.context.mode == Mode::Rollback {
            draft.note(format!("{path} {name} {misfit}, so the live group stays."));
            draft.differences.retain(|difference| difference.path != path);
        } else {
            let refusal = Refusal::of(path, format!("{name} {misfit}"), "Name a group of the version's family.");
            let is_absent = self.family(level, name)?.is_none();
            draft.refuse(if is_absent { refusal.may_be_stale() } else { refusal });
        }
        Ok(false)
    }

    /// Vets every declared group, for a cluster that is new or about to change its family.
    pub(super) fn vet_all(&self, roster: &Roster<'_>, draft: &mut Draft) -> Result<bool, Unanswered> {
        let mut all_fit = true;
        if let Some(name) = self.context.spec.settings.text(CLUSTER_GROUP) {
            all_fit &= self.vet(Level::Cluster, CLUSTER_GROUP, name, false, draft)?;
        }
        for (declared, name) in roster.declared().filter_map(|declared| Some((declared, declared.group()?))) {
            all_fit &= self.vet(Level::Member, &group_path(declared), name, false, draft)?;
        }
        Ok(all_fit)
    }

    /// Vets the groups that would be attached, and drops the changes that cannot be made.
    pub(super) fn vet_changes(
        &self,
        changes: &mut Changes,
        roster: &mut Roster<'_>,
        draft: &mut Draft,
    ) -> Result<(), Unanswered> {
        let context = self.context;
        if let Some(name) = changes.payload.text(CLUSTER_GROUP) {
            let is_unedited = context.previous.settings.text(CLUSTER_GROUP) == Some(name);
            if !self.vet(Level::Cluster, CLUSTER_GROUP, name, is_unedited, draft)? {
                changes.take(CLUSTER_GROUP);
            }
        }
        for seat in &mut roster.seats {
            if let (Some(declared), Some(name)) = (&seat.declared, seat.changes.payload.text(MEMBER_GROUP))
                && !self.vet(Level::Member, &group_path(declared), name, !is_group_edited(context, declared), draft)?
            {
                seat.changes.take(MEMBER_GROUP);
            }
        }
        for (declared, name) in roster.additions.iter().filter_map(|declared| Some((declared, declared.group()?))) {
            self.vet(Level::Member, &group_path(declared), name, false, draft)?;
        }
        Ok(())
    }
}

fn group_path(declared: &DeclaredMember<'_>) -> String {
    format!("{}.{MEMBER_GROUP}", declared.path)
}

fn is_group_edited(context: &Context<'_>, declared: &DeclaredMember<'_>) -> bool {
    let previous = declared_members(context.previous, context.name);
    previous.iter().find(|it| it.id == declared.id).and_then(DeclaredMember::group) != declared.group()
}

/// The groups that each leg carries. A cluster with custom groups never lands on default ones.
pub(super) fn along(
    context: &Context<'_>,
    live: &Live,
    legs: &[Leg],
    roster: &Roster<'_>,
    draft: &mut Draft,
) -> Result<Vec<Groups>, Unanswered> {
    let mut carried = vec![Groups::default(); legs.len()];
    let Some(last_major) = legs.iter().rposition(|leg| leg.is_major) else { return Ok(carried) };
    let families = Families { context, version: Some(&legs[last_major].to) };
    let [cluster, for_all] = [CLUSTER_GROUP, UPGRADE_MEMBER_GROUP].map(|key| context.spec.settings.text(key));
    families.vet_all(roster, draft)?;
    if let Some(name) = for_all {
        families.vet(Level::Member, UPGRADE_MEMBER_GROUP, name, false, draft)?;
    }
    if let Some(stop) = legs[..last_major].iter().find(|leg| leg.is_major).filter(|_| uses_custom(live)) {
        draft.refuse(Refusal::of(
            "EngineVersion",
            format!("is reached only by way of {}, which needs parameter groups of its own", stop.to),
            format!("Upgrade to {} first, with groups of its family.", stop.to),
        ));
    }

    let family = legs[last_major].family.as_deref().unwrap_or("new");
    let mut refuse_loss = |property: &str, holder: &str, group: &str| {
        draft.refuse(
            Refusal::new(
                format!("{holder} would lose the settings of its parameter group {group} in a major upgrade"),
                format!("Set {property} to a group of the {family} family."),
            )
            .decided_by([property]),
        );
    };
    if let (None, Some(group)) = (cluster, live.database.settings.text(CLUSTER_GROUP).filter(|it| is_custom(it))) {
        refuse_loss(CLUSTER_GROUP, context.name, group);
    }
    let members = for_all.or_else(|| shared_member_group(roster));
    for (seat, group) in
        roster.seats.iter().filter_map(|seat| Some((seat, seat.member.group().filter(|it| is_custom(it))?)))
    {
        let is_dispensable = seat.is_leaving || seat.member.is_autoscaled();
        match &seat.declared {
            _ if for_all.is_some() || (is_dispensable && members.is_some()) => {}
            Some(declared) if declared.group().is_some() => {}
            Some(declared) => refuse_loss(&group_path(declared), &seat.member.id, group),
            None => refuse_loss(UPGRADE_MEMBER_GROUP, &seat.member.id, group),
        }
    }
    carried[last_major] = Groups { cluster: cluster.map(Into::into), members: members.map(Into::into) };
    Ok(carried)
}

/// An upgrade gives all members one group. It needs one only if some member's is custom, and then takes the writer's.
fn shared_member_group<'a>(roster: &'a Roster<'_>) -> Option<&'a str> {
    let has_custom = roster.seats.iter().any(|seat| seat.member.group().is_some_and(is_custom));
    let is_writer = |id: &str| roster.seats.iter().any(|seat| seat.member.id == id && seat.member.is_writer);
    let groups = roster.declared().filter_map(|declared| Some((declared.group()?, is_writer(&declared.id))));
    groups
        .max_by_key(|(group, is_writer)| (is_custom(group), *is_writer))
        .map(|(group, _)| group)
        .filter(|_| has_custom)
}

/// Drops the changes that an upgrade makes by carrying `groups`.
pub(super) fn leave_to_upgrade(groups: &Groups, changes: &mut Changes, roster: &mut Roster<'_>) {
    if groups.cluster.is_some() {
        changes.take(CLUSTER_GROUP);
    }
    for seat in &mut roster.seats {
        if groups.members.is_some() && seat.changes.payload.text(MEMBER_GROUP) == groups.members.as_deref() {
            seat.changes.take(MEMBER_GROUP);
        }
    }
}

/// Decides who is rebooted: whoever waits, or will wait, for a reboot because of this request.
///
/// `carried` are the groups that an upgrade in place is still to attach.
pub(super) fn assign_reboots(
    context: &Context<'_>,
    carried: &Groups,
    changes: &Changes,
    roster: &mut Roster<'_>,
    draft: &mut Draft,
) {
    // An edit counts by itself, since an earlier deployment may have attached the group and run out of time.
    let is_edited =
        |key| context.mode == Mode::Update && context.spec.settings.get(key) != context.previous.settings.get(key);
    let regroups_cluster = changes.payload.has(CLUSTER_GROUP) || carried.cluster.as_deref().is_some_and(is_custom);
    if regroups_cluster || (is_edited(CLUSTER_GROUP) && context.spec.settings.has(CLUSTER_GROUP)) {
        draft.mark(REGROUPED);
    }
    // The new group shows at once, but the need for a reboot only when RDS has got round to it.
    if context.journal.has_mark(REGROUPED) && !roster.seats.is_empty() && context.has_just_written(MODIFY) {
        draft.wait(WaitReason::RebootsNotShown { cluster: context.name.into() });
    }
    for Seat { member, declared, changes, needs_reboot, .. } in &mut roster.seats {
        let mark = format!("{REGROUPED}:{}", member.id);
        let regroups_member = changes.payload.has(MEMBER_GROUP) || carried.members.as_deref().is_some_and(is_custom);
        let was_declared = declared_members(context.previous, context.name).iter().any(|it| it.id == member.id);
        let has_edited_group = declared.as_ref().is_some_and(|it| it.group().is_some() && is_group_edited(context, it));
        let upgrades_group = is_edited("EngineVersion") && is_edited(UPGRADE_MEMBER_GROUP);
        if regroups_member || upgrades_group || (context.mode == Mode::Update && was_declared && has_edited_group) {
            draft.mark(&mark);
        }
        let waits = (member.cluster_group_needs_reboot && context.has_mark(REGROUPED, draft))
            || (member.own_group_needs_reboot && context.has_mark(&mark, draft));
        // A resize restarts the member by itself. If a reboot is still due after it, the next look finds that.
        let is_spared = member.is_autoscaled() || changes.payload.has(CLASS);
        *needs_reboot = !is_spared && (waits || regroups_cluster || regroups_member);
    }
}
