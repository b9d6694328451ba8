//! RDS, as far as Aurora goes.

mod blue_green;
mod catalogue;
mod classes;
mod cluster;
mod create_cluster;
mod credentials;
mod delete;
mod describe;
mod errors;
mod events;
mod fields;
mod instance;
mod modify_cluster;
mod parameter_groups;
mod restart;
mod snapshots;
mod tagging;
mod upgrade;
mod version;

use std::collections::{BTreeMap, BTreeSet};

pub use blue_green::BlueGreen;
pub use cluster::{Cluster, Status};
pub use instance::Instance;
pub use parameter_groups::{GroupKind, ParameterGroup};
pub use snapshots::Snapshot;
pub use version::{Engine, Version};

use crate::api::{ApiError, Handler};

/// Identifies a cluster or an instance through its renames.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Serial(u64);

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
    /// How many deleted clusters have left their automated backups.
    retained_backups: usize,
    clusters: BTreeMap<Serial, Cluster>,
    instances: BTreeMap<Serial, Instance>,
    snapshots: BTreeMap<String, Snapshot>,
    groups: BTreeMap<(GroupKind, String), ParameterGroup>,
    held_groups: BTreeMap<Serial, Vec<(GroupKind, String)>>,
    blue_greens: BTreeMap<String, BlueGreen>,
    catalogue: catalogue::Catalogue,
    events: Vec<events::RdsEvent>,
}

impl Rds {
    /// Oldest first.
    pub fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.clusters.values()
    }

    /// Oldest first.
    pub fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances.values()
    }

    /// The manual snapshots.
    pub fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.snapshots.values()
    }

    /// The custom groups.
    pub fn parameter_groups(&self) -> impl Iterator<Item = &ParameterGroup> {
        self.groups.values()
    }

    /// The blue/green deployments.
    pub fn blue_greens(&self) -> impl Iterator<Item = &BlueGreen> {
        self.blue_greens.values()
    }

    /// By identifier, in any case, or by ARN or resource id.
    pub fn cluster(&self, name: &str) -> Option<&Cluster> {
        self.clusters().find(|cluster| cluster.is_named(name))
    }

    /// By identifier, in any case, or by ARN.
    pub fn instance(&self, name: &str) -> Option<&Instance> {
        self.instances().find(|instance| instance.is_named(name))
    }

    /// For a change that no call can make, such as a terminal status.
    pub fn cluster_mut(&mut self, name: &str) -> Option<&mut Cluster> {
        self.clusters.values_mut().find(|cluster| cluster.is_named(name))
    }

    /// For a change that no call can make, such as a terminal status.
    pub fn instance_mut(&mut self, name: &str) -> Option<&mut Instance> {
        self.instances.values_mut().find(|instance| instance.is_named(name))
    }

    /// A cluster's instances, oldest first.
    pub fn members<'a>(&'a self, cluster: &Cluster) -> impl Iterator<Item = &'a Instance> + use<'a> {
        let cluster = cluster.serial;
        self.instances().filter(move |instance| instance.cluster == cluster)
    }

    /// The member that takes writes.
    pub fn writer(&self, cluster: &Cluster) -> Option<&Instance> {
        self.instances.get(&cluster.writer?)
    }

    fn members_mut(&mut self, cluster: Serial) -> impl Iterator<Item = &mut Instance> {
        self.instances.values_mut().filter(move |instance| instance.cluster == cluster)
    }

    /// A cluster is deleted only after its members.
    fn cluster_of(&self, instance: &Instance) -> &Cluster {
        &self.clusters[&instance.cluster]
    }

    fn find_cluster(&self, name: &str) -> Result<&Cluster, ApiError> {
        self.cluster(name).ok_or_else(|| errors::not_found("DBClusterNotFoundFault", "DBCluster", name))
    }

    fn find_instance(&self, name: &str) -> Result<&Instance, ApiError> {
        self.instance(name).ok_or_else(|| errors::not_found("DBInstanceNotFound", "DBInstance", name))
    }
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    use GroupKind::{Cluster, Instance};
    use Handler::{Read, Write};
    Some(match action {
        "AddRoleToDBCluster" => Write(modify_cluster::add_role),
        "AddTagsToResource" => Write(tagging::add),
        "CreateBlueGreenDeployment" => Write(blue_green::create),
        "CreateDBCluster" => Write(create_cluster::empty),
        "CreateDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::create(cloud, input, Cluster)),
        "CreateDBClusterSnapshot" => Write(snapshots::create),
        "CreateDBInstance" => Write(instance::create),
        "CreateDBParameterGroup" => Write(|cloud, input| parameter_groups::create(cloud, input, Instance)),
        "DeleteBlueGreenDeployment" => Write(blue_green::delete),
        "DeleteDBCluster" => Write(delete::cluster),
        "DeleteDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::delete(cloud, input, Cluster)),
        "DeleteDBClusterSnapshot" => Write(snapshots::delete),
        "DeleteDBInstance" => Write(delete::instance),
        "DeleteDBParameterGroup" => Write(|cloud, input| parameter_groups::delete(cloud, input, Instance)),
        "DescribeBlueGreenDeployments" => Read(blue_green::describe),
        "DescribeDBClusterParameterGroups" => {
            Read(|account, input| parameter_groups::describe(account, input, Cluster))
        }
        "DescribeDBClusterParameters" => Read(parameter_groups::describe_cluster_parameters),
        "DescribeDBClusterSnapshots" => Read(snapshots::describe),
        "DescribeDBClusters" => Read(describe::clusters),
        "DescribeDBEngineVersions" => Read(catalogue::describe),
        "DescribeDBInstances" => Read(describe::instances),
        "DescribeDBLogFiles" => Read(events::describe_logs),
        "DescribeDBParameterGroups" => Read(|account, input| parameter_groups::describe(account, input, Instance)),
        "DescribeEvents" => Read(events::describe),
        "DescribeOrderableDBInstanceOptions" => Read(classes::describe),
        "DisableHttpEndpoint" => Write(|cloud, input| modify_cluster::switch_http_endpoint(cloud, input, false)),
        "DownloadDBLogFilePortion" => Read(events::download_log),
        "EnableHttpEndpoint" => Write(|cloud, input| modify_cluster::switch_http_endpoint(cloud, input, true)),
        "FailoverDBCluster" => Write(restart::fail_over),
        "ListTagsForResource" => Read(tagging::list),
        "ModifyDBCluster" => Write(modify_cluster::modify),
        "ModifyDBClusterParameterGroup" => Write(|cloud, input| parameter_groups::modify(cloud, input, Cluster)),
        "ModifyDBInstance" => Write(instance::modify),
        "ModifyDBParameterGroup" => Write(|cloud, input| parameter_groups::modify(cloud, input, Instance)),
        "PromoteReadReplicaDBCluster" => Write(modify_cluster::promote),
        "RebootDBInstance" => Write(restart::reboot),
        "RemoveRoleFromDBCluster" => Write(modify_cluster::remove_role),
        "RemoveTagsFromResource" => Write(tagging::remove),
        "RestoreDBClusterFromSnapshot" => Write(create_cluster::from_snapshot),
        "RestoreDBClusterToPointInTime" => Write(create_cluster::from_point_in_time),
        "SwitchoverBlueGreenDeployment" => Write(blue_green::switch_over),
        _ => return None,
    })
}
