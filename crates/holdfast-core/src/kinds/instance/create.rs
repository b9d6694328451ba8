//! A new instance: empty, or restored. Whatever the call cannot carry follows as a change.

use super::converge::declared_source;
use super::properties::ZONE;
use super::settings::set_on_source;
use super::{Action, Context, Instance, Start, attributes, replicas, storage};
use crate::kinds::rds::create::{self, Stops};
use crate::kinds::rds::groups::{Families, properties_of};
use crate::kinds::rds::passwords::{MANAGED, SECRET};
use crate::kinds::rds::properties::SIZE;
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::{SourceId, classes, passwords};
use crate::model::{Refusal, Settings, Unanswered, path};
use crate::planning::Draft;
use crate::planning::ownership::{Origin, tags_for};
use crate::properties::Difference;

const SNAPSHOT: &str = "DBSnapshotIdentifier";
const RESOURCE_ID: &str = "SourceDbiResourceId";

pub(super) fn plan(context: &Context<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
    let mut settings =
        context.spec.settings.resolved(context.facts, draft)?.without_idle(&context.spec.resource_type.properties);
    passwords::vet(context, &settings, draft);
    attributes::refuse_overflow(context, draft);
    vet_zone("", &settings, draft);
    let backups = settings.text(RESOURCE_ID).or(settings.text("SourceDBInstanceAutomatedBackupsArn"));
    let start = match (settings.text(SNAPSHOT), backups) {
        (Some(snapshot), _) => Start::Snapshot(snapshot.into()),
        (None, Some(backups)) => Start::PointInTime(backups.into()),
        (None, None) => Start::Empty,
    };
    let stops = match &start {
        Start::Empty => check_empty(context, &mut settings, draft)?,
        _ => check_restore(context, &start, &mut settings, draft)?,
    };
    storage::vet("", &settings, &Settings::new()).into_iter().for_each(|refusal| draft.refuse(refusal));

    let roster = Roster::of_new_database(context, draft)?;
    Families { context, version: stops.last.as_ref() }.vet_all(&roster, draft)?;
    if let Some(version) = stops.exact_last(context)? {
        for declared in [&declared_source(context)].into_iter().chain(&roster.additions) {
            classes::vet(context, declared, &[version], draft)?;
        }
    }
    // A group of a later family is attached by the upgrade that gets there.
    let at_first = Families { context, version: stops.first.as_ref() };
    for (level, key) in properties_of::<Instance>("") {
        let is_unsure = start != Start::Empty && stops.first.is_none();
        if settings
            .text(key)
            .map_or(Ok(false), |group| at_first.suits(level, group).map(|suits| is_unsure || !suits))?
        {
            settings.remove(key);
        }
    }
    let has_interim_password = !roster.additions.is_empty() && settings.is_on(MANAGED);
    if has_interim_password {
        // RDS builds no replica of a source whose password it manages, so that is turned on after the replicas.
        settings.remove(MANAGED);
        settings.remove(SECRET);
    }
    let (instance, tags) =
        (context.name.into(), tags_for(context.request, context.name, Origin::Created, &context.spec.tags()));
    draft.act(Action::Create {
        instance,
        start,
        version: stops.first,
        settings: settings.clone(),
        has_interim_password,
        tags,
    });
    roster.additions.iter().for_each(|declared| replicas::add(context, declared, (&settings, None), draft));
    if has_interim_password {
        set_on_source(context, vec![Difference::new(MANAGED, None, true)], draft);
    }
    Ok(())
}

/// For a new source or replica. One that exists may turn `MultiAZ` on and keep its declared zone.
pub(super) fn vet_zone(parent: &str, settings: &Settings, draft: &mut Draft) {
    if settings.is_on("MultiAZ") && settings.has(ZONE) {
        let refusal = Refusal::of(&path::join(parent, ZONE), "cannot be chosen with MultiAZ", "Remove it.");
        draft.refuse(refusal.decided_by(["MultiAZ"]));
    }
}

fn check_empty(context: &Context<'_>, settings: &mut Settings, draft: &mut Draft) -> Result<Stops, Unanswered> {
    if !context.spec.has_origin() {
        create::require_credentials(context, draft);
        if !settings.has(SIZE) {
            draft.refuse(Refusal::of(SIZE, "is required for a new instance", ""));
        }
        if settings.text("RestoreTime").is_some() || settings.is_on("UseLatestRestorableTime") {
            draft.refuse(Refusal::of(RESOURCE_ID, "is required for a restore to a point in time", ""));
        }
    }
    storage::drop_defaults(settings, settings.integer(SIZE));
    create::stops_of_empty(context, draft)
}

fn check_restore(
    context: &Context<'_>,
    start: &Start,
    settings: &mut Settings,
    draft: &mut Draft,
) -> Result<Stops, Unanswered> {
    let id = match start {
        Start::Snapshot(snapshot) => Some(SourceId::InstanceSnapshot(snapshot.clone())),
        _ => settings.text(RESOURCE_ID).map(|id| SourceId::Instance(id.into())),
    };
    let facts = context.kind_facts;
    let source = id.as_ref().map(|id| facts.sources.ask(id)).transpose()?.and_then(Option::as_ref);
    let size = id.as_ref().filter(|_| source.is_some()).map(|id| facts.sizes.ask(id)).transpose()?.copied().flatten();
    fit_volume(settings, size);
    match (&id, source) {
        (Some(id), Some(source)) => {
            create::check_inherited(source, settings, draft);
            if matches!(start, Start::Snapshot(_)) {
                create::wait_for_snapshot(id.name(), source, draft);
            }
            create::stops_of_copy(context, (id.name(), source), false, draft)
        }
        (Some(SourceId::InstanceSnapshot(name)), None) => {
            draft.refuse(create::missing_source(SNAPSHOT, name));
            Ok(Stops::default())
        }
        // Automated backups outlive their instance, so only AWS can judge these.
        _ => Ok(Stops::from_unknown_source(context.spec.version())),
    }
}

/// A copy has at least the size of its source. If that is not known, the whole volume follows as a change.
fn fit_volume(settings: &mut Settings, source_size: Option<i32>) {
    let Some(source_size) = source_size else {
        return storage::ALL.into_iter().for_each(|key| drop(settings.remove(key)));
    };
    let larger = settings.integer::<i32>(SIZE).filter(|size| *size > source_size);
    let size = larger.map_or(source_size, |size| size.max(storage::next_size(source_size)));
    storage::drop_defaults(settings, Some(size));
    settings.insert(SIZE, size);
}
