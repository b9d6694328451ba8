//! What is particular to the blue/green deployment of a standalone instance. Its read replicas are copied with it, and
//! until the switchover green is a read replica of blue.

use serde_json::json;

use super::storage::Wanted;
use super::{Replication, Standalone, Storage};
use crate::api::{ApiError, Input};
use crate::cloud::Cloud;
use crate::services::rds::database::{Database, Resource, Serial};
use crate::services::rds::errors::bad_combination;
use crate::services::rds::fields::Fields;
use crate::services::rds::green::{self, Blue, Green};
use crate::services::rds::upgrade::Upgrade;
use crate::services::rds::{Engine, GroupKind, Rds, classes, credentials};

/// A green's storage must be this many percent of what the data takes up.
const ROOM_FOR_THE_DATA: u32 = 120;

fn unsupported(why: &str) -> Result<(), ApiError> {
    Err(ApiError::new("SourceDatabaseNotSupportedFault", format!("Blue/green deployments {why}.")))
}

impl Blue for Standalone {
    fn check_blue(&self, rds: &Rds) -> Result<(), ApiError> {
        if self.fields().contains_key(credentials::SECRET) {
            return unsupported("don't support a master user password that RDS manages");
        }
        if self.backups_since.is_none() {
            return unsupported("require automated backups");
        }
        if self.replication.is_some() || rds.replicas(self).any(|replica| rds.replicas(replica).next().is_some()) {
            return unsupported("don't support a read replica as the source, or cascading read replicas");
        }
        rds.replicas(self).try_for_each(Database::check_idle)
    }

    /// Green gets blue's tags and settings, deletion protection included, but not its roles or its backups.
    fn copy_to_green(&self, cloud: &mut Cloud, input: Input<'_>, upgrade: Option<&Upgrade>) -> Result<Green, ApiError> {
        let rds = &cloud.account.rds;
        if upgrade.is_some_and(|upgrade| upgrade.is_major) {
            self.check_major_upgrade_of_green(rds)?;
        }
        let class = input.text("TargetDBInstanceClass");
        class.map_or(Ok(()), |class| classes::check(class, upgrade.map_or(&self.version, |it| &it.target)))?;
        let wanted = Wanted::read(input, "Target");
        let storage = self.green_storage(wanted)?;
        // Of the storage that the call asks for, a replica takes only the size.
        let with_storage =
            |it: &Self| Ok((it.clone(), it.green_storage(Wanted { size: wanted.size, ..Wanted::default() })?));
        let replicas = rds.replicas(self).map(with_storage).collect::<Result<Vec<_>, ApiError>>()?;

        let database = self.add_green(cloud, self.serial(), class, storage);
        let pair =
            |(replica, storage): (Self, _)| (replica.serial(), replica.add_green(cloud, database, class, storage));
        Ok(Green { database, pairs: replicas.into_iter().map(pair).collect() })
    }
}

impl Standalone {
    /// PostgreSQL replicates physically, unless green is to have another major version.
    fn check_major_upgrade_of_green(&self, rds: &Rds) -> Result<(), ApiError> {
        if self.option_group.is_some() {
            return unsupported("don't support a major version upgrade with a custom option group");
        }
        let logical = rds.parameter(&self.instance, GroupKind::Instance, "rds.logical_replication");
        let is_logical = logical.is_some_and(|on| on == "1") && !self.instance.awaits_reboot_for_own_group;
        if self.version.engine == Engine::RdsPostgreSql && !is_logical {
            return unsupported("require logical replication, enabled and in sync, for a major version upgrade");
        }
        Ok(())
    }

    /// Green's volume is new, so it may be smaller than blue's.
    fn green_storage(&self, wanted: Wanted<'_>) -> Result<Storage, ApiError> {
        let storage = Storage { limit: self.storage.limit, ..self.storage.copy() }.with(wanted)?;
        if storage.size < self.storage.size && storage.size * 100 < storage.used * ROOM_FOR_THE_DATA {
            return Err(bad_combination("The target allocated storage must be 20% more than the storage in use."));
        }
        Ok(storage)
    }

    fn add_green(&self, cloud: &mut Cloud, source: Serial, class: Option<&str>, storage: Storage) -> Serial {
        let mut copy = Self {
            instance: green::copy_instance(cloud, &self.instance, None),
            storage,
            replication: Some(Replication::of(source)),
            backups_since: self.backups_since.map(|_| cloud.account.now),
            deferred: Fields::new(),
            ..self.clone()
        };
        copy.instance.class = class.unwrap_or(&self.instance.class).to_owned();
        copy.fields_mut().insert("AssociatedRoles".to_owned(), json!([]));
        let serial = copy.serial();
        cloud.account.rds.standalones.insert(serial, copy);
        serial
    }
}

impl Rds {
    pub(crate) fn green_instance_of(&self, deployment: &str) -> Option<&Standalone> {
        self.standalones.get(&self.blue_greens.get(deployment)?.green)
    }
}
