//! The edits that people make to templates, both sensible and mistaken.

mod arrivals;
mod greens;
mod invent;
mod members;
mod mistakes;
mod nesting;
mod settings;
mod storage;
mod timing;
mod versions;

use holdfast_sim::Simulation;
pub(crate) use invent::{PASSWORD_MARK, SECRET_NAME};

use crate::blueprint::{Blueprint, Database};
use crate::dice::Dice;

/// The template that an edit changes, and what the edit may draw on.
pub(crate) struct Editor<'a> {
    pub(crate) dice: &'a mut Dice,
    pub(crate) simulation: &'a mut Simulation,
    pub(crate) stack: &'a str,
    pub(crate) blueprint: &'a mut Blueprint,
    /// The databases that any stack has ever been given, each as it was last declared.
    pub(crate) known: &'a [Database],
}

pub(crate) struct Edit {
    pub(crate) name: &'static str,
    /// How likely the edit is to be picked. The second half of a two-step change has a high weight, because it seldom
    /// applies.
    weight: usize,
    /// Gives `None`, having changed nothing, if the template has nothing that it applies to.
    apply: fn(&mut Editor<'_>) -> Option<()>,
}

const fn edit(name: &'static str, weight: usize, apply: fn(&mut Editor<'_>) -> Option<()>) -> Edit {
    Edit { name, weight, apply }
}

/// The edits that apply to an empty template.
pub(crate) const FIRST_EDITS: &[Edit] = &[
    edit("add a database", 14, arrivals::add),
    edit("add a nested stack", 5, nesting::add),
    edit("add a native database", 2, arrivals::add_native),
    edit("adopt a foreign database", 2, arrivals::adopt_foreign),
    edit("adopt a database of another resource", 3, arrivals::adopt_known),
    edit("bring a database back", 4, arrivals::bring_back),
    edit("restore a snapshot", 4, arrivals::restore),
    edit("restore an instance", 4, arrivals::restore_instance),
    edit("take a foreign database's name", 1, arrivals::collide),
];

pub(crate) const CHANGES: &[Edit] = &[
    edit("adopt a native database", 60, arrivals::adopt_native),
    edit("finish an adoption", 20, arrivals::finish_adoption),
    edit("remove a database", 5, arrivals::remove),
    edit("rename with Adopt", 3, arrivals::rename_and_adopt),
    edit("remove a nested stack", 5, nesting::remove),
    edit("rename a nested stack with Adopt", 8, nesting::rename_and_adopt),
    edit("rename a nested stack without Adopt", 30, nesting::rename),
    edit("move a database to another stack", 2, nesting::move_database),
    edit("add a member", 3, members::add),
    edit("remove a member", 4, members::remove),
    edit("replace a member", 2, members::replace),
    edit("resize the members", 3, members::resize),
    edit("drop the list of members", 1, members::drop_all),
    edit("change a setting", 5, settings::change),
    edit("drop a setting", 1, settings::drop_one),
    edit("change the tags", 3, settings::retag),
    edit("change the password", 4, settings::change_password),
    edit("change OnDelete", 3, settings::change_on_delete),
    edit("switch deletion protection", 2, settings::switch_protection),
    edit("turn a one-way setting on", 2, settings::encrypt_traffic),
    edit("attach parameter groups", 2, settings::attach_groups),
    edit("change the relays", 2, settings::change_relays),
    edit("upgrade", 26, versions::upgrade),
    edit("upgrade by blue/green", 22, greens::upgrade),
    edit("encrypt by blue/green", 10, greens::encrypt),
    edit("change the key by blue/green", 14, greens::change_key),
    edit("shrink by blue/green", 6, greens::shrink),
    edit("switch over", 40, greens::switch_over),
    edit("abandon a green", 20, greens::abandon),
    edit("grow the storage", 6, storage::grow),
    edit("change the storage type", 3, storage::change_type),
    edit("change autoscaling", 2, storage::change_ceiling),
    edit("turn backups off", 4, storage::turn_backups_off),
    edit("resize an instance", 3, settings::resize),
    edit("keep to the maintenance window", 2, timing::keep_to_window),
    edit("upgrade in the maintenance window", 6, timing::upgrade_in_window),
    edit("edit a group, with a RebootToken", 6, timing::reboot),
    edit("change a setting beside a queued change", 6, timing::change_beside_a_queued_change),
    edit("change the RepairToken", 2, timing::repair),
    edit("add the next family's groups", 2, versions::add_next_groups),
    edit("drop old groups", 4, versions::drop_old_groups),
    edit("rename without Adopt", 2, mistakes::rename),
    edit("change a database's name", 1, mistakes::change_name),
    edit("change the master user", 2, mistakes::change_master_user),
    edit("downgrade", 2, mistakes::downgrade),
    edit("upgrade without consent", 2, mistakes::upgrade_without_consent),
    edit("misspell a property", 1, mistakes::misspell),
    edit("put a secret in a tag", 1, mistakes::put_secret_in_tag),
    edit("take Retain off a key", 3, mistakes::expose_key),
    edit("drop a key", 2, mistakes::drop_key),
    edit("encrypt in place", 1, mistakes::encrypt_in_place),
    edit("shrink in place", 2, mistakes::shrink_in_place),
];

impl Editor<'_> {
    /// Makes one of these edits that applies, and gives its name.
    pub(crate) fn edit(&mut self, edits: &[Edit]) -> Option<&'static str> {
        let mut untried = Vec::from_iter(edits);
        loop {
            let edit = *self.dice.weighted(&untried, |edit| edit.weight)?;
            if (edit.apply)(self).is_some() {
                return Some(edit.name);
            }
            untried.retain(|other| other.name != edit.name);
        }
    }

    fn physical_id(&self, database: &Database) -> Option<String> {
        let account = &self.simulation.cloud().account;
        let id_in =
            |stack: &str, logical_id: &str| account.stack(stack)?.resources.get(logical_id)?.physical_id.clone();
        match &database.home {
            Some(home) => id_in(&id_in(self.stack, home)?, &database.logical_id),
            None => id_in(self.stack, &database.logical_id),
        }
    }

    /// Picks one of Holdfast's databases that fits. The dice come with it, since both borrow from `self`.
    fn choose(&mut self, fits: impl Fn(&Database) -> bool) -> Option<(&mut Database, &mut Dice)> {
        let fitting = self.blueprint.databases.iter_mut().filter(|it| it.is_holdfasts() && fits(it));
        Some((self.dice.pick(fitting)?, self.dice))
    }
}
