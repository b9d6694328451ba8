//! Edits that add a database to a template, adopt one, or remove one.

use holdfast_sim::{Status, Version};

use super::{Editor, invent};
use crate::blueprint::{Database, Manager, Removal};
use crate::dice::Dice;
use crate::engine::Engine;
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
    database.former_keys.clear();
    database.blue = None;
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
    let mut database = copy_on(&snapshot.of.version, editor.dice)?;
    database.set("SnapshotIdentifier", snapshot.id.as_str());
    editor.blueprint.databases.push(database);
    Some(())
}

/// From a snapshot, or from the backups of an instance.
pub(super) fn restore_instance(editor: &mut Editor<'_>) -> Option<()> {
    let cloud = editor.simulation.cloud();
    let snapshots = cloud.account.rds.instance_snapshots().filter(|it| it.status == Status::AVAILABLE);
    let running = cloud.account.rds.standalones().filter(|it| it.instance.is_idle() && it.backups_since.is_some());
    let sources = snapshots.map(|it| (&it.of, Some(&it.id))).chain(running.map(|it| (it, None)));
    let (source, snapshot) = editor.dice.pick(sources)?;
    let mut database = copy_on(&source.version, editor.dice)?;
    if let Some(snapshot) = snapshot {
        database.set("DBSnapshotIdentifier", snapshot.as_str());
    } else {
        database.set("SourceDbiResourceId", source.instance.resource_id.as_str());
        database.set("UseLatestRestorableTime", "true");
    }
    editor.blueprint.databases.push(database);
    Some(())
}

fn copy_on(version: &Version, dice: &mut Dice) -> Option<Database> {
    let engine = Engine::OF_RDS.into_iter().find(|engine| engine.name() == version.engine.name())?;
    let mut database = invent::plain_database_of(engine, dice);
    database.set_version(version.name());
    database.unset("MasterUsername");
    Some(database)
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
