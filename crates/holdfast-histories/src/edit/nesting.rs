//! Edits to nested stacks.

use super::{Desk, invent};
use crate::blueprint::Database;

pub(super) fn add(desk: &mut Desk<'_>) -> Option<()> {
    let home = Some(new_name(desk));
    desk.blueprint.databases.push(Database { home, ..invent::database(desk.dice) });
    Some(())
}

pub(super) fn remove(desk: &mut Desk<'_>) -> Option<()> {
    let home = desk.choose(|it| it.home.is_some())?.0.home.clone();
    desk.blueprint.databases.retain(|it| it.home != home);
    Some(())
}

pub(super) fn rename(desk: &mut Desk<'_>) -> Option<()> {
    let (old, new) = (desk.choose(|it| it.home.is_some())?.0.home.clone(), new_name(desk));
    desk.blueprint.databases.iter_mut().filter(|it| it.home == old).for_each(|it| it.home = Some(new.clone()));
    Some(())
}

/// A key or a group would be made anew in the renamed stack, and the database would then disagree with its template.
pub(super) fn rename_and_adopt(desk: &mut Desk<'_>) -> Option<()> {
    let chosen = desk.choose(|it| it.home.is_some() && it.key.is_none() && !it.uses_groups)?.0.clone();
    let (name, home) = (desk.physical_id(&chosen)?, new_name(desk));
    let (database, _) = desk.choose(|it| it.logical_id == chosen.logical_id)?;
    database.set(database.engine.name_property(), name);
    database.set("Adopt", "true");
    database.home = Some(home);
    Some(())
}

/// Between the root and a nested stack, which may be a new one.
pub(super) fn move_database(desk: &mut Desk<'_>) -> Option<()> {
    let existing = desk.blueprint.nested_stacks().first().map(|home| (*home).to_owned());
    let nested = existing.unwrap_or_else(|| new_name(desk));
    let (database, _) = desk.choose(|it| it.text("Adopt").is_none())?;
    database.home = database.home.is_none().then_some(nested);
    Some(())
}

fn new_name(desk: &mut Desk<'_>) -> String {
    format!("Nested{}", desk.dice.word())
}
