//! Making the green side of a blue/green deployment.

use std::collections::BTreeMap;

use super::database::{Database, Serial, new_resource_id};
use super::errors::{LONGEST_IDENTIFIER, bad_value};
use super::snapshots::SnapshotSource;
use super::upgrade::{Targets, Upgrade};
use super::{GroupKind, Instance, Rds, Status, fields};
use crate::api::{ApiError, Input, tags};
use crate::cloud::{Account, Cloud};

/// A kind of database that can be the blue side of a deployment.
pub(super) trait Blue: SnapshotSource {
    /// The conditions that RDS sets for this kind of source, whatever the call asks for.
    fn check_blue(&self, rds: &Rds) -> Result<(), ApiError>;
    /// Adds a copy of the database and of its members or replicas to the account, all `creating`. If the call asks for
    /// something that this kind cannot have, it adds nothing.
    fn copy_to_green(&self, cloud: &mut Cloud, input: Input<'_>, upgrade: Option<&Upgrade>) -> Result<Green, ApiError>;
}

/// A green that is being created, and each member or replica of blue with its copy.
pub(super) struct Green {
    pub database: Serial,
    pub pairs: Vec<(Serial, Serial)>,
}

/// The parameter groups that a green gets without an upgrade. `None` keeps blue's.
pub(super) struct Groups {
    cluster: Option<String>,
    instance: Option<String>,
}

/// Adds a suffix, and shortens the identifier if that makes it too long.
pub(super) fn suffixed(id: &str, suffix: &str) -> String {
    format!("{}-{suffix}", id[..id.len().min(LONGEST_IDENTIFIER - 1 - suffix.len())].trim_end_matches('-'))
}

/// The identifier that RDS gives to the green copy of a database or an instance.
pub(super) fn id(cloud: &mut Cloud, blue: &str) -> String {
    suffixed(blue, &format!("green-{}", cloud.random_name(6)))
}

/// The green copy of an instance, as a member of `cluster` or on its own.
pub(super) fn copy_instance(cloud: &mut Cloud, blue: &Instance, cluster: Option<Serial>) -> Instance {
    let serial = Serial(cloud.next_serial());
    Instance {
        id: id(cloud, &blue.id),
        resource_id: new_resource_id(cloud, "db"),
        serial,
        database: cluster.unwrap_or(serial),
        status: Status::CREATING,
        tags: tags::copy(&blue.tags),
        created: cloud.account.now,
        changing: false,
        ..blue.clone()
    }
}

/// The keys that `TargetResourceConfigurations` asks for, by the blue database whose copy gets each. A replica that has
/// no entry stays as it is, whatever its source gets.
pub(super) fn target_keys(
    account: &Account,
    input: Input<'_>,
    blue: &dyn Database,
) -> Result<BTreeMap<Serial, Option<String>>, ApiError> {
    let (rds, mut keys) = (&account.rds, BTreeMap::new());
    for entry in input.items("TargetResourceConfigurations") {
        let arn = entry.required("SourceArn")?;
        let mut databases = rds.with_replicas(blue.serial()).into_iter().filter_map(|it| rds.database(it));
        let database = databases.find(|it| it.arn() == arn);
        let database = database.ok_or_else(|| bad_value(format!("{arn} is no database of the blue environment.")))?;
        let key = entry.has("TargetKmsKeyId").then(|| fields::key(account, entry, "TargetKmsKeyId", "rds"));
        if keys.insert(database.serial(), key.transpose()?).is_some() {
            return Err(bad_value(format!("The SourceArn {arn} is in more than one entry.")));
        }
    }
    Ok(keys)
}

pub(super) fn target_groups(rds: &Rds, targets: Targets<'_>, blue: &dyn Database) -> Result<Groups, ApiError> {
    let fitting = |kind, name: Option<&str>| name.map(|_| rds.fitting_group(kind, name, blue.version())).transpose();
    Ok(Groups {
        cluster: fitting(GroupKind::Cluster, targets.cluster_group)?,
        instance: fitting(GroupKind::Instance, targets.instance_group)?,
    })
}

/// Gives a new green database its key and its groups.
pub(super) fn configure(rds: &mut Rds, green: Serial, key: Option<String>, groups: Option<&Groups>) {
    let Some(database) = rds.database_mut(green) else { return };
    if let Some(key) = key {
        fields::encrypt(database.fields_mut(), key);
    }
    let Some(groups) = groups else { return };
    database.set_version(database.version().clone(), groups.cluster.clone());
    if let Some(group) = &groups.instance {
        rds.instances_of_mut(green).for_each(|instance| instance.parameter_group.clone_from(group));
    }
}

/// Upgrades a green database, and makes it available. It has just started, so no parameter waits for a reboot.
pub(super) fn finish(rds: &mut Rds, green: Serial, upgrade: Option<&Upgrade>) {
    if let Some(upgrade) = upgrade {
        upgrade.of(green).apply(rds);
    }
    for instance in rds.instances_of_mut(green) {
        instance.status.advance(Status::CREATING, Status::AVAILABLE);
        (instance.awaits_reboot_for_cluster_group, instance.awaits_reboot_for_own_group) = (false, false);
    }
    if let Some(database) = rds.database_mut(green) {
        database.status_mut().advance(Status::CREATING, Status::AVAILABLE);
    }
}
