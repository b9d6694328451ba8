//! Modifying a standalone instance.

use std::time::Duration;

use super::storage::Wanted;
use super::{Standalone, Storage, option_groups, replicas, settings};
use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Cloud, OutageCause, UpgradeFailure};
use crate::services::rds::database::{Database, Resource, Serial};
use crate::services::rds::describe_instances::instance_answer;
use crate::services::rds::errors::bad_combination;
use crate::services::rds::fields::Fields;
use crate::services::rds::pending::{self, Deferrable};
use crate::services::rds::upgrade::{Targets, Upgrade};
use crate::services::rds::{Engine, Rds, Status, credentials, instance};

pub(super) const DEFERRABLE: Deferrable = Deferrable {
    parameters: &[
        ("AllocatedStorage", "AllocatedStorage"),
        ("BackupRetentionPeriod", "BackupRetentionPeriod"),
        ("DBSubnetGroupName", "DBSubnetGroupName"),
        ("DedicatedLogVolume", "DedicatedLogVolume"),
        ("EnableIAMDatabaseAuthentication", "IAMDatabaseAuthenticationEnabled"),
        ("EngineVersion", "EngineVersion"),
        ("Iops", "Iops"),
        ("MultiAZ", "MultiAZ"),
        (NEW_ID, "DBInstanceIdentifier"),
        ("StorageThroughput", "StorageThroughput"),
        ("StorageType", "StorageType"),
    ],
    with_version: &["AllowMajorVersionUpgrade", "DBParameterGroupName", "OptionGroupName"],
};
const NEW_ID: &str = "NewDBInstanceIdentifier";
/// Parameters that ask for no change by themselves.
const NO_CHANGE: [&str; 3] = ["AllowMajorVersionUpgrade", "ApplyImmediately", "DBInstanceIdentifier"];

/// What a call changes only when the instance is available again.
struct Late {
    fields: Fields,
    /// `None` if the volume stays as it is.
    storage: Option<Storage>,
    option_group: Option<String>,
    id: Option<String>,
}

/// How a call that changes no version keeps the instance busy.
#[derive(Clone, Copy)]
struct Work {
    status: Status,
    duration: Duration,
    restart: Option<OutageCause>,
}

pub(in crate::services::rds) fn modify(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let live = cloud.account.rds.find_standalone(input.required("DBInstanceIdentifier")?)?.clone();
    let mut next = live.clone();
    let due = DEFERRABLE.split_off(&mut next.deferred, input);
    let asks_for_nothing = |given: Input<'_>| {
        given.0.as_object().into_iter().flatten().all(|(name, _)| NO_CHANGE.contains(&name.as_str()))
    };
    if asks_for_nothing(input) && asks_for_nothing(Input(&due)) {
        return Err(bad_combination("No modifications were requested"));
    }
    let input = Input(&due);
    let wanted = Wanted::read(input, "");
    let gets_room = live.instance.status == Status::STORAGE_FULL && wanted.size > Some(live.storage.size);
    if !gets_room {
        live.check_idle()?;
    }
    let group = input.text("DBParameterGroupName");
    let targets = Targets { cluster_group: None, instance_group: group, class: input.text("DBInstanceClass") };
    let upgrade = Upgrade::requested(cloud, &live, input, targets)?;
    let rds = &cloud.account.rds;
    let along = upgrade.as_ref().map(|upgrade| replicas::going_along(rds, &live, upgrade)).transpose()?;
    check_replication(rds, &live, input)?;
    next.instance = live.instance.modified(&cloud.account, input, group.filter(|_| upgrade.is_none()))?;
    settings::update(next.fields_mut(), input, &live.version)?;
    let resets_credentials = credentials::update(cloud, &mut next, input)?;
    let storage = live.storage.modified(wanted, cloud.account.now)?;
    next.storage.limit = storage.limit;
    let option_group = requested_option_group(rds, &live, input, upgrade.as_ref())?;
    let id = input.has(NEW_ID).then(|| instance::new_identifier(rds, input, NEW_ID)).transpose()?;

    let mut late = Late { fields: Fields::new(), storage: Some(storage), option_group, id };
    late.storage.take_if(|storage| storage.show() == live.storage.show());
    let work = Work::new(cloud, input, [&live, &next], &late, resets_credentials);
    late.hold_back(&live, &mut next);
    if input.has("MasterUserPassword") {
        next.pending.insert("MasterUserPassword".to_owned(), "****".into());
    }
    if let Some(work) = work.filter(|_| gets_room) {
        next.instance.status = work.status;
    }
    let serial = live.serial();
    cloud.account.rds.standalones.insert(serial, next);
    match (upgrade, work) {
        (Some(upgrade), _) => start_upgrade(cloud, serial, upgrade, &along.unwrap_or_default(), late),
        (None, Some(work)) => work.start(cloud, serial, late),
        (None, None) => {}
    }
    Ok(instance_answer(&cloud.account, serial))
}

