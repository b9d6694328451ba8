//! The properties of `Custom::RdsCluster`.

use super::{Cluster, member_properties};
use crate::kinds::rds::properties::{
    access, credentials, encryption, lifecycle_support, log_exports, monitoring, strategy,
};
use crate::kinds::rds::{RdsKind, version};
use crate::model::Value;
use crate::planning::Kind;
use crate::properties::{Change, NAME, Property, Shape, shared_properties};

pub(super) const MYSQL: &str = "aurora-mysql";
pub(super) const POSTGRESQL: &str = "aurora-postgresql";
/// As a template may name them. `aurora` is the former name of `aurora-mysql`.
pub(crate) const ENGINES: [&str; 3] = [MYSQL, POSTGRESQL, "aurora"];
pub(super) const SCALING: &str = "ServerlessV2ScalingConfiguration";
pub(super) const CLUSTER_GROUP: &str = "DBClusterParameterGroupName";
/// The group that a major upgrade gives every member.
pub(super) const UPGRADE_MEMBER_GROUP: &str = "DBInstanceParameterGroupName";

const MULTI_AZ: &str = "it applies only to Multi-AZ DB clusters, not to Aurora";
const GLOBAL: &str = "a global database is upgraded as a whole, not one cluster at a time";
const SERVERLESS_V1: &str = "Serverless v1 has ended; use ServerlessV2ScalingConfiguration";

pub(super) fn all() -> Vec<Property> {
    let shared = shared_properties(&["Retain", "Snapshot", "Delete"]);
    let access = access(Property::text("FeatureName"));
    [
        shared,
        own(),
        identity(),
        origins(),
        credentials(),
        access,
        network(),
        encryption().into(),
        storage(),
        operations(),
        unsupported(),
    ]
    .concat()
}

fn own() -> Vec<Property> {
    let members =
        Property::new(Cluster::MEMBERS.property, Shape::set_of(Shape::Object(member_properties::ALL.clone())))
            .change(Change::Planned)
            .remark("The members. Omit it to keep native ones; dropping it removes none.");
    [members].into_iter().chain(strategy()).collect()
}

fn identity() -> Vec<Property> {
    let engine = |text: &str| match text.to_ascii_lowercase().as_str() {
        POSTGRESQL => Ok(POSTGRESQL.into()),
        other if ENGINES.contains(&other) => Ok(MYSQL.into()),
        _ => Err(format!("{MYSQL} or {POSTGRESQL} (Multi-AZ DB clusters are not supported)")),
    };
    vec![
        Property::new("DBClusterIdentifier", Shape::Formatted(|text| Cluster::NAMES.read(text)))
            .stored_as(NAME)
            .change(Change::CreateOnly)
            .remark("The name is the resource's physical id."),
        Property::new("Engine", Shape::Formatted(engine))
            .required()
            .change(Change::CreateOnly)
            .remark("Another engine needs a second cluster and a migration."),
        Property::new("EngineVersion", Shape::Version(version::read))
            .change(Change::Planned)
            .interrupts()
            .remark("Only forward. Put it in quotes."),
        Property::text("DatabaseName")
            .change(Change::CreateOnly)
            .sometimes_hidden()
            .remark("Other databases are created with SQL."),
        Property::new(CLUSTER_GROUP, Shape::LOWER_CASE).remark("The members are then rebooted, one at a time."),
        Property::new(UPGRADE_MEMBER_GROUP, Shape::LOWER_CASE)
            .change(Change::Instruction)
            .remark("The group that a major upgrade gives every member."),
        lifecycle_support(),
    ]
}

fn origins() -> Vec<Property> {
    let origins = [
        Property::text("SnapshotIdentifier"),
        Property::text("SourceDBClusterIdentifier"),
        Property::text("SourceDbClusterResourceId"),
        Property::new("RestoreToTime", Shape::TIME),
        Property::flag("UseLatestRestorableTime"),
        Property::choice("RestoreType", &["full-copy", "copy-on-write"]),
        Property::text("ReplicationSourceIdentifier").remark("Dropping it does not promote the replica."),
    ];
    origins.map(|origin| origin.change(Change::Origin)).into()
}

