//! Edits that ask for a green, switch over to it, or give it up.

use super::versions::{can_rise, raise};
use super::{Editor, storage};
use crate::blueprint::{Database, Removal};
use crate::dice::Dice;

pub(super) fn is_encrypted(database: &Database) -> bool {
    database.key.is_some() || database.text("StorageEncrypted").is_some()
}

fn is_holding(database: &Database) -> bool {
    database.text("Switchover") == Some("Hold")
}

/// Picks a database that fits and can have a green, and sets its strategy. A cluster needs its own groups for that.
fn prepare<'a>(
    editor: &'a mut Editor<'_>,
    fits: impl Fn(&Database) -> bool,
) -> Option<(&'a mut Database, &'a mut Dice)> {
    let (database, dice) =
        editor.choose(|it| (it.uses_groups || it.engine.is_standalone()) && !is_holding(it) && fits(it))?;
    database.blue = Some(Box::new(Database { blue: None, ..database.clone() }));
    database.set("UpgradeStrategy", "BlueGreen");
    database.set("Switchover", dice.one_of(["Automatic", "Hold"]));
    Some((database, dice))
}

/// Sometimes the author forgets to retain it.
fn new_key(dice: &mut Dice) -> Removal {
    if dice.percent(90) { Removal::Retain } else { Removal::Default }
}

pub(super) fn upgrade(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = prepare(editor, can_rise)?;
    raise(database, dice, 1)
}

pub(super) fn encrypt(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = prepare(editor, |it| !is_encrypted(it))?;
    if dice.percent(30) {
        database.set("StorageEncrypted", "true");
    } else {
        database.key = Some(new_key(dice));
    }
    if dice.percent(25) {
        raise(database, dice, 1);
    }
    Some(())
}

pub(super) fn change_key(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = prepare(editor, is_encrypted)?;
    let former = database.key.replace(new_key(dice));
    database.former_keys.push(former.filter(|_| dice.percent(70)));
    Some(())
}

pub(super) fn shrink(editor: &mut Editor<'_>) -> Option<()> {
    storage::shrink(prepare(editor, |it| it.size().is_some())?.0)
}

pub(super) fn switch_over(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(is_holding)?.0.set("Switchover", "Automatic");
    Some(())
}

/// Goes back to blue's declaration. The groups that were added for green stay.
pub(super) fn abandon(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(is_holding)?;
    let Database { properties, key, former_keys, .. } = *database.blue.take()?;
    (database.properties, database.key, database.former_keys) = (properties, key, former_keys);
    database.families.extend(database.uses_groups.then(|| database.engine.family(database.version())));
    Some(())
}
