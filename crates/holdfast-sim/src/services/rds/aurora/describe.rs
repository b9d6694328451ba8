//! Clusters, as RDS shows them.

use serde_json::{Value, json};

use super::Cluster;
use super::modify::DEFERRABLE;
use crate::api::{Answer, Input, tags, time};
use crate::cloud::Account;
use crate::services::rds::database::{Database, Serial};
use crate::services::rds::describe_instances::{HOSTED_ZONE, apply_status};
use crate::services::rds::errors::bad_value;
use crate::services::rds::listing::{filter_allows, listing};
use crate::services::rds::{Instance, credentials, fields};

pub(super) fn clusters(account: &Account, input: Input<'_>) -> Answer {
    let named = input.text("DBClusterIdentifier").map(|name| account.rds.find_cluster(name)).transpose()?;
    if named.is_some_and(|named| named.shared_by.is_some()) {
        return Err(bad_value("The account in the ARN does not match the caller's."));
    }
    let found = account.rds.clusters().filter(|cluster| {
        named.is_none_or(|named| named.serial == cluster.serial)
            && (cluster.shared_by.is_none() || input.is_on("IncludeShared"))
            && filter_allows(input, "db-cluster-id", |name| cluster.is_named(name))
            && filter_allows(input, "db-cluster-resource-id", |id| cluster.resource_id == id)
    });
    listing(account, input, "DBClusters", found, |cluster| show_cluster(account, cluster))
}

pub(super) fn cluster_answer(account: &Account, serial: Serial) -> Value {
    json!({ "DBCluster": account.rds.clusters.get(&serial).map(|cluster| show_cluster(account, cluster)) })
}

fn show_cluster(account: &Account, cluster: &Cluster) -> Value {
    let member = |member: &Instance| {
        json!({
            "DBInstanceIdentifier": member.id,
            "IsClusterWriter": cluster.writer == Some(member.serial),
            "DBClusterParameterGroupStatus": apply_status(member.awaits_reboot_for_cluster_group),
            "PromotionTier": member.fields.get("PromotionTier"),
        })
    };
    let mut shown = cluster.fields.clone();
    shown.extend(fields::from_json(json!({
        "ClusterCreateTime": time::iso(cluster.created),
        "DBClusterArn": cluster.arn(),
        "DBClusterIdentifier": cluster.id,
        "DBClusterMembers": account.rds.members(cluster).map(member).collect::<Value>(),
        "DBClusterParameterGroup": cluster.parameter_group,
        "DbClusterResourceId": cluster.resource_id,
        "Endpoint": cluster.endpoint("cluster"),
        "Engine": cluster.version.engine.name(),
        "EngineVersion": cluster.version.name(),
        "HostedZoneId": HOSTED_ZONE,
        "MultiAZ": account.rds.members(cluster).count() > 1,
        "PendingModifiedValues": Some(DEFERRABLE.show(&cluster.deferred, &cluster.pending)).filter(|pending| !pending.is_empty()),
        "ReaderEndpoint": cluster.endpoint("cluster-ro"),
        "Status": cluster.status.0,
        "StorageEncryptionType": if cluster.key().is_some() { "sse-kms" } else { "none" },
        "TagList": tags::show(&cluster.tags),
    })));
    // RDS sets a managed password through the writer, so the secret is not active until the cluster has one.
    if let Some(secret) = shown.get_mut(credentials::SECRET).filter(|_| cluster.writer.is_none()) {
        secret["SecretStatus"] = "creating".into();
    }
    shown.into()
}
