//! The properties of an entry of `Instances`, which are those of `AWS::RDS::DBInstance`.

use std::sync::LazyLock;

use super::Cluster;
use crate::kinds::rds::properties::{
    CERTIFICATE, CLASS, MEMBER_GROUP, apply_immediately, member_name, monitoring, refused,
};
use crate::planning::Kind;
use crate::properties::{Change, Property, Shape, tags_property};

/// A member may repeat these, if it agrees with its cluster.
pub(super) const REPEATED: [&str; 2] = ["Engine", "DBSubnetGroupName"];

pub(super) static ALL: LazyLock<Vec<Property>> = LazyLock::new(|| [honoured(), unsupported()].concat());

fn honoured() -> Vec<Property> {
    let mut properties = vec![
        member_name().remark("Gives the id `<cluster>-<name>`, and the attribute `Instances.<Name>.Id`."),
        Property::new("DBInstanceIdentifier", Shape::Formatted(|text| Cluster::NAMES.read(text)))
            .change(Change::Planned)
            .remark("Another id is another member, which is added before the old one is removed. An adopted id may be dropped."),
        Property::new(CLASS, Shape::LOWER_CASE).required().interrupts(),
        Property::new(MEMBER_GROUP, Shape::LOWER_CASE).remark("The member is then rebooted."),
        Property::new("AvailabilityZone", Shape::LOWER_CASE)
            .change(Change::CreateOnly)
            .remark("To move a member, give it a new Name."),
        Property::flag("AutoMinorVersionUpgrade").default(true),
        Property::text(CERTIFICATE).interrupts(),
        Property::new("CertificateRotationRestart", Shape::Boolean).change(Change::CallOption),
        Property::flag("CopyTagsToSnapshot").when_dropped(false),
        Property::new("PreferredMaintenanceWindow", Shape::LOWER_CASE),
        Property::integer("PromotionTier", 0..=15).default(1),
        Property::flag("PubliclyAccessible"),
        tags_property(),
    ];
    properties.extend(monitoring("EnablePerformanceInsights", "PerformanceInsightsKMSKeyId"));
    properties.extend(REPEATED.map(|name| {
        Property::new(name, Shape::LOWER_CASE).change(Change::Instruction).remark("Must agree with the cluster's.")
    }));
    properties
}

fn unsupported() -> Vec<Property> {
    const OF_THE_CLUSTER: &str = "in Aurora it belongs to the cluster";
    const NOT_AURORA: &str = "it does not apply to Aurora";
    let of_the_cluster = "AllowMajorVersionUpgrade AssociatedRoles BackupRetentionPeriod DBClusterIdentifier DBName \
        DatabaseInsightsMode DeleteAutomatedBackups DeletionProtection Domain DomainIAMRoleName \
        EnableCloudwatchLogsExports EnableIAMDatabaseAuthentication EngineLifecycleSupport EngineVersion KmsKeyId \
        ManageMasterUserPassword MasterUserAuthenticationType MasterUserPassword MasterUserSecret MasterUsername \
        NetworkType Port PreferredBackupWindow StorageEncrypted StorageType VPCSecurityGroups";
    let not_aurora = "AdditionalStorageVolumes AllocatedStorage AutomaticBackupReplicationKmsKeyId \
        AutomaticBackupReplicationRegion AutomaticBackupReplicationRetentionPeriod BackupTarget CharacterSetName \
        CustomIAMInstanceProfile DBClusterSnapshotIdentifier DBSecurityGroups DBSnapshotIdentifier DBSystemId \
        DedicatedLogVolume DomainAuthSecretArn DomainDnsIps DomainFqdn DomainOu Iops LicenseModel MaxAllocatedStorage \
        NcharCharacterSetName OptionGroupName ProcessorFeatures ReplicaMode RestoreTime SourceDBClusterIdentifier \
        SourceDBInstanceAutomatedBackupsArn SourceDBInstanceIdentifier SourceDbiResourceId SourceRegion \
        StorageThroughput TdeCredentialArn TdeCredentialPassword Timezone UseDefaultProcessorFeatures \
        UseLatestRestorableTime";
    let unless_default = [Property::flag("MultiAZ").change(Change::Refused(NOT_AURORA)), apply_immediately()];
    refused(of_the_cluster, OF_THE_CLUSTER).chain(refused(not_aurora, NOT_AURORA)).chain(unless_default).collect()
}
