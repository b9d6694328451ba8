//! Manual snapshots, of any kind of database.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::database::{Database, Serial};
use super::errors::{identifier, not_found};
use super::fields::{self, Fields};
use super::listing::{filter_allows, listing};
use super::{Rds, Status};
use crate::api::{Answer, ApiError, Input, Tags, arn, tags, time};
use crate::cloud::{Account, Cloud};

/// The parameter that names a final snapshot, and the limit on that name.
pub(super) const FINAL: &str = "FinalDBSnapshotIdentifier";
const LONGEST_FINAL: usize = 255;

/// A manual snapshot of a database of kind `D`.
#[derive(Clone, Debug)]
pub struct Snapshot<D> {
    pub id: String,
    pub status: Status,
    pub tags: Tags,
    pub created: SystemTime,
    /// The database as it was.
    pub of: D,
}

/// The names and error codes that RDS uses for the snapshots of one kind of database.
pub(super) struct SnapshotNames {
    /// As in the names of actions and fields.
    pub noun: &'static str,
    pub arn_type: &'static str,
    pub longest_id: usize,
    /// The parameters that name the source, by its identifier and by its resource id.
    pub source_id: &'static str,
    pub source_resource_id: &'static str,
    /// The filters by the source and by the snapshot.
    pub source_filters: &'static [&'static str],
    pub snapshot_filter: &'static str,
    pub not_found: &'static str,
    pub already_exists: &'static str,
    pub invalid_state: &'static str,
    pub backup_quota: &'static str,
}

/// A kind of database that has snapshots.
pub(super) trait SnapshotSource: Database + Clone + 'static {
    const NAMES: SnapshotNames;

    fn get(rds: &Rds, serial: Serial) -> Option<&Self>;
    fn find<'a>(rds: &'a Rds, name: &str) -> Result<&'a Self, ApiError>;
    /// By identifier.
    fn snapshots(rds: &Rds) -> &BTreeMap<String, Snapshot<Self>>;
    fn snapshots_mut(rds: &mut Rds) -> &mut BTreeMap<String, Snapshot<Self>>;
    /// The fields that only the snapshots of this kind show.
    fn shown_by_snapshots(&self) -> Fields;
}

fn id_parameter<D: SnapshotSource>() -> String {
    format!("{}Identifier", D::NAMES.noun)
}

pub(super) fn arn_of<D: SnapshotSource>(snapshot: &Snapshot<D>) -> String {
    arn::rds(D::NAMES.arn_type, &snapshot.id)
}

fn is_named<D: SnapshotSource>(snapshot: &Snapshot<D>, name: &str) -> bool {
    snapshot.id.eq_ignore_ascii_case(name) || arn_of(snapshot) == name
}

fn show<D: SnapshotSource>(snapshot: &Snapshot<D>) -> Value {
    let (names, source) = (D::NAMES, &snapshot.of);
    let mut shown = source.shown_by_snapshots();
    shown.extend(fields::from_json(json!({
        names.source_id: source.id(),
        names.source_resource_id: source.resource_id(),
        format!("{}Arn", names.noun): arn_of(snapshot),
        id_parameter::<D>(): snapshot.id,
        "Engine": source.version().engine.name(),
        "EngineVersion": source.version().name(),
        "KmsKeyId": source.field("KmsKeyId"),
        "MasterUsername": source.field("MasterUsername"),
        "PercentProgress": if snapshot.status == Status::AVAILABLE { 100 } else { 0 },
        "SnapshotCreateTime": time::iso(snapshot.created),
        "SnapshotType": "manual",
        "Status": snapshot.status.0,
        "TagList": tags::show(&snapshot.tags),
    })));
    shown.into()
}

pub(super) fn find<'a, D: SnapshotSource>(rds: &'a Rds, name: &str) -> Result<&'a Snapshot<D>, ApiError> {
    let found = D::snapshots(rds).values().find(|snapshot| is_named(snapshot, name));
    found.ok_or_else(|| not_found(D::NAMES.not_found, D::NAMES.noun, name))
}

/// Fails if the identifier is taken, or the quota is used up.
pub(super) fn check_room<D: SnapshotSource>(rds: &Rds, id: &str) -> Result<(), ApiError> {
    if D::snapshots(rds).contains_key(id) {
        return Err(ApiError::new(D::NAMES.already_exists, format!("A snapshot {id} already exists.")));
    }
    let quota = rds.quotas.manual_snapshots;
    if D::snapshots(rds).len() >= quota {
        return Err(ApiError::new(
            "SnapshotQuotaExceeded",
            format!("Cannot create more than {quota} manual snapshots."),
        ));
    }
    Ok(())
}

