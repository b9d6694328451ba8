//! Answers the questions of RDS's planners.

use std::collections::BTreeMap;

use aws_sdk_rds::types::{DbEngineVersion, SourceType};
use holdfast_core::Arn;
use holdfast_core::rds::{Catalogue, Facts, Group, Hop, Level, Offer, Release, Source, SourceId, Status, live_version};
use jiff::Timestamp;

use super::describe;
use crate::error::if_found;
use crate::facts::fill;
use crate::{Aws, Error, time};

/// Answers one open question about the database of this type and name, and says whether there was one.
pub(crate) async fn one(aws: &Aws, (of, name): (SourceType, &str), facts: &mut Facts) -> Result<bool, Error> {
    let is_cluster = of == SourceType::DbCluster;
    Ok(fill(&mut facts.releases, |catalogue| releases(aws, catalogue)).await?
        || fill(&mut facts.offers, |offer| is_offered(aws, offer)).await?
        || fill(&mut facts.families, |group| family(aws, group)).await?
        || fill(&mut facts.parameters, |group| parameters(aws, is_cluster, group)).await?
        || fill(&mut facts.sources, |id| source(aws, id)).await?
        || fill(&mut facts.sizes, |id| size(aws, id)).await?
        || fill(&mut facts.events, |since| events(aws, of, name.into(), since)).await?
        || fill(&mut facts.member_events, |(id, since)| events(aws, SourceType::DbInstance, id, since)).await?
        || fill(&mut facts.instances, |id| database_of_instance(aws, is_cluster, id)).await?)
}

async fn releases(aws: &Aws, Catalogue { engine, version }: Catalogue) -> Result<Vec<Release>, Error> {
    let call = aws.rds().describe_db_engine_versions().engine(engine).include_all(true);
    let mut items = call.set_engine_version(version.map(|it| it.to_string())).into_paginator().items().send();
    let mut releases = Vec::new();
    loop {
        match items.try_next().await.map_err(Error::from) {
            Ok(Some(item)) => releases.extend(release(&item)),
            Ok(None) => return Ok(releases),
            // This is how RDS says that it does not know a version.
            Err(error) if error.code() == "InvalidParameterCombination" => return Ok(releases),
            Err(error) => return Err(error),
        }
    }
}

fn release(item: &DbEngineVersion) -> Option<Release> {
    // A Limitless version shares its numbers with an ordinary one.
    let ordinary = |version: Option<&str>| version.filter(|version| !version.ends_with("-limitless")).map(live_version);
    let hops = item.valid_upgrade_target().iter().filter_map(|target| {
        Some(Hop {
            to: ordinary(target.engine_version())?,
            is_major: target.is_major_version_upgrade().unwrap_or_default(),
        })
    });
    Some(Release {
        version: ordinary(item.engine_version())?,
        family: item.db_parameter_group_family()?.into(),
        hops: hops.collect(),
    })
}

async fn is_offered(aws: &Aws, Offer { engine, version, class }: Offer) -> Result<bool, Error> {
    let call = aws.rds().describe_orderable_db_instance_options().engine(engine).engine_version(version.as_str());
    // A filtered page may be empty and still have a successor.
    match call.db_instance_class(class).into_paginator().items().send().try_next().await.map_err(Error::from) {
        Ok(first) => Ok(first.is_some()),
        Err(error) if error.code().starts_with("InvalidParameter") => Ok(false),
        Err(error) => Err(error),
    }
}

async fn family(aws: &Aws, Group { level, name }: Group) -> Result<Option<String>, Error> {
    Ok(match level {
        Level::Cluster => {
            let call = aws.rds().describe_db_cluster_parameter_groups().db_cluster_parameter_group_name(name);
            if_found(call.send().await)?.and_then(|it| it.db_cluster_parameter_groups?.pop()?.db_parameter_group_family)
        }
        Level::Member => {
            let call = aws.rds().describe_db_parameter_groups().db_parameter_group_name(name);
            if_found(call.send().await)?.and_then(|it| it.db_parameter_groups?.pop()?.db_parameter_group_family)
        }
        Level::Option => {
            let answer = if_found(aws.rds().describe_option_groups().option_group_name(name).send().await)?;
            let group = answer.and_then(|it| it.option_groups_list?.pop());
            group.map(|it| it.engine_name.zip(it.major_engine_version).map(|(a, b)| a + &b).unwrap_or_default())
        }
    })
}

