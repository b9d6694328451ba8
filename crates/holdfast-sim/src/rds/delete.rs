//! Deleting clusters and their members.

use std::time::Duration;

use super::errors::{bad_combination, cluster_state, identifier, instance_state};
use super::{Serial, Status, describe};
use crate::api::{Answer, ApiError, Input};
use crate::cloud::Cloud;
use crate::record::OutageCause;

/// The limit on `FinalDBSnapshotIdentifier`.
const LONGEST_FINAL_SNAPSHOT: usize = 255;

pub(super) fn cluster(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    const FINAL: &str = "FinalDBSnapshotIdentifier";
    let rds = &cloud.account.rds;
    let cluster = rds.find_cluster(input.required("DBClusterIdentifier")?)?;
    if input.has(FINAL) == input.is_on("SkipFinalSnapshot") {
        return Err(bad_combination("Give either FinalDBSnapshotIdentifier or SkipFinalSnapshot."));
    }
    if cluster.field("DeletionProtection") == "true" {
        return Err(bad_combination(
            "Cannot delete protected Cluster, please disable deletion protection and try again.",
        ));
    }
    if cluster.changing || [Status::CREATING, Status::DELETING].contains(&cluster.status) {
        return Err(cluster_state(format!("DB cluster {} cannot be deleted in its current state.", cluster.id)));
    }
    if rds.is_in_open_blue_green(cluster.serial) {
        return Err(cluster_state(format!("DB cluster {} is part of a blue/green deployment.", cluster.id)));
    }
    let is_deleting = |member: &super::Instance| member.status == Status::DELETING;
    if input.is_on("DeleteDBInstances") {
        if let Some(member) = rds.members(cluster).find(|member| is_deleting(member)) {
            return Err(instance_state(format!("Instance {} is already being deleted.", member.id)));
        }
    } else if !rds.members(cluster).all(is_deleting) {
        return Err(cluster_state("Cluster cannot be deleted, it still contains DB instances in non-deleting state."));
    }
    if cluster.is_replica() && !rds.members(cluster).all(is_deleting) {
        return Err(last_of_a_replica());
    }
    let keeps_backups = input.flag("DeleteAutomatedBackups") == Some(false);
    if keeps_backups && rds.retained_backups >= rds.quotas.retained_backups {
        let message = "The quota of retained automated backups was exceeded.";
        return Err(ApiError::new("DBClusterAutomatedBackupQuotaExceededFault", message));
    }
    let serial = cluster.serial;
    let mut delay = Duration::ZERO;
    if input.has(FINAL) {
        let name = identifier(input, FINAL, LONGEST_FINAL_SNAPSHOT)?;
        rds.check_room_for_snapshot(&name)?;
        cluster.idle()?;
        delay = cloud.settings.durations.snapshot;
        cloud.take_snapshot(serial, name, None, delay);
    }
    cloud.account.rds.retained_backups += usize::from(keeps_backups);
    cloud.remove_cluster(serial, delay);
    Ok(describe::cluster_answer(&cloud.account, serial))
}

fn last_of_a_replica() -> ApiError {
    cluster_state("Cannot delete the last instance of the read replica DB cluster. Promote it first.")
}

impl Cloud {
    /// Its members go with it.
    pub(super) fn remove_cluster(&mut self, serial: Serial, delay: Duration) {
        self.edit_cluster(serial, |cluster| cluster.status = Status::DELETING);
        self.account.rds.members_mut(serial).for_each(|member| member.status = Status::DELETING);
        self.after(delay + self.settings.durations.delete, move |cloud| {
            cloud.account.rds.instances.retain(|_, instance| instance.cluster != serial);
            if let Some(cluster) = cloud.account.rds.clusters.remove(&serial) {
                cloud.announce(&cluster.id, "is deleted");
            }
        });
    }
}

/// A cluster's deletion protection does not guard its members.
pub(super) fn instance(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let instance = rds.find_instance(input.required("DBInstanceIdentifier")?)?;
    let cluster = rds.cluster_of(instance);
    if input.has("FinalDBSnapshotIdentifier") {
        return Err(bad_combination(
            "FinalDBSnapshotIdentifier can not be specified when deleting a cluster instance.",
        ));
    }
    if instance.status == Status::DELETING {
        return Err(instance_state(format!("Instance {} is already being deleted.", instance.id)));
    }
    if [Status::STOPPED, Status::UPGRADING].contains(&cluster.status) {
        return Err(cluster_state(format!("DB cluster {} is {}.", cluster.id, cluster.status.0)));
    }
    if cluster.is_replica() && rds.members(cluster).filter(|member| member.status != Status::DELETING).count() == 1 {
        return Err(last_of_a_replica());
    }
    let (serial, cluster_serial, durations) = (instance.serial, cluster.serial, cloud.settings.durations);
    if cluster.writer == Some(serial) {
        let successor = rds.next_writer(cluster).map(|reader| reader.serial);
        cloud.edit_cluster(cluster_serial, |cluster| cluster.writer = successor);
        if successor.is_some() {
            cloud.after(durations.failover, move |cloud| {
                cloud.writer_was_away(cluster_serial, durations.failover, OutageCause::Failover)
            });
        }
    }
    cloud.edit_instance(serial, |instance| instance.status = Status::DELETING);
    cloud.after(durations.delete, move |cloud| drop(cloud.account.rds.instances.remove(&serial)));
    Ok(describe::instance_answer(&cloud.account, serial))
}