/// Starts a snapshot. Without tags of its own, it gets the database's if `CopyTagsToSnapshot` is on.
pub(super) fn take<D: SnapshotSource>(
    cloud: &mut Cloud,
    database: Serial,
    id: String,
    tags: Option<Tags>,
    duration: Duration,
) {
    let Some(of) = D::get(&cloud.account.rds, database).cloned() else { return };
    let tags =
        tags.or_else(|| (of.field("CopyTagsToSnapshot") == "true").then(|| tags::copy(of.tags()))).unwrap_or_default();
    let snapshot = Snapshot { id: id.clone(), status: Status::CREATING, tags, created: cloud.account.now, of };
    D::snapshots_mut(&mut cloud.account.rds).insert(id.clone(), snapshot);
    cloud.after(duration, move |cloud| {
        if let Some(snapshot) = D::snapshots_mut(&mut cloud.account.rds).get_mut(&id) {
            snapshot.status.advance(Status::CREATING, Status::AVAILABLE);
        }
    });
}

pub(super) fn create<D: SnapshotSource>(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let id = identifier(input, &id_parameter::<D>(), D::NAMES.longest_id)?;
    let database = D::find(&cloud.account.rds, input.required(D::NAMES.source_id)?)?;
    check_room::<D>(&cloud.account.rds, &id)?;
    database.check_idle()?;
    let (serial, duration) = (database.serial(), cloud.settings.durations.snapshot);
    let tags = tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?;
    take::<D>(cloud, serial, id.clone(), Some(tags).filter(|tags| !tags.is_empty()), duration);
    // Because of the status lag, the database stays busy for a little after its snapshot is ready.
    cloud.begin_change(serial, Status::BACKING_UP, duration, |_| {});
    Ok(json!({ D::NAMES.noun: show(find::<D>(&cloud.account.rds, &id)?) }))
}

/// Carries out what a call to delete `database` says about its final snapshot and its automated backups, and starts the
/// deletion.
pub(super) fn delete_source<D: SnapshotSource>(
    cloud: &mut Cloud,
    input: Input<'_>,
    database: &D,
) -> Result<(), ApiError> {
    let rds = &cloud.account.rds;
    let keeps_backups = input.flag("DeleteAutomatedBackups") == Some(false);
    if keeps_backups && rds.retained_backups >= rds.quotas.retained_backups {
        return Err(ApiError::new(D::NAMES.backup_quota, "The quota of retained automated backups was exceeded."));
    }
    let mut delay = Duration::ZERO;
    if input.has(FINAL) {
        let name = identifier(input, FINAL, LONGEST_FINAL)?;
        check_room::<D>(rds, &name)?;
        database.check_idle()?;
        delay = cloud.settings.durations.snapshot;
        take::<D>(cloud, database.serial(), name, None, delay);
    }
    cloud.account.rds.retained_backups += usize::from(keeps_backups);
    cloud.remove_database(database.serial(), delay);
    Ok(())
}

pub(super) fn delete<D: SnapshotSource>(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let snapshot = find::<D>(&cloud.account.rds, input.required(&id_parameter::<D>())?)?.clone();
    if snapshot.status == Status::CREATING {
        return Err(ApiError::new(D::NAMES.invalid_state, "Only an available snapshot can be deleted."));
    }
    D::snapshots_mut(&mut cloud.account.rds).remove(&snapshot.id);
    Ok(json!({ D::NAMES.noun: show(&snapshot) }))
}

pub(super) fn describe<D: SnapshotSource>(account: &Account, input: Input<'_>) -> Answer {
    let names = D::NAMES;
    let named = input.text(&id_parameter::<D>()).map(|name| find::<D>(&account.rds, name)).transpose()?;
    let sources = [names.source_id, names.source_resource_id].map(|name| input.text(name));
    let found = D::snapshots(&account.rds).values().filter(|snapshot| {
        named.is_none_or(|named| named.id == snapshot.id)
            && sources.iter().flatten().all(|name| snapshot.of.is_named(name))
            && input.text("SnapshotType").is_none_or(|kind| kind == "manual")
            && names.source_filters.iter().all(|filter| filter_allows(input, filter, |name| snapshot.of.is_named(name)))
            && filter_allows(input, names.snapshot_filter, |name| is_named(snapshot, name))
    });
    listing(account, input, &format!("{}s", names.noun), found, show)
}
