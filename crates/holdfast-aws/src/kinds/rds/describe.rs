//! Finds one database or snapshot by its name.

use aws_sdk_rds::types::{DbCluster, DbInstance, DbSnapshot, Filter};
use holdfast_core::Arn;

use crate::{Aws, Error, if_found};

pub(crate) async fn cluster(aws: &Aws, name: &str) -> Result<Option<DbCluster>, Error> {
    let answer = if_found(aws.rds().describe_db_clusters().db_cluster_identifier(name).send().await)?;
    let is_named = |cluster: &DbCluster| is_one_of(name, [cluster.db_cluster_identifier(), cluster.db_cluster_arn()]);
    Ok(answer.and_then(|answer| answer.db_clusters?.into_iter().find(is_named)))
}

/// RDS describes a cluster that another account shares only in a list.
pub(super) async fn shared_cluster(aws: &Aws, arn: &str) -> Result<Option<DbCluster>, Error> {
    let mut clusters = aws.rds().describe_db_clusters().include_shared(true).into_paginator().items().send();
    while let Some(cluster) = clusters.try_next().await? {
        if cluster.db_cluster_arn() == Some(arn) {
            return Ok(Some(cluster));
        }
    }
    Ok(None)
}

pub(crate) async fn instance(aws: &Aws, id: &str) -> Result<Option<DbInstance>, Error> {
    let answer = if_found(aws.rds().describe_db_instances().db_instance_identifier(id).send().await)?;
    let is_named =
        |instance: &DbInstance| is_one_of(id, [instance.db_instance_identifier(), instance.db_instance_arn()]);
    Ok(answer.and_then(|answer| answer.db_instances?.into_iter().find(is_named)))
}

pub(super) async fn instance_with_resource_id(aws: &Aws, id: &str) -> Result<Option<DbInstance>, Error> {
    let filter = Filter::builder().name("dbi-resource-id").values(id).build();
    Ok(aws.rds().describe_db_instances().filters(filter).into_paginator().items().send().try_next().await?)
}

pub(super) async fn instance_snapshot(aws: &Aws, name: &str) -> Result<Option<DbSnapshot>, Error> {
    let may_be_shared = Arn::parse(name).map(|_| true);
    let call = aws.rds().describe_db_snapshots().db_snapshot_identifier(name);
    let answer = if_found(call.set_include_shared(may_be_shared).set_include_public(may_be_shared).send().await)?;
    Ok(answer.and_then(|answer| answer.db_snapshots?.pop()))
}

/// Around a rename, RDS can answer with the database that used to have the name.
fn is_one_of(name: &str, names: [Option<&str>; 2]) -> bool {
    names.iter().flatten().any(|it| it.eq_ignore_ascii_case(name))
}
