//! Edits by which a database enters a template, changes hands, or leaves.

use holdfast_sim::Status;

use super::{Desk, invent};
use crate::blueprint::{Database, Manager, Removal};
use crate::outsider;

pub(super) fn add(desk: &mut Desk<'_>) -> Option<()> {
    desk.blueprint.databases.push(invent::database(desk.dice));
    Some(())
}

pub(super) fn add_native(desk: &mut Desk<'_>) -> Option<()> {
    let manager = Manager::CloudFormation(Removal::Default);
    desk.blueprint.databases.push(Database { manager, ..invent::plain_database(desk.dice) });
    Some(())
}

/// Sometimes the author forgets to retain the native resource.
pub(super) fn adopt_native(desk: &mut Desk<'_>) -> Option<()> {
    let databases = &desk.blueprint.databases;
    let is_alone = |native: &Database| databases.iter().filter(|it| it.name() == native.name()).count() == 1;
    let is_ready = |it: &Database| !it.is_holdfasts() && is_alone(it) && desk.physical_id(it).is_some();
    let index = databases.iter().position(is_ready)?;
    let native = &mut desk.blueprint.databases[index];
    native.manager = Manager::CloudFormation(if desk.dice.percent(85) { Removal::Retain } else { Removal::Default });
    let logical_id = format!("{}Twin", native.logical_id);
    let twin = Database { logical_id, manager: Manager::Holdfast, ..native.clone() };
    adopt(desk, twin)
}

pub(super) fn finish_adoption(desk: &mut Desk<'_>) -> Option<()> {
    let is_adopted = |it: &Database| it.text("Adopt").is_some() && desk.physical_id(it).is_some();
    let index = desk.blueprint.databases.iter().position(is_adopted)?;
    let twin = &mut desk.blueprint.databases[index];
    twin.unset("Adopt");
    let name = twin.name().map(str::to_owned);
    desk.blueprint.databases.retain(|it| it.is_holdfasts() || it.name() != name.as_deref());
    Some(())
}

pub(super) fn adopt_foreign(desk: &mut Desk<'_>) -> Option<()> {
    let database = foreign(desk)?;
    adopt(desk, database)
}

pub(super) fn collide(desk: &mut Desk<'_>) -> Option<()> {
    let mut database = foreign(desk)?;
    database.set("OnDelete", "Delete");
    desk.blueprint.databases.push(database);
    Some(())
}

/// Its owner may be alive, in this stack or the other, or long gone.
pub(super) fn adopt_known(desk: &mut Desk<'_>) -> Option<()> {
    let known = desk.dice.pick(desk.known.iter().filter(|it| it.is_holdfasts() && it.name().is_some()))?;
    let id = format!("Db{}", desk.dice.word());
    let mut database = Database { logical_id: id.clone(), stem: id, key: None, uses_groups: false, ..known.clone() };
    database.families.clear();
    adopt(desk, database)
}

pub(super) fn bring_back(desk: &mut Desk<'_>) -> Option<()> {
    let has_left = |known: &&Database| desk.blueprint.databases.iter().all(|it| it.stem != known.stem);
    let database = desk.dice.pick(desk.known.iter().filter(|it| it.is_holdfasts()).filter(has_left))?;
    desk.blueprint.databases.push(database.clone());
    Some(())
}

pub(super) fn restore(desk: &mut Desk<'_>) -> Option<()> {
    let cloud = desk.simulation.cloud();
    let snapshot = desk.dice.pick(cloud.account.rds.snapshots().filter(|it| it.status == Status::AVAILABLE))?;
    let is_of_the_engine = |it: &Database| it.text("Engine") == Some(snapshot.of.version.engine.name());
    let mut database = std::iter::repeat_with(|| invent::plain_database(desk.dice)).find(is_of_the_engine)?;
    database.set("SnapshotIdentifier", snapshot.id.as_str());
    database.set_version(snapshot.of.version.name());
    database.unset("MasterUsername");
    desk.blueprint.databases.push(database);
    Some(())
}

pub(super) fn remove(desk: &mut Desk<'_>) -> Option<()> {
    let id = desk.choose(|_| true)?.0.logical_id.clone();
    desk.blueprint.databases.retain(|it| it.logical_id != id);
    Some(())
}

pub(super) fn rename_and_adopt(desk: &mut Desk<'_>) -> Option<()> {
    let mut database = desk.choose(|_| true)?.0.clone();
    database.set(database.engine.name_property(), desk.physical_id(&database)?);
    desk.blueprint.databases.retain(|it| it.logical_id != database.logical_id);
    database.logical_id = format!("Db{}", desk.dice.word());
    adopt(desk, database)
}

fn adopt(desk: &mut Desk<'_>, mut database: Database) -> Option<()> {
    database.set("Adopt", "true");
    desk.blueprint.databases.push(database);
    Some(())
}

fn foreign(desk: &mut Desk<'_>) -> Option<Database> {
    let database = invent::plain_database(desk.dice);
    outsider::create(desk.simulation, &database)?;
    Some(database)
}
