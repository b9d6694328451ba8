//! Lists what an account holds in one Region, whoever owns it.

use holdfast_core::rds::{GreenStatus, Status, live_version};
use holdfast_core::stack::StackId;
use holdfast_core::{Arn, KindId, Tags, Version};
use jiff::Timestamp;

use crate::kinds::rds::{describe, tags_from};
use crate::{Aws, Error, stacks, time};

/// CloudFormation's own tag on what it made. It stays on a resource that the stack has let go.
const STACK_TAG: &str = "aws:cloudformation:stack-id";

pub type Cluster = Database;

/// A cluster, or an instance that is in none.
#[derive(Clone, Debug)]
pub struct Database {
    pub name: String,
    /// Stays with the database when it is renamed, as blue is in a switchover.
    pub resource_id: String,
    pub status: Status,
    pub version: Version,
    pub has_pending_upgrade: bool,
    pub created: Option<Timestamp>,
    /// A cluster's members, or an instance's replicas. One in another Region is given by its ARN.
    pub members: Vec<String>,
    /// It is an instance that follows another. A green does, until its switchover.
    pub is_replica: bool,
    pub is_protected: bool,
    pub tags: Tags,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub name: String,
    /// The cluster or the instance that it was taken of.
    pub cluster: String,
    pub cluster_resource_id: Option<String>,
    pub version: Option<Version>,
    pub status: Status,
    pub taken: Option<Timestamp>,
    pub tags: Tags,
}

#[derive(Clone, Debug)]
pub struct BlueGreen {
    pub id: String,
    pub kind: KindId,
    pub status: GreenStatus,
    pub source: String,
    pub target: String,
    pub tags: Tags,
}

#[derive(Clone, Debug)]
pub struct Domain {
    pub name: String,
    pub tags: Tags,
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub version: String,
    pub status: String,
}

/// The clusters, but for those that are being deleted.
pub async fn clusters(aws: &Aws) -> Result<Vec<Database>, Error> {
    let all = aws.rds().describe_db_clusters().into_paginator().items().send().try_collect().await?;
    let staying = all.iter().filter(|cluster| cluster.status() != Some("deleting"));
    let read = staying.map(|cluster| Database {
        name: cluster.db_cluster_identifier().unwrap_or_default().into(),
        resource_id: cluster.db_cluster_resource_id().unwrap_or_default().into(),
        status: Status::new(cluster.status().unwrap_or_default()),
        version: live_version(cluster.engine_version().unwrap_or_default()),
        has_pending_upgrade: cluster.pending_modified_values().is_some_and(|it| it.engine_version().is_some()),
        created: cluster.cluster_create_time().map(time::from_aws),
        members: cluster.db_cluster_members().iter().filter_map(|it| it.db_instance_identifier.clone()).collect(),
        is_replica: false,
        is_protected: cluster.deletion_protection().unwrap_or_default(),
        tags: tags_from(cluster.tag_list()),
    });
    Ok(read.collect())
}

/// The instances outside clusters, replicas included, but for those that are being deleted.
pub async fn instances(aws: &Aws) -> Result<Vec<Database>, Error> {
    let all = aws.rds().describe_db_instances().into_paginator().items().send().try_collect().await?;
    let staying =
        all.iter().filter(|it| it.db_cluster_identifier.is_none() && it.db_instance_status() != Some("deleting"));
    let read = staying.map(|instance| Database {
        name: instance.db_instance_identifier().unwrap_or_default().into(),
        resource_id: instance.dbi_resource_id().unwrap_or_default().into(),
        status: Status::new(instance.db_instance_status().unwrap_or_default()),
        version: live_version(instance.engine_version().unwrap_or_default()),
        has_pending_upgrade: instance.pending_modified_values().is_some_and(|it| it.engine_version().is_some()),
        created: instance.instance_create_time().map(time::from_aws),
        members: [instance.read_replica_db_instance_identifiers(), instance.read_replica_db_cluster_identifiers()]
            .concat(),
        is_replica: crate::kinds::rds::instance::owner(instance).is_some(),
        is_protected: instance.deletion_protection().unwrap_or_default(),
        tags: tags_from(instance.tag_list()),
    });
    Ok(read.collect())
}

