//! An upgrade in place: what RDS checks, and how it ends.

use std::time::Duration;

use super::errors::{bad_combination, cluster_state, instance_state};
use super::parameter_groups::is_default;
use super::{Cluster, GroupKind, Rds, Serial, Status, Version, classes};
use crate::api::{ApiError, Input};
use crate::cloud::Cloud;
use crate::faults::UpgradeFailure;
use crate::record::OutageCause;

/// In AWS's own example, a failed precheck is reported under two seconds after the start.
const PRECHECK_TIME: Duration = Duration::from_secs(2);

/// An upgrade that has passed RDS's checks.
#[derive(Clone, Debug)]
pub(super) struct Upgrade {
    pub(super) cluster: Serial,
    pub(super) target: Version,
    is_major: bool,
    cluster_group: String,
    instance_group: Option<String>,
}

impl Upgrade {
    /// What a `ModifyDBCluster` asks for, if it changes the version.
    pub(super) fn requested(cloud: &mut Cloud, cluster: &Cluster, input: Input<'_>) -> Result<Option<Self>, ApiError> {
        let groups = [input.text("DBClusterParameterGroupName"), input.text("DBInstanceParameterGroupName")];
        let upgrade = match input.text("EngineVersion") {
            Some(name) if name != cluster.version.name() && name != cluster.version.major_name() => {
                Some(Self::checked(cloud, cluster, name, groups)?)
            }
            _ => None,
        };
        let is_major = upgrade.as_ref().is_some_and(|upgrade| upgrade.is_major);
        if is_major && !input.is_on("AllowMajorVersionUpgrade") {
            return Err(bad_combination(
                "The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version.",
            ));
        }
        if !is_major && groups[1].is_some() {
            return Err(bad_combination(
                "DBInstanceParameterGroupName can only be specified for a major version upgrade.",
            ));
        }
        Ok(upgrade)
    }

    pub(super) fn checked(
        cloud: &mut Cloud,
        cluster: &Cluster,
        target: &str,
        [cluster_group, instance_group]: [Option<&str>; 2],
    ) -> Result<Self, ApiError> {
        let from = &cluster.version;
        cloud.admit_aurora_version(from.engine, target);
        let rds = &cloud.account.rds;
        let target = rds.catalogue.resolve(from.engine, Some(target))?;
        if !rds.catalogue.targets(from).any(|reachable| *reachable == target) {
            return Err(bad_combination(format!("Cannot upgrade {} from {from} to {target}", from.engine.name())));
        }
        let is_major = target.major != from.major;
        if cluster.writer.is_none() {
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
        if is_major && cluster_group.is_none() && !is_default(&cluster.parameter_group) {
            return Err(needs_group("DB cluster", &cluster.parameter_group));
        }
        for member in rds.members(cluster) {
            if !member.is_idle() {
                return Err(instance_state(format!(
                    "Cannot upgrade while DB instance {} is not available.",
                    member.id
                )));
            }
            classes::check(&member.class, &target)?;
            if is_major && instance_group.is_none() && !is_default(&member.parameter_group) {
                return Err(needs_group("DB instance", &member.parameter_group));
            }
        }
        let cluster_group = cluster_group.or((!is_major).then_some(&cluster.parameter_group));
        Ok(Self {
            cluster: cluster.serial,
            is_major,
            cluster_group: rds.fitting_group(GroupKind::Cluster, cluster_group, &target)?,
            instance_group: (is_major || instance_group.is_some())
                .then(|| rds.fitting_group(GroupKind::Instance, instance_group, &target))
                .transpose()?,
            target,
        })
    }

    pub(super) fn duration(&self, cloud: &Cloud) -> Duration {
        if self.is_major { cloud.settings.durations.major_upgrade } else { cloud.settings.durations.minor_upgrade }
    }

    /// `also` runs at the end, whatever the result.
    pub(super) fn start(self, cloud: &mut Cloud, also: impl FnOnce(&mut Cloud) + Send + 'static) {
        let (serial, duration) = (self.cluster, self.duration(cloud));
        let failure = cloud.script.next_upgrade();
        cloud.edit_cluster(serial, |cluster| {
            drop(cluster.pending.insert("EngineVersion".to_owned(), self.target.name().into()))
        });
        cloud.add_rds_event(serial, "Database cluster engine version upgrade started.");
        if let Some(UpgradeFailure::Precheck(reason)) = failure {
            return cloud.change_cluster(serial, Status::AVAILABLE, PRECHECK_TIME, move |cloud| {
                also(cloud);
                self.fail(cloud, &reason);
            });
        }
        let members: Vec<_> = cloud.account.rds.members_mut(serial).map(|member| member.serial).collect();
        for member in members {
            cloud.change_instance(member, Status::UPGRADING, duration, |_| {});
        }
        self.hold_groups(&mut cloud.account.rds);
        if self.is_major {
            let suffix = cloud.random_name(6);
            let name = format!("preupgrade-{}-{suffix}", cloud.account.rds.clusters[&serial].id);
            cloud.take_snapshot(serial, name, None, duration.min(cloud.settings.durations.snapshot));
        }
        cloud.change_cluster(serial, Status::UPGRADING, duration, move |cloud| {
            also(cloud);
            cloud.writer_was_away(serial, duration, OutageCause::Upgrade);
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
        let groups = [(GroupKind::Cluster, self.cluster_group.clone())].into_iter().chain(instance_group);
        rds.held_groups.insert(self.cluster, groups.collect());
    }

    /// Puts the version and the groups in place. A custom group that is newly attached takes effect at a reboot.
    pub(super) fn apply(&self, rds: &mut Rds) {
        let Some(cluster) = rds.clusters.get_mut(&self.cluster) else { return };
        let regrouped = cluster.parameter_group != self.cluster_group;
        cluster.version = self.target.clone();
        cluster.parameter_group.clone_from(&self.cluster_group);
        for member in rds.members_mut(self.cluster) {
            member.awaits_reboot_for_cluster_group = regrouped && !is_default(&self.cluster_group);
            member.awaits_reboot_for_own_group = self.instance_group.as_ref().is_some_and(|group| !is_default(group));
            member.parameter_group = self.instance_group.clone().unwrap_or_else(|| member.parameter_group.clone());
        }
    }

    fn succeed(&self, cloud: &mut Cloud) {
        self.apply(&mut cloud.account.rds);
        cloud.add_rds_event(self.cluster, "Database cluster engine version has been upgraded.");
        if let Some(id) = cloud.account.rds.clusters.get(&self.cluster).map(|cluster| cluster.id.clone()) {
            cloud.announce(&id, format!("is now on {}", self.target));
        }
    }

    fn fail(&self, cloud: &mut Cloud, reason: &str) {
        let Some(cluster) = cloud.account.rds.clusters.get(&self.cluster).cloned() else { return };
        cloud.add_rds_event(self.cluster, &format!("Database cluster is in a state that cannot be upgraded: {reason}"));
        cloud.write_precheck_log(&cluster, &self.target, reason);
        cloud.announce(&cluster.id, format!("failed its upgrade, and is still on {}", cluster.version));
    }
}
