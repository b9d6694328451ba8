//! Reads an instance and its replicas.

use std::collections::BTreeMap;

use aws_sdk_rds::types::{DbInstance, Filter};
use holdfast_core::instance::{Instance, Live, Replica};
use holdfast_core::property::Settings;
use holdfast_core::rds::{self, Green, Member, Pending, live_version};
use holdfast_core::{Arn, Database, Request, Version};

use super::live_settings;
use crate::kinds::rds::{associations, deployments, describe, instance};
use crate::{Aws, Error, time};

pub(super) async fn instance(aws: &Aws, request: &Request, name: &str) -> Result<Option<Live>, Error> {
    let Some(described) = describe::instance(aws, name).await? else { return Ok(None) };
    let source = member(&described).ok_or_else(|| Error::incomplete("DescribeDBInstances", "DBInstanceArn"))?;
    let remote = described.read_replica_db_instance_identifiers().iter().filter(|id| Arn::parse(id).is_some());
    let values = described.pending_modified_values();
    let mut rds = rds::Live {
        database: Database {
            name: name.into(),
            arn: source.arn.clone(),
            version: version(&described),
            settings: source.settings.clone(),
            tags: source.tags.clone(),
            attributes: attributes(&described),
        },
        status: source.status.clone(),
        pending: Pending {
            version: values.and_then(|values| values.engine_version()).map(live_version),
            password: values.is_some_and(|values| values.master_user_password.is_some()),
            other: source.has_pending_changes,
            settings: values.map(live_settings::queued).unwrap_or_default(),
            ..Pending::default()
        },
        members: Vec::new(),
        unsupported: None,
        has_cross_region_replica: remote.clone().next().is_some(),
        deployment: None,
        foreign_deployment: None,
    };
    deployments::observe::<Instance>(aws, request, &mut rds, async |name: &str| green(aws, name).await).await?;
    // Until the switchover has ended, green shows as a replica of blue.
    rds.unsupported = instance::owner(&described).filter(|_| rds.deployment.is_none());

    let green = rds.deployment.as_ref().and_then(|it| it.green.as_ref()).map(|green| green.name.clone());
    let mut replicas = BTreeMap::new();
    for described in replicas_of(aws, &described).await?.iter().filter(|it| it.db_instance_identifier != green) {
        let Some(member) = member(described) else { continue };
        rds.pending.members.extend(queued(described).map(|queued| (member.id.clone(), queued)));
        replicas.insert(member.id.clone(), replica(described));
        rds.members.push(member);
    }
    rds.members.sort_by(|a, b| a.id.cmp(&b.id));
    let remote_replicas = remote.chain(described.read_replica_db_cluster_identifiers()).cloned().collect();
    Ok(Some(Live { rds, source: Member { is_writer: true, ..source }, replicas, remote_replicas }))
}

/// Those in this Region. The others are listed by their ARNs.
async fn replicas_of(aws: &Aws, source: &DbInstance) -> Result<Vec<DbInstance>, Error> {
    let ids = source.read_replica_db_instance_identifiers().iter().filter(|id| Arn::parse(id).is_none());
    let ids: Vec<_> = ids.cloned().collect();
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let filter = Filter::builder().name("db-instance-id").set_values(Some(ids)).build();
    Ok(aws.rds().describe_db_instances().filters(filter).into_paginator().items().send().try_collect().await?)
}

/// A green and its replicas.
pub(super) async fn family(aws: &Aws, name: &str) -> Result<Vec<DbInstance>, Error> {
    let Some(source) = describe::instance(aws, name).await? else { return Ok(Vec::new()) };
    let replicas = replicas_of(aws, &source).await?;
    Ok([source].into_iter().chain(replicas).collect())
}

async fn green(aws: &Aws, name: &str) -> Result<Option<Green>, Error> {
    let family = family(aws, name).await?;
    Ok(family.first().map(|green| Green {
        name: name.into(),
        is_protected: family.iter().any(|it| it.deletion_protection() == Some(true)),
        endpoint: green.endpoint().and_then(|endpoint| endpoint.address.clone()),
    }))
}

fn member(described: &DbInstance) -> Option<Member> {
    let member = instance::read(described)?;
    Some(Member {
        has_pending_changes: member.has_pending_changes || is_settling(described),
        settings: live_settings::of_instance(member.settings, described),
        ..member
    })
}

fn replica(described: &DbInstance) -> Replica {
    let replication = described.status_infos().iter().find(|info| info.status_type() == Some("read replication"));
    Replica {
        version: version(described),
        replication: replication.and_then(|info| info.status.clone()),
        replicas: described.read_replica_db_instance_identifiers().to_vec(),
        attributes: attributes(described),
    }
}

fn version(described: &DbInstance) -> Version {
    live_version(described.engine_version().unwrap_or_default())
}

/// A replica's queued values, with its version.
fn queued(described: &DbInstance) -> Option<Settings> {
    let values = described.pending_modified_values()?;
    let queued = live_settings::queued(values).with("EngineVersion", values.engine_version().map(live_version));
    Some(queued).filter(|queued| !queued.is_empty())
}

/// Whether a change is under way that the instance's status does not show.
fn is_settling(described: &DbInstance) -> bool {
    let logs = described.pending_modified_values().and_then(|values| values.pending_cloudwatch_logs_exports());
    associations::are_settling(logs, described.vpc_security_groups(), described.domain_memberships())
        || described.master_user_secret().is_some_and(|secret| secret.secret_status() == Some("creating"))
        || described.associated_roles().iter().any(|role| role.status() == Some("PENDING"))
        || (described.option_group_memberships().iter())
            .any(|it| matches!(it.status(), Some("applying" | "removing" | "pending-apply" | "pending-removal")))
}

fn attributes(described: &DbInstance) -> BTreeMap<String, String> {
    let (endpoint, certificate) = (described.endpoint(), described.certificate_details());
    let values = [
        ("CertificateDetails.CAIdentifier", certificate.and_then(|it| it.ca_identifier.clone())),
        (
            "CertificateDetails.ValidTill",
            certificate.and_then(|it| it.valid_till()).map(|it| time::from_aws(it).to_string()),
        ),
        ("DBInstanceArn", described.db_instance_arn.clone()),
        ("DbiResourceId", described.dbi_resource_id.clone()),
        ("Endpoint.Address", endpoint.and_then(|it| it.address.clone())),
        ("Endpoint.HostedZoneId", endpoint.and_then(|it| it.hosted_zone_id.clone())),
        ("Endpoint.Port", endpoint.and_then(|it| it.port).map(|port| port.to_string())),
        ("MasterUserSecret.SecretArn", described.master_user_secret().and_then(|it| it.secret_arn.clone())),
    ];
    values.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}
