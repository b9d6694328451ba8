//! Creating a cluster: empty, from a snapshot, or from another cluster.

use serde_json::{Value, json};

use super::{Cluster, describe, settings};
use crate::api::{Answer, ApiError, Input, Tags, tags, time};
use crate::cloud::{Cloud, Data};
use crate::services::rds::database::{Database, Serial, new_resource_id};
use crate::services::rds::errors::{LONGEST_IDENTIFIER, bad_combination, bad_value, cluster_state, identifier};
use crate::services::rds::fields::{self, Fields, default_security_groups};
use crate::services::rds::{Engine, GroupKind, Status, Version, credentials, properties, snapshots};
use crate::settings::REGION;

/// Parameters that a restore or a clone takes only from a Limitless source.
const FOR_LIMITLESS_COPIES: [&str; 5] = [
    "EnablePerformanceInsights",
    "MonitoringInterval",
    "MonitoringRoleArn",
    "PerformanceInsightsKMSKeyId",
    "PerformanceInsightsRetentionPeriod",
];

pub(super) fn empty(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let engine = Engine::parse_aurora(input.required("Engine")?).ok_or_else(|| bad_value("Invalid DB engine"))?;
    let version = cloud.requested_version(engine, input)?;
    if input.has("KmsKeyId") && !input.is_on("StorageEncrypted") {
        return Err(bad_combination("You cannot specify a KMS key for an unencrypted cluster."));
    }
    let data = cloud.new_data();
    let mut cluster = new_cluster(cloud, input, data, version, Fields::new())?;
    cluster.fields.insert("MasterUsername".to_owned(), input.required("MasterUsername")?.into());
    for (name, shown) in [
        ("DatabaseName", "DatabaseName"),
        ("EnableHttpEndpoint", "HttpEndpointEnabled"),
        ("GlobalClusterIdentifier", "GlobalClusterIdentifier"),
        ("ReplicationSourceIdentifier", "ReplicationSourceIdentifier"),
    ] {
        cluster.fields.extend(input.get(name).map(|value| (shown.to_owned(), value.clone())));
    }
    if !credentials::update(cloud, &mut cluster, input)?
        && input.text("MasterUserAuthenticationType") != Some("iam-db-auth")
    {
        return Err(bad_value("The parameter MasterUserPassword must be provided and must not be blank."));
    }
    Ok(launch(cloud, cluster))
}

pub(super) fn from_snapshot(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let snapshot = snapshots::find::<Cluster>(&cloud.account.rds, input.required("SnapshotIdentifier")?)?;
    if snapshot.status != Status::AVAILABLE {
        return Err(ApiError::new("InvalidDBClusterSnapshotStateFault", "The snapshot is not available."));
    }
    let source = snapshot.of.clone();
    if Engine::parse(input.required("Engine")?) != Some(source.version.engine) {
        return Err(bad_combination("The snapshot is of another engine."));
    }
    // Without a version, AWS takes the Region's default and not the snapshot's.
    let mut version = cloud.requested_version(source.version.engine, input)?;
    let is_reachable = cloud.account.rds.upgrade_targets(&source.version).any(|target| *target == version);
    if version != source.version && !is_reachable {
        if input.text("EngineVersion").is_some_and(|name| name != source.version.major_name()) {
            return Err(bad_combination(format!("Cannot restore a snapshot of {} as {version}.", source.version)));
        }
        version = source.version.clone();
    }
    copy(cloud, input, &source, version)
}

pub(super) fn from_point_in_time(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let name =
        input.text("SourceDbClusterResourceId").map_or_else(|| input.required("SourceDBClusterIdentifier"), Ok)?;
    let source = cloud.account.rds.find_cluster(name)?.clone();
    let is_clone = input.text("RestoreType") == Some("copy-on-write");
    if input.has("RestoreToTime") == input.is_on("UseLatestRestorableTime") || is_clone && input.has("RestoreToTime") {
        return Err(bad_combination("Give UseLatestRestorableTime or, for a full copy, RestoreToTime, and not both."));
    }
    if input
        .text("RestoreToTime")
        .and_then(time::from_iso)
        .is_some_and(|at| at < source.created || at > cloud.account.now)
    {
        return Err(ApiError::new("InvalidRestoreFault", "The restore time is outside the restorable window."));
    }
    if [Status::CREATING, Status::DELETING].contains(&source.status) || is_clone && source.writer.is_none() {
        return Err(cluster_state(format!("DB cluster {} cannot be copied in its current state.", source.id)));
    }
    copy(cloud, input, &source, source.version.clone())
}