async fn parameters(aws: &Aws, is_cluster: bool, group: String) -> Result<BTreeMap<String, String>, Error> {
    let parameters = if is_cluster {
        let call = aws.rds().describe_db_cluster_parameters().db_cluster_parameter_group_name(group).source("user");
        if_found(call.into_paginator().items().send().try_collect().await)?
    } else {
        let call = aws.rds().describe_db_parameters().db_parameter_group_name(group).source("user");
        if_found(call.into_paginator().items().send().try_collect().await)?
    };
    Ok(parameters.into_iter().flatten().filter_map(|it| it.parameter_name.zip(it.parameter_value)).collect())
}

async fn source(aws: &Aws, id: SourceId) -> Result<Option<Source>, Error> {
    // Snapshots and databases have most of these fields under the same names.
    macro_rules! source_from {
        ($described:expr) => {
            source_from!($described, status, storage_encrypted)
        };
        ($described:expr, $status:ident, $encrypted:ident) => {
            $described.map(|described| Source {
                status: Status::new(described.$status.unwrap_or_default()),
                engine: described.engine.unwrap_or_default(),
                version: live_version(&described.engine_version.unwrap_or_default()),
                master_username: described.master_username,
                is_encrypted: described.$encrypted.unwrap_or_default(),
            })
        };
    }
    Ok(match id {
        SourceId::Cluster(arn) if Arn::parse(&arn).is_some() => {
            source_from!(describe::shared_cluster(aws, &arn).await?)
        }
        SourceId::Cluster(name) => source_from!(describe::cluster(aws, &name).await?),
        SourceId::Snapshot(name) => {
            let may_be_shared = Arn::parse(&name).map(|_| true);
            let call = aws.rds().describe_db_cluster_snapshots().db_cluster_snapshot_identifier(name);
            let answer =
                if_found(call.set_include_shared(may_be_shared).set_include_public(may_be_shared).send().await)?;
            source_from!(answer.and_then(|answer| answer.db_cluster_snapshots?.pop()))
        }
        SourceId::InstanceSnapshot(name) => {
            source_from!(describe::instance_snapshot(aws, &name).await?, status, encrypted)
        }
        SourceId::Instance(id) => {
            source_from!(describe::instance_with_resource_id(aws, &id).await?, db_instance_status, storage_encrypted)
        }
    })
}

async fn size(aws: &Aws, id: SourceId) -> Result<Option<i32>, Error> {
    Ok(match id {
        SourceId::InstanceSnapshot(name) => {
            describe::instance_snapshot(aws, &name).await?.and_then(|it| it.allocated_storage)
        }
        SourceId::Instance(id) => {
            describe::instance_with_resource_id(aws, &id).await?.and_then(|it| it.allocated_storage)
        }
        // Aurora's storage has no size of its own.
        SourceId::Snapshot(_) | SourceId::Cluster(_) => None,
    })
}

async fn events(aws: &Aws, of: SourceType, id: String, since: Timestamp) -> Result<Vec<String>, Error> {
    let call = aws.rds().describe_events().source_type(of).source_identifier(id);
    let mut events = call.start_time(time::to_aws(since)).into_paginator().items().send().try_collect().await?;
    events.sort_by_key(|event| event.date);
    Ok(events.into_iter().filter_map(|event| event.message).collect())
}

async fn database_of_instance(aws: &Aws, is_cluster: bool, id: String) -> Result<Option<Option<String>>, Error> {
    let instance = describe::instance(aws, &id).await?;
    Ok(instance
        .map(|it| if is_cluster { it.db_cluster_identifier } else { it.read_replica_source_db_instance_identifier }))
}
