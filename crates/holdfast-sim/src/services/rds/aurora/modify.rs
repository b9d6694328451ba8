//! Modifying a cluster.

use std::time::Duration;

use serde_json::json;

use super::{Cluster, describe, settings};
use crate::api::{Answer, ApiError, Input, time};
use crate::cloud::Cloud;
use crate::services::rds::database::Database;
use crate::services::rds::errors::{LONGEST_IDENTIFIER, bad_combination, cluster_state, identifier, not_found};
use crate::services::rds::fields::{Fields, default_security_groups};
use crate::services::rds::pending::{self, Deferrable};
use crate::services::rds::upgrade::{Targets, Upgrade};
use crate::services::rds::{GroupKind, Status, credentials};

pub(super) const DEFERRABLE: Deferrable = Deferrable {
    parameters: &[
        ("EngineVersion", "EngineVersion"),
        ("EnableIAMDatabaseAuthentication", "IAMDatabaseAuthenticationEnabled"),
        ("NewDBClusterIdentifier", "DBClusterIdentifier"),
        ("StorageType", "StorageType"),
    ],
    with_version: &["AllowMajorVersionUpgrade", "DBClusterParameterGroupName", "DBInstanceParameterGroupName"],
};
/// A cluster can switch to I/O-Optimized storage once in this time.
const BETWEEN_STORAGE_SWITCHES: Duration = Duration::from_hours(30 * 24);

pub(super) fn modify(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let live = cloud.account.rds.find_cluster(input.required("DBClusterIdentifier")?)?.idle()?.clone();
    let mut next = live.clone();
    let due = DEFERRABLE.split_off(&mut next.deferred, input);
    let input = Input(&due);
    let upgrade = requested_upgrade(cloud, &live, input)?;
    let reset_credentials = credentials::update(cloud, &mut next, input)?;
    next.fields = updated_fields(cloud, &next, input)?;
    if let Some(group) = input.text("DBClusterParameterGroupName").filter(|_| upgrade.is_none()) {
        next.parameter_group = cloud.account.rds.fitting_group(GroupKind::Cluster, Some(group), &live.version)?;
    }
    let new_id = new_identifier(cloud, input)?;

    let serial = live.serial;
    let regrouped = next.parameter_group != live.parameter_group;
    let takes_time = pending::takes_time(&live, &next);
    let mut late = pending::hold_back(&live, &mut next);
    // Standard storage has no name in a cluster's fields, but it has one while it is pending.
    if let Some(storage) = next.pending.get_mut("StorageType").filter(|storage| storage.is_null()) {
        *storage = "aurora".into();
    }
    late.extend(credentials::hold_back_new_secret(&live.fields, &mut next.fields));
    if input.has("MasterUserPassword") {
        next.pending.insert("MasterUserPassword".to_owned(), "****".into());
    }
    cloud.account.rds.clusters.insert(serial, next);
    // The cluster and its members share this setting.
    if let Some(value) = input.get("AutoMinorVersionUpgrade") {
        for member in cloud.account.rds.instances_of_mut(serial) {
            member.fields.insert("AutoMinorVersionUpgrade".to_owned(), value.clone());
        }
    }
    let status = match () {
        () if new_id.is_some() => Some(Status::RENAMING),
        () if reset_credentials => Some(Status::RESETTING_CREDENTIALS),
        () => (takes_time || regrouped).then_some(Status::MODIFYING),
    };
    let finish = move |cloud: &mut Cloud| {
        cloud
            .account
            .rds
            .instances_of_mut(serial)
            .for_each(|member| member.awaits_reboot_for_cluster_group |= regrouped);
        cloud.edit_cluster(serial, |cluster| {
            cluster.fields.extend(late);
            cluster.id = new_id.unwrap_or_else(|| cluster.id.clone());
        });
    };
    match (upgrade, status) {
        (Some(upgrade), _) => upgrade.start::<Cluster>(cloud, finish),
        (None, Some(status)) => cloud.begin_change(serial, status, cloud.settings.durations.modify, finish),
        (None, None) => {}
    }
    Ok(describe::cluster_answer(&cloud.account, serial))
}

