//! Reads a cluster and its members.

use std::collections::BTreeMap;

use aws_sdk_rds::types::{ClusterScalabilityType, DbCluster, DbInstance, Filter};
use holdfast_core::cluster::{Cluster, Green, Live, Member, Pending, Status, live_version};
use holdfast_core::{Database, Request};

use super::live_settings;
use crate::kinds::rds::instance::{self, APPLYING, PENDING_REBOOT};
use crate::kinds::rds::{associations, deployments, describe, is_elsewhere, tags_from};
use crate::{Aws, Error};

pub(super) async fn cluster(aws: &Aws, request: &Request, name: &str) -> Result<Option<Live>, Error> {
    let Some(cluster) = describe::cluster(aws, name).await? else { return Ok(None) };
    let arn = cluster.db_cluster_arn().ok_or_else(|| Error::incomplete("DescribeDBClusters", "DBClusterArn"))?;

    let in_cluster = Filter::builder().name("db-cluster-id").values(name).build();
    let instances =
        aws.rds().describe_db_instances().filters(in_cluster).into_paginator().items().send().try_collect().await?;
    let mut members: Vec<_> = instances.iter().filter_map(|instance| member(instance, &cluster)).collect();
    members.sort_by(|a, b| a.id.cmp(&b.id));

    let mut live = Live {
        database: Database {
            name: name.into(),
            arn: arn.into(),
            version: live_version(cluster.engine_version().unwrap_or_default()),
            settings: live_settings::of_cluster(&cluster),
            tags: tags_from(cluster.tag_list()),
            attributes: attributes(&cluster),
        },
        status: Status::new(cluster.status().unwrap_or_default()),
        pending: pending(&cluster, &instances),
        members,
        unsupported: unsupported(&cluster),
        has_cross_region_replica: cluster.read_replica_identifiers().iter().any(|replica| is_elsewhere(replica, arn)),
        deployment: None,
        foreign_deployment: None,
    };
    let green = async |name: &str| {
        Ok(describe::cluster(aws, name).await?.map(|green| Green {
            name: name.into(),
            is_protected: green.deletion_protection().unwrap_or_default(),
            endpoint: green.endpoint,
        }))
    };
    deployments::observe::<Cluster>(aws, request, &mut live, green).await?;
    Ok(Some(live))
}

fn member(described: &DbInstance, cluster: &DbCluster) -> Option<Member> {
    let member = instance::read(described)?;
    let membership = cluster.db_cluster_members().iter().find(|it| it.db_instance_identifier() == Some(&member.id));
    let cluster_group = membership.and_then(|member| member.db_cluster_parameter_group_status());
    Some(Member {
        is_writer: membership.and_then(|member| member.is_cluster_writer()).unwrap_or_default(),
        has_pending_changes: member.has_pending_changes || cluster_group == Some(APPLYING),
        cluster_group_needs_reboot: cluster_group == Some(PENDING_REBOOT),
        ..member
    })
}

fn pending(cluster: &DbCluster, instances: &[DbInstance]) -> Pending {
    let values = cluster.pending_modified_values();
    Pending {
        version: values.and_then(|values| values.engine_version()).map(live_version),
        password: values.is_some_and(|values| values.master_user_password.is_some()),
        other: is_settling(cluster),
        settings: values.map(live_settings::queued_for_cluster).unwrap_or_default(),
        members: instances.iter().filter_map(instance::queued).collect(),
        ..Pending::default()
    }
}

/// Whether a change is under way that the cluster's status does not show.
fn is_settling(cluster: &DbCluster) -> bool {
    let forwarding = cluster.local_write_forwarding_status().map(|status| status.as_str());
    let logs = cluster.pending_modified_values().and_then(|values| values.pending_cloudwatch_logs_exports());
    // RDS sets a managed password through the writer, so without a member its secret stays as it is.
    let secret = cluster.master_user_secret().filter(|_| !cluster.db_cluster_members().is_empty());
    matches!(forwarding, Some("enabling" | "disabling"))
        || associations::are_settling(logs, cluster.vpc_security_groups(), cluster.domain_memberships())
        || secret.is_some_and(|secret| secret.secret_status() == Some("creating"))
        || cluster.associated_roles().iter().any(|role| role.status() == Some("PENDING"))
}

fn unsupported(cluster: &DbCluster) -> Option<String> {
    if let Some(global) = cluster.global_cluster_identifier() {
        Some(format!("a member of the global database {global}"))
    } else if cluster.cluster_scalability_type() == Some(&ClusterScalabilityType::Limitless) {
        Some("a Limitless cluster".into())
    } else {
        let mode = cluster.engine_mode().filter(|mode| matches!(*mode, "serverless" | "multimaster"));
        mode.map(|mode| format!("a cluster of the engine mode {mode}"))
    }
}

fn attributes(cluster: &DbCluster) -> BTreeMap<String, String> {
    let secret = cluster.master_user_secret().and_then(|secret| secret.secret_arn.clone());
    let values = [
        ("DBClusterArn", cluster.db_cluster_arn.clone()),
        ("DBClusterResourceId", cluster.db_cluster_resource_id.clone()),
        ("Endpoint.Address", cluster.endpoint.clone()),
        ("Endpoint.Port", cluster.port.map(|port| port.to_string())),
        ("MasterUserSecret.SecretArn", secret),
        ("ReadEndpoint.Address", cluster.reader_endpoint.clone()),
        ("StorageEncryptionType", cluster.storage_encryption_type().map(ToString::to_string)),
        ("StorageThroughput", cluster.storage_throughput.map(|throughput| throughput.to_string())),
    ];
    values.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}
