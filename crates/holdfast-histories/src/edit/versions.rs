//! Edits that move a version forward.

use super::Editor;
use crate::blueprint::Database;
use crate::dice::Dice;

/// The engine's versions before and after the declared one.
pub(super) fn neighbours(database: &Database) -> (&'static [&'static str], &'static [&'static str]) {
    let versions = database.engine.versions();
    let index = versions.iter().rposition(|version| version.starts_with(database.version()));
    index.map_or((&[], &[]), |index| (&versions[..index], &versions[index + 1..]))
}

pub(super) fn can_rise(database: &Database) -> bool {
    !neighbours(database).1.is_empty()
}

pub(super) fn raise(database: &mut Database, dice: &mut Dice, most_steps: usize) -> Option<()> {
    let version = *dice.pick(neighbours(database).1.iter().take(most_steps))?;
    let may_be_short = database.engine.is_postgresql() && dice.percent(15);
    database.set_version(version.split_once('.').filter(|_| may_be_short).map_or(version, |(major, _)| major));
    database.set("AllowMajorVersionUpgrade", "true");
    Some(())
}

pub(super) fn upgrade(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(can_rise)?;
    raise(database, dice, 3)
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
