//! Changing the storage of an instance in place, by a call or by autoscaling.

use std::time::{Duration, SystemTime};

use super::Storage;
use super::storage::{Wanted, a_tenth_more};
use crate::api::ApiError;
use crate::cloud::Cloud;
use crate::services::rds::Status;
use crate::services::rds::database::{Resource, Serial};
use crate::services::rds::errors::bad_combination;

/// A volume takes this many changes within `CHANGE_WINDOW`.
const MOST_CHANGES: usize = 4;
const CHANGE_WINDOW: Duration = Duration::from_hours(24);
/// Optimising a volume takes this many times as long as changing it: five hours, with the default durations.
const OPTIMIZATION_FACTOR: u32 = 60;
/// The least that autoscaling adds, in GiB.
const LEAST_GROWTH: u32 = 10;

impl Storage {
    /// The storage after a modify call.
    pub(super) fn modified(&self, wanted: Wanted<'_>, now: SystemTime) -> Result<Self, ApiError> {
        let next = self.with(wanted)?;
        let lacks_iops = next.kind.starts_with("io") && wanted.size.is_some() && wanted.iops.is_none();
        if lacks_iops || wanted.iops.is_some() && wanted.size.is_none() {
            return Err(bad_combination(
                "You must specify both the storage size and iops when modifying the storage size or iops on a DB \
                 instance that has iops.",
            ));
        }
        self.check_growth(&next)?;
        if next.show() == self.show() {
            return Ok(next);
        }
        if self.is_optimizing {
            return Err(bad_combination(
                "You can't currently modify the storage of this DB instance because the previous storage change is \
                 being optimized.",
            ));
        }
        if self.changes.iter().filter(|at| **at + CHANGE_WINDOW > now).count() >= MOST_CHANGES {
            return Err(bad_combination(format!(
                "You can modify the storage at most {MOST_CHANGES} times in 24 hours."
            )));
        }
        Ok(next)
    }

    /// A volume never shrinks, and grows by a tenth at least.
    pub(super) fn check_growth(&self, next: &Self) -> Result<(), ApiError> {
        if next.size != self.size && next.size < a_tenth_more(self.size) {
            return Err(bad_combination(format!(
                "Invalid storage size {}. It must be at least 10% greater than the current size, {}.",
                next.size, self.size
            )));
        }
        Ok(())
    }
}

impl Cloud {
    /// Puts the changed storage in place, and starts to optimise it.
    pub(super) fn replace_storage(&mut self, serial: Serial, mut next: Storage) {
        next.is_optimizing = true;
        next.changes.push(self.account.now);
        self.edit_standalone(serial, |standalone| standalone.storage = next);
        self.add_rds_event(serial, "Finished applying modification to allocated storage.");
        self.after(self.settings.durations.resize * OPTIMIZATION_FACTOR, move |cloud| {
            cloud.edit_standalone(serial, |standalone| standalone.storage.is_optimizing = false);
        });
    }

    /// Has the data of a standalone instance outgrow its storage. If autoscaling can add to it, it does so at once, and
    /// the instance shows `storage-optimization`. Otherwise the instance is `storage-full`.
    ///
    /// Does nothing unless an instance of this name is idle.
    pub fn fill_storage(&mut self, name: &str) {
        let now = self.account.now;
        let Some(live) = self.account.rds.standalone_mut(name).filter(|it| it.instance.is_idle()) else { return };
        let (serial, storage) = (live.serial(), &mut live.storage);
        storage.used = storage.size;
        let size = storage.limit.map(|limit| limit.min(a_tenth_more(storage.size).max(storage.size + LEAST_GROWTH)));
        let iops = storage.iops.filter(|_| storage.kind.starts_with("io"));
        match storage.modified(Wanted { size, iops, ..Wanted::default() }, now) {
            Ok(grown) if grown.size > storage.size => self.replace_storage(serial, grown),
            _ => {
                live.instance.status = Status::STORAGE_FULL;
                self.add_rds_event(serial, "Allocated storage has been exhausted.");
            }
        }
    }
}
