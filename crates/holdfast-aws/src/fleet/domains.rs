//! The domains of OpenSearch Service.

use aws_sdk_opensearch::types::{ClusterConfig, DomainStatus};
use holdfast_core::domain::live_version;
use holdfast_core::route::Hop;
use holdfast_core::{KindId, Tags};

use super::{Listed, Maintenance, Nodes, Upgrades};
use crate::error::if_found;
use crate::{Aws, Error, time};

/// Stands for Elasticsearch too, since one route passes through both.
pub const ENGINE: &str = "opensearch";
/// The most names that `DescribeDomains` takes.
pub const BATCH: usize = 5;

pub async fn names(aws: &Aws) -> Result<Vec<String>, Error> {
    let answer = aws.opensearch().list_domain_names().send().await?;
    Ok(answer.domain_names.into_iter().flatten().filter_map(|domain| domain.domain_name).collect())
}

/// Up to a [`BATCH`] of domains, without their tags. Those that are gone or being deleted are left out.
pub async fn describe(aws: &Aws, names: &[String]) -> Result<Vec<Listed>, Error> {
    let answer = aws.opensearch().describe_domains().set_domain_names(Some(names.to_vec())).send().await?;
    let staying = answer.domain_status_list().iter().filter(|domain| domain.deleted() != Some(true));
    let listed = staying.map(|domain| Listed {
        arn: domain.arn().into(),
        version: domain.engine_version().map(live_version),
        nodes: domain.cluster_config().and_then(nodes),
        maintenance: forced_update(domain).into_iter().collect(),
        ..Listed::named(KindId::Domain, domain.domain_name(), ENGINE)
    });
    Ok(listed.collect())
}

/// The data, master, warm and coordinator nodes.
fn nodes(config: &ClusterConfig) -> Option<Vec<Nodes>> {
    let own = [
        (Some(true), config.instance_type().map(|it| it.as_str()), config.instance_count),
        (
            config.dedicated_master_enabled,
            config.dedicated_master_type().map(|it| it.as_str()),
            config.dedicated_master_count,
        ),
        (config.warm_enabled, config.warm_type().map(|it| it.as_str()), config.warm_count),
    ];
    let optional = config.node_options().iter().filter_map(|option| option.node_config());
    let all = own.into_iter().chain(optional.map(|it| (it.enabled, it.r#type().map(|it| it.as_str()), it.count)));
    all.filter(|(is_enabled, ..)| *is_enabled == Some(true))
        .map(|(_, class, count)| Some(Nodes { class: class?.into(), count: count?.try_into().ok()? }))
        .collect()
}

fn forced_update(domain: &DomainStatus) -> Option<Maintenance> {
    let software = domain.service_software_options().filter(|it| it.optional_deployment == Some(false))?;
    // Without a deadline, the date is the epoch.
    let deadline = software.automated_update_date().filter(|date| date.secs() > 0)?;
    (software.update_available == Some(true)).then(|| Maintenance {
        date: time::date_of(deadline),
        resource: domain.domain_name().into(),
        action: "service-software-update".into(),
        description: software.new_version.clone(),
    })
}

/// A domain that has just gone has none.
pub async fn tags(aws: &Aws, arn: &str) -> Result<Tags, Error> {
    let answer = if_found(aws.opensearch().list_tags().arn(arn).send().await)?;
    Ok(answer.iter().flat_map(|answer| answer.tag_list()).map(|tag| (tag.key().into(), tag.value().into())).collect())
}

/// The upgrades from every version that has any.
pub async fn upgrades(aws: &Aws) -> Result<Upgrades, Error> {
    let answer = aws.opensearch().get_compatible_versions().send().await?;
    let sources = answer.compatible_versions().iter().filter_map(|entry| {
        // Every hop of a domain is the same work, so none counts as major.
        let hops = entry.target_versions().iter().map(|to| Hop { to: live_version(to), is_major: false });
        Some((live_version(entry.source_version()?), hops.collect()))
    });
    Ok(sources.collect())
}
