//! What is particular to Aurora: clusters, their engines, and what being a member means for an instance.

mod cluster;
mod cluster_snapshots;
mod create;
mod delete;
mod describe;
pub(super) mod engines;
mod failover;
mod green;
pub(super) mod member;
mod modify;
mod settings;

pub use cluster::Cluster;
pub use cluster_snapshots::Snapshot;

use super::roles::{self, RoleErrors};
use super::snapshots;
use crate::cloud::Handler;

const ROLE_ERRORS: RoleErrors =
    RoleErrors { already_exists: "DBClusterRoleAlreadyExists", not_found: "DBClusterRoleNotFound" };

/// The actions that only clusters have.
pub(super) fn handler(action: &str) -> Option<Handler> {
    use Handler::{Read, Write};
    Some(match action {
        "AddRoleToDBCluster" => Write(|cloud, input| roles::add::<Cluster>(cloud, input, &ROLE_ERRORS)),
        "CreateDBCluster" => Write(create::empty),
        "CreateDBClusterSnapshot" => Write(snapshots::create::<Cluster>),
        "DeleteDBCluster" => Write(delete::cluster),
        "DeleteDBClusterSnapshot" => Write(snapshots::delete::<Cluster>),
        "DescribeDBClusterSnapshots" => Read(snapshots::describe::<Cluster>),
        "DescribeDBClusters" => Read(describe::clusters),
        "DisableHttpEndpoint" => Write(|cloud, input| modify::switch_http_endpoint(cloud, input, false)),
        "EnableHttpEndpoint" => Write(|cloud, input| modify::switch_http_endpoint(cloud, input, true)),
        "FailoverDBCluster" => Write(failover::fail_over),
        "ModifyDBCluster" => Write(modify::modify),
        "PromoteReadReplicaDBCluster" => Write(modify::promote),
        "RemoveRoleFromDBCluster" => Write(|cloud, input| roles::remove::<Cluster>(cloud, input, &ROLE_ERRORS)),
        "RestoreDBClusterFromSnapshot" => Write(create::from_snapshot),
        "RestoreDBClusterToPointInTime" => Write(create::from_point_in_time),
        _ => return None,
    })
}
