//! The clusters and instances of RDS, which lists those of DocumentDB and Neptune too.

use std::collections::BTreeMap;

use aws_sdk_rds::types::{DbMajorEngineVersion, LifecycleSupportName, PendingMaintenanceAction};
use holdfast_core::rds::{Hop, engine_version};
use holdfast_core::{Arn, KindId};
use jiff::civil::Date;

use super::{Listed, Maintenance, Nodes, Upgrades};
use crate::kinds::rds::tags_from;
use crate::{Aws, Error, time};

const DECLINED: Option<&str> = Some("open-source-rds-extended-support-disabled");
const DELETING: Option<&str> = Some("deleting");

/// The last days of a major version's support.
#[derive(Clone, Debug)]
pub struct Lifecycle {
    pub engine: String,
    pub major: String,
    pub standard: Date,
    pub extended: Option<Date>,
}

/// The clusters, but for those that are being deleted.
pub async fn clusters(aws: &Aws) -> Result<Vec<Listed>, Error> {
    let all = aws.rds().describe_db_clusters().into_paginator().items().send().try_collect().await?;
    let listed = all.iter().filter(|cluster| cluster.status() != DELETING).map(|cluster| {
        let engine = cluster.engine().unwrap_or_default();
        Listed {
            arn: cluster.db_cluster_arn().unwrap_or_default().into(),
            version: cluster.engine_version().map(|version| engine_version(engine, version)),
            tags: tags_from(cluster.tag_list()),
            // Serverless v1 has capacity without members.
            nodes: (cluster.engine_mode() != Some("serverless")).then(Vec::new),
            scaling: cluster.serverless_v2_scaling_configuration().and_then(|it| it.min_capacity.zip(it.max_capacity)),
            declines_extended_support: cluster.engine_lifecycle_support() == DECLINED,
            ..Listed::named(KindId::Cluster, cluster.db_cluster_identifier().unwrap_or_default(), engine)
        }
    });
    Ok(listed.collect())
}

/// The instances, members and replicas too, but for those that are being deleted.
pub async fn instances(aws: &Aws) -> Result<Vec<Listed>, Error> {
    let all = aws.rds().describe_db_instances().into_paginator().items().send().try_collect().await?;
    let listed = all.iter().filter(|instance| instance.db_instance_status() != DELETING).map(|instance| {
        let engine = instance.engine().unwrap_or_default();
        let has_standby = instance.multi_az() == Some(true) && instance.db_cluster_identifier().is_none();
        let count = 1 + u32::from(has_standby);
        Listed {
            arn: instance.db_instance_arn().unwrap_or_default().into(),
            version: instance.engine_version().map(|version| engine_version(engine, version)),
            tags: tags_from(instance.tag_list()),
            cluster: instance.db_cluster_identifier.clone(),
            nodes: instance.db_instance_class().map(|class| vec![Nodes { class: class.into(), count }]),
            declines_extended_support: instance.engine_lifecycle_support() == DECLINED,
            ..Listed::named(KindId::Instance, instance.db_instance_identifier().unwrap_or_default(), engine)
        }
    });
    Ok(listed.collect())
}

/// The maintenance that has a deadline, by the ARN of the cluster or instance.
pub async fn maintenance(aws: &Aws) -> Result<BTreeMap<String, Vec<Maintenance>>, Error> {
    let all = aws.rds().describe_pending_maintenance_actions().into_paginator().items().send().try_collect().await?;
    let mut by_arn = BTreeMap::<_, Vec<_>>::new();
    for resource in &all {
        let arn = resource.resource_identifier().unwrap_or_default();
        let actions = resource.pending_maintenance_action_details().iter().filter_map(|action| forced(arn, action));
        by_arn.entry(arn.to_owned()).or_default().extend(actions);
    }
    Ok(by_arn)
}

fn forced(arn: &str, action: &PendingMaintenanceAction) -> Option<Maintenance> {
    let deadlines = [action.auto_applied_after_date(), action.forced_apply_date()];
    Some(Maintenance {
        date: deadlines.into_iter().flatten().map(time::date_of).min()?,
        resource: Arn::name_in(arn).into(),
        action: action.action().unwrap_or("maintenance").into(),
        description: action.description.clone(),
    })
}

/// Every major version for which RDS gives dates. It gives none for commercial engines.
pub async fn lifecycles(aws: &Aws) -> Result<Vec<Lifecycle>, Error> {
    let all = aws.rds().describe_db_major_engine_versions().into_paginator().items().send().try_collect().await?;
    Ok(all.iter().filter_map(lifecycle).collect())
}

fn lifecycle(major: &DbMajorEngineVersion) -> Option<Lifecycle> {
    let end_of = |name| {
        let phase = major.supported_engine_lifecycles().iter().find(|it| it.lifecycle_support_name() == Some(&name));
        phase?.lifecycle_support_end_date().map(time::date_of)
    };
    Some(Lifecycle {
        engine: major.engine()?.into(),
        major: major.major_engine_version()?.into(),
        standard: end_of(LifecycleSupportName::OpenSourceRdsStandardSupport)?,
        extended: end_of(LifecycleSupportName::OpenSourceRdsExtendedSupport),
    })
}

/// The upgrades from every version of an engine, deprecated ones too.
pub async fn upgrades(aws: &Aws, engine: &str) -> Result<Upgrades, Error> {
    let call = aws.rds().describe_db_engine_versions().engine(engine).include_all(true);
    let all = call.into_paginator().items().send().try_collect().await?;
    let is_limitless = |version: &str| version.ends_with("-limitless");
    let releases = all.iter().filter_map(|release| {
        let from = release.engine_version()?;
        let hops = release.valid_upgrade_target().iter().filter_map(|target| {
            // A Limitless version shares its numbers with an ordinary one, and no upgrade crosses between them.
            let to = target.engine_version().filter(|to| is_limitless(to) == is_limitless(from))?;
            Some(Hop { to: engine_version(engine, to), is_major: target.is_major_version_upgrade == Some(true) })
        });
        Some((engine_version(engine, from), hops.collect()))
    });
    Ok(releases.collect())
}
