//! Finds one database by its name.

use aws_sdk_rds::types::{DbCluster, DbInstance};

use crate::{Aws, Error, if_found};

pub(crate) async fn cluster(aws: &Aws, name: &str) -> Result<Option<DbCluster>, Error> {
    let answer = if_found(aws.rds().describe_db_clusters().db_cluster_identifier(name).send().await)?;
    // Around a rename, RDS can answer with the cluster that used to have the name.
    let is_named = |cluster: &DbCluster| {
        [cluster.db_cluster_identifier(), cluster.db_cluster_arn()]
            .iter()
            .flatten()
            .any(|it| it.eq_ignore_ascii_case(name))
    };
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
    Ok(answer.and_then(|answer| answer.db_instances?.pop()))
}
