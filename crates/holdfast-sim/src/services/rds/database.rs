//! What the shared layer knows of a database, whatever its kind.
//!
//! A *database* holds data, has an engine version, and runs on instances. An Aurora cluster is one.

use std::time::Duration;

use serde_json::Value;

use super::fields::Fields;
use super::{Status, Version};
use crate::api::{ApiError, Tags};
use crate::cloud::{Cloud, Outage, OutageCause};

/// Identifies a database or an instance, whatever it is renamed to. No two have the same.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Serial(pub(super) u64);

/// A database or an instance: it has an identifier, a status, and events.
pub(super) trait Resource {
    fn serial(&self) -> Serial;
    fn id(&self) -> &str;
    fn rename(&mut self, id: String);
    fn status_mut(&mut self) -> &mut Status;
    /// Marks that a change was accepted, or that it is over.
    fn set_changing(&mut self, changing: bool);
    /// The `SourceType` of its events.
    fn event_source(&self) -> &'static str;
}

/// What snapshots, upgrades, credentials and blue/green deployments need of a database.
pub(super) trait Database: Resource {
    fn arn(&self) -> String;
    fn resource_id(&self) -> &str;
    /// Whether `name` is its identifier, its ARN or its resource id.
    fn is_named(&self, name: &str) -> bool;
    /// RDS's error if it is not available, or if a change is on its way.
    fn check_idle(&self) -> Result<(), ApiError>;
    fn version(&self) -> &Version;
    fn tags(&self) -> &Tags;
    fn fields(&self) -> &Fields;
    fn fields_mut(&mut self) -> &mut Fields;
    /// What it shows as `PendingModifiedValues` until the current change is over.
    fn pending_mut(&mut self) -> &mut Fields;
    fn password_mut(&mut self) -> &mut Option<String>;
    /// The instance that takes writes.
    fn writer(&self) -> Option<Serial>;
    /// The parameter group that all its instances share, if its kind has one.
    fn cluster_group(&self) -> Option<&str>;
    /// Takes the result of an upgrade.
    fn set_version(&mut self, version: Version, cluster_group: Option<String>);
    /// The fields that its instances show and do not have of their own.
    fn shown_by_instances(&self) -> Fields;
    /// What RDS calls it in the text of an event, such as `Database cluster`.
    fn noun(&self) -> &'static str;

    /// Null if it is not set.
    fn field(&self, name: &str) -> &Value {
        self.fields().get(name).unwrap_or(&Value::Null)
    }
}

pub(super) fn new_resource_id(cloud: &mut Cloud, kind: &str) -> String {
    format!("{kind}-{}", cloud.random_name(26).to_uppercase())
}

impl Cloud {
    /// Does nothing if the database or instance has been deleted meanwhile.
    pub(super) fn edit_resource(&mut self, serial: Serial, edit: impl FnOnce(&mut dyn Resource)) {
        self.account.rds.resource_mut(serial).map(edit);
    }

    /// Records an outage of the database that has just ended.
    pub(super) fn record_outage(&mut self, database: Serial, lasting: Duration, cause: OutageCause) {
        if let Some(database) = self.account.rds.database(database) {
            let from = self.elapsed().saturating_sub(lasting);
            self.record.outages.push(Outage { cluster: database.id().to_owned(), from, lasting, cause });
        }
    }

    /// Deletes a database and its instances. `delay` is the time that a final snapshot takes first.
    pub(super) fn remove_database(&mut self, serial: Serial, delay: Duration) {
        self.edit_resource(serial, |database| *database.status_mut() = Status::DELETING);
        self.account.rds.instances_of_mut(serial).for_each(|instance| instance.status = Status::DELETING);
        self.after(delay + self.settings.durations.delete, move |cloud| {
            let id = cloud.account.rds.database(serial).map(|database| database.id().to_owned());
            cloud.account.rds.forget(serial);
            if let Some(id) = id {
                cloud.announce(&id, "is deleted");
            }
        });
    }
}
