//! Deleting a cluster.

use std::time::Duration;

use super::{Cluster, describe};
use crate::api::{Answer, ApiError, Input};
use crate::cloud::Cloud;
use crate::services::rds::database::Database;
use crate::services::rds::errors::{bad_combination, cluster_state, identifier};
use crate::services::rds::{Instance, Status, snapshots};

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
    let is_deleting = |member: &Instance| member.status == Status::DELETING;
    if input.is_on("DeleteDBInstances") {
        rds.members(cluster).try_for_each(Instance::check_not_deleting)?;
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
        snapshots::check_room::<Cluster>(rds, &name)?;
        cluster.idle()?;
        delay = cloud.settings.durations.snapshot;
        snapshots::take::<Cluster>(cloud, serial, name, None, delay);
    }
    cloud.account.rds.retained_backups += usize::from(keeps_backups);
    cloud.remove_database(serial, delay);
    Ok(describe::cluster_answer(&cloud.account, serial))
}

pub(super) fn last_of_a_replica() -> ApiError {
    cluster_state("Cannot delete the last instance of the read replica DB cluster. Promote it first.")
}