/// The manual snapshots of clusters, which stay until somebody deletes them.
pub async fn snapshots(aws: &Aws) -> Result<Vec<Snapshot>, Error> {
    let call = aws.rds().describe_db_cluster_snapshots().snapshot_type("manual");
    let all = call.into_paginator().items().send().try_collect().await?;
    let read = all.iter().map(|snapshot| Snapshot {
        name: snapshot.db_cluster_snapshot_identifier().unwrap_or_default().into(),
        cluster: snapshot.db_cluster_identifier().unwrap_or_default().into(),
        cluster_resource_id: snapshot.db_cluster_resource_id.clone(),
        version: snapshot.engine_version().map(live_version),
        status: Status::new(snapshot.status().unwrap_or_default()),
        taken: snapshot.snapshot_create_time().map(time::from_aws),
        tags: tags_from(snapshot.tag_list()),
    });
    Ok(read.collect())
}

/// The manual snapshots of instances.
pub async fn instance_snapshots(aws: &Aws) -> Result<Vec<Snapshot>, Error> {
    let call = aws.rds().describe_db_snapshots().snapshot_type("manual");
    let all = call.into_paginator().items().send().try_collect().await?;
    let read = all.iter().map(|snapshot| Snapshot {
        name: snapshot.db_snapshot_identifier().unwrap_or_default().into(),
        cluster: snapshot.db_instance_identifier().unwrap_or_default().into(),
        cluster_resource_id: snapshot.dbi_resource_id.clone(),
        version: snapshot.engine_version().map(live_version),
        status: Status::new(snapshot.status().unwrap_or_default()),
        taken: snapshot.snapshot_create_time().map(time::from_aws),
        tags: tags_from(snapshot.tag_list()),
    });
    Ok(read.collect())
}

pub async fn blue_greens(aws: &Aws) -> Result<Vec<BlueGreen>, Error> {
    let all = aws.rds().describe_blue_green_deployments().into_paginator().items().send().try_collect().await?;
    let read = all.iter().map(|deployment| BlueGreen {
        id: deployment.blue_green_deployment_identifier().unwrap_or_default().into(),
        kind: match deployment.source().and_then(Arn::parse).map(Arn::resource_type) {
            Some("db") => KindId::Instance,
            _ => KindId::Cluster,
        },
        status: GreenStatus::new(deployment.status().unwrap_or_default()),
        source: Arn::name_in(deployment.source().unwrap_or_default()).into(),
        target: Arn::name_in(deployment.target().unwrap_or_default()).into(),
        tags: tags_from(deployment.tag_list()),
    });
    Ok(read.collect())
}

/// The domains, but for those that are being deleted.
pub async fn domains(aws: &Aws) -> Result<Vec<Domain>, Error> {
    let listed = aws.opensearch().list_domain_names().send().await?;
    let mut domains = Vec::new();
    for name in listed.domain_names().iter().filter_map(|domain| domain.domain_name()) {
        let live = crate::kinds::domain::observe::domain(aws, name).await?;
        let staying = live.filter(|live| live.phase != holdfast_core::domain::Phase::Deleting);
        domains.extend(staying.map(|live| Domain { name: name.into(), tags: live.database.tags }));
    }
    Ok(domains)
}

pub async fn instance(aws: &Aws, id: &str) -> Result<Option<Instance>, Error> {
    Ok(describe::instance(aws, id).await?.map(|instance| Instance {
        version: instance.engine_version.unwrap_or_default(),
        status: instance.db_instance_status.unwrap_or_default(),
    }))
}

/// The stacks that may list a resource of this name and with these tags. One may be deleted, or hold a namesake.
pub async fn possible_holders(aws: &Aws, name: &str, tags: &Tags) -> Result<Vec<StackId>, Error> {
    Ok(stacks::holder(aws, name).await?.into_iter().chain(tags.get(STACK_TAG).map(StackId::new)).collect())
}
