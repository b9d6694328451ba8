//! Edits that leave the version and the members alone.

use serde_json::json;

use super::{Editor, invent};
use crate::blueprint::Database;

pub(super) fn change(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    match database.engine.is_rds() {
        true if database.engine.is_standalone() && dice.percent(25) => {
            database.set("MultiAZ", (database.text("MultiAZ") != Some("true")).to_string());
        }
        true if dice.percent(25) => database.set("CopyTagsToSnapshot", dice.one_of(["true", "false"])),
        true => database.set("BackupRetentionPeriod", dice.number(2..=30).to_string()),
        false => database.set("EBSOptions", invent::volume(dice.number(11..=99))),
    }
    Some(())
}

pub(super) fn resize(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.engine.is_standalone())?;
    database.set("DBInstanceClass", invent::other_class(dice));
    Some(())
}

pub(super) fn drop_one(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    database.unset(dice.one_of(["BackupRetentionPeriod", "CopyTagsToSnapshot", "EBSOptions", "Tags"])).map(drop)
}

pub(super) fn retag(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    database.set("Tags", json!([{ "Key": dice.one_of(["team", "cost-centre"]), "Value": dice.word() }]));
    Some(())
}

pub(super) fn change_password(editor: &mut Editor<'_>) -> Option<()> {
    const OF_A_DOMAIN: &str = "/AdvancedSecurityOptions/MasterUserOptions/MasterUserPassword";
    let (database, dice) = editor.choose(|it| it.engine.is_rds() || it.properties.pointer(OF_A_DOMAIN).is_some())?;
    if let Some(password) = database.properties.pointer_mut(OF_A_DOMAIN) {
        *password = invent::password(dice).into();
    } else if database.unset("ManageMasterUserPassword").is_some() || dice.percent(80) {
        database.set("MasterUserPassword", invent::password(dice));
    } else {
        database.unset("MasterUserPassword");
        database.set("ManageMasterUserPassword", "true");
    }
    Some(())
}

pub(super) fn change_on_delete(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    if database.unset("OnDelete").is_none() || dice.percent(50) {
        database.set("OnDelete", invent::on_delete(dice, database.engine));
    }
    Some(())
}

pub(super) fn switch_protection(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(|it| it.engine.is_rds())?;
    database.set("DeletionProtection", (database.text("DeletionProtection") != Some("true")).to_string());
    Some(())
}

pub(super) fn encrypt_traffic(editor: &mut Editor<'_>) -> Option<()> {
    const SWITCH: &str = "NodeToNodeEncryptionOptions";
    let is_open = |it: &Database| !it.engine.is_rds() && it.properties[SWITCH].is_null();
    editor.choose(is_open)?.0.set(SWITCH, json!({ "Enabled": "true" }));
    Some(())
}

pub(super) fn attach_groups(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(|it| it.engine.is_rds() && !it.uses_groups)?;
    database.uses_groups = true;
    database.families.insert(database.engine.family(database.version()));
    Some(())
}

pub(super) fn change_relays(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|_| true)?;
    database.relays = (database.relays + dice.number(1..=2)) % 3;
    Some(())
}
