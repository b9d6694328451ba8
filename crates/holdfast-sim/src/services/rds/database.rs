//! What the shared layer knows of a database, whatever its kind.
//!
//! A *database* holds data, has an engine version, and runs on instances. An Aurora cluster is one. So is a
//! standalone instance, which has the same [`Serial`] as a database and as an instance.

use std::time::Duration;

use serde_json::Value;

use super::fields::Fields;
use super::{Rds, Status, Version};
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
    fn shown_by_instances(&self, rds: &Rds) -> Fields;
    /// What RDS calls it in the text of an event, such as `cluster`.
    fn noun(&self) -> &'static str;
    /// Whether RDS takes a manual snapshot of it before a major upgrade.
    fn is_saved_before_a_major_upgrade(&self) -> bool;

    /// The database of which it is a read replica.
    fn source(&self) -> Option<Serial> {
        None
    }

    /// Ends its replication, if it is a read replica.
    fn promote(&mut self) {}

    /// Null if it is not set.
    fn field(&self, name: &str) -> &Value {
        self.fields().get(name).unwrap_or(&Value::Null)
    }
}

pub(super) fn new_resource_id(cloud: &mut Cloud, kind: &str) -> String {
    format!("{kind}-{}", cloud.random_name(26).to_uppercase())
}

impl Rds {
    /// The direct read replicas of a database, oldest first.
    pub(super) fn replicas_of(&self, source: Serial) -> Vec<Serial> {
        self.databases().filter(|it| it.source() == Some(source)).map(|it| it.serial()).collect()
    }

    /// A database, and then its direct read replicas.
    pub(super) fn with_replicas(&self, source: Serial) -> Vec<Serial> {
        [vec![source], self.replicas_of(source)].concat()
    }
}

impl Cloud {
    /// Does nothing if the database or instance has been deleted meanwhile.
    pub(super) fn edit_resource(&mut self, serial: Serial, edit: impl FnOnce(&mut dyn Resource)) {
        self.account.rds.resource_mut(serial).map(edit);
    }

    /// Records an outage of the database that has just ended. A read replica takes no writes, so it has none.
    pub(super) fn record_outage(&mut self, database: Serial, lasting: Duration, cause: OutageCause) {
        if let Some(database) = self.account.rds.database(database).filter(|it| it.source().is_none()) {
            let from = self.elapsed().saturating_sub(lasting);
            self.record.outages.push(Outage { cluster: database.id().to_owned(), from, lasting, cause });
        }
    }

    pub(super) fn promote_replica(&mut self, serial: Serial) {
        let Some(replica) = self.account.rds.database_mut(serial) else { return };
        replica.promote();
        if *replica.status_mut() != Status::DELETING {
            let id = replica.id().to_owned();
            self.announce(&id, "is promoted, and no longer a read replica");
        }
    }

    /// Deletes a database and its instances, and promotes its read replicas. `delay` is the time that a final snapshot
    /// takes first.
    pub(super) fn remove_database(&mut self, serial: Serial, delay: Duration) {
        self.edit_resource(serial, |database| *database.status_mut() = Status::DELETING);
        self.account.rds.instances_of_mut(serial).for_each(|instance| instance.status = Status::DELETING);
        self.after(delay + self.settings.durations.delete, move |cloud| {
            let id = cloud.account.rds.database(serial).map(|database| database.id().to_owned());
            cloud.account.rds.forget(serial);
            for replica in cloud.account.rds.replicas_of(serial) {
                cloud.promote_replica(replica);
            }
            if let Some(id) = id {
                cloud.announce(&id, "is deleted");
            }
        });
    }
}
