//! Reads and ends the blue/green deployments that involve a database.

use aws_sdk_rds::Client;
use aws_sdk_rds::types::{BlueGreenDeployment, TargetResourceConfiguration};
use holdfast_core::rds::{Deployment, Green, GreenStatus, Live, VERSION_TAG, deployment_name, live_version};
use holdfast_core::{Arn, Intent, Kind, Rebuild, Request};

use super::tags_from;
use crate::{Aws, Error};

/// Adds the deployments to `live`. `green` describes the green database of a name.
pub(crate) async fn observe<K: Kind>(
    aws: &Aws,
    request: &Request,
    live: &mut Live,
    green: impl AsyncFn(&str) -> Result<Option<Green>, Error>,
) -> Result<(), Error> {
    if !may_involve_green::<K>(request) {
        return Ok(());
    }
    let own_name = deployment_name(&request.owner, &live.database.name);
    let arn = Some(live.database.arn.as_str());
    // A filter takes either the source or the target, and the switchover turns the one into the other.
    let all = aws.rds().describe_blue_green_deployments().into_paginator().items().send().try_collect().await?;
    for found in all {
        let status = GreenStatus::new(found.status().unwrap_or_default());
        if found.blue_green_deployment_name() == Some(&own_name) {
            let mut deployment = read(&found, status);
            // Once green bears the database's name it is production, whatever a stale status says.
            let is_green = |name: &&str| deployment.holds_green() && *name != live.database.name;
            if let Some(name) = found.target().map(Arn::name_in).filter(is_green) {
                deployment.green = green(name).await?;
            }
            live.pending.green = Rebuild::from_tags(&tags_from(found.tag_list()));
            live.deployment = Some(deployment);
        } else if [found.source(), found.target()].contains(&arn) && status != GreenStatus::Switched {
            live.foreign_deployment = found.blue_green_deployment_name;
        }
    }
    Ok(())
}

/// A request that neither upgrades nor uses blue/green is spared the call.
fn may_involve_green<K: Kind>(request: &Request) -> bool {
    K::upgrades_a_copy(&request.spec)
        || match &request.intent {
            Intent::Create => false,
            Intent::Update { previous } => K::upgrades_a_copy(previous) || previous.version() != request.spec.version(),
            Intent::Rollback { failed } => K::upgrades_a_copy(failed),
            Intent::Delete(_) => true,
        }
}

fn read(found: &BlueGreenDeployment, status: GreenStatus) -> Deployment {
    Deployment {
        id: found.blue_green_deployment_identifier().unwrap_or_default().into(),
        status,
        details: found.status_details.clone(),
        version: tags_from(found.tag_list()).get(VERSION_TAG).map(|version| live_version(version)),
        blue: found.source().map(Arn::name_in).unwrap_or_default().into(),
        green: None,
    }
}

/// Green's key, which RDS wants once for each database that it copies.
pub(crate) fn keys<'a>(
    rebuild: &Rebuild,
    arns: impl IntoIterator<Item = &'a String>,
) -> Result<Option<Vec<TargetResourceConfiguration>>, Error> {
    let Some(key) = &rebuild.key else { return Ok(None) };
    let entry = |arn| TargetResourceConfiguration::builder().source_arn(arn).target_kms_key_id(key).build();
    Ok(Some(arns.into_iter().map(entry).collect::<Result<_, _>>()?))
}

pub(crate) async fn switch_over(rds: &Client, deployment: &str) -> Result<(), Error> {
    rds.switchover_blue_green_deployment().blue_green_deployment_identifier(deployment).send().await?;
    Ok(())
}

/// Removes the deployment and its green.
pub(crate) async fn discard(rds: &Client, deployment: &str) -> Result<(), Error> {
    rds.delete_blue_green_deployment().blue_green_deployment_identifier(deployment).delete_target(true).send().await?;
    Ok(())
}

/// Removes only the record of the deployment.
pub(crate) async fn close(rds: &Client, deployment: &str) -> Result<(), Error> {
    rds.delete_blue_green_deployment().blue_green_deployment_identifier(deployment).send().await?;
    Ok(())
}
