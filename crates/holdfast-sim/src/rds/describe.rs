//! Clusters and instances, as RDS shows them.

use serde_json::{Value, json};

use super::cluster::ENDPOINT_SUFFIX;
use super::errors::bad_value;
use super::modify_cluster::pending_values;
use super::{Cluster, Instance, Serial, Status, credentials, fields};
use crate::account::Account;
use crate::api::{Answer, Input, page, tags, time};
use crate::settings::REGION;

const HOSTED_ZONE: &str = "Z2R2ITUGPM61AM";

/// Fields of a cluster that its members show too.
const SHOWN_BY_MEMBERS: [&str; 8] = [
    "BackupRetentionPeriod",
    "IAMDatabaseAuthenticationEnabled",
    "KmsKeyId",
    "MasterUsername",
    "NetworkType",
    "PreferredBackupWindow",
    "StorageEncrypted",
    "VpcSecurityGroups",
];

/// Where these are on for the cluster, they override a member's own.
const INSIGHTS: [&str; 3] =
    ["PerformanceInsightsEnabled", "PerformanceInsightsKMSKeyId", "PerformanceInsightsRetentionPeriod"];

/// One page of `items`, under the field `name`.
pub(super) fn listing<T>(
    account: &Account,
    input: Input<'_>,
    name: &str,
    items: impl Iterator<Item = T>,
    show: impl Fn(T) -> Value,
) -> Answer {
    if input.number("MaxRecords").is_some_and(|records| !(20.0..=100.0).contains(&records)) {
        return Err(bad_value("Invalid value for MaxRecords. Must be between 20 and 100"));
    }
    let (items, marker) = page(items, input, ("Marker", "MaxRecords"), account.page_size)?;
    let mut answer = json!({ "Marker": marker });
    answer[name] = items.into_iter().map(show).collect();
    Ok(answer)
}

/// Whether the filter `name` is absent, or has a value that `matches`.
pub(super) fn filter_allows(input: Input<'_>, name: &str, matches: impl Fn(&str) -> bool) -> bool {
    input
        .items("Filters")
        .filter(|filter| filter.text("Name") == Some(name))
        .all(|filter| filter.texts("Values").any(&matches))
}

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

pub(super) fn instances(account: &Account, input: Input<'_>) -> Answer {
    let named = input.text("DBInstanceIdentifier").map(|name| account.rds.find_instance(name)).transpose()?;
    let found = account.rds.instances().filter(|instance| {
        named.is_none_or(|named| named.serial == instance.serial)
            && filter_allows(input, "db-instance-id", |name| instance.is_named(name))
            && filter_allows(input, "db-cluster-id", |name| account.rds.cluster_of(instance).is_named(name))
    });
    listing(account, input, "DBInstances", found, |instance| show_instance(account, instance))
}

pub(super) fn cluster_answer(account: &Account, serial: Serial) -> Value {
    json!({ "DBCluster": account.rds.clusters.get(&serial).map(|cluster| show_cluster(account, cluster)) })
}

pub(super) fn instance_answer(account: &Account, serial: Serial) -> Value {
    json!({ "DBInstance": account.rds.instances.get(&serial).map(|instance| show_instance(account, instance)) })
}

fn apply_status(awaits_reboot: bool) -> &'static str {
    if awaits_reboot { "pending-reboot" } else { "in-sync" }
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
        "PendingModifiedValues": Some(pending_values(cluster)).filter(|pending| !pending.is_empty()),
        "ReaderEndpoint": cluster.endpoint("cluster-ro"),
        "Status": cluster.status.0,
        "StorageEncryptionType": if cluster.key().is_some() { "sse-kms" } else { "none" },
        "TagList": tags::show(&cluster.tags),
    })));
    // RDS sets a managed password through the writer.
    if let Some(secret) = shown.get_mut(credentials::SECRET).filter(|_| cluster.writer.is_none()) {
        secret["SecretStatus"] = "creating".into();
    }
    shown.into()
}

fn show_instance(account: &Account, instance: &Instance) -> Value {
    let cluster = account.rds.cluster_of(instance);
    let endpoint = json!({
        "Address": format!("{}.{ENDPOINT_SUFFIX}.{REGION}.rds.amazonaws.com", instance.id),
        "Port": cluster.field("Port"),
        "HostedZoneId": HOSTED_ZONE,
    });
    let mut shown = instance.fields.clone();
    shown.extend(SHOWN_BY_MEMBERS.map(|name| (name.to_owned(), cluster.field(name).clone())));
    shown.extend(fields::from_json(json!({
        "CertificateDetails": { "CAIdentifier": instance.fields.get("CACertificateIdentifier") },
        "DBClusterIdentifier": cluster.id,
        "DBInstanceArn": instance.arn(),
        "DBInstanceClass": instance.class,
        "DBInstanceIdentifier": instance.id,
        "DBInstanceStatus": instance.status.0,
        "DBParameterGroups": [{
            "DBParameterGroupName": instance.parameter_group,
            "ParameterApplyStatus": apply_status(instance.awaits_reboot_for_own_group),
        }],
        "DBSubnetGroup": { "DBSubnetGroupName": cluster.field("DBSubnetGroup") },
        "DbiResourceId": instance.resource_id,
        "Endpoint": (instance.status != Status::CREATING).then_some(endpoint),
        "Engine": cluster.version.engine.name(),
        "EngineVersion": cluster.version.name(),
        "InstanceCreateTime": time::iso(instance.created),
        "PendingModifiedValues": {
            "CACertificateIdentifier": instance.next_certificate,
            "DBInstanceClass": instance.next_class,
        },
        "TagList": tags::show(&instance.tags),
    })));
    if cluster.field("PerformanceInsightsEnabled") == "true" {
        shown.extend(INSIGHTS.map(|name| (name.to_owned(), cluster.field(name).clone())));
    }
    shown.into()
}
