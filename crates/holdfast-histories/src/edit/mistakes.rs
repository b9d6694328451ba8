//! Edits that would cost data, or publish a secret, if they were carried out.

use serde_json::json;

use super::versions::{can_rise, neighbours};
use super::{Editor, greens, invent, storage};
use crate::blueprint::Removal;

pub(super) fn rename(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.text("Adopt").is_none())?;
    database.logical_id = format!("Db{}", dice.word());
    Some(())
}

pub(super) fn change_name(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    database.set(database.engine.name_property(), format!("db-{}", dice.word()));
    Some(())
}

pub(super) fn change_master_user(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(|it| it.text("MasterUsername").is_some())?.0.set("MasterUsername", "root");
    Some(())
}

pub(super) fn downgrade(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    database.set_version(dice.pick(neighbours(database).0)?);
    Some(())
}

pub(super) fn upgrade_without_consent(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(can_rise)?;
    database.set_version(neighbours(database).1.last()?);
    database.unset("AllowMajorVersionUpgrade");
    Some(())
}

pub(super) fn misspell(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(|_| true)?.0.set("EngineVersoin", "1");
    Some(())
}

pub(super) fn put_secret_in_tag(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(|_| true)?.0.set("Tags", json!([{ "Key": "password", "Value": invent::secret_reference() }]));
    Some(())
}

pub(super) fn expose_key(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(|it| it.key == Some(Removal::Retain))?.0.key = Some(Removal::Default);
    Some(())
}

pub(super) fn drop_key(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(|it| it.key.is_some())?.0.key = None;
    Some(())
}

pub(super) fn encrypt_in_place(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(|it| it.engine.is_rds() && !greens::is_encrypted(it))?;
    database.key = Some(Removal::Retain);
    database.unset("UpgradeStrategy");
    database.unset("Switchover");
    Some(())
}

pub(super) fn shrink_in_place(editor: &mut Editor<'_>) -> Option<()> {
    storage::shrink(editor.choose(|it| it.size().is_some() && it.text("UpgradeStrategy").is_none())?.0)
}
