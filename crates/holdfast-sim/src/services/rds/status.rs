//! Statuses, and how an accepted change moves a cluster or an instance through them.

use std::time::Duration;

use super::database::Serial;
use crate::cloud::Cloud;

/// The status of a cluster, an instance or a snapshot. RDS's list is open-ended.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Status(pub &'static str);

impl Status {
    pub const AVAILABLE: Self = Self("available");
    pub const BACKING_UP: Self = Self("backing-up");
    pub const CREATING: Self = Self("creating");
    pub const DELETING: Self = Self("deleting");
    pub const FAILING_OVER: Self = Self("failing-over");
    pub const INCOMPATIBLE_RESTORE: Self = Self("incompatible-restore");
    pub const MODIFYING: Self = Self("modifying");
    pub const PROMOTING: Self = Self("promoting");
    pub const REBOOTING: Self = Self("rebooting");
    pub const RENAMING: Self = Self("renaming");
    pub const RESETTING_CREDENTIALS: Self = Self("resetting-master-credentials");
    pub const STOPPED: Self = Self("stopped");
    pub const STORAGE_FULL: Self = Self("storage-full");
    pub const STORAGE_OPTIMIZATION: Self = Self("storage-optimization");
    pub const UPGRADING: Self = Self("upgrading");

    /// Moves to `to` only from `from`, so that a delete, or a status that a test has set, is not overwritten.
    pub(super) fn advance(&mut self, from: Self, to: Self) {
        if *self == from {
            *self = to;
        }
    }
}

impl Cloud {
    /// Accepts a change to a cluster or an instance. `status` shows after the status lag, and lasts for `duration`.
    /// Then `finish` runs.
    pub(super) fn begin_change(
        &mut self,
        serial: Serial,
        status: Status,
        duration: Duration,
        finish: impl FnOnce(&mut Self) + Send + 'static,
    ) {
        let lag = self.settings.durations.status_lag;
        self.edit_resource(serial, |resource| resource.set_changing(true));
        self.after(lag, move |cloud| {
            cloud.edit_resource(serial, |resource| resource.status_mut().advance(Status::AVAILABLE, status))
        });
        self.after(lag + duration, move |cloud| {
            cloud.edit_resource(serial, |resource| {
                resource.status_mut().advance(status, Status::AVAILABLE);
                resource.set_changing(false);
            });
            finish(cloud);
        });
    }

    /// Makes a new cluster or instance available after `duration`.
    pub(super) fn finish_creating_after(&mut self, serial: Serial, duration: Duration) {
        self.after(duration, move |cloud| {
            cloud.edit_resource(serial, |resource| resource.status_mut().advance(Status::CREATING, Status::AVAILABLE));
        });
    }
}
