//! Read replicas: making and promoting them, and the order in which they and their source are upgraded.

use serde_json::{Value, json};

use super::{Standalone, create};
use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Cloud, OutageCause};
use crate::services::rds::database::{Database, Resource, Serial};
use crate::services::rds::describe_instances::instance_answer;
use crate::services::rds::errors::{bad_combination, bad_value, instance_state};
use crate::services::rds::upgrade::Upgrade;
use crate::services::rds::{
    Engine, GroupKind, ParameterGroup, Rds, Status, Version, credentials, fields, instance, properties,
};

/// How many read replicas one source can have.
const MOST_REPLICAS: usize = 15;
/// The fields that a replica takes from its source, besides those that a restore takes.
const FROM_THE_SOURCE: [&str; 5] =
    ["AutoMinorVersionUpgrade", "DBSubnetGroup", "EngineLifecycleSupport", "NetworkType", "VpcSecurityGroups"];

/// What ties a read replica to its source.
#[derive(Clone, Copy, Debug)]
pub struct Replication {
    /// `replicating`, `error`, `stopped` or `terminated`.
    pub status: Status,
    pub(super) source: Serial,
}

impl Replication {
    pub const REPLICATING: Status = Status("replicating");
    pub const TERMINATED: Status = Status("terminated");

    pub(super) fn of(source: Serial) -> Self {
        Self { status: Self::REPLICATING, source }
    }

    pub(super) fn show(self) -> Value {
        json!({ "StatusType": "read replication", "Status": self.status.0, "Normal": self.status == Self::REPLICATING })
    }
}

impl Rds {
    /// The direct read replicas of an instance, oldest first. Until the switchover, a green is one of blue's.
    pub fn replicas<'a>(&'a self, source: &Standalone) -> impl Iterator<Item = &'a Standalone> + use<'a> {
        let source = source.serial();
        self.standalones().filter(move |replica| replica.source() == Some(source))
    }

    /// The instance of which `replica` is a read replica.
    pub fn source_of(&self, replica: &Standalone) -> Option<&Standalone> {
        self.standalones.get(&replica.source()?)
    }
}

pub(super) fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let id = instance::new_identifier(rds, input, "DBInstanceIdentifier")?;
    let source = rds.find_standalone(input.required("SourceDBInstanceIdentifier")?)?.clone();
    check_source(rds, &source, input)?;
    let mut inherited = properties::inherited(source.fields());
    inherited.extend(FROM_THE_SOURCE.map(|name| (name.to_owned(), source.field(name).clone())));
    inherited.insert("BackupRetentionPeriod".to_owned(), "0".into());
    let mut replica = create::copy(cloud, input, id, &source, inherited)?;
    replica.instance.parameter_group.clone_from(&source.instance.parameter_group);
    if !input.has("OptionGroupName") {
        replica.option_group.clone_from(&source.option_group);
    }
    replica.replication = Some(Replication::of(source.serial()));
    // The source is busy while RDS takes the snapshot from which it builds the replica, so the replica is never
    // ready first.
    let durations = cloud.settings.durations;
    cloud.begin_change(source.serial(), Status::MODIFYING, durations.snapshot, |_| {});
    Ok(create::launch_taking(cloud, replica, durations.create_instance.max(durations.status_lag + durations.snapshot)))
}

fn check_source(rds: &Rds, source: &Standalone, input: Input<'_>) -> Result<(), ApiError> {
    let engine = source.version.engine.name();
    source.check_idle()?;
    if source.backups_since.is_none() {
        return Err(instance_state("Automated backups are not enabled for this database instance."));
    }
    if source.fields().contains_key(credentials::SECRET) {
        return Err(bad_value(format!(
            "Creating read replicas for source instance with engine {engine} where ManageMasterUserPassword is \
             enabled is not supported."
        )));
    }
    if input.has("DBParameterGroupName") {
        return Err(bad_combination(format!(
            "A parameter group can't be specified for a read replica of {engine} in the Region of its source."
        )));
    }
    if input.has("KmsKeyId") && source.key().is_none() {
        return Err(bad_combination("You cannot create an encrypted read replica from an unencrypted DB instance."));
    }
    if rds.replicas(source).count() >= MOST_REPLICAS {
        let message = format!("A DB instance can have at most {MOST_REPLICAS} read replicas.");
        return Err(ApiError::new("InstanceQuotaExceeded", message));
    }
    Ok(())
}

