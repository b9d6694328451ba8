//! Lists an account's parameter and option groups in one Region, and what keeps each from being deleted.

use std::collections::HashMap;

use holdfast_core::cluster::Level;

use crate::{Aws, Error};

/// The names of the groups of one level.
pub async fn names(aws: &Aws, level: Level) -> Result<Vec<String>, Error> {
    let rds = aws.rds();
    Ok(match level {
        Level::Cluster => {
            let all = rds.describe_db_cluster_parameter_groups().into_paginator().items().send().try_collect().await?;
            all.into_iter().filter_map(|group| group.db_cluster_parameter_group_name).collect()
        }
        Level::Member => {
            let all = rds.describe_db_parameter_groups().into_paginator().items().send().try_collect().await?;
            all.into_iter().filter_map(|group| group.db_parameter_group_name).collect()
        }
        Level::Option => {
            let all = rds.describe_option_groups().into_paginator().items().send().try_collect().await?;
            all.into_iter().filter_map(|group| group.option_group_name).collect()
        }
    })
}

/// By the name of each group of this level that is in use, one database or snapshot that uses it.
pub async fn users(aws: &Aws, level: Level) -> Result<HashMap<String, String>, Error> {
    let rds = aws.rds();
    if level == Level::Cluster {
        let clusters = rds.describe_db_clusters().into_paginator().items().send().try_collect().await?;
        return Ok(clusters
            .into_iter()
            .filter_map(|it| it.db_cluster_parameter_group.zip(it.db_cluster_identifier))
            .collect());
    }
    let mut users = HashMap::new();
    if level == Level::Option {
        let snapshots = rds.describe_db_snapshots().into_paginator().items().send().try_collect().await?;
        users.extend(snapshots.into_iter().filter_map(|it| it.option_group_name.zip(it.db_snapshot_identifier)));
    }
    for instance in rds.describe_db_instances().into_paginator().items().send().try_collect().await? {
        let groups: Vec<_> = match level {
            Level::Option => instance.option_group_memberships().iter().map(|it| it.option_group_name()).collect(),
            _ => instance.db_parameter_groups().iter().map(|it| it.db_parameter_group_name()).collect(),
        };
        let id = instance.db_instance_identifier().unwrap_or_default();
        users.extend(groups.into_iter().flatten().map(|group| (group.to_owned(), id.to_owned())));
    }
    Ok(users)
}
