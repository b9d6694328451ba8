//! What a database needs is part of it: its key, the secret with its password, and its subnets.

mod elsewhere;
mod keys;
mod secrets;
mod subnets;

use holdfast_template::Resource;

pub(super) use self::elsewhere::Suppliers;
use super::edit::Edit;
use super::native::survivor;
use super::presence::Presence;
use super::update::Update;
use super::{Entry, Survivor, Verdict};
use crate::resources::class::ResourceClass;

/// Makes the entry unsafe if the deployment takes away something that the database, or its last snapshot, needs.
pub(super) fn check(edit: &Edit<'_>, update: &Update<'_>, class: ResourceClass, entry: &mut Entry) {
    let was_there = !matches!(update.condition.presence, Presence::Absent | Presence::Arrives);
    let Some(before) = update.before.as_ref().filter(|_| was_there) else { return };
    if !matches!(entry.verdict, Verdict::Replace | Verdict::Delete) {
        secrets::check(edit, update, before, entry);
        subnets::check(edit, update, before, entry);
        check_fixed_names(edit, update, entry);
    }
    if before.holds_data() && entry.survivor != Some(Survivor::Nothing) {
        keys::check(edit, before, class, entry);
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

/// The deletion of a resource that a database needs.
struct Deletion {
    is_certain: bool,
    /// The policy that would keep the resource.
    policy: &'static str,
}

impl Deletion {
    /// Whether the deployment deletes this resource of the old template, by removing it or by replacing it.
    fn of<'t>(edit: &Edit<'t>, resource: Resource<'t>) -> Option<Self> {
        let update = edit.compare(resource.logical_id());
        let by_removal = || ("DeletionPolicy", edit.deletion_policy(resource));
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
    fn explain(&self, noun: &str, resource: Resource<'_>, consequence: &str) -> String {
        let (id, verb, policy) = (resource.logical_id(), is_or_may_be(self.is_certain), self.policy);
        format!("Its {noun} {id} {verb} deleted, and then {consequence}. First deploy with {policy}: Retain on {id}.")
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
