//! What a database needs is part of it: its key, the secret with its password, and its subnets.
//! Each may be in any stack of the application.

mod keys;
mod secrets;
mod subnets;

use std::collections::BTreeSet;

pub(super) use self::keys::disabled_key;
use super::changes::resource_in;
use super::edit::Edit;
use super::locator::{Located, Locator};
use super::native::survivor;
use super::presence::Presence;
use super::update::Update;
use super::{Entry, Survivor, Verdict, stores};
use crate::resources::class::ResourceClass;

/// Makes the entry unsafe if the deployment takes away something that the database, or its last snapshot, needs.
pub(super) fn check(locator: Locator<'_>, update: &Update<'_>, class: ResourceClass, entry: &mut Entry) {
    let was_there = !matches!(update.condition.presence, Presence::Absent | Presence::Arrives);
    let Some(before) = update.before.as_ref().filter(|_| was_there) else { return };
    if !matches!(entry.verdict, Verdict::Replace | Verdict::Delete) {
        secrets::check(locator, update, before, entry);
        subnets::check(locator, update, before, entry);
        stores::check_other_stacks(locator, update, entry);
        check_fixed_names(locator.home, update, entry);
        check_references(locator.home, update, entry);
    }
    if before.holds_data() && entry.survivor != Some(Survivor::Nothing) {
        keys::check(locator, before, class, entry);
    }
}

/// A database waits for what it refers to, so it shares the failure of a group that cannot be replaced.
fn check_fixed_names(edit: &Edit<'_>, update: &Update<'_>, entry: &mut Entry) {
    let Some(after) = update.after.as_ref().filter(|_| !matches!(update.condition.presence, Presence::Leaves)) else {
        return;
    };
    let needed = edit.new.dependencies(after.resource).into_iter().filter_map(|it| edit.update(it.logical_id()));
    let supporting = needed.filter(|it| ResourceClass::of(it.type_name()).is_none() && !it.condition.is_switched_off);
    for stuck in supporting.filter(|it| edit.keeps_name_through_replacement(it)) {
        entry.refuse(format!(
            "{} needs replacement but keeps its name, so CloudFormation fails the deployment. Give it another name.",
            stuck.logical_id
        ));
    }
}

/// CloudFormation rejects a reference to a resource whose condition is false, even if a policy retains that.
fn check_references(edit: &Edit<'_>, update: &Update<'_>, entry: &mut Entry) {
    let Some(properties) = update.deployed().and_then(|after| after.resource.properties()) else { return };
    let (mut pending, mut missing) = (Vec::from_iter(edit.new.evaluate(properties).ok()), BTreeSet::new());
    while let Some(value) = pending.pop() {
        let named = value.parts().iter().filter_map(resource_in).filter_map(|id| edit.update(id));
        missing.extend(named.filter(|it| matches!(it.condition.presence, Presence::Leaves)).map(|it| it.logical_id));
        pending.extend(value.as_list().unwrap_or_default().iter().cloned());
        pending.extend(value.as_map().into_iter().flat_map(|entries| entries.values().cloned()));
    }
    for id in missing {
        entry.refuse(format!(
            "It refers to {id}, whose condition turns false, so CloudFormation fails the deployment. Keep {id}, or \
             put the reference under the same condition."
        ));
    }
}

/// The deletion of a resource that a database needs.
struct Deletion {
    is_certain: bool,
    /// The policy that would keep the resource.
    policy: &'static str,
}

impl Deletion {
    /// Whether the deployment deletes this resource of the old template, by removing it or by replacing it.
    fn of(needed: Located<'_>) -> Option<Self> {
        let (edit, update) = (needed.locator.edit, needed.update());
        let by_removal = || ("DeletionPolicy", edit.deletion_policy(needed.resource));
        let (is_certain, (policy, value)) = match (&update.condition.presence, &update.after) {
            (Presence::Leaves, _) => (true, by_removal()),
            (Presence::MayLeave(_), _) => (false, by_removal()),
            (Presence::Stays, Some(after)) if update.may_be_replaced() => {
                let policy = edit.new.update_replace_policy(after.resource);
                (update.replacement.is_certain(), ("UpdateReplacePolicy", policy))
            }
            _ => return None,
        };
        match survivor(&value, Survivor::Nothing) {
            Survivor::Database => None,
            remains => Some(Self { is_certain: is_certain && remains != Survivor::Unknown, policy }),
        }
    }

    /// "Its `noun` is deleted, and then `consequence`", with the way to keep it.
    fn explain(&self, noun: &str, needed: Located<'_>, consequence: &str) -> String {
        let (id, verb, policy) = (needed.id(), is_or_may_be(self.is_certain), self.policy);
        format!(
            "Its {noun} {needed} {verb} deleted, and then {consequence}. First deploy with {policy}: Retain on {id}."
        )
    }
}

fn is_or_may_be(is_certain: bool) -> &'static str {
    if is_certain { "is" } else { "may be" }
}

impl Update<'_> {
    fn may_be_replaced(&self) -> bool {
        self.replacement.is_certain() || !self.replacement.uncertainties.is_empty()
    }
}
