//! The snapshots of clusters.

use std::collections::BTreeMap;

use serde_json::json;

use super::Cluster;
use crate::api::ApiError;
use crate::services::rds::Rds;
use crate::services::rds::database::{Database, Serial};
use crate::services::rds::errors::LONGEST_IDENTIFIER;
use crate::services::rds::fields::{self, Fields};
use crate::services::rds::snapshots::{self, SnapshotNames, SnapshotSource};

/// A manual snapshot of a cluster.
pub type Snapshot = snapshots::Snapshot<Cluster>;

impl Rds {
    /// The manual snapshots of clusters.
    pub fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.cluster_snapshots.values()
    }
}

impl SnapshotSource for Cluster {
    const NAMES: SnapshotNames = SnapshotNames {
        noun: "DBClusterSnapshot",
        arn_type: "cluster-snapshot",
        longest_id: LONGEST_IDENTIFIER,
        source_id: "DBClusterIdentifier",
        source_resource_id: "DbClusterResourceId",
        source_filters: &["db-cluster-id"],
        snapshot_filter: "db-cluster-snapshot-id",
        not_found: "DBClusterSnapshotNotFoundFault",
        already_exists: "DBClusterSnapshotAlreadyExistsFault",
        invalid_state: "InvalidDBClusterSnapshotStateFault",
        backup_quota: "DBClusterAutomatedBackupQuotaExceededFault",
    };

    fn get(rds: &Rds, serial: Serial) -> Option<&Self> {
        rds.clusters.get(&serial)
    }

    fn find<'a>(rds: &'a Rds, name: &str) -> Result<&'a Self, ApiError> {
        rds.find_cluster(name)
    }

    fn snapshots(rds: &Rds) -> &BTreeMap<String, Snapshot> {
        &rds.cluster_snapshots
    }

    fn snapshots_mut(rds: &mut Rds) -> &mut BTreeMap<String, Snapshot> {
        &mut rds.cluster_snapshots
    }

    fn shown_by_snapshots(&self) -> Fields {
        fields::from_json(json!({ "EngineMode": self.field("EngineMode"), "StorageEncrypted": self.key().is_some() }))
    }
}
