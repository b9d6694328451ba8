//! The declared settings of the source and of a replica, as they compare with the live ones.

use super::Context;
use super::engine::POSTGRESQL;
use super::properties::ZONE;
use super::settings::BACKUPS;
use super::storage::{self, Volume};
use crate::kinds::rds::properties::{MEMBER_GROUP, OPTION_GROUP, SIZE};
use crate::kinds::rds::roster::declaration_in;
use crate::kinds::rds::{DeclaredMember, Live, encryption, is_custom_group};
use crate::model::{Settings, Unanswered, path};
use crate::planning::{Draft, Mode};

pub(super) fn of_source(context: &Context<'_>, live: &Live, draft: &mut Draft) -> Result<Settings, Unanswered> {
    let (mut wanted, settings) = (context.spec.settings.clone(), &live.database.settings);
    encryption::settle(context, live, &mut wanted, draft)?;
    if wanted.text("DBName").zip(settings.text("DBName")).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b)) {
        wanted.copy_from(settings, "DBName");
    }
    settle(context, &Volume { path: "", previous: &context.previous.settings, live: settings }, &mut wanted, draft);
    // Green is built with the new volume, and blue's might not take the same type, speed or ceiling.
    if context.mode != Mode::Claim && storage::size_for_green(context, live).is_some() {
        storage::ALL.into_iter().for_each(|key| wanted.copy_from(settings, key));
    }
    Ok(wanted)
}

pub(super) fn of_replica(
    context: &Context<'_>,
    live: Option<&Live>,
    declared: &DeclaredMember<'_>,
    draft: &mut Draft,
) -> Settings {
    let mut wanted = declared.settings.clone();
    let Some(replica) = live.and_then(|live| live.members.iter().find(|it| it.id == declared.id)) else {
        return wanted;
    };
    let previous = declaration_in(context.previous, context.name, &declared.id).map(|it| it.settings.clone());
    let volume = Volume { path: &declared.path, previous: &previous.unwrap_or_default(), live: &replica.settings };
    follow_source(context, &replica.settings, &mut wanted);
    settle(context, &volume, &mut wanted, draft);
    wanted
}

/// A replica starts with its source's size and groups. Unless it declares its own, it follows an edit to those.
fn follow_source(context: &Context<'_>, live: &Settings, wanted: &mut Settings) {
    let (source, earlier) = (&context.spec.settings, &context.previous.settings);
    let is_edited = |key| context.mode != Mode::Create && source.get(key) != earlier.get(key);
    // RDS grows no source beyond its replicas.
    if let [Some(floor), Some(size)] = [source, live].map(|it| it.integer::<i32>(SIZE))
        && context.mode == Mode::Update
        && is_edited(SIZE)
        && floor > size
        && !wanted.has(SIZE)
    {
        wanted.insert(SIZE, floor.max(storage::next_size(size)));
    }
    // A major upgrade of PostgreSQL leaves each replica on a group of RDS's making.
    let may_be_regrouped = context.engine() == POSTGRESQL && is_edited("EngineVersion");
    for key in [MEMBER_GROUP, OPTION_GROUP].into_iter().filter(|key| is_edited(key) && source.has(key)) {
        let had_the_sources = live.get(key) == earlier.get(key) || !earlier.has(key) && is_default(live, key);
        if !wanted.has(key) && (had_the_sources || (may_be_regrouped && key == MEMBER_GROUP)) {
            wanted.copy_from(source, key);
        }
    }
}

fn is_default(live: &Settings, key: &str) -> bool {
    live.text(key).is_none_or(|group| !is_custom_group(group))
}

/// What holds for any instance.
fn settle(context: &Context<'_>, volume: &Volume<'_>, wanted: &mut Settings, draft: &mut Draft) {
    let Volume { path, previous, live } = *volume;
    volume.settle(context, wanted, draft);
    let may_have_moved = context.mode != Mode::Claim || live.is_on("MultiAZ");
    if wanted.has(ZONE) && wanted.get(ZONE) == previous.get(ZONE) && may_have_moved {
        wanted.copy_from(live, ZONE);
    }
    if let Some(days) = live.integer::<u8>(BACKUPS).filter(|days| *days > 0)
        && context.mode == Mode::Rollback
        && wanted.integer(BACKUPS) == Some(0)
    {
        draft.not_undone(format!("{} stays {days}, since 0 would delete the backups.", path::join(path, BACKUPS)));
        wanted.copy_from(live, BACKUPS);
    }
}
