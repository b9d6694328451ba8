//! RDS, in three layers.
//!
//! - The files in `rds/` hold what every kind of database shares: instances, statuses, properties, classes, parameter
//!   groups, versions, upgrades, snapshots, events, credentials and blue/green deployments. They see a database only
//!   through the trait [`Database`].
//! - Each kind of database has a folder, which builds on those files. They are [`aurora`] and [`standalone`].
//! - This file lists the kinds: their engines, where they are stored, and which of them takes an action. [`tagging`]
//!   lists them too, by the type in an ARN.

mod aurora;
mod blue_green;
mod catalogue;
mod classes;
mod credentials;
mod database;
mod describe_instances;
mod engine;
mod errors;
mod events;
mod fields;
mod instance;
mod listing;
mod parameter_groups;
mod postgresql;
mod properties;
mod restart;
mod snapshots;
mod standalone;
mod status;
mod tagging;
mod upgrade;
mod version;

use std::collections::{BTreeMap, BTreeSet};

pub use aurora::{Cluster, Snapshot};
pub use blue_green::BlueGreen;
use database::{Database, Resource, Serial};
use engine::EngineFacts;
pub use instance::Instance;
pub use parameter_groups::{GroupKind, ParameterGroup};
pub use status::Status;
pub use version::Version;

use crate::cloud::Handler;

/// An engine of RDS.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Engine {
    /// Aurora MySQL.
    MySql,
    /// Aurora PostgreSQL.
    PostgreSql,
    /// RDS for MySQL.
    RdsMySql,
    /// RDS for PostgreSQL.
    RdsPostgreSql,
    /// RDS for MariaDB.
    MariaDb,
}

impl Engine {
    const ALL: [Self; 5] = [Self::MySql, Self::PostgreSql, Self::RdsMySql, Self::RdsPostgreSql, Self::MariaDb];

    fn facts(self) -> &'static EngineFacts {
        match self {
            Self::MySql => &aurora::engines::MYSQL,
            Self::PostgreSql => &aurora::engines::POSTGRESQL,
            Self::RdsMySql => &standalone::engines::MYSQL,
            Self::RdsPostgreSql => &standalone::engines::POSTGRESQL,
            Self::MariaDb => &standalone::engines::MARIADB,
        }
    }
}

/// An account's limits in one Region.
#[derive(Clone, Copy, Debug)]
pub struct Quotas {
    pub manual_snapshots: usize,
    pub retained_backups: usize,
}

impl Default for Quotas {
    fn default() -> Self {
        Self { manual_snapshots: 100, retained_backups: 40 }
    }
}

/// What RDS holds.
#[derive(Clone, Debug, Default)]
pub struct Rds {
    pub quotas: Quotas,
    /// The instance classes that AWS has run out of. A resize to one is accepted, and fails later.
    pub sold_out: BTreeSet<String>,
    /// The ARNs of roles that RDS cannot assume. They can be associated, and then show as `INVALID`.
    pub unusable_roles: BTreeSet<String>,
    /// The names of versions for which this Region offers only minor upgrades, whatever AWS's tables say.
    pub without_major_upgrades: BTreeSet<String>,
    /// How many deleted clusters have left their automated backups.
    retained_backups: usize,
    clusters: BTreeMap<Serial, Cluster>,
    instances: BTreeMap<Serial, Instance>,
    cluster_snapshots: BTreeMap<String, Snapshot>,
    groups: BTreeMap<(GroupKind, String), ParameterGroup>,
    /// The groups that each running upgrade will attach, by its database. They cannot be deleted meanwhile.
    held_groups: BTreeMap<Serial, Vec<(GroupKind, String)>>,
    blue_greens: BTreeMap<String, BlueGreen>,
    catalogue: catalogue::Catalogue,
    events: Vec<events::RdsEvent>,
}

impl Rds {
    fn databases(&self) -> impl Iterator<Item = &dyn Database> {
        self.clusters.values().map(|cluster| cluster as _)
    }

    fn database(&self, serial: Serial) -> Option<&dyn Database> {
        Some(self.clusters.get(&serial)?)
    }

    fn database_mut(&mut self, serial: Serial) -> Option<&mut dyn Database> {
        Some(self.clusters.get_mut(&serial)?)
    }

    fn resource_mut(&mut self, serial: Serial) -> Option<&mut dyn Resource> {
        match self.instances.get_mut(&serial) {
            Some(instance) => Some(instance),
            None => Some(self.clusters.get_mut(&serial)?),
        }
    }

    /// Drops a database and its instances from the account.
    fn forget(&mut self, database: Serial) {
        self.instances.retain(|_, instance| instance.database != database);
        self.clusters.remove(&database);
    }
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    use GroupKind::{Cluster, Instance};
    use Handler::{Read, Write};
    Some(match action {
        "AddTagsToResource" => Write(tagging::add),
        "CreateBlueGreenDeployment" => Write(blue_green::create::<aurora::Cluster>),
        "CreateDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::create(cloud, input, Cluster)),
        "CreateDBInstance" => Write(aurora::member::create),
        "CreateDBParameterGroup" => Write(|cloud, input| parameter_groups::create(cloud, input, Instance)),
        "DeleteBlueGreenDeployment" => Write(blue_green::delete),
        "DeleteDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::delete(cloud, input, Cluster)),
        "DeleteDBInstance" => Write(aurora::member::delete),
        "DeleteDBParameterGroup" => Write(|cloud, input| parameter_groups::delete(cloud, input, Instance)),
        "DescribeBlueGreenDeployments" => Read(blue_green::describe),
        "DescribeDBClusterParameterGroups" => {
            Read(|account, input| parameter_groups::describe(account, input, Cluster))
        }
        "DescribeDBEngineVersions" => Read(catalogue::describe),
        "DescribeDBInstances" => Read(describe_instances::describe),
        "DescribeDBLogFiles" => Read(events::describe_logs),
        "DescribeDBParameterGroups" => Read(|account, input| parameter_groups::describe(account, input, Instance)),
        "DescribeEvents" => Read(events::describe),
        "DescribeOrderableDBInstanceOptions" => Read(classes::describe),
        "DownloadDBLogFilePortion" => Read(events::download_log),
        "ListTagsForResource" => Read(tagging::list),
        "ModifyDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::modify(cloud, input, Cluster)),
        "ModifyDBInstance" => Write(aurora::member::modify),
        "ModifyDBParameterGroup" => Write(|cloud, input| parameter_groups::modify(cloud, input, Instance)),
        "RebootDBInstance" => Write(restart::reboot),
        "RemoveTagsFromResource" => Write(tagging::remove),
        "SwitchoverBlueGreenDeployment" => Write(blue_green::switch_over),
        _ => return aurora::handler(action),
    })
}
