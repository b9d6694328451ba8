//! The properties of `Custom::RdsInstance`, and of an entry of its `Replicas`.

use std::sync::LazyLock;

use super::settings::BACKUPS;
use super::storage::{CEILING, IOPS, THROUGHPUT, TYPE};
use super::{ENGINES, Instance};
use crate::kinds::rds::properties::{
    CERTIFICATE, CLASS, MEMBER_GROUP, OPTION_GROUP, SIZE, access, apply_immediately, credentials, encryption,
    lifecycle_support, log_exports, member_name, monitoring, refused, strategy,
};
use crate::kinds::rds::{RdsKind, version};
use crate::planning::Kind;
use crate::properties::{Change, NAME, Property, Shape, shared_properties, tags_property};

pub(super) const INSIGHTS: &str = "EnablePerformanceInsights";
pub(super) const ZONE: &str = "AvailabilityZone";
/// In GiB.
const LARGEST_VOLUME: i64 = 65_536;

pub(super) static OF_A_REPLICA: LazyLock<Vec<Property>> = LazyLock::new(|| {
    let of_the_source = "AllowMajorVersionUpgrade DBName DBSnapshotIdentifier Engine EngineLifecycleSupport \
        EngineVersion KmsKeyId LicenseModel ManageMasterUserPassword MasterUserAuthenticationType MasterUserPassword \
        MasterUserSecret MasterUsername RestoreTime SourceDBInstanceAutomatedBackupsArn SourceDBInstanceIdentifier \
        SourceDbiResourceId StorageEncrypted UseLatestRestorableTime";
    let own = [
        member_name().remark("Gives the id `<instance>-<name>`, and the attributes `Replicas.<Name>.*`."),
        identifier().change(Change::Planned).remark("Another id is another replica. An adopted id may be dropped."),
        Property::refused("DeleteAutomatedBackups", "a replica's automated backups always go with it"),
        tags_property(),
    ];
    let inherited = refused(of_the_source, "a replica follows its source in this");
    own.into_iter().chain(inherited).chain(of_any_instance()).collect()
});

pub(super) fn all() -> Vec<Property> {
    let shared = shared_properties(&["Retain", "Snapshot", "Delete"]);
    [shared, own(), identity(), origins(), credentials(), encryption().into(), of_any_instance()].concat()
}

fn own() -> Vec<Property> {
    let replicas = Property::new(Instance::MEMBERS.property, Shape::set_of(Shape::Object(OF_A_REPLICA.clone())))
        .change(Change::Planned)
        .remark("The read replicas in this Region. Dropping it removes none.");
    [replicas].into_iter().chain(strategy()).collect()
}

fn identifier() -> Property {
    Property::new("DBInstanceIdentifier", Shape::Formatted(|text| Instance::NAMES.read(text)))
}

fn identity() -> Vec<Property> {
    let engine = |text: &str| {
        let known = ENGINES.into_iter().find(|engine| engine.eq_ignore_ascii_case(text));
        let others = "Custom::RdsCluster manages Aurora, and AWS::RDS::DBInstance the other engines";
        known.map(String::from).ok_or_else(|| format!("one of {} ({others})", ENGINES.join(", ")))
    };
    vec![
        identifier().stored_as(NAME).change(Change::CreateOnly).remark("The name is the resource's physical id."),
        Property::new("Engine", Shape::Formatted(engine))
            .required()
            .change(Change::CreateOnly)
            .remark("Another engine needs a second instance and a migration."),
        Property::new("EngineVersion", Shape::Version(version::read))
            .change(Change::Planned)
            .interrupts()
            .remark("Only forward. Put it in quotes."),
        Property::text("DBName")
            .change(Change::CreateOnly)
            .sometimes_hidden()
            .remark("Other databases are created with SQL."),
        Property::new("LicenseModel", Shape::LOWER_CASE),
        lifecycle_support(),
        Property::flag("DeleteAutomatedBackups")
            .change(Change::Instruction)
            .remark("Unless `true`, automated backups outlive the instance."),
        Property::refused(
            "SourceDBInstanceIdentifier",
            "a replica is an entry of its source's Replicas, and a restore to a point in time takes SourceDbiResourceId",
        ),
    ]
}

fn origins() -> Vec<Property> {
    let origins = [
        Property::text("DBSnapshotIdentifier"),
        Property::text("SourceDbiResourceId"),
        Property::text("SourceDBInstanceAutomatedBackupsArn"),
        Property::new("RestoreTime", Shape::TIME),
        Property::flag("UseLatestRestorableTime"),
    ];
    origins.map(|origin| origin.change(Change::Origin)).into()
}

/// What a source and a replica each have of their own.
fn of_any_instance() -> Vec<Property> {
    [compute(), network(), storage(), operations(), access(Property::text("FeatureName").required()), unsupported()]
        .concat()
}

