//! Edits that say when work is done: in the maintenance window, or now, by a token.

use std::time::Duration;

use holdfast_sim::Service;
use serde_json::json;

use super::Editor;
use super::versions::{can_rise, raise};
use crate::blueprint::Database;
use crate::dice::Dice;
use crate::faults::MOST_STALE;
use crate::window::Window;

/// The window is open, opens soon, or opens after any deadline.
fn set_window(database: &mut Database, dice: &mut Dice, now: Duration) {
    let opens = now + Duration::from_mins(dice.one_of([0, 3, 3, 7, 15, 600]));
    database.set("Interruptions", "MaintenanceWindow");
    database.set("PreferredMaintenanceWindow", Window::opening_at(opens).to_string());
}

pub(super) fn keep_to_window(editor: &mut Editor<'_>) -> Option<()> {
    let now = editor.simulation.cloud().elapsed();
    let (database, dice) = editor.choose(|it| it.engine.is_rds())?;
    set_window(database, dice, now);
    Some(())
}

pub(super) fn upgrade_in_window(editor: &mut Editor<'_>) -> Option<()> {
    let now = editor.simulation.cloud().elapsed();
    let (database, dice) = editor.choose(|it| it.engine.is_rds() && can_rise(it))?;
    set_window(database, dice, now);
    raise(database, dice, 2)
}

pub(super) fn reboot(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.uses_groups)?;
    database.static_parameter = Some(dice.number(100..=999));
    database.set("RebootToken", dice.word());
    Some(())
}

/// Chance alone seldom makes an edit meet a change that somebody has queued on the same database.
pub(super) fn change_beside_a_queued_change(editor: &mut Editor<'_>) -> Option<()> {
    let idle: Vec<_> = {
        let cloud = editor.simulation.cloud();
        cloud.account.rds.standalones().filter(|it| it.instance.is_idle()).map(|it| it.instance.id.clone()).collect()
    };
    let (database, dice) = editor.choose(|it| idle.iter().any(|id| it.name() == Some(id)))?;
    let resize = json!({ "DBInstanceIdentifier": database.name()?, "DBInstanceClass": "db.r6g.4xlarge" });
    database.set("BackupRetentionPeriod", dice.number(2..=30).to_string());
    // If AWS refuses, the edit is an ordinary one.
    let _ = editor.simulation.cloud().call(Service::Rds, "ModifyDBInstance", resize);
    editor.simulation.wait(Duration::from_secs(MOST_STALE + 1));
    Some(())
}

pub(super) fn repair(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    database.set("RepairToken", dice.word());
    Some(())
}
