//! Reads the blue/green deployments that involve a cluster.

use aws_sdk_rds::types::BlueGreenDeployment;
use holdfast_core::cluster::{Deployment, Green, GreenStatus, Live, VERSION_TAG, deployment_name, live_version};
use holdfast_core::ownership::Owner;

use super::{name_in, observe, tags_from};
use crate::{Aws, Error};

pub(super) async fn observe(aws: &Aws, owner: &Owner, live: &mut Live) -> Result<(), Error> {
    let own_name = deployment_name(owner, &live.database.name);
    let arn = Some(live.database.arn.as_str());
    // A filter takes either the source or the target, and the switchover turns the one into the other.
    let all = aws.rds().describe_blue_green_deployments().into_paginator().items().send().try_collect().await?;
    for found in all {
        let status = GreenStatus::new(found.status().unwrap_or_default());
        if found.blue_green_deployment_name() == Some(&own_name) {
            live.deployment = Some(deployment(aws, &found, status, &live.database.name).await?);
        } else if [found.source(), found.target()].contains(&arn) && status != GreenStatus::Switched {
            live.foreign_deployment = found.blue_green_deployment_name;
        }
    }
    Ok(())
}

async fn deployment(
    aws: &Aws,
    found: &BlueGreenDeployment,
    status: GreenStatus,
    cluster: &str,
) -> Result<Deployment, Error> {
    let mut deployment = Deployment {
        id: found.blue_green_deployment_identifier().unwrap_or_default().into(),
        status,
        details: found.status_details.clone(),
        version: tags_from(found.tag_list()).get(VERSION_TAG).map(|version| live_version(version)),
        blue: found.source().map(name_in).unwrap_or_default().into(),
        green: None,
    };
    // Once green bears the cluster's name it is production, whatever a stale status says.
    if let Some(name) = found.target().map(name_in).filter(|name| deployment.holds_green() && *name != cluster) {
        deployment.green = observe::describe(aws, name).await?.map(|green| Green {
            name: name.into(),
            is_protected: green.deletion_protection().unwrap_or_default(),
            endpoint: green.endpoint,
        });
    }
    Ok(deployment)
}
