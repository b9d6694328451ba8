//! An upgrade in place: what RDS checks, and how it ends.

use std::time::Duration;

use super::database::{Database, Serial};
use super::errors::{bad_combination, cluster_state, instance_state};
use super::parameter_groups::is_default;
use super::snapshots::{self, SnapshotSource};
use super::{GroupKind, Rds, Status, Version, classes};
use crate::api::{ApiError, Input};
use crate::cloud::{Cloud, OutageCause, UpgradeFailure};

/// In AWS's own example, a failed precheck is reported under two seconds after the start.
const PRECHECK_TIME: Duration = Duration::from_secs(2);

/// What a call names for the new version.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    pub cluster_group: Option<&'a str>,
    pub instance_group: Option<&'a str>,
    pub class: Option<&'a str>,
}

/// An upgrade that has passed RDS's checks.
#[derive(Clone, Debug)]
pub(super) struct Upgrade {
    database: Serial,
    pub(super) target: Version,
    pub(super) is_major: bool,
    cluster_group: Option<String>,
    instance_group: Option<String>,
}

impl Upgrade {
    /// The upgrade that a modify call asks for, if it changes the version.
    pub(super) fn requested(
        cloud: &mut Cloud,
        database: &dyn Database,
        input: Input<'_>,
        targets: Targets<'_>,
    ) -> Result<Option<Self>, ApiError> {
        let upgrade = match input.text("EngineVersion") {
            Some(name) if name != database.version().name() && name != database.version().major_name() => {
                Some(Self::checked(cloud, database, name, targets)?)
            }
            _ => None,
        };
        let is_major = upgrade.as_ref().is_some_and(|upgrade| upgrade.is_major);
        if is_major && !input.is_on("AllowMajorVersionUpgrade") {
            return Err(bad_combination(
                "The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version.",
            ));
        }
        Ok(upgrade)
    }

    /// RDS's checks for an upgrade to `target`, in place or of a green.
    pub(super) fn checked(
        cloud: &mut Cloud,
        database: &dyn Database,
        target: &str,
        targets: Targets<'_>,
    ) -> Result<Self, ApiError> {
        let from = database.version();
        cloud.assume_rds_version(from.engine, target);
        let rds = &cloud.account.rds;
        let target = rds.catalogue.resolve(from.engine, Some(target))?;
        if !rds.upgrade_targets(from).any(|reachable| *reachable == target) {
            return Err(bad_combination(format!("Cannot upgrade {} from {from} to {target}", from.engine.name())));
        }
        let is_major = target.major != from.major;
        if database.writer().is_none() {
            return Err(cluster_state(
                "Cannot modify engine version without a healthy primary instance in DB cluster.",
            ));
        }
        let needs_group = |kind: &str, current: &str| {
            bad_combination(format!(
                "The current {kind} parameter group {current} is custom. You must explicitly specify a new {kind} \
                 parameter group, either default or custom, for the engine version upgrade."
            ))
        };
        if let Some(current) = database.cluster_group()
            && is_major
            && targets.cluster_group.is_none()
            && !is_default(current)
        {
            return Err(needs_group("DB cluster", current));
        }
        for instance in rds.instances_of(database.serial()) {
            if !instance.is_idle() {
                return Err(instance_state(format!(
                    "Cannot upgrade while DB instance {} is not available.",
                    instance.id
                )));
            }
            classes::check(targets.class.unwrap_or(&instance.class), &target)?;
            if is_major && targets.instance_group.is_none() && !is_default(&instance.parameter_group) {
                return Err(needs_group("DB instance", &instance.parameter_group));
            }
        }
        let cluster_group =
            database.cluster_group().map(|current| targets.cluster_group.or((!is_major).then_some(current)));
        Ok(Self {
            database: database.serial(),
            is_major,
            cluster_group: cluster_group
                .map(|name| rds.fitting_group(GroupKind::Cluster, name, &target))
                .transpose()?,
            instance_group: (is_major || targets.instance_group.is_some())
                .then(|| rds.fitting_group(GroupKind::Instance, targets.instance_group, &target))
                .transpose()?,
            target,
        })
    }

    /// The same upgrade, of another database.
    pub(super) fn of(&self, database: Serial) -> Self {
        Self { database, ..self.clone() }
    }

