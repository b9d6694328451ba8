//! The statuses that RDS shows.

use std::fmt;

use crate::model::Activity;

/// The status of a cluster, an instance or a snapshot. AWS adds new ones, which count as busy.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Status(String);

impl Status {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn is_available(&self) -> bool {
        self.0 == "available"
    }

    pub fn is_deleting(&self) -> bool {
        matches!(self.0.as_str(), "deleting" | "delete-precheck")
    }

    pub(crate) fn is_creating(&self) -> bool {
        self.0 == "creating"
    }

    pub(crate) fn is_optimizing_storage(&self) -> bool {
        self.0 == "storage-optimization"
    }

    pub(crate) fn is_storage_full(&self) -> bool {
        self.0 == "storage-full"
    }

    pub(crate) fn is_stopped(&self) -> bool {
        matches!(self.0.as_str(), "stopped" | "stopping")
    }

    /// Stopped or broken: it will not become available by itself.
    pub fn is_stuck(&self) -> bool {
        let status = self.0.as_str();
        self.is_stopped()
            || status.starts_with("incompatible-")
            || status.starts_with("inaccessible-")
            || status.ends_with("failed")
            || matches!(status, "restore-error" | "storage-full" | "insufficient-capacity")
    }

    pub(crate) fn activity(&self, subject: &str) -> Activity {
        let description = format!("{subject} is {self}");
        match self.0.as_str() {
            // Optimisation can last hours, and holds up neither clients nor changes.
            "available" | "storage-optimization" => Activity::Idle,
            "upgrading" => Activity::Upgrading(description),
            _ if self.is_stuck() => Activity::Stuck(description),
            _ if self.is_deleting() => Activity::Leaving(description),
            "modifying"
            | "creating"
            | "rebooting"
            | "failing-over"
            | "resetting-master-credentials"
            | "update-iam-db-auth" => Activity::Changing(description),
            status if status.starts_with("configuring-") || status.starts_with("scaling-") => {
                Activity::Changing(description)
            }
            _ => Activity::Busy(description),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
