//! Deleting a cluster.

use super::describe;
use crate::api::{Answer, ApiError, Input};
use crate::cloud::Cloud;
use crate::services::rds::database::Database;
use crate::services::rds::errors::{bad_combination, cluster_state};
use crate::services::rds::{Instance, Status, snapshots};

pub(super) fn cluster(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let rds = &cloud.account.rds;
    let cluster = rds.find_cluster(input.required("DBClusterIdentifier")?)?;
    if input.has(snapshots::FINAL) == input.is_on("SkipFinalSnapshot") {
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
    let cluster = cluster.clone();
    snapshots::delete_source(cloud, input, &cluster)?;
    Ok(describe::cluster_answer(&cloud.account, cluster.serial))
}

pub(super) fn last_of_a_replica() -> ApiError {
    cluster_state("Cannot delete the last instance of the read replica DB cluster. Promote it first.")
}
