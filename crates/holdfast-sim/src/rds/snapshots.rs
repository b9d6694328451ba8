//! Manual snapshots of clusters.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::describe::{filter_allows, listing};
use super::errors::{LONGEST_IDENTIFIER, identifier, not_found};
use super::{Cluster, Rds, Serial, Status};
use crate::account::{Account, Tags};
use crate::api::{Answer, ApiError, Input, tags, time};
use crate::cloud::Cloud;
use crate::settings::arn;

/// A manual snapshot.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub id: String,
    pub status: Status,
    pub tags: Tags,
    pub created: SystemTime,
    /// The cluster as it was.
    pub of: Cluster,
}

impl Snapshot {
    pub(super) fn arn(&self) -> String {
        arn("rds", format_args!("cluster-snapshot:{}", self.id))
    }

    fn is_named(&self, name: &str) -> bool {
        self.id.eq_ignore_ascii_case(name) || self.arn() == name
    }

    fn show(&self) -> Value {
        json!({
            "DBClusterIdentifier": self.of.id,
            "DBClusterSnapshotArn": self.arn(),
            "DBClusterSnapshotIdentifier": self.id,
            "DbClusterResourceId": self.of.resource_id,
            "Engine": self.of.version.engine.name(),
            "EngineMode": self.of.field("EngineMode"),
            "EngineVersion": self.of.version.name(),
            "KmsKeyId": self.of.key(),
            "MasterUsername": self.of.field("MasterUsername"),
            "PercentProgress": if self.status == Status::AVAILABLE { 100 } else { 0 },
            "SnapshotCreateTime": time::iso(self.created),
            "SnapshotType": "manual",
            "Status": self.status.0,
            "StorageEncrypted": self.of.key().is_some(),
            "TagList": tags::show(&self.tags),
        })
    }
}

impl Rds {
    pub(super) fn find_snapshot(&self, name: &str) -> Result<&Snapshot, ApiError> {
        let found = self.snapshots().find(|snapshot| snapshot.is_named(name));
        found.ok_or_else(|| not_found("DBClusterSnapshotNotFoundFault", "DBClusterSnapshot", name))
    }

    pub(super) fn check_room_for_snapshot(&self, id: &str) -> Result<(), ApiError> {
        if self.snapshots.contains_key(id) {
            return Err(ApiError::new(
                "DBClusterSnapshotAlreadyExistsFault",
                format!("A snapshot {id} already exists."),
            ));
        }
        let quota = self.quotas.manual_snapshots;
        if self.snapshots.len() >= quota {
            return Err(ApiError::new(
                "SnapshotQuotaExceeded",
                format!("Cannot create more than {quota} manual snapshots."),
            ));
        }
        Ok(())
    }
}

impl Cloud {
    /// Without tags of its own, a snapshot gets the cluster's if `CopyTagsToSnapshot` is on.
    pub(super) fn take_snapshot(&mut self, cluster: Serial, id: String, tags: Option<Tags>, duration: Duration) {
        let Some(of) = self.account.rds.clusters.get(&cluster).cloned() else { return };
        let tags = tags
            .or_else(|| (of.field("CopyTagsToSnapshot") == "true").then(|| tags::copy(&of.tags)))
            .unwrap_or_default();
        let snapshot = Snapshot { id: id.clone(), status: Status::CREATING, tags, created: self.account.now, of };
        self.account.rds.snapshots.insert(id.clone(), snapshot);
        self.after(duration, move |cloud| {
            if let Some(snapshot) = cloud.account.rds.snapshots.get_mut(&id) {
                snapshot.status.pass(Status::CREATING, Status::AVAILABLE);
            }
        });
    }
}

pub(super) fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let id = identifier(input, "DBClusterSnapshotIdentifier", LONGEST_IDENTIFIER)?;
    let cluster = cloud.account.rds.find_cluster(input.required("DBClusterIdentifier")?)?;
    cloud.account.rds.check_room_for_snapshot(&id)?;
    let (serial, durations) = (cluster.idle()?.serial, cloud.settings.durations);
    let tags = tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?;
    cloud.take_snapshot(serial, id.clone(), Some(tags).filter(|tags| !tags.is_empty()), durations.snapshot);
    // The cluster stays busy for a little after its snapshot is ready.
    cloud.change_cluster(serial, Status::BACKING_UP, durations.snapshot, |_| {});
    Ok(json!({ "DBClusterSnapshot": cloud.account.rds.find_snapshot(&id)?.show() }))
}

pub(super) fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let snapshot = cloud.account.rds.find_snapshot(input.required("DBClusterSnapshotIdentifier")?)?.clone();
    if snapshot.status == Status::CREATING {
        return Err(ApiError::new("InvalidDBClusterSnapshotStateFault", "Only an available snapshot can be deleted."));
    }
    cloud.account.rds.snapshots.remove(&snapshot.id);
    Ok(json!({ "DBClusterSnapshot": snapshot.show() }))
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    let named = input.text("DBClusterSnapshotIdentifier").map(|name| account.rds.find_snapshot(name)).transpose()?;
    let found = account.rds.snapshots().filter(|snapshot| {
        named.is_none_or(|named| named.id == snapshot.id)
            && ["DBClusterIdentifier", "DbClusterResourceId"]
                .iter()
                .filter_map(|name| input.text(name))
                .all(|name| snapshot.of.is_named(name))
            && input.text("SnapshotType").is_none_or(|kind| kind == "manual")
            && filter_allows(input, "db-cluster-id", |name| snapshot.of.is_named(name))
            && filter_allows(input, "db-cluster-snapshot-id", |name| snapshot.is_named(name))
    });
    listing(account, input, "DBClusterSnapshots", found, Snapshot::show)
}