pub(super) fn promote(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let replica = rds.find_standalone(input.required("DBInstanceIdentifier")?)?;
    replica.check_idle()?;
    if replica.replication.is_none() || rds.is_in_open_blue_green(replica.serial()) {
        return Err(instance_state(format!(
            "DB instance {} is not a read replica that can be promoted.",
            replica.id()
        )));
    }
    let mut promoted = replica.fields().clone();
    promoted.insert("BackupRetentionPeriod".to_owned(), "1".into());
    let promoted = fields::updated(&cloud.account, &promoted, input)?;
    let (serial, durations) = (replica.serial(), cloud.settings.durations);
    cloud.restart_instance(serial, Status::MODIFYING, durations.reboot, OutageCause::Reboot);
    cloud.after(durations.status_lag + durations.reboot, move |cloud| {
        let now = cloud.account.now;
        cloud.edit_standalone(serial, |replica| {
            replica.instance.fields = promoted;
            replica.follow_retention(now);
        });
        cloud.promote_replica(serial);
    });
    Ok(instance_answer(&cloud.account, serial))
}

/// Checks that it is the turn of `live` to take `upgrade`, and returns the replicas that go along with it. Replicas are
/// upgraded before their source, except that a major upgrade of PostgreSQL takes all of them together.
pub(super) fn going_along(rds: &Rds, live: &Standalone, upgrade: &Upgrade) -> Result<Vec<Serial>, ApiError> {
    let dependency = |message: &str| Err(ApiError::new("DBUpgradeDependencyFailure", message));
    if !upgrade.is_major || live.version.engine != Engine::RdsPostgreSql {
        if rds.replicas(live).any(|replica| replica.version < upgrade.target) {
            return dependency("One or more of the DB Instance's read replicas need to be upgraded first.");
        }
        return Ok(Vec::new());
    }
    if live.replication.is_some() {
        return Err(bad_combination("A PostgreSQL read replica takes a major upgrade only together with its source."));
    }
    if rds.replicas(live).any(|replica| replica.check_idle().is_err()) {
        return dependency("One or more of the DB Instance's read replicas are not available for the upgrade.");
    }
    Ok(rds.replicas_of(live.serial()))
}

/// Upgrades a replica of PostgreSQL with its source. It finishes later than the source, and only if that succeeded.
pub(super) fn take_along(cloud: &mut Cloud, serial: Serial, upgrade: &Upgrade) {
    let (target, duration) = (upgrade.target.clone(), upgrade.duration(cloud) + cloud.settings.durations.reboot);
    cloud.begin_change(serial, Status::UPGRADING, duration, move |cloud| {
        let rds = &mut cloud.account.rds;
        let Some(mut replica) = rds.standalones.get(&serial).cloned() else { return };
        if rds.source_of(&replica).is_none_or(|source| source.version != target) {
            return;
        }
        let id = replica.instance.id.clone();
        if rds.failing_replicas.contains(&id) {
            replica.instance.status.advance(Status::AVAILABLE, Status::INCOMPATIBLE_RESTORE);
            replica.replication.iter_mut().for_each(|replication| replication.status = Replication::TERMINATED);
            cloud.add_rds_event(serial, "The read replica could not be upgraded, and replication was terminated.");
            cloud.announce(&id, format!("failed its upgrade, and is still on {}", replica.version));
        } else {
            replica.instance.parameter_group = carry_over_group(rds, &replica, &target);
            replica.instance.awaits_reboot_for_own_group = false;
            replica.option_group = None;
            cloud.announce(&id, format!("is now on {target}"));
            replica.version = target;
        }
        cloud.account.rds.standalones.insert(serial, replica);
    });
}

/// The group that RDS gives to a replica which goes along: the default group, or a copy of its custom one.
fn carry_over_group(rds: &mut Rds, replica: &Standalone, target: &Version) -> String {
    let kind = GroupKind::Instance;
    let Some(custom) = rds.groups.get(&(kind, replica.instance.parameter_group.clone())) else {
        return target.default_group();
    };
    let (name, family) = (format!("{}-upgrade-{}", replica.id(), target.family()), target.family());
    let group = ParameterGroup { name: name.clone(), family, ..custom.clone() };
    rds.groups.insert((kind, name.clone()), group);
    name
}
