//! The snapshots of standalone instances.

use std::collections::BTreeMap;

use serde_json::json;

use super::Standalone;
use crate::api::ApiError;
use crate::services::rds::Rds;
use crate::services::rds::database::{Database, Serial};
use crate::services::rds::fields::{self, Fields};
use crate::services::rds::snapshots::{self, SnapshotNames, SnapshotSource};

/// A manual snapshot of a standalone instance.
pub type InstanceSnapshot = snapshots::Snapshot<Standalone>;

impl Rds {
    /// The manual snapshots of standalone instances.
    pub fn instance_snapshots(&self) -> impl Iterator<Item = &InstanceSnapshot> {
        self.instance_snapshots.values()
    }
}

impl SnapshotSource for Standalone {
    const NAMES: SnapshotNames = SnapshotNames {
        noun: "DBSnapshot",
        arn_type: "snapshot",
        longest_id: 255,
        source_id: "DBInstanceIdentifier",
        source_resource_id: "DbiResourceId",
        source_filters: &["db-instance-id", "dbi-resource-id"],
        snapshot_filter: "db-snapshot-id",
        not_found: "DBSnapshotNotFound",
        already_exists: "DBSnapshotAlreadyExists",
        invalid_state: "InvalidDBSnapshotState",
        backup_quota: "DBInstanceAutomatedBackupQuotaExceeded",
    };

    fn get(rds: &Rds, serial: Serial) -> Option<&Self> {
        rds.standalones.get(&serial)
    }

    fn find<'a>(rds: &'a Rds, name: &str) -> Result<&'a Self, ApiError> {
        rds.find_standalone(name)
    }

    fn snapshots(rds: &Rds) -> &BTreeMap<String, InstanceSnapshot> {
        &rds.instance_snapshots
    }

    fn snapshots_mut(rds: &mut Rds) -> &mut BTreeMap<String, InstanceSnapshot> {
        &mut rds.instance_snapshots
    }

    fn shown_by_snapshots(&self) -> Fields {
        let mut shown = self.storage.show();
        shown.extend(fields::from_json(json!({
            "Encrypted": self.key().is_some(),
            "OptionGroupName": self.option_group_name(),
            "Port": self.field("Port"),
        })));
        shown
    }
}
