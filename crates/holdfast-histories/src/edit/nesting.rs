//! Edits to nested stacks.

use super::{Editor, invent};
use crate::blueprint::Database;

pub(super) fn add(editor: &mut Editor<'_>) -> Option<()> {
    let home = Some(new_name(editor));
    editor.blueprint.databases.push(Database { home, ..invent::database(editor.dice) });
    Some(())
}

pub(super) fn remove(editor: &mut Editor<'_>) -> Option<()> {
    let home = editor.choose(|it| it.home.is_some())?.0.home.clone();
    editor.blueprint.databases.retain(|it| it.home != home);
    Some(())
}

pub(super) fn rename(editor: &mut Editor<'_>) -> Option<()> {
    let (old, new) = (editor.choose(|it| it.home.is_some())?.0.home.clone(), new_name(editor));
    editor.blueprint.databases.iter_mut().filter(|it| it.home == old).for_each(|it| it.home = Some(new.clone()));
    Some(())
}

/// Renames a nested stack, and adopts its databases. Those with a key or a group are left out: the renamed stack would
/// create these again, and the database would no longer match its template.
pub(super) fn rename_and_adopt(editor: &mut Editor<'_>) -> Option<()> {
    let chosen = editor.choose(|it| it.home.is_some() && it.key.is_none() && !it.uses_groups)?.0.clone();
    let (name, home) = (editor.physical_id(&chosen)?, new_name(editor));
    let (database, _) = editor.choose(|it| it.logical_id == chosen.logical_id)?;
    database.set(database.engine.name_property(), name);
    database.set("Adopt", "true");
    database.home = Some(home);
    Some(())
}

/// Moves a database between the root and a nested stack, which may be a new one.
pub(super) fn move_database(editor: &mut Editor<'_>) -> Option<()> {
    let existing = editor.blueprint.nested_stacks().first().map(|home| (*home).to_owned());
    let nested = existing.unwrap_or_else(|| new_name(editor));
    let (database, _) = editor.choose(|it| it.text("Adopt").is_none())?;
    database.home = database.home.is_none().then_some(nested);
    Some(())
}

fn new_name(editor: &mut Editor<'_>) -> String {
    format!("Nested{}", editor.dice.word())
}