/// What a source or a replica cannot be given.
fn check_replication(rds: &Rds, live: &Standalone, input: Input<'_>) -> Result<(), ApiError> {
    if input.number("BackupRetentionPeriod") == Some(0.0) && rds.replicas(live).next().is_some() {
        return Err(bad_combination("Backups cannot be turned off on the source of a read replica."));
    }
    let is_physical = live.version.engine == Engine::RdsPostgreSql;
    if live.replication.is_some()
        && (input.is_on("ManageMasterUserPassword") || is_physical && input.has("MasterUserPassword"))
    {
        return Err(bad_combination("Cannot change the master user password of this read replica."));
    }
    Ok(())
}

/// The custom option group that the instance will have. A major upgrade needs one for the new version.
fn requested_option_group(
    rds: &Rds,
    live: &Standalone,
    input: Input<'_>,
    upgrade: Option<&Upgrade>,
) -> Result<Option<String>, ApiError> {
    let version = upgrade.map_or(&live.version, |upgrade| &upgrade.target);
    let name = input.text("OptionGroupName").or(live.option_group.as_deref());
    name.map_or(Ok(None), |name| rds.fitting_option_group(name, version))
}

/// Whether a setting changes that RDS can apply only by restarting the engine.
fn restarts(live: &Standalone, next: &Standalone) -> bool {
    let keeps_backups = |it: &Standalone| it.field("BackupRetentionPeriod") != "0";
    keeps_backups(live) != keeps_backups(next)
        || ["Port", "DBSubnetGroup"].iter().any(|name| live.field(name) != next.field(name))
}

fn start_upgrade(cloud: &mut Cloud, serial: Serial, upgrade: Upgrade, replicas: &[Serial], mut late: Late) {
    let failure = cloud.script.coming_failure().cloned();
    if failure.is_some() {
        late.option_group.clone_from(&cloud.account.rds.standalones[&serial].option_group);
    }
    if !matches!(failure, Some(UpgradeFailure::Precheck(_))) {
        replicas.iter().for_each(|replica| replicas::take_along(cloud, *replica, &upgrade));
    }
    upgrade.start::<Standalone>(cloud, move |cloud| {
        cloud.apply_next_class(serial);
        late.apply(cloud, serial);
    });
}

impl Work {
    /// `None` if all that changes takes effect at once.
    fn new(
        cloud: &Cloud,
        input: Input<'_>,
        [live, next]: [&Standalone; 2],
        late: &Late,
        resets_credentials: bool,
    ) -> Option<Self> {
        let durations = cloud.settings.durations;
        let for_a_setting = restarts(live, next).then_some((durations.reboot, OutageCause::Reboot));
        let (restart_time, restart) = next.instance.due_restart(cloud, input).or(for_a_setting).unzip();
        let status = match () {
            () if late.id.is_some() => Status::RENAMING,
            () if resets_credentials && restart.is_none() => Status::RESETTING_CREDENTIALS,
            () => Status::MODIFYING,
        };
        let copies_data = late.storage.is_some() || live.field("MultiAZ") != next.field("MultiAZ");
        let regrouped =
            next.instance.parameter_group != live.instance.parameter_group || late.option_group != live.option_group;
        let takes_time = status != Status::MODIFYING || regrouped || pending::takes_time(live, next);
        let times = [restart_time, copies_data.then_some(durations.resize), takes_time.then_some(durations.modify)];
        Some(Self { status, duration: times.into_iter().flatten().max()?, restart })
    }

    fn start(self, cloud: &mut Cloud, serial: Serial, late: Late) {
        let finish = move |cloud: &mut Cloud| late.apply(cloud, serial);
        let Some(cause) = self.restart else { return cloud.begin_change(serial, self.status, self.duration, finish) };
        cloud.restart_instance(serial, self.status, self.duration, cause);
        cloud.after(cloud.settings.durations.status_lag + self.duration, finish);
    }
}

impl Late {
    /// Leaves in `next` only what shows at once, and shows the rest as pending.
    fn hold_back(&mut self, live: &Standalone, next: &mut Standalone) {
        self.fields = pending::hold_back(live, next);
        self.fields.extend(pending::hold_back_field(live, next, "Port"));
        self.fields.extend(credentials::hold_back_new_secret(live.fields(), next.fields_mut()));
        let current = live.storage.show();
        next.pending
            .extend(self.storage.iter().flat_map(Storage::show).filter(|(name, value)| current[name] != *value));
        if self.option_group != live.option_group {
            let default = || option_groups::default_name(&live.version);
            next.next_option_group = Some(self.option_group.clone().unwrap_or_else(default));
        }
    }

    fn apply(self, cloud: &mut Cloud, serial: Serial) {
        let Some(live) = cloud.account.rds.standalones.get_mut(&serial) else { return };
        let had_backups = live.backups_since.is_some();
        live.instance.fields.extend(self.fields);
        live.follow_retention(cloud.account.now);
        (live.option_group, live.next_option_group) = (self.option_group, None);
        live.instance.id = self.id.unwrap_or_else(|| live.instance.id.clone());
        if had_backups && live.backups_since.is_none() {
            let id = live.instance.id.clone();
            cloud.add_rds_event(serial, "Disabled automated backups.");
            cloud.announce(&id, "has lost its automated backups");
        }
        if let Some(storage) = self.storage {
            cloud.replace_storage(serial, storage);
        }
    }
}
