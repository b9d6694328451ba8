//! Removes the snapshots that Aurora takes of the clone before a major upgrade, which outlive the clone.

use holdfast_aws::{Aws, Error, if_found};
use holdfast_core::cluster::Status;

use super::clone::Identity;
use super::driver::{Driver, Halt};
use super::{Method, Progress};
use crate::conventions::clones::AURORA_SNAPSHOT_PREFIX;

/// Half an hour of polls.
const MOST_POLLS: usize = 180;

/// A manual snapshot that AWS itself attributes to the clone.
pub(super) struct Snapshot {
    id: String,
    status: Status,
    method: Method,
}

impl Snapshot {
    pub(super) fn is_taken_by_aurora(&self) -> bool {
        self.method == Method::Clone && self.id.starts_with(AURORA_SNAPSHOT_PREFIX)
    }
}

pub(super) async fn of(aws: &Aws, clone: &Identity) -> Result<Vec<Snapshot>, Error> {
    if clone.method() == Method::Restore {
        return of_instance(aws, clone.name()).await;
    }
    let call = aws.rds().describe_db_cluster_snapshots().db_cluster_identifier(clone.name()).snapshot_type("manual");
    let listed = if_found(call.into_paginator().items().send().try_collect().await)?.unwrap_or_default();
    let of_clone = listed.into_iter().filter(|snapshot| snapshot.db_cluster_identifier() == Some(clone.name()));
    let read = of_clone.filter_map(|snapshot| {
        let status = Status::new(snapshot.status?);
        Some(Snapshot { id: snapshot.db_cluster_snapshot_identifier?, status, method: Method::Clone })
    });
    Ok(read.collect())
}

/// The snapshots that RDS itself takes of an instance are automated ones, and go with its backups.
async fn of_instance(aws: &Aws, name: &str) -> Result<Vec<Snapshot>, Error> {
    let call = aws.rds().describe_db_snapshots().db_instance_identifier(name).snapshot_type("manual");
    let listed = if_found(call.into_paginator().items().send().try_collect().await)?.unwrap_or_default();
    let read = listed.into_iter().filter_map(|snapshot| {
        let status = Status::new(snapshot.status?);
        Some(Snapshot { id: snapshot.db_snapshot_identifier?, status, method: Method::Restore })
    });
    Ok(read.collect())
}

/// Deletes Aurora's snapshots of the clone, and names those that somebody else took.
pub(super) async fn sweep(driver: &mut Driver<'_>) -> Result<Vec<String>, Halt> {
    let mut obstacle = String::new();
    for _ in 0..MOST_POLLS {
        obstacle = match sweep_once(driver).await {
            Ok(Ok(kept)) => return Ok(kept),
            Ok(Err(Snapshot { id, status, .. })) => format!("the snapshot {id} is {status}"),
            Err(error) if error.is_transient() || error.code().contains("SnapshotState") => error.to_string(),
            Err(error) => return Err(error.into()),
        };
        driver.wait(obstacle.clone()).await?;
    }
    Err(Halt::Blocked(obstacle))
}

/// One pass of [`sweep`]. The inner error is a snapshot that cannot be deleted yet.
async fn sweep_once(driver: &mut Driver<'_>) -> Result<Result<Vec<String>, Snapshot>, Error> {
    let (by_aurora, others): (Vec<_>, Vec<_>) =
        of(driver.aws, driver.clone).await?.into_iter().partition(Snapshot::is_taken_by_aurora);
    for snapshot in by_aurora.into_iter().filter(|snapshot| !snapshot.status.is_deleting()) {
        if !snapshot.status.is_available() && !snapshot.status.is_stuck() {
            return Ok(Err(snapshot));
        }
        driver.report(Progress::Doing(format!("delete the snapshot {}", snapshot.id)));
        let call = driver.aws.rds().delete_db_cluster_snapshot().db_cluster_snapshot_identifier(snapshot.id);
        if_found(call.send().await)?;
    }
    Ok(Ok(others.into_iter().map(|snapshot| snapshot.id).collect()))
}
