//! The arguments of the AWS CLI's commands that remove a leftover, in order.

use holdfast_aws::inventory::{BlueGreen, Database};
use holdfast_core::KindId;
use holdfast_core::rds::Purpose;

use super::roles::Inventory;

/// The final snapshot is skipped only if `is_proved_copy`: the database is known to be a copy of one that still exists.
/// It is named as Holdfast's own are, so that the next `status` lists it.
pub(super) fn of_database(
    inventory: &Inventory,
    database: &Database,
    deployment: Option<&BlueGreen>,
    is_proved_copy: bool,
) -> Vec<String> {
    let Database { name, resource_id, members, is_protected, .. } = database;
    let noun = inventory.kind.info().noun;
    let by_name = format!("--db-{noun}-identifier {name}");
    let mut calls = Vec::new();
    calls.extend(
        deployment.map(|it| format!("rds delete-blue-green-deployment --blue-green-deployment-identifier {}", it.id)),
    );
    calls.extend(is_protected.then(|| format!("rds modify-db-{noun} {by_name} --no-deletion-protection")));
    for id in members {
        match inventory.kind {
            KindId::Instance => calls.extend(of_replica(id, inventory.database(id).is_some_and(|it| it.is_protected))),
            _ => calls.push(format!("rds delete-db-instance --db-instance-identifier {id}")),
        }
    }
    let snapshot = match is_proved_copy {
        true => "--skip-final-snapshot".into(),
        false => format!("--final-db-snapshot-identifier {}", Purpose::Final.name_from(name, resource_id)),
    };
    calls.push(format!("rds delete-db-{noun} {by_name} {snapshot}"));
    calls
}

/// RDS takes no snapshot of a replica that it deletes, and would promote one that outlasts its source.
fn of_replica(id: &str, is_protected: bool) -> impl Iterator<Item = String> {
    let by_name = format!("--db-instance-identifier {id}");
    let unprotect = is_protected.then(|| format!("rds modify-db-instance {by_name} --no-deletion-protection"));
    unprotect.into_iter().chain([
        format!("rds delete-db-instance {by_name} --skip-final-snapshot"),
        format!("rds wait db-instance-deleted {by_name}"),
    ])
}

pub(super) fn of_snapshot(kind: KindId, name: &str) -> Vec<String> {
    let noun = if kind == KindId::Cluster { "db-cluster-snapshot" } else { "db-snapshot" };
    vec![format!("rds delete-{noun} --{noun}-identifier {name}")]
}

pub(super) fn of_domain(name: &str) -> Vec<String> {
    vec![format!("opensearch delete-domain --domain-name {name}")]
}
