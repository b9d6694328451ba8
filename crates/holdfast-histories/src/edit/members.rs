//! Edits to `Instances`.

use serde_json::Value;

use super::{Editor, invent};
use crate::blueprint::Database;

fn count(database: &Database) -> usize {
    database.properties["Instances"].as_array().map_or(0, Vec::len)
}

fn newcomer(members: &[Value]) -> Option<Value> {
    ["a", "b", "c", "d"].into_iter().find(|name| members.iter().all(|it| it["Name"] != *name)).map(invent::member)
}

pub(super) fn add(editor: &mut Editor<'_>) -> Option<()> {
    let members = editor.choose(|it| count(it) > 0)?.0.members()?;
    members.push(newcomer(members)?);
    Some(())
}

pub(super) fn remove(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| count(it) > 1)?;
    let index = dice.number(0..=count(database) - 1);
    database.members()?.remove(index);
    Some(())
}

pub(super) fn replace(editor: &mut Editor<'_>) -> Option<()> {
    let members = editor.choose(|it| count(it) > 0)?.0.members()?;
    members[0] = newcomer(members)?;
    Some(())
}

/// The old engines lack `db.r7g`.
pub(super) fn resize(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| count(it) > 0)?;
    let class = dice.one_of(["db.r6g.xlarge", "db.r6g.2xlarge", "db.r7g.large"]);
    database.members()?.iter_mut().for_each(|member| member["DBInstanceClass"] = class.into());
    Some(())
}

pub(super) fn drop_all(editor: &mut Editor<'_>) -> Option<()> {
    editor.choose(|it| count(it) > 0)?.0.unset("Instances").map(drop)
}