fn check_copy(input: Input<'_>, engine: Engine) -> Result<(), ApiError> {
    if let Some(name) = FOR_LIMITLESS_COPIES.into_iter().find(|name| input.has(name)) {
        return Err(bad_combination(format!("{name} can be specified only for an Aurora Limitless Database.")));
    }
    let is_without_vpc = engine == Engine::PostgreSql && input.is_on("EnableIAMDatabaseAuthentication");
    match ["EnableVPCNetworking", "EnableInternetAccessGateway"].map(|name| input.flag(name)) {
        [None, None] => Ok(()),
        [Some(false), Some(true)] if is_without_vpc => Ok(()),
        _ => Err(bad_combination(
            "EnableVPCNetworking and EnableInternetAccessGateway restore PostgreSQL without a VPC. They go together, \
             and need IAM authentication.",
        )),
    }
}

fn copy(cloud: &mut Cloud, input: Input<'_>, source: &Cluster, version: Version) -> Answer {
    check_copy(input, version.engine)?;
    if let Some(key) = source.key().filter(|key| !cloud.account.kms.is_usable(key)) {
        return Err(fields::inaccessible(key));
    }
    let mut cluster = new_cluster(cloud, input, source.data, version, properties::inherited(&source.fields))?;
    cluster.password.clone_from(&source.password);
    if !input.has("Tags") && source.field("CopyTagsToSnapshot") == "true" {
        cluster.tags = tags::copy(&source.tags);
    }
    Ok(launch(cloud, cluster))
}

fn defaults(engine: Engine) -> Fields {
    let mut fields = properties::defaults(|property| property.cluster_default);
    fields.extend(fields::from_json(json!({
        "AllocatedStorage": "1",
        "AssociatedRoles": [],
        "EngineMode": "provisioned",
        "HttpEndpointEnabled": "false",
        "LocalWriteForwardingStatus": "disabled",
        "Port": engine.default_port(),
        "VpcSecurityGroups": default_security_groups(),
    })));
    fields
}

fn new_cluster(
    cloud: &mut Cloud,
    input: Input<'_>,
    data: Data,
    version: Version,
    inherited: Fields,
) -> Result<Cluster, ApiError> {
    let account = &cloud.account;
    let id = identifier(input, "DBClusterIdentifier", LONGEST_IDENTIFIER)?;
    if account.rds.cluster(&id).is_some() {
        return Err(ApiError::new("DBClusterAlreadyExistsFault", "DB Cluster already exists"));
    }
    let group = account.rds.fitting_group(GroupKind::Cluster, input.text("DBClusterParameterGroupName"), &version)?;
    let mut fields = defaults(version.engine);
    fields.extend(inherited);
    fields = settings::updated(account, &fields, input, &version)?;
    if input.has("KmsKeyId") || input.is_on("StorageEncrypted") {
        fields::encrypt(&mut fields, fields::key(account, input, "KmsKeyId", "rds")?);
    }
    fields.extend(
        ["EngineMode", "ClusterScalabilityType"]
            .into_iter()
            .filter_map(|name| Some((name.to_owned(), input.get(name)?.clone()))),
    );
    fields.insert("AvailabilityZones".to_owned(), three_zones(input));
    let role = |role: Input<'_>| json!({ "RoleArn": role.get("RoleArn"), "FeatureName": role.get("FeatureName"), "Status": "ACTIVE" });
    fields.insert("AssociatedRoles".to_owned(), input.items("AssociatedRoles").map(role).collect());
    Ok(Cluster {
        tags: tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidParameterValue")?,
        id,
        resource_id: new_resource_id(cloud, "cluster"),
        data,
        version,
        status: Status::CREATING,
        parameter_group: group,
        password: None,
        fields,
        created: cloud.account.now,
        shared_by: None,
        serial: Serial(cloud.next_serial()),
        writer: None,
        pending: Fields::new(),
        deferred: Fields::new(),
        changing: false,
    })
}

/// Aurora's storage spans three zones, however few were asked for.
fn three_zones(input: Input<'_>) -> Value {
    let mut zones: Vec<_> = input.texts("AvailabilityZones").map(str::to_owned).collect();
    for zone in ["c", "b", "a"].map(|letter| format!("{REGION}{letter}")) {
        if zones.len() < 3 && !zones.contains(&zone) {
            zones.push(zone);
        }
    }
    zones.into()
}

fn launch(cloud: &mut Cloud, cluster: Cluster) -> Value {
    let serial = cluster.serial;
    cloud.account.rds.clusters.insert(serial, cluster);
    cloud.finish_creating_after(serial, cloud.settings.durations.create_cluster);
    describe::cluster_answer(&cloud.account, serial)
}
