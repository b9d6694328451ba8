//! A cluster, and how a change to it takes its time.

use std::time::{Duration, SystemTime};

use serde_json::Value;

use super::errors::cluster_state;
use super::fields::Fields;
use super::{Serial, Version};
use crate::account::{Data, Tags};
use crate::api::ApiError;
use crate::cloud::Cloud;
use crate::record::{Outage, OutageCause};
use crate::settings::{ACCOUNT_ID, REGION};

/// The part of every endpoint that is the same throughout an account.
pub(super) const ENDPOINT_SUFFIX: &str = "c0simulated0";

/// The status of a cluster, an instance or a snapshot. RDS's list is open-ended.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Status(pub &'static str);

impl Status {
    pub const AVAILABLE: Self = Self("available");
    pub const BACKING_UP: Self = Self("backing-up");
    pub const CREATING: Self = Self("creating");
    pub const DELETING: Self = Self("deleting");
    pub const FAILING_OVER: Self = Self("failing-over");
    pub const MODIFYING: Self = Self("modifying");
    pub const PROMOTING: Self = Self("promoting");
    pub const REBOOTING: Self = Self("rebooting");
    pub const RENAMING: Self = Self("renaming");
    pub const RESETTING_CREDENTIALS: Self = Self("resetting-master-credentials");
    pub const STOPPED: Self = Self("stopped");
    pub const STORAGE_OPTIMIZATION: Self = Self("storage-optimization");
    pub const UPGRADING: Self = Self("upgrading");
}

/// An Aurora cluster.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub id: String,
    /// Stays with the cluster through a rename.
    pub resource_id: String,
    pub data: Data,
    pub version: Version,
    pub status: Status,
    pub parameter_group: String,
    pub tags: Tags,
    /// `None` while RDS manages it.
    pub password: Option<String>,
    /// The remaining fields, named as `DescribeDBClusters` shows them.
    pub fields: Fields,
    pub created: SystemTime,
    /// The other account that owns it, and shares it with this one.
    pub shared_by: Option<String>,
    pub(super) serial: Serial,
    pub(super) writer: Option<Serial>,
    /// Shown as `PendingModifiedValues`.
    pub(super) pending: Fields,
    /// Parameters that wait for a call with `ApplyImmediately`. The maintenance window never comes.
    pub(super) deferred: Fields,
    /// A change was accepted, whether or not the status shows it yet.
    pub(super) changing: bool,
}

impl Cluster {
    /// Follows the identifier.
    pub fn arn(&self) -> String {
        format!("arn:aws:rds:{REGION}:{}:cluster:{}", self.shared_by.as_deref().unwrap_or(ACCOUNT_ID), self.id)
    }

    /// The ARN of the key that encrypts it.
    pub fn key(&self) -> Option<&str> {
        self.fields.get("KmsKeyId")?.as_str()
    }

    /// Whether it is available, with no change on its way.
    pub fn is_idle(&self) -> bool {
        [Status::AVAILABLE, Status::STORAGE_OPTIMIZATION].contains(&self.status) && !self.changing
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.id.eq_ignore_ascii_case(name) || self.resource_id == name || name.starts_with("arn:") && self.arn() == name
    }

    pub(super) fn endpoint(&self, kind: &str) -> String {
        format!("{}.{kind}-{ENDPOINT_SUFFIX}.{REGION}.rds.amazonaws.com", self.id)
    }

    pub(super) fn field(&self, name: &str) -> &Value {
        self.fields.get(name).unwrap_or(&Value::Null)
    }

    pub(super) fn is_replica(&self) -> bool {
        !self.field("ReplicationSourceIdentifier").is_null()
    }

    pub(super) fn idle(&self) -> Result<&Self, ApiError> {
        if !self.is_idle() {
            return Err(cluster_state(format!("DB cluster {} isn't available for this operation.", self.id)));
        }
        Ok(self)
    }
}

impl Cloud {
    /// Does nothing to a cluster that has gone meanwhile.
    pub(super) fn edit_cluster(&mut self, serial: Serial, edit: impl FnOnce(&mut Cluster)) {
        self.account.rds.clusters.get_mut(&serial).map(edit);
    }

    /// Accepts a change. `status` shows late and lasts for `duration`, and then `finish` runs.
    pub(super) fn change_cluster(
        &mut self,
        serial: Serial,
        status: Status,
        duration: Duration,
        finish: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let lag = self.settings.durations.status_lag;
        self.edit_cluster(serial, |cluster| cluster.changing = true);
        self.after(lag, move |cloud| {
            cloud.edit_cluster(serial, |cluster| cluster.status.pass(Status::AVAILABLE, status))
        });
        self.after(lag + duration, move |cloud| {
            cloud.edit_cluster(serial, |cluster| {
                cluster.status.pass(status, Status::AVAILABLE);
                cluster.changing = false;
                cluster.pending.clear();
            });
            finish(cloud);
        });
    }

    /// Records that the writer has just come back.
    pub(super) fn writer_was_away(&mut self, serial: Serial, lasting: Duration, cause: OutageCause) {
        if let Some(cluster) = self.account.rds.clusters.get(&serial) {
            let from = self.elapsed().saturating_sub(lasting);
            self.record.outages.push(Outage { cluster: cluster.id.clone(), from, lasting, cause });
        }
    }
}

impl Status {
    /// Moves on only from `from`, so that a delete or a test's own status is not overwritten.
    pub(super) fn pass(&mut self, from: Self, to: Self) {
        if *self == from {
            *self = to;
        }
    }
}
