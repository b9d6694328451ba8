//! Edits to `Instances` and `Replicas`.

use serde_json::Value;

use super::{Editor, invent};
use crate::blueprint::Database;

fn has_members(database: &Database) -> bool {
    !database.members().is_empty()
}

fn newcomer(members: &[Value]) -> Option<Value> {
    ["a", "b", "c", "d"].into_iter().find(|name| members.iter().all(|it| it["Name"] != *name)).map(invent::member)
}

pub(super) fn add(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(|it| has_members(it) || it.engine.is_standalone())?;
    let members = database.members();
    database.set_members([members, &[newcomer(members)?]].concat());
    Some(())
}

/// A cluster keeps one member.
pub(super) fn remove(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(|it| it.members().len() > usize::from(it.engine.is_aurora()))?;
    let mut members = database.members().to_vec();
    members.remove(dice.number(0..=members.len() - 1));
    database.set_members(members);
    Some(())
}

pub(super) fn replace(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(has_members)?;
    let members = database.members();
    database.set_members([&[newcomer(members)?], &members[1..]].concat());
    Some(())
}

pub(super) fn resize(editor: &mut Editor<'_>) -> Option<()> {
    let (database, dice) = editor.choose(has_members)?;
    let (class, mut members) = (invent::other_class(dice), database.members().to_vec());
    members.iter_mut().for_each(|member| member["DBInstanceClass"] = class.into());
    database.set_members(members);
    Some(())
}

pub(super) fn drop_all(editor: &mut Editor<'_>) -> Option<()> {
    let (database, _) = editor.choose(has_members)?;
    database.unset(database.engine.members_property()).map(drop)
}
