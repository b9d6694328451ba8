//! Edits to an instance's volume and its backups.

use super::Editor;
use crate::blueprint::Database;

/// The smallest step is less than RDS takes.
pub(super) fn grow(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.size().is_some())?;
    let percent = dice.one_of([105, 110, 125, 150]);
    database.set("AllocatedStorage", (database.size()? * percent).div_ceil(100).to_string());
    Some(())
}

pub(super) fn shrink(database: &mut Database) -> Option<()> {
    database.set("AllocatedStorage", (database.size()? * 3 / 4).to_string());
    Some(())
}

pub(super) fn change_type(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.size().is_some())?;
    let (kind, iops) = dice.one_of([("gp2", None), ("gp3", None), ("gp3", Some("3000")), ("io1", Some("3000"))]);
    database.set("StorageType", kind);
    database.unset("Iops");
    iops.into_iter().for_each(|iops| database.set("Iops", iops));
    Some(())
}

/// A ceiling of 0, or of the volume's size, turns autoscaling off.
pub(super) fn change_ceiling(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.size().is_some())?;
    database.set("MaxAllocatedStorage", (database.size()? * dice.one_of([0, 1, 2, 4])).to_string());
    Some(())
}

/// Usually the replicas go too, since they need the backups.
pub(super) fn turn_backups_off(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.engine.is_standalone())?;
    database.set("BackupRetentionPeriod", "0");
    if dice.percent(80) {
        database.set_members(Vec::new());
    }
    Some(())
}
