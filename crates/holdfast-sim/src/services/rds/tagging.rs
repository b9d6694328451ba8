//! The tags of clusters, instances and snapshots.

use serde_json::json;

use super::errors::bad_value;
use super::{Cluster, Rds, Standalone, snapshots};
use crate::api::{Answer, ApiError, Input, Tags, arn, tags};
use crate::cloud::{Account, Cloud};

const INVALID: &str = "InvalidParameterValue";

fn tags_of<'a>(rds: &'a Rds, arn: &str) -> Result<&'a Tags, ApiError> {
    match arn::resource_type(arn) {
        Some("cluster") => Ok(&rds.find_cluster(arn)?.tags),
        Some("db") => Ok(&rds.find_instance(arn)?.tags),
        Some("cluster-snapshot") => Ok(&snapshots::find::<Cluster>(rds, arn)?.tags),
        Some("snapshot") => Ok(&snapshots::find::<Standalone>(rds, arn)?.tags),
        _ => Err(bad_value(format!("Invalid resource name: {arn}"))),
    }
}

fn store(rds: &mut Rds, arn: &str, tags: Tags) -> Answer {
    if let Some(cluster) = rds.cluster_mut(arn) {
        cluster.tags = tags;
    } else if let Some(instance) = rds.instance_mut(arn) {
        instance.tags = tags;
    } else if let Some(snapshot) = rds.cluster_snapshots.values_mut().find(|it| snapshots::arn_of(it) == arn) {
        snapshot.tags = tags;
    } else if let Some(snapshot) = rds.instance_snapshots.values_mut().find(|it| snapshots::arn_of(it) == arn) {
        snapshot.tags = tags;
    }
    Ok(json!({}))
}

pub(super) fn list(account: &Account, input: Input<'_>) -> Answer {
    Ok(json!({ "TagList": tags::show(tags_of(&account.rds, input.required("ResourceName")?)?) }))
}

pub(super) fn add(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let arn = input.required("ResourceName")?;
    let merged = tags::merged(tags_of(&cloud.account.rds, arn)?, tags::read(input, "Tags"), INVALID)?;
    store(&mut cloud.account.rds, arn, merged)
}

pub(super) fn remove(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let arn = input.required("ResourceName")?;
    let mut kept = tags_of(&cloud.account.rds, arn)?.clone();
    tags::remove(&mut kept, input, INVALID)?;
    store(&mut cloud.account.rds, arn, kept)
}
