//! Parameter groups, and which of them fit a version.

use super::properties::MEMBER_GROUP;
use super::roster::Roster;
use super::{DeclaredMember, Group, Level, Live, RdsKind, declared_members, route};
use crate::model::{Refusal, Unanswered, Version};
use crate::planning::{Context, Draft, Mode};
use crate::properties::Changes;

const DEFAULT_PREFIX: &str = "default.";

/// Whether somebody made it. AWS's own groups cannot be edited.
pub fn is_custom_group(group: &str) -> bool {
    !group.starts_with(DEFAULT_PREFIX)
}

pub(crate) fn uses_custom<K: RdsKind>(live: &Live) -> bool {
    let own_group = live.database.settings.text(K::GROUP.1);
    live.members.iter().filter_map(|member| member.group()).chain(own_group).any(is_custom_group)
}

/// Tells whether groups fit one version.
pub(crate) struct Families<'a, K: RdsKind> {
    pub context: &'a Context<'a, K>,
    /// `None` leaves the choice to AWS, and then any group may fit.
    pub version: Option<&'a Version>,
}

impl<K: RdsKind> Families<'_, K> {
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
    pub(crate) fn vet_all(&self, roster: &Roster<'_>, draft: &mut Draft) -> Result<bool, Unanswered> {
        let mut all_fit = true;
        if let Some(name) = self.context.spec.settings.text(K::GROUP.1) {
            all_fit &= self.vet(K::GROUP.0, K::GROUP.1, name, false, draft)?;
        }
        for (declared, name) in roster.declared().filter_map(|declared| Some((declared, declared.group()?))) {
            all_fit &= self.vet(Level::Member, &group_path(declared), name, false, draft)?;
        }
        Ok(all_fit)
    }

    /// Vets the groups that would be attached, and drops the changes that cannot be made.
    pub(crate) fn vet_changes(
        &self,
        changes: &mut Changes,
        roster: &mut Roster<'_>,
        draft: &mut Draft,
    ) -> Result<(), Unanswered> {
        let context = self.context;
        if let Some(name) = changes.payload.text(K::GROUP.1) {
            let is_unedited = context.previous.settings.text(K::GROUP.1) == Some(name);
            if !self.vet(K::GROUP.0, K::GROUP.1, name, is_unedited, draft)? {
                changes.take(K::GROUP.1);
            }
        }
        for plan in &mut roster.members {
            if let (Some(declared), Some(name)) = (&plan.declared, plan.changes.payload.text(MEMBER_GROUP))
                && !self.vet(Level::Member, &group_path(declared), name, !is_group_edited(context, declared), draft)?
            {
                plan.changes.take(MEMBER_GROUP);
            }
        }
        for (declared, name) in roster.additions.iter().filter_map(|declared| Some((declared, declared.group()?))) {
            self.vet(Level::Member, &group_path(declared), name, false, draft)?;
        }
        Ok(())
    }
}

pub(crate) fn group_path(declared: &DeclaredMember<'_>) -> String {
    format!("{}.{MEMBER_GROUP}", declared.path)
}

pub(crate) fn is_group_edited<K: RdsKind>(context: &Context<'_, K>, declared: &DeclaredMember<'_>) -> bool {
    let previous = declared_members(context.previous, context.name);
    previous.iter().find(|it| it.id == declared.id).and_then(DeclaredMember::group) != declared.group()
}
