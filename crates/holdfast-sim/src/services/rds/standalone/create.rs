//! Creating a standalone instance: empty, from a snapshot, or from the backups of another.

use std::time::Duration;

use serde_json::{Value, json};

use super::storage::Wanted;
use super::{Standalone, Storage, settings};
use crate::api::{Answer, ApiError, Input, arn, tags, time};
use crate::cloud::{Cloud, Data};
use crate::services::rds::database::{Database, Resource};
use crate::services::rds::describe_instances::instance_answer;
use crate::services::rds::errors::{bad_combination, bad_value, instance_state, not_found};
use crate::services::rds::fields::{self, Fields};
use crate::services::rds::{Engine, Rds, Status, Version, credentials, instance, properties, snapshots};

/// What a new instance starts from.
struct Origin {
    data: Data,
    version: Version,
    storage: Storage,
    inherited: Fields,
}

pub(in crate::services::rds) fn empty(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let id = instance::new_identifier(&cloud.account.rds, input, "DBInstanceIdentifier")?;
    let engine = Engine::parse(input.required("Engine")?).ok_or_else(|| bad_value("Invalid DB engine"))?;
    let version = cloud.requested_version(engine, input)?;
    if input.has("KmsKeyId") && !input.is_on("StorageEncrypted") {
        return Err(bad_combination("You cannot specify a KMS key for an unencrypted instance."));
    }
    let inherited = json!({ "MasterUsername": input.required("MasterUsername")?, "DBName": input.get("DBName") });
    let inherited = fields::from_json(inherited);
    let origin = Origin { data: cloud.new_data(), version, storage: Storage::empty(), inherited };
    let mut new = new_standalone(cloud, input, id, origin)?;
    if !credentials::update(cloud, &mut new, input)? {
        return Err(bad_value("The parameter MasterUserPassword must be provided and must not be blank."));
    }
    Ok(launch(cloud, new))
}

pub(super) fn from_snapshot(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let id = instance::new_identifier(rds, input, "DBInstanceIdentifier")?;
    let snapshot = snapshots::find::<Standalone>(rds, input.required("DBSnapshotIdentifier")?)?.clone();
    if snapshot.status != Status::AVAILABLE {
        return Err(ApiError::new("InvalidDBSnapshotState", "The snapshot is not available."));
    }
    restore(cloud, input, id, &snapshot.of)
}

pub(super) fn from_point_in_time(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let id = instance::new_identifier(rds, input, "TargetDBInstanceIdentifier")?;
    let source = source_of_backups(rds, input)?.clone();
    if input.has("RestoreTime") == input.is_on("UseLatestRestorableTime") {
        return Err(bad_combination("Give either UseLatestRestorableTime or RestoreTime."));
    }
    if [Status::CREATING, Status::DELETING].contains(&source.instance.status) {
        return Err(instance_state(format!("DB instance {} cannot be restored in its current state.", source.id())));
    }
    let Some(earliest) = source.backups_since else {
        return Err(ApiError::new("PointInTimeRestoreNotEnabled", "The source has no automated backups."));
    };
    if input.text("RestoreTime").and_then(time::from_iso).is_some_and(|at| at < earliest || at > cloud.account.now) {
        return Err(ApiError::new("InvalidRestoreFault", "The restore time is outside the restorable window."));
    }
    restore(cloud, input, id, &source)
}

/// The simulator names an instance's automated backups after its resource id: `ab-xyz` are those of `db-XYZ`.
fn source_of_backups<'a>(rds: &'a Rds, input: Input<'_>) -> Result<&'a Standalone, ApiError> {
    let Some(backups) = input.text("SourceDBInstanceAutomatedBackupsArn") else {
        let name =
            input.text("SourceDbiResourceId").map_or_else(|| input.required("SourceDBInstanceIdentifier"), Ok)?;
        return rds.find_standalone(name);
    };
    let arn_of = |it: &Standalone| arn::rds("auto-backup", &it.resource_id().to_lowercase().replacen("db", "ab", 1));
    let source = rds.standalones().find(|it| arn_of(it) == backups);
    source.ok_or_else(|| not_found("DBInstanceAutomatedBackupNotFound", "Automated backup", backups))
}

/// A restore keeps its source's version and password. It starts as Single-AZ, on the default groups.
fn restore(cloud: &mut Cloud, input: Input<'_>, id: String, source: &Standalone) -> Answer {
    let engine = source.version.engine;
    if input.text("Engine").is_some_and(|name| Engine::parse(name) != Some(engine)) {
        return Err(bad_combination("The source is of another engine."));
    }
    if input.has("DBName") {
        return Err(bad_combination(format!("DBName must be null when restoring for the engine {}.", engine.name())));
    }
    let mut new = copy(cloud, input, id, source, properties::inherited(source.fields()))?;
    credentials::update(cloud, &mut new, input)?;
    if !input.has("Tags") && source.field("CopyTagsToSnapshot") == "true" {
        new.instance.tags = tags::copy(source.tags());
    }
    Ok(launch(cloud, new))
}

/// A new instance with the data of `source`, and with its class and storage unless the call gives others.
pub(super) fn copy(
    cloud: &mut Cloud,
    input: Input<'_>,
    id: String,
    source: &Standalone,
    inherited: Fields,
) -> Result<Standalone, ApiError> {
    if let Some(key) = source.key().filter(|key| !cloud.account.kms.is_usable(key)) {
        return Err(fields::inaccessible(key));
    }
    let mut parameters = input.0.clone();
    parameters["DBInstanceClass"] = input.text("DBInstanceClass").unwrap_or(&source.instance.class).into();
    let origin =
        Origin { data: source.data, version: source.version.clone(), storage: source.storage.copy(), inherited };
    let mut new = new_standalone(cloud, Input(&parameters), id, origin)?;
    source.storage.check_growth(&new.storage)?;
    new.password.clone_from(&source.password);
    Ok(new)
}

fn new_standalone(cloud: &mut Cloud, input: Input<'_>, id: String, origin: Origin) -> Result<Standalone, ApiError> {
    let Origin { data, version, storage, inherited } = origin;
    let mut defaults = settings::defaults(version.engine);
    defaults.extend(inherited);
    let mut instance = instance::new(cloud, input, id, &version, None, defaults)?;
    let account = &cloud.account;
    settings::update(&mut instance.fields, input, &version)?;
    if input.has("KmsKeyId") || input.is_on("StorageEncrypted") {
        fields::encrypt(&mut instance.fields, fields::key(account, input, "KmsKeyId", "rds")?);
    }
    let option_group = input.text("OptionGroupName").map(|name| account.rds.fitting_option_group(name, &version));
    Ok(Standalone {
        instance,
        data,
        version,
        password: None,
        storage: storage.with(Wanted::read(input, ""))?,
        option_group: option_group.transpose()?.flatten(),
        replication: None,
        backups_since: None,
        next_option_group: None,
        pending: Fields::new(),
        deferred: Fields::new(),
    })
}

fn launch(cloud: &mut Cloud, new: Standalone) -> Value {
    launch_taking(cloud, new, cloud.settings.durations.create_instance)
}

pub(super) fn launch_taking(cloud: &mut Cloud, mut new: Standalone, duration: Duration) -> Value {
    let serial = new.serial();
    new.follow_retention(cloud.account.now);
    cloud.account.rds.standalones.insert(serial, new);
    cloud.finish_creating_after(serial, duration);
    instance_answer(&cloud.account, serial)
}
