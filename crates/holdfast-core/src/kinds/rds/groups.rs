//! Parameter and option groups, and which of them fit a version.

use super::properties::{MEMBER_GROUP, OPTION_GROUP};
use super::roster::{MemberPlan, Roster, declaration_in};
use super::route::{self, Leg};
use super::{DeclaredMember, Group, Level, Live, RdsKind};
use crate::model::{Refusal, Settings, Unanswered, Version, path};
use crate::planning::{Context, Draft, Mode};
use crate::properties::Changes;

const DEFAULT_PREFIX: &str = "default.";
const DEFAULT_OPTIONS_PREFIX: &str = "default:";

/// Whether somebody made it. AWS's own groups cannot be edited.
pub fn is_custom_group(group: &str) -> bool {
    !group.starts_with(DEFAULT_PREFIX) && !group.starts_with(DEFAULT_OPTIONS_PREFIX)
}

pub(crate) fn uses_custom<K: RdsKind>(live: &Live) -> bool {
    let all = live.members.iter().map(|member| &member.settings).chain([&live.database.settings]);
    all.flat_map(|settings| [K::GROUP.1, MEMBER_GROUP, OPTION_GROUP].map(|key| settings.text(key)))
        .flatten()
        .any(is_custom_group)
}

/// Tells whether groups fit one version.
pub(crate) struct Families<'a, K: RdsKind> {
    pub context: &'a Context<'a, K>,
    /// `None` leaves the choice to AWS, and then any group may fit.
    pub version: Option<&'a Version>,
}

impl<K: RdsKind> Families<'_, K> {
    /// `None` if the group does not exist, and empty if AWS does not tell.
    fn family(&self, level: Level, name: &str) -> Result<Option<String>, Unanswered> {
        // A default group exists only once it has been used. `default:mysql-8-0` is of the family `mysql8.0`.
        Ok(match (name.strip_prefix(DEFAULT_PREFIX), name.strip_prefix(DEFAULT_OPTIONS_PREFIX)) {
            (Some(family), _) => Some(family.into()),
            (_, Some(family)) => Some(family.replacen('-', "", 1).replace('-', ".")),
            _ => self.context.kind_facts.families.ask(&Group { level, name: name.into() })?.clone(),
        })
    }

    /// Why the group does not fit, completing "The group …".
    fn misfit(&self, level: Level, name: &str) -> Result<Option<String>, Unanswered> {
        let Some(family) = self.family(level, name)? else { return Ok(Some("does not exist".into())) };
        let Some(version) = self.version.filter(|_| !family.is_empty()) else { return Ok(None) };
        let needed = route::family_of(self.context, version)?.filter(|needed| *needed != family);
        Ok(needed.map(|needed| format!("is of the family {family}, but {version} needs {needed}")))
    }

    pub(crate) fn suits(&self, level: Level, name: &str) -> Result<bool, Unanswered> {
        Ok(self.misfit(level, name)?.is_none())
    }

    pub(crate) fn suits_member(&self, declared: &DeclaredMember<'_>) -> Result<bool, Unanswered> {
        declared.group().map_or(Ok(true), |group| self.suits(Level::Member, group))
    }

    /// Says whether a declared group fits. A misfit is refused, unless the database has merely moved on without it.
    pub(crate) fn vet(
        &self,
        level: Level,
        path: &str,
        name: &str,
        may_stay: bool,
        draft: &mut Draft,
    ) -> Result<bool, Unanswered> {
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

    /// Vets every declared group, for a database that is new or about to change its family.
    pub(crate) fn vet_all(&self, roster: &Roster<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        self.vet_declared("", &self.context.spec.settings, draft)?;
        roster.declared().try_for_each(|declared| self.vet_declared(&declared.path, declared.settings, draft))
    }

    /// `parent` is the path of the database or the member that declares them.
    pub(crate) fn vet_declared(&self, parent: &str, declared: &Settings, draft: &mut Draft) -> Result<(), Unanswered> {
        for (level, key) in properties_of::<K>(parent) {
            if let Some(name) = declared.text(key) {
                self.vet(level, &path::join(parent, key), name, false, draft)?;
            }
        }
        Ok(())
    }

    /// Vets the groups that would be attached, and drops the changes that cannot be made.
    pub(crate) fn vet_changes(
        &self,
        changes: &mut Changes,
        roster: &mut Roster<'_>,
        draft: &mut Draft,
    ) -> Result<(), Unanswered> {
        self.vet_change("", Some(&self.context.previous.settings), changes, draft)?;
        roster.members.iter_mut().try_for_each(|plan| self.vet_member_change(plan, draft))?;
        roster.additions.iter().try_for_each(|declared| self.vet_declared(&declared.path, declared.settings, draft))
    }

    pub(crate) fn vet_member_change(&self, plan: &mut MemberPlan<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        let Some(declared) = &plan.declared else { return Ok(()) };
        let previous = declaration_in(self.context.previous, self.context.name, &declared.id);
        self.vet_change(&declared.path, previous.map(|it| it.settings), &mut plan.changes, draft)
    }

    pub(crate) fn vet_change(
        &self,
        parent: &str,
        previous: Option<&Settings>,
        changes: &mut Changes,
        draft: &mut Draft,
    ) -> Result<(), Unanswered> {
        for (level, key) in properties_of::<K>(parent) {
            let Some(name) = changes.payload.text(key) else { continue };
            let is_unedited = previous.and_then(|previous| previous.text(key)) == Some(name);
            if !self.vet(level, &path::join(parent, key), name, is_unedited, draft)? {
                changes.take(key);
            }
        }
        Ok(())
    }
}

/// The properties that name a group, of the database itself if `parent` is empty, or else of a member.
pub(crate) fn properties_of<K: RdsKind>(parent: &str) -> [(Level, &'static str); 2] {
    [if parent.is_empty() { K::GROUP } else { (Level::Member, MEMBER_GROUP) }, (Level::Option, OPTION_GROUP)]
}

pub(crate) fn group_path(declared: &DeclaredMember<'_>) -> String {
    path::join(&declared.path, MEMBER_GROUP)
}

pub(crate) fn is_group_edited<K: RdsKind>(context: &Context<'_, K>, declared: &DeclaredMember<'_>) -> bool {
    declaration_in(context.previous, context.name, &declared.id).as_ref().and_then(DeclaredMember::group)
        != declared.group()
}

/// Refuses a route whose earlier major hop would land a database with custom groups on default ones.
pub(crate) fn refuse_groupless_stop(earlier_legs: &[Leg], draft: &mut Draft) {
    if let Some(Leg { to, .. }) = earlier_legs.iter().find(|leg| leg.is_major) {
        draft.refuse(Refusal::of(
            "EngineVersion",
            format!("is reached only by way of {to}, which needs parameter groups of its own"),
            format!("Upgrade to {to} first, with groups of its family."),
        ));
    }
}

/// For a major upgrade along `leg` whose template names no successor to a custom group.
pub(crate) fn loss(leg: &Leg, property: &str, holder: &str, group: &str) -> Refusal {
    let sort = if path::last(property) == OPTION_GROUP { "option" } else { "parameter" };
    Refusal::new(
        format!("{holder} would lose the settings of its {sort} group {group} in a major upgrade"),
        format!("Set {property} to a group of the {} family.", leg.family.as_deref().unwrap_or("new")),
    )
    .decided_by([property])
}
