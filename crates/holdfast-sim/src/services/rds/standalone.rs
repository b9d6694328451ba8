//! What is particular to instances that belong to no cluster: their storage, read replicas and option groups.

pub(super) mod create;
mod database;
pub(super) mod delete;
pub(super) mod engines;
mod green;
mod instance_snapshots;
pub(super) mod modify;
mod option_groups;
mod replicas;
mod settings;
mod storage;
mod storage_changes;

pub use database::Standalone;
pub use instance_snapshots::InstanceSnapshot;
pub use option_groups::OptionGroup;
pub use replicas::Replication;
pub use storage::Storage;

use super::roles::{self, RoleErrors};
use super::snapshots;
use crate::cloud::Handler;

const ROLE_ERRORS: RoleErrors =
    RoleErrors { already_exists: "DBInstanceRoleAlreadyExists", not_found: "DBInstanceRoleNotFound" };

/// The actions that only standalone instances have.
pub(super) fn handler(action: &str) -> Option<Handler> {
    use Handler::{Read, Write};
    Some(match action {
        "AddRoleToDBInstance" => Write(|cloud, input| {
            settings::check_role_feature(&cloud.account.rds, input)?;
            roles::add::<Standalone>(cloud, input, &ROLE_ERRORS)
        }),
        "CreateDBInstanceReadReplica" => Write(replicas::create),
        "CreateDBSnapshot" => Write(snapshots::create::<Standalone>),
        "CreateOptionGroup" => Write(option_groups::create),
        "DeleteDBSnapshot" => Write(snapshots::delete::<Standalone>),
        "DeleteOptionGroup" => Write(option_groups::delete),
        "DescribeDBSnapshots" => Read(snapshots::describe::<Standalone>),
        "DescribeOptionGroups" => Read(option_groups::describe),
        "PromoteReadReplica" => Write(replicas::promote),
        "RemoveRoleFromDBInstance" => Write(|cloud, input| roles::remove::<Standalone>(cloud, input, &ROLE_ERRORS)),
        "RestoreDBInstanceFromDBSnapshot" => Write(create::from_snapshot),
        "RestoreDBInstanceToPointInTime" => Write(create::from_point_in_time),
        _ => return None,
    })
}
