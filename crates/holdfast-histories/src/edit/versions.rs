//! Edits that move a version forward.

use super::Editor;
use crate::blueprint::Database;
use crate::dice::Dice;
use crate::engine::Engine;

/// The engine's versions before and after the declared one.
pub(super) fn neighbours(database: &Database) -> (&'static [&'static str], &'static [&'static str]) {
    let versions = database.engine.versions();
    let index = versions.iter().rposition(|version| version.starts_with(database.version()));
    index.map_or((&[], &[]), |index| (&versions[..index], &versions[index + 1..]))
}

pub(super) fn can_rise(database: &Database) -> bool {
    !neighbours(database).1.is_empty()
}

fn raise(database: &mut Database, dice: &mut Dice, most_steps: usize) -> Option<()> {
    let version = *dice.pick(neighbours(database).1.iter().take(most_steps))?;
    let may_be_short = database.engine == Engine::PostgreSql && dice.percent(15);
    database.set_version(version.split_once('.').filter(|_| may_be_short).map_or(version, |(major, _)| major));
    database.set("AllowMajorVersionUpgrade", "true");
    Some(())
}

fn is_holding(database: &Database) -> bool {
    database.text("Switchover") == Some("Hold")
}

pub(super) fn upgrade(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(can_rise)?;
    raise(database, dice, 3)
}

pub(super) fn upgrade_by_green(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.uses_groups && can_rise(it) && !is_holding(it))?;
    database.set("UpgradeStrategy", "BlueGreen");
    database.set("Switchover", dice.one_of(["Automatic", "Hold"]));
    raise(database, dice, 1)
}

pub(super) fn switch_over(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(is_holding)?.0.set("Switchover", "Automatic");
    Some(())
}

pub(super) fn abandon_green(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(is_holding)?;
    database.set_version(neighbours(database).0.last()?);
    database.unset("UpgradeStrategy");
    database.unset("Switchover").map(drop)
}

pub(super) fn add_next_groups(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(|it| it.uses_groups)?;
    let mut later = neighbours(database).1.iter().map(|version| database.engine.family(version));
    let family = later.find(|family| !database.families.contains(family))?;
    database.families.insert(family);
    Some(())
}

pub(super) fn drop_old_groups(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(|it| it.families.len() > 1)?;
    database.families = [database.engine.family(database.version())].into();
    Some(())
}
