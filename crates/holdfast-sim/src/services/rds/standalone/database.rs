//! A standalone instance, and how to find one.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::modify::DEFERRABLE;
use super::{Replication, Storage, option_groups};
use crate::api::{ApiError, Tags};
use crate::cloud::{Cloud, Data};
use crate::services::rds::database::{Database, Resource, Serial};
use crate::services::rds::errors::not_found;
use crate::services::rds::fields::{self, Fields};
use crate::services::rds::instance::CERTIFICATE;
use crate::services::rds::{Instance, Rds, Status, Version};

/// An instance of PostgreSQL, MySQL or MariaDB, which is a database by itself. A read replica is one too.
#[derive(Clone, Debug)]
pub struct Standalone {
    /// Its identifier, class, status, parameter group, tags and remaining fields.
    pub instance: Instance,
    pub data: Data,
    pub version: Version,
    /// `None` while RDS manages it.
    pub password: Option<String>,
    pub storage: Storage,
    /// `None` stands for the default group of its version.
    pub option_group: Option<String>,
    /// `None` unless it is a read replica.
    pub replication: Option<Replication>,
    /// The earliest time that its automated backups can restore. `None` while it has none.
    pub backups_since: Option<SystemTime>,
    /// The option group that the current change will attach.
    pub(super) next_option_group: Option<String>,
    /// Shown as `PendingModifiedValues`.
    pub(super) pending: Fields,
    /// Changes that are queued for the maintenance window.
    pub(super) deferred: Fields,
}

impl Standalone {
    /// The ARN of the key that encrypts it.
    pub fn key(&self) -> Option<&str> {
        self.field("KmsKeyId").as_str()
    }

    /// The status that RDS shows. Optimising storage hinders no other change, so the instance counts as available.
    pub fn status(&self) -> Status {
        match self.instance.status {
            Status::AVAILABLE if self.storage.is_optimizing => Status::STORAGE_OPTIMIZATION,
            status => status,
        }
    }

    pub(super) fn option_group_name(&self) -> String {
        self.option_group.clone().unwrap_or_else(|| option_groups::default_name(&self.version))
    }

    /// Starts or deletes its automated backups, as its retention period says.
    pub(super) fn follow_retention(&mut self, now: SystemTime) {
        let keeps_backups = self.field("BackupRetentionPeriod") != "0";
        self.backups_since = keeps_backups.then(|| self.backups_since.unwrap_or(now));
    }

    fn show_pending(&self) -> Fields {
        let mut pending = DEFERRABLE.show(&self.deferred, &self.pending);
        pending.insert(CERTIFICATE.to_owned(), self.instance.next_certificate.clone().into());
        pending.insert("DBInstanceClass".to_owned(), self.instance.next_class.clone().into());
        pending
    }

    fn show_option_groups(&self) -> Value {
        let membership = |name: &str, status| json!({ "OptionGroupName": name, "Status": status });
        let current = self.option_group_name();
        match &self.next_option_group {
            Some(next) => json!([membership(&current, "pending-removal"), membership(next, "pending-apply")]),
            None => json!([membership(&current, "in-sync")]),
        }
    }
}

impl Resource for Standalone {
    fn serial(&self) -> Serial {
        self.instance.serial
    }

    fn id(&self) -> &str {
        &self.instance.id
    }

    fn rename(&mut self, id: String) {
        self.instance.id = id;
    }

    fn status_mut(&mut self) -> &mut Status {
        &mut self.instance.status
    }

    fn set_changing(&mut self, changing: bool) {
        self.instance.changing = changing;
        if !changing {
            self.pending.clear();
        }
    }

    fn event_source(&self) -> &'static str {
        self.instance.event_source()
    }
}

impl Database for Standalone {
    fn arn(&self) -> String {
        self.instance.arn()
    }

    fn resource_id(&self) -> &str {
        &self.instance.resource_id
    }

    fn is_named(&self, name: &str) -> bool {
        self.instance.is_named(name) || self.instance.resource_id == name
    }

    fn check_idle(&self) -> Result<(), ApiError> {
        self.instance.idle().map(drop)
    }

    fn version(&self) -> &Version {
        &self.version
    }

    fn tags(&self) -> &Tags {
        &self.instance.tags
    }

    fn fields(&self) -> &Fields {
        &self.instance.fields
    }

    fn fields_mut(&mut self) -> &mut Fields {
        &mut self.instance.fields
    }

    fn pending_mut(&mut self) -> &mut Fields {
        &mut self.pending
    }

    fn password_mut(&mut self) -> &mut Option<String> {
        &mut self.password
    }

    fn writer(&self) -> Option<Serial> {
        Some(self.serial())
    }

    fn cluster_group(&self) -> Option<&str> {
        None
    }

    fn set_version(&mut self, version: Version, _: Option<String>) {
        self.version = version;
    }

    fn shown_by_instances(&self, rds: &Rds) -> Fields {
        let replicas = rds.replicas(self).map(|replica| replica.instance.id.as_str());
        let replication = self.replication.filter(|_| self.instance.status != Status::CREATING);
        let mut shown = self.storage.show();
        shown.extend(fields::from_json(json!({
            "DBInstanceStatus": self.status().0,
            "MaxAllocatedStorage": self.storage.limit,
            "OptionGroupMemberships": self.show_option_groups(),
            "PendingModifiedValues": self.show_pending(),
            "ReadReplicaDBInstanceIdentifiers": replicas.collect::<Value>(),
            "ReadReplicaSourceDBInstanceIdentifier": rds.source_of(self).map(|source| &source.instance.id),
            "StatusInfos": replication.map(|replication| [replication.show()]),
            "StorageEncryptionType": if self.key().is_some() { "sse-kms" } else { "none" },
            "StorageOperationStatus": self.storage.is_optimizing.then_some("Optimizing"),
        })));
        shown
    }

    fn noun(&self) -> &'static str {
        "instance"
    }

    /// The snapshots that RDS takes around an upgrade are among its automated backups.
    fn is_saved_before_a_major_upgrade(&self) -> bool {
        false
    }

    fn source(&self) -> Option<Serial> {
        self.replication.map(|replication| replication.source)
    }

    fn promote(&mut self) {
        self.replication = None;
    }
}

impl Rds {
    /// The standalone instances, read replicas included, oldest first.
    pub fn standalones(&self) -> impl Iterator<Item = &Standalone> {
        self.standalones.values()
    }

    /// Finds a standalone instance by its identifier in any case, its ARN or its resource id.
    pub fn standalone(&self, name: &str) -> Option<&Standalone> {
        self.standalones().find(|standalone| standalone.is_named(name))
    }

    /// Lets a test make a change that no call can make, such as a terminal status or broken replication.
    pub fn standalone_mut(&mut self, name: &str) -> Option<&mut Standalone> {
        self.standalones.values_mut().find(|standalone| standalone.is_named(name))
    }

    pub(crate) fn find_standalone(&self, name: &str) -> Result<&Standalone, ApiError> {
        self.standalone(name).ok_or_else(|| not_found("DBInstanceNotFound", "DBInstance", name))
    }
}

impl Cloud {
    /// Does nothing if the instance has been deleted meanwhile.
    pub(super) fn edit_standalone(&mut self, serial: Serial, edit: impl FnOnce(&mut Standalone)) {
        self.account.rds.standalones.get_mut(&serial).map(edit);
    }
}
