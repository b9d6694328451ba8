//! Edits that add a database to a template, adopt one, or remove one.

use holdfast_sim::Status;

use super::{Editor, invent};
use crate::blueprint::{Database, Manager, Removal};
use crate::outsider;

pub(super) fn add(editor: &mut Editor<'_>) -> Option<()> {
    editor.blueprint.databases.push(invent::database(editor.dice));
    Some(())
}

pub(super) fn add_native(editor: &mut Editor<'_>) -> Option<()> {
    let manager = Manager::CloudFormation(Removal::Default);
    editor.blueprint.databases.push(Database { manager, ..invent::plain_database(editor.dice) });
    Some(())
}

/// Sometimes the author forgets to retain the native resource.
pub(super) fn adopt_native(editor: &mut Editor<'_>) -> Option<()> {
    let databases = &editor.blueprint.databases;
    let is_alone = |native: &Database| databases.iter().filter(|it| it.name() == native.name()).count() == 1;
    let is_ready = |it: &Database| !it.is_holdfasts() && is_alone(it) && editor.physical_id(it).is_some();
    let index = databases.iter().position(is_ready)?;
    let native = &mut editor.blueprint.databases[index];
    native.manager = Manager::CloudFormation(if editor.dice.percent(85) { Removal::Retain } else { Removal::Default });
    let logical_id = format!("{}Twin", native.logical_id);
    let twin = Database { logical_id, manager: Manager::Holdfast, ..native.clone() };
    adopt(editor, twin)
}

pub(super) fn finish_adoption(editor: &mut Editor<'_>) -> Option<()> {
    let is_adopted = |it: &Database| it.text("Adopt").is_some() && editor.physical_id(it).is_some();
    let index = editor.blueprint.databases.iter().position(is_adopted)?;
    let twin = &mut editor.blueprint.databases[index];
    twin.unset("Adopt");
    let name = twin.name().map(str::to_owned);
    editor.blueprint.databases.retain(|it| it.is_holdfasts() || it.name() != name.as_deref());
    Some(())
}

pub(super) fn adopt_foreign(editor: &mut Editor<'_>) -> Option<()> {
    let database = foreign(editor)?;
    adopt(editor, database)
}

pub(super) fn collide(editor: &mut Editor<'_>) -> Option<()> {
    let mut database = foreign(editor)?;
    database.set("OnDelete", "Delete");
    editor.blueprint.databases.push(database);
    Some(())
}

/// Adopts a database that some stack has declared. That resource may still exist, in either stack, or be long gone.
pub(super) fn adopt_known(editor: &mut Editor<'_>) -> Option<()> {
    let known = editor.dice.pick(editor.known.iter().filter(|it| it.is_holdfasts() && it.name().is_some()))?;
    let id = format!("Db{}", editor.dice.word());
    let mut database = Database { logical_id: id.clone(), stem: id, key: None, uses_groups: false, ..known.clone() };
    database.families.clear();
    adopt(editor, database)
}

pub(super) fn bring_back(editor: &mut Editor<'_>) -> Option<()> {
    let has_left = |known: &&Database| editor.blueprint.databases.iter().all(|it| it.stem != known.stem);
    let database = editor.dice.pick(editor.known.iter().filter(|it| it.is_holdfasts()).filter(has_left))?;
    editor.blueprint.databases.push(database.clone());
    Some(())
}

pub(super) fn restore(editor: &mut Editor<'_>) -> Option<()> {
    let cloud = editor.simulation.cloud();
    let snapshot = editor.dice.pick(cloud.account.rds.snapshots().filter(|it| it.status == Status::AVAILABLE))?;
    let is_of_the_engine = |it: &Database| it.text("Engine") == Some(snapshot.of.version.engine.name());
    let mut database = std::iter::repeat_with(|| invent::plain_database(editor.dice)).find(is_of_the_engine)?;
    database.set("SnapshotIdentifier", snapshot.id.as_str());
    database.set_version(snapshot.of.version.name());
    database.unset("MasterUsername");
    editor.blueprint.databases.push(database);
    Some(())
}

pub(super) fn remove(editor: &mut Editor<'_>) -> Option<()> {
    let id = editor.choose(|_| true)?.0.logical_id.clone();
    editor.blueprint.databases.retain(|it| it.logical_id != id);
    Some(())
}

pub(super) fn rename_and_adopt(editor: &mut Editor<'_>) -> Option<()> {
    let mut database = editor.choose(|_| true)?.0.clone();
    database.set(database.engine.name_property(), editor.physical_id(&database)?);
    editor.blueprint.databases.retain(|it| it.logical_id != database.logical_id);
    database.logical_id = format!("Db{}", editor.dice.word());
    adopt(editor, database)
}

fn adopt(editor: &mut Editor<'_>, mut database: Database) -> Option<()> {
    database.set("Adopt", "true");
    editor.blueprint.databases.push(database);
    Some(())
}

fn foreign(editor: &mut Editor<'_>) -> Option<Database> {
    let database = invent::plain_database(editor.dice);
    outsider::create(editor.simulation, &database)?;
    Some(database)
}
