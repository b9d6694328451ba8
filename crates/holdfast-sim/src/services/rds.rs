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
mod green;
mod instance;
mod listing;
mod parameter_groups;
mod parameters;
mod pending;
mod postgresql;
mod properties;
mod restart;
mod roles;
mod snapshots;
mod standalone;
mod status;
mod storage_types;
mod support;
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
pub use standalone::{InstanceSnapshot, OptionGroup, Replication, Standalone, Storage};
pub use status::Status;
pub use support::Maintenance;
pub use version::Version;

use crate::api::{Answer, Input, arn};
use crate::cloud::{Cloud, Handler};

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
    /// The read replicas, by identifier, that will fail a major upgrade of PostgreSQL which their source survives.
    pub failing_replicas: BTreeSet<String>,
    /// The last days of standard support that AWS has moved, as `2027-02-28`, by the family of the major version.
    pub moved_ends_of_support: BTreeMap<String, String>,
    /// What is pending, by the ARN of a cluster or an instance.
    pub maintenance: BTreeMap<String, Vec<Maintenance>>,
    /// How many deleted databases have left their automated backups.
    retained_backups: usize,
    clusters: BTreeMap<Serial, Cluster>,
    members: BTreeMap<Serial, Instance>,
    cluster_snapshots: BTreeMap<String, Snapshot>,
    standalones: BTreeMap<Serial, Standalone>,
    instance_snapshots: BTreeMap<String, InstanceSnapshot>,
    option_groups: BTreeMap<String, OptionGroup>,
    groups: BTreeMap<(GroupKind, String), ParameterGroup>,
    /// The groups that each running upgrade will attach, by its database. They cannot be deleted meanwhile.
    held_groups: BTreeMap<Serial, Vec<(GroupKind, String)>>,
    blue_greens: BTreeMap<String, BlueGreen>,
    catalogue: catalogue::Catalogue,
    events: Vec<events::RdsEvent>,
}

impl Rds {
    fn databases(&self) -> impl Iterator<Item = &dyn Database> {
        self.clusters.values().map(|it| it as _).chain(self.standalones.values().map(|it| it as _))
    }

    fn database(&self, serial: Serial) -> Option<&dyn Database> {
        match self.standalones.get(&serial) {
            Some(standalone) => Some(standalone),
            None => Some(self.clusters.get(&serial)?),
        }
    }

    fn database_mut(&mut self, serial: Serial) -> Option<&mut dyn Database> {
        match self.standalones.get_mut(&serial) {
            Some(standalone) => Some(standalone),
            None => Some(self.clusters.get_mut(&serial)?),
        }
    }

    fn resource_mut(&mut self, serial: Serial) -> Option<&mut dyn Resource> {
        if self.members.contains_key(&serial) {
            return Some(self.members.get_mut(&serial)?);
        }
        Some(self.database_mut(serial)?)
    }

    /// The members of clusters and then the standalone instances, each oldest first.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.members.values().chain(self.standalones.values().map(|it| &it.instance))
    }

    fn instances_mut(&mut self) -> impl Iterator<Item = &mut Instance> {
        self.members.values_mut().chain(self.standalones.values_mut().map(|it| &mut it.instance))
    }

    /// Drops a database and its instances from the account.
    fn forget(&mut self, database: Serial) {
        self.members.retain(|_, member| member.database != database);
        self.clusters.remove(&database);
        self.standalones.remove(&database);
    }
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    use GroupKind::{Cluster, Instance};
    use Handler::{Read, Write};
    Some(match action {
        "AddTagsToResource" => Write(tagging::add),
        "CreateBlueGreenDeployment" => Write(create_blue_green),
        "CreateDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::create(cloud, input, Cluster)),
        "CreateDBInstance" => Write(create_instance),
        "CreateDBParameterGroup" => Write(|cloud, input| parameter_groups::create(cloud, input, Instance)),
        "DeleteBlueGreenDeployment" => Write(blue_green::delete),
        "DeleteDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::delete(cloud, input, Cluster)),
        "DeleteDBInstance" => Write(delete_instance),
        "DeleteDBParameterGroup" => Write(|cloud, input| parameter_groups::delete(cloud, input, Instance)),
        "DescribeBlueGreenDeployments" => Read(blue_green::describe),
        "DescribeDBClusterParameterGroups" => {
            Read(|account, input| parameter_groups::describe(account, input, Cluster))
        }
        "DescribeDBClusterParameters" => Read(|account, input| parameters::describe(account, input, Cluster)),
        "DescribeDBEngineVersions" => Read(catalogue::describe),
        "DescribeDBInstances" => Read(describe_instances::describe),
        "DescribeDBLogFiles" => Read(events::describe_logs),
        "DescribeDBMajorEngineVersions" => Read(support::describe_majors),
        "DescribeDBParameterGroups" => Read(|account, input| parameter_groups::describe(account, input, Instance)),
        "DescribeDBParameters" => Read(|account, input| parameters::describe(account, input, Instance)),
        "DescribeEvents" => Read(events::describe),
        "DescribeOrderableDBInstanceOptions" => Read(classes::describe),
        "DescribePendingMaintenanceActions" => Read(support::describe_maintenance),
        "DownloadDBLogFilePortion" => Read(events::download_log),
        "ListTagsForResource" => Read(tagging::list),
        "ModifyDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::modify(cloud, input, Cluster)),
        "ModifyDBInstance" => Write(modify_instance),
        "ModifyDBParameterGroup" => Write(|cloud, input| parameter_groups::modify(cloud, input, Instance)),
        "RebootDBInstance" => Write(restart::reboot),
        "RemoveTagsFromResource" => Write(tagging::remove),
        "SwitchoverBlueGreenDeployment" => Write(blue_green::switch_over),
        _ => return aurora::handler(action).or_else(|| standalone::handler(action)),
    })
}

fn create_instance(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let is_member = input.has("DBClusterIdentifier") || input.text("Engine").and_then(Engine::parse_aurora).is_some();
    if is_member { aurora::member::create(cloud, input) } else { standalone::create::empty(cloud, input) }
}

fn names_a_standalone(cloud: &Cloud, input: Input<'_>) -> bool {
    input.text("DBInstanceIdentifier").is_some_and(|name| cloud.account.rds.standalone(name).is_some())
}

fn modify_instance(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let modify = if names_a_standalone(cloud, input) { standalone::modify::modify } else { aurora::member::modify };
    modify(cloud, input)
}

fn delete_instance(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let delete = if names_a_standalone(cloud, input) { standalone::delete::delete } else { aurora::member::delete };
    delete(cloud, input)
}

fn create_blue_green(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    match input.text("Source").and_then(arn::resource_type) {
        Some("db") => blue_green::create::<Standalone>(cloud, input),
        _ => blue_green::create::<Cluster>(cloud, input),
    }
}