fn compute() -> Vec<Property> {
    vec![
        Property::new(CLASS, Shape::LOWER_CASE).required().interrupts(),
        Property::new(MEMBER_GROUP, Shape::LOWER_CASE).remark("The instance is then rebooted."),
        Property::new(OPTION_GROUP, Shape::LOWER_CASE),
        Property::flag("MultiAZ"),
        Property::new(ZONE, Shape::LOWER_CASE)
            .change(Change::CreateOnly)
            .remark("A failover or a switchover may move the instance, which is no difference."),
    ]
}

fn network() -> Vec<Property> {
    vec![
        Property::new("DBSubnetGroupName", Shape::LOWER_CASE)
            .change(Change::CreateOnly)
            .remark("To move, restore a snapshot into a second instance."),
        Property::new("VPCSecurityGroups", Shape::set_of(Shape::Text))
            .default_when_empty()
            .remark("An empty list means the VPC's default group."),
        Property::integer("Port", 1150..=65535).interrupts(),
        Property::choice("NetworkType", &["IPV4", "DUAL"]).default("IPV4").interrupts(),
        Property::flag("PubliclyAccessible"),
        Property::text(CERTIFICATE).interrupts(),
        Property::new("CertificateRotationRestart", Shape::Boolean).change(Change::CallOption),
    ]
}

fn storage() -> Vec<Property> {
    let baseline = "A gp3 volume under 400 GiB takes only its baseline.";
    vec![
        Property::integer(SIZE, 5..=LARGEST_VOLUME)
            .remark("A floor. It grows by 10% or more, and shrinks only with `UpgradeStrategy: BlueGreen`."),
        Property::integer(CEILING, 0..=LARGEST_VOLUME)
            .remark("0, or the same as `AllocatedStorage`, turns autoscaling off."),
        Property::choice(TYPE, &["gp2", "gp3", "io1", "io2", "standard"]),
        Property::integer(IOPS, 0..=256_000).remark(baseline),
        Property::integer(THROUGHPUT, 0..=4_000).remark(baseline),
        Property::flag("DedicatedLogVolume").interrupts(),
        Property::integer(BACKUPS, 0..=35)
            .remark("A change to or from 0 restarts the instance. A snapshot comes before 0."),
        Property::flag("CopyTagsToSnapshot").when_dropped(false),
        Property::flag("DeletionProtection").remark("Holdfast never lifts it in order to delete."),
    ]
}

fn operations() -> Vec<Property> {
    let mut properties = vec![
        Property::new("PreferredBackupWindow", Shape::LOWER_CASE),
        Property::new("PreferredMaintenanceWindow", Shape::LOWER_CASE),
        Property::flag("AutoMinorVersionUpgrade").default(true),
        log_exports(),
        Property::choice("DatabaseInsightsMode", &["standard", "advanced"])
            .default("standard")
            .sent_with(&[INSIGHTS, "PerformanceInsightsRetentionPeriod"]),
    ];
    properties.extend(monitoring(INSIGHTS, "PerformanceInsightsKMSKeyId"));
    properties
}

fn unsupported() -> Vec<Property> {
    const OTHER_ENGINES: &str = "it applies only to Oracle, SQL Server, Db2 or RDS Custom";
    let other_engines = "AdditionalStorageVolumes CharacterSetName CustomIAMInstanceProfile DBSystemId \
        DomainAuthSecretArn DomainDnsIps DomainFqdn DomainOu NcharCharacterSetName ProcessorFeatures ReplicaMode \
        TdeCredentialArn TdeCredentialPassword Timezone";
    let other_regions = "AutomaticBackupReplicationKmsKeyId AutomaticBackupReplicationRegion \
        AutomaticBackupReplicationRetentionPeriod SourceRegion";
    let only = |property: Property, reason| property.change(Change::Refused(reason));
    let others = [
        Property::refused(
            "DBClusterIdentifier",
            "a cluster's member is an entry of the Instances of a Custom::RdsCluster",
        ),
        Property::refused("DBSecurityGroups", "EC2-Classic has ended, and VPCSecurityGroups takes its place"),
        only(Property::flag("UseDefaultProcessorFeatures"), OTHER_ENGINES),
        only(Property::integer("PromotionTier", 0..=15).default(1), "it applies only to Aurora"),
        only(Property::choice("BackupTarget", &["region"]).default("region"), "Outposts are not supported"),
        apply_immediately(),
    ];
    refused(other_engines, OTHER_ENGINES)
        .chain(refused(other_regions, "Holdfast makes no call in another Region"))
        .chain(refused(
            "DBClusterSnapshotIdentifier SourceDBClusterIdentifier",
            "Multi-AZ DB clusters are not supported",
        ))
        .chain(others)
        .collect()
}