fn requested_upgrade(cloud: &mut Cloud, cluster: &Cluster, input: Input<'_>) -> Result<Option<Upgrade>, ApiError> {
    let targets = Targets {
        cluster_group: input.text("DBClusterParameterGroupName"),
        instance_group: input.text("DBInstanceParameterGroupName"),
        class: None,
    };
    let upgrade = Upgrade::requested(cloud, cluster, input, targets)?;
    if targets.instance_group.is_some() && !upgrade.as_ref().is_some_and(|upgrade| upgrade.is_major) {
        return Err(bad_combination("DBInstanceParameterGroupName can only be specified for a major version upgrade."));
    }
    Ok(upgrade)
}

fn updated_fields(cloud: &Cloud, cluster: &Cluster, input: Input<'_>) -> Result<Fields, ApiError> {
    let mut fields = cluster.fields.clone();
    let backtracks = |window: Option<f64>| window.is_some_and(|seconds| seconds > 0.0);
    if backtracks(input.number("BacktrackWindow")) && !fields.contains_key("BacktrackWindow") {
        return Err(bad_combination("Backtrack can be turned on only when a cluster is created or restored."));
    }
    if input.text("DBSubnetGroupName").is_some_and(|group| cluster.field("DBSubnetGroup") != &*group.to_lowercase()) {
        fields.insert("VpcSecurityGroups".to_owned(), default_security_groups());
        fields.insert("NetworkType".to_owned(), "IPV4".into());
    }
    if input.text("StorageType") == Some("aurora-iopt1") && cluster.field("StorageType") != "aurora-iopt1" {
        const NEXT: &str = "IOOptimizedNextAllowedModificationTime";
        if cluster.field(NEXT).as_str().and_then(time::from_iso).is_some_and(|next| next > cloud.account.now) {
            return Err(bad_combination("You can switch to aurora-iopt1 once every 30 days."));
        }
        fields.insert(NEXT.to_owned(), time::iso(cloud.account.now + BETWEEN_STORAGE_SWITCHES).into());
    }
    settings::updated(&cloud.account, &fields, input, &cluster.version)
}

fn new_identifier(cloud: &Cloud, input: Input<'_>) -> Result<Option<String>, ApiError> {
    const NAME: &str = "NewDBClusterIdentifier";
    let id = input.has(NAME).then(|| identifier(input, NAME, LONGEST_IDENTIFIER)).transpose()?;
    if id.as_ref().is_some_and(|id| cloud.account.rds.cluster(id).is_some()) {
        return Err(ApiError::new("DBClusterAlreadyExistsFault", "DB Cluster already exists"));
    }
    Ok(id)
}

pub(super) fn switch_http_endpoint(cloud: &mut Cloud, input: Input<'_>, enabled: bool) -> Answer {
    let arn = input.required("ResourceArn")?;
    let cluster = cloud.account.rds.clusters().find(|cluster| cluster.arn() == arn);
    let cluster = cluster.ok_or_else(|| not_found("ResourceNotFoundFault", "Resource", arn))?;
    let serial = cluster.idle().map_err(|error| ApiError { code: "InvalidResourceStateFault", ..error })?.serial;
    cloud.after(cloud.settings.durations.status_lag, move |cloud| {
        cloud.edit_cluster(serial, |cluster| {
            drop(cluster.fields.insert("HttpEndpointEnabled".to_owned(), enabled.to_string().into()))
        });
    });
    Ok(json!({ "ResourceArn": arn, "HttpEndpointEnabled": enabled }))
}

pub(super) fn promote(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let cluster = cloud.account.rds.find_cluster(input.required("DBClusterIdentifier")?)?.idle()?;
    if !cluster.is_replica() {
        return Err(cluster_state(format!("DB cluster {} is not a read replica.", cluster.id)));
    }
    let serial = cluster.serial;
    cloud.begin_change(serial, Status::PROMOTING, cloud.settings.durations.modify, move |cloud| {
        cloud.edit_cluster(serial, |cluster| drop(cluster.fields.remove("ReplicationSourceIdentifier")));
    });
    Ok(describe::cluster_answer(&cloud.account, serial))
}