    pub(super) fn duration(&self, cloud: &Cloud) -> Duration {
        if self.is_major { cloud.settings.durations.major_upgrade } else { cloud.settings.durations.minor_upgrade }
    }

    /// Starts the upgrade of a database of kind `D`. `finish` runs at the end, whether it succeeds or fails.
    pub(super) fn start<D: SnapshotSource>(self, cloud: &mut Cloud, finish: impl FnOnce(&mut Cloud) + Send + 'static) {
        let (serial, duration) = (self.database, self.duration(cloud));
        let failure = cloud.script.next_upgrade();
        let Some(database) = cloud.account.rds.database_mut(serial) else { return };
        database.pending_mut().insert("EngineVersion".to_owned(), self.target.name().into());
        let (id, noun) = (database.id().to_owned(), database.noun());
        let is_saved = self.is_major && database.is_saved_before_a_major_upgrade();
        cloud.add_rds_event(serial, &format!("Database {noun} engine version upgrade started."));
        if let Some(UpgradeFailure::Precheck(reason)) = failure {
            return cloud.begin_change(serial, Status::AVAILABLE, PRECHECK_TIME, move |cloud| {
                finish(cloud);
                self.fail(cloud, &reason);
            });
        }
        let members = cloud.account.rds.instances_of(serial).filter(|instance| instance.is_member());
        for member in Vec::from_iter(members.map(|member| member.serial)) {
            cloud.begin_change(member, Status::UPGRADING, duration, |_| {});
        }
        self.hold_groups(&mut cloud.account.rds);
        if is_saved {
            let suffix = cloud.random_name(6);
            let name = format!("preupgrade-{id}-{suffix}");
            snapshots::take::<D>(cloud, serial, name, None, duration.min(cloud.settings.durations.snapshot));
        }
        cloud.begin_change(serial, Status::UPGRADING, duration, move |cloud| {
            finish(cloud);
            cloud.record_outage(serial, duration, OutageCause::Upgrade);
            cloud.account.rds.held_groups.remove(&serial);
            match failure {
                Some(failure) => self.fail(cloud, failure.reason()),
                None => self.succeed(cloud),
            }
        });
    }

    /// The groups that an upgrade will attach cannot be deleted meanwhile.
    fn hold_groups(&self, rds: &mut Rds) {
        let instance_group = self.instance_group.clone().map(|name| (GroupKind::Instance, name));
        let cluster_group = self.cluster_group.clone().map(|name| (GroupKind::Cluster, name));
        rds.held_groups.insert(self.database, cluster_group.into_iter().chain(instance_group).collect());
    }

    /// Puts the version and the groups in place. A custom group that is newly attached takes effect at a reboot.
    pub(super) fn apply(&self, rds: &mut Rds) {
        let Some(database) = rds.database_mut(self.database) else { return };
        let new_group = self.cluster_group.as_deref().filter(|group| database.cluster_group() != Some(group));
        database.set_version(self.target.clone(), self.cluster_group.clone());
        for instance in rds.instances_of_mut(self.database) {
            instance.awaits_reboot_for_cluster_group = new_group.is_some_and(|group| !is_default(group));
            instance.awaits_reboot_for_own_group = self.instance_group.as_ref().is_some_and(|group| !is_default(group));
            instance.parameter_group = self.instance_group.clone().unwrap_or_else(|| instance.parameter_group.clone());
        }
    }

    fn succeed(&self, cloud: &mut Cloud) {
        self.apply(&mut cloud.account.rds);
        let Some(database) = cloud.account.rds.database(self.database) else { return };
        let (id, noun) = (database.id().to_owned(), database.noun());
        cloud.add_rds_event(self.database, &format!("Database {noun} engine version has been upgraded."));
        cloud.announce(&id, format!("is now on {}", self.target));
    }

    fn fail(&self, cloud: &mut Cloud, reason: &str) {
        let Some(database) = cloud.account.rds.database(self.database) else { return };
        let (id, noun) = (database.id().to_owned(), database.noun());
        let (version, writer) = (database.version().clone(), database.writer());
        cloud.add_rds_event(self.database, &format!("Database {noun} is in a state that cannot be upgraded: {reason}"));
        if let Some(writer) = writer {
            cloud.write_precheck_log(writer, &version, &self.target, reason);
        }
        cloud.announce(&id, format!("failed its upgrade, and is still on {version}"));
    }
}