fn network() -> Vec<Property> {
    let for_restores = "Other than its default, only in a restore of PostgreSQL without a VPC.";
    vec![
        Property::new("DBSubnetGroupName", Shape::LOWER_CASE)
            .change(Change::CreateOnly)
            .remark("To move, restore a snapshot into a second cluster."),
        Property::new("AvailabilityZones", Shape::OpenSet(Box::new(Shape::LOWER_CASE))).change(Change::CreateOnly),
        Property::new("VpcSecurityGroupIds", Shape::set_of(Shape::Text))
            .default_when_empty()
            .remark("An empty list means the VPC's default group."),
        Property::integer("Port", 1150..=65535).interrupts(),
        Property::choice("NetworkType", &["IPV4", "DUAL"]).default("IPV4").interrupts(),
        Property::flag("EnableHttpEndpoint"),
        Property::flag("EnableLocalWriteForwarding"),
        Property::flag("EnableVPCNetworking").default(true).change(Change::CreateOnly).remark(for_restores),
        Property::flag("EnableInternetAccessGateway").change(Change::CreateOnly).remark(for_restores),
    ]
}

fn storage() -> Vec<Property> {
    vec![
        Property::choice("StorageType", &["aurora", "aurora-iopt1"])
            .default("aurora")
            .interrupts()
            .remark("Members with NVMe storage restart. `aurora-iopt1` can be chosen once in 30 days."),
        Property::integer("BackupRetentionPeriod", 1..=35),
        Property::integer("BacktrackWindow", 0..=259_200)
            .default(0)
            .change(Change::OneWay(Value::Integer(0)))
            .remark("Backtrack can be turned on only when a cluster is created or restored."),
        Property::flag("CopyTagsToSnapshot").when_dropped(false),
        Property::flag("DeletionProtection").remark("Holdfast never lifts it in order to delete."),
        Property::flag("DeleteAutomatedBackups")
            .change(Change::Instruction)
            .remark("Unless `true`, automated backups outlive the cluster."),
    ]
}

fn operations() -> Vec<Property> {
    let capacity = |name| Property::new(name, Shape::Number(0.0..=256.0));
    let scaling = [
        capacity("MinCapacity"),
        capacity("MaxCapacity"),
        Property::integer("SecondsUntilAutoPause", 300..=86_400)
            .sometimes_hidden()
            .remark("Applies only while `MinCapacity` is 0."),
    ];
    let mut properties = vec![
        Property::object(SCALING, scaling),
        Property::new("PreferredBackupWindow", Shape::LOWER_CASE),
        Property::new("PreferredMaintenanceWindow", Shape::LOWER_CASE),
        Property::flag("AutoMinorVersionUpgrade").default(true),
        log_exports(),
        Property::choice("DatabaseInsightsMode", &["standard", "advanced"])
            .default("standard")
            .sent_with(&["PerformanceInsightsEnabled", "PerformanceInsightsRetentionPeriod"]),
    ];
    properties.extend(monitoring("PerformanceInsightsEnabled", "PerformanceInsightsKmsKeyId"));
    properties
}

fn unsupported() -> Vec<Property> {
    let only = |property: Property, reason| property.change(Change::Refused(reason));
    vec![
        Property::refused("GlobalClusterIdentifier", GLOBAL),
        only(Property::flag("EnableGlobalWriteForwarding"), GLOBAL),
        only(
            Property::choice("ClusterScalabilityType", &["standard"]).default("standard"),
            "Limitless clusters have shard groups in place of members",
        ),
        only(Property::choice("EngineMode", &["provisioned"]).default("provisioned"), SERVERLESS_V1),
        Property::refused("ScalingConfiguration", SERVERLESS_V1),
        Property::refused("AllocatedStorage", MULTI_AZ),
        Property::refused("DBClusterInstanceClass", MULTI_AZ),
        Property::refused("Iops", MULTI_AZ),
        only(Property::flag("PubliclyAccessible"), MULTI_AZ),
        Property::refused("DBSystemId", "it applies only to RDS Custom, not to Aurora"),
        Property::refused("SourceRegion", "it is no part of the RDS API, which reads the Region from the source's ARN"),
        only(
            Property::flag("WithExpressConfiguration"),
            "it makes a member that the template does not declare, and overrides declared settings",
        ),
    ]
}
