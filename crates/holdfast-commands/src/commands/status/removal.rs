//! The arguments of the AWS CLI's commands that remove a leftover, in order.

use holdfast_aws::inventory::{BlueGreen, Cluster};

/// The final snapshot is skipped only if `is_proved_copy`: the cluster is known to be a copy of one that still exists.
pub(super) fn of_cluster(cluster: &Cluster, deployment: Option<&BlueGreen>, is_proved_copy: bool) -> Vec<String> {
    let by_name = format!("--db-cluster-identifier {}", cluster.name);
    let mut calls = Vec::new();
    calls.extend(
        deployment.map(|it| format!("rds delete-blue-green-deployment --blue-green-deployment-identifier {}", it.id)),
    );
    calls.extend(cluster.is_protected.then(|| format!("rds modify-db-cluster {by_name} --no-deletion-protection")));
    calls.extend(cluster.members.iter().map(|id| format!("rds delete-db-instance --db-instance-identifier {id}")));
    calls.push(match is_proved_copy {
        true => format!("rds delete-db-cluster {by_name} --skip-final-snapshot"),
        false => format!("rds delete-db-cluster {by_name} --final-db-snapshot-identifier {}-last", cluster.name),
    });
    calls
}

pub(super) fn of_snapshot(name: &str) -> Vec<String> {
    vec![format!("rds delete-db-cluster-snapshot --db-cluster-snapshot-identifier {name}")]
}

pub(super) fn of_domain(name: &str) -> Vec<String> {
    vec![format!("opensearch delete-domain --domain-name {name}")]
}
