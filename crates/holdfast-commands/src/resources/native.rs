//! When CloudFormation replaces a resource of its own types: the databases, and what they refer to.
//!
//! The properties are the create-only ones of AWS's resource schemas. Where a schema says "sometimes", the rule is
//! that of AWS's published handler for RDS, and of the template reference for domains.

use self::Trigger::{
    Always, Engine, OnceSet, Sometimes, UnlessAdded, UnlessAddedWith, UnlessDropped, Version, WhenDropped, Zone,
};
use super::stores::{ATTACHMENT_TYPE, SECRET_TYPE};

/// Whether a change to a property replaces the resource.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Trigger {
    Always,
    /// Some changes replace the resource, and AWS does not say which.
    Sometimes,
    /// A change replaces the resource, but removing the property does not.
    UnlessDropped,
    /// A change replaces the resource, but adding the property does not.
    UnlessAdded,
    /// A change replaces the resource, unless the property is added together with this other one.
    UnlessAddedWith(&'static str),
    /// A change replaces the resource once the property is set. AWS does not say whether first setting it does.
    OnceSet,
    /// Removing the property replaces the resource. AWS does not say whether adding it does.
    WhenDropped,
    /// A change replaces the resource, unless it is one of [`ENGINE_SUCCESSORS`].
    Engine,
    /// A change replaces the resource, unless the zone is removed and `MultiAZ` is on.
    Zone,
    /// A change replaces the resource, unless `UpdatePolicy` has `EnableVersionUpgrade`.
    Version,
}

#[derive(Debug)]
pub(crate) struct NativeType {
    type_name: &'static str,
    /// The property whose value `Ref` gives.
    pub name_property: Option<&'static str>,
    /// The attribute that gives the same value as `Ref`.
    id_attribute: Option<&'static str>,
    /// Each trigger with the paths of its properties, separated by spaces.
    triggers: &'static [(Trigger, &'static str)],
}

/// The changes of `Engine` that RDS makes in place.
pub(crate) const ENGINE_SUCCESSORS: [(&str, &str); 5] = [
    ("aurora", "aurora-mysql"),
    ("oracle-ee", "oracle-ee-cdb"),
    ("oracle-se", "oracle-se2"),
    ("oracle-se1", "oracle-se2"),
    ("oracle-se2", "oracle-se2-cdb"),
];

pub(crate) const CLUSTER_GROUP_TYPE: &str = "AWS::RDS::DBClusterParameterGroup";
pub(crate) const MEMBER_GROUP_TYPE: &str = "AWS::RDS::DBParameterGroup";
pub(crate) const GLOBAL_CLUSTER_TYPE: &str = "AWS::RDS::GlobalCluster";
pub(crate) const OPTION_GROUP_TYPE: &str = "AWS::RDS::OptionGroup";
pub(crate) const SUBNET_GROUP_TYPE: &str = "AWS::RDS::DBSubnetGroup";
pub(crate) const SUBNET_TYPE: &str = "AWS::EC2::Subnet";

const TYPES: &[NativeType] = &[
    NativeType::new("AWS::RDS::DBCluster", &[
        (
            Always,
            "ClusterScalabilityType DBSubnetGroupName DBSystemId DatabaseName EngineMode KmsKeyId PubliclyAccessible \
             RestoreToTime RestoreType SnapshotIdentifier SourceDBClusterIdentifier SourceDbClusterResourceId \
             SourceRegion StorageEncrypted UseLatestRestorableTime WithExpressConfiguration",
        ),
        (Engine, "Engine"),
        (UnlessDropped, "GlobalClusterIdentifier"),
        (Sometimes, "AvailabilityZones MasterUsername"),
    ])
    .named_by("DBClusterIdentifier"),
    NativeType::new("AWS::RDS::DBInstance", &[
        (
            Always,
            "BackupTarget CharacterSetName CustomIAMInstanceProfile DBClusterIdentifier DBName DBSubnetGroupName \
             DBSystemId KmsKeyId MasterUsername NcharCharacterSetName SourceRegion StorageEncrypted Timezone",
        ),
        (
            UnlessDropped,
            "DBClusterSnapshotIdentifier DBSnapshotIdentifier RestoreTime SourceDBClusterIdentifier \
             SourceDBInstanceAutomatedBackupsArn SourceDBInstanceIdentifier SourceDbiResourceId UseLatestRestorableTime",
        ),
        (Engine, "Engine"),
        (UnlessAdded, "PerformanceInsightsKMSKeyId"),
        (Zone, "AvailabilityZone"),
    ])
    .named_by("DBInstanceIdentifier"),
    NativeType::new("AWS::OpenSearchService::Domain", &[
        (Always, "EngineMode"),
        (Version, "EngineVersion"),
        (UnlessAdded, "EncryptionAtRestOptions.Enabled"),
        (UnlessAddedWith("EncryptionAtRestOptions.Enabled"), "EncryptionAtRestOptions.KmsKeyId"),
        (OnceSet, "AdvancedSecurityOptions.Enabled"),
        (WhenDropped, "VPCOptions"),
    ])
    .named_by("DomainName"),
    NativeType::new("AWS::Elasticsearch::Domain", &[
        (Version, "ElasticsearchVersion"),
        (OnceSet, "AdvancedSecurityOptions.Enabled EncryptionAtRestOptions NodeToNodeEncryptionOptions"),
        (WhenDropped, "VPCOptions"),
    ])
    .named_by("DomainName"),
    NativeType::new(CLUSTER_GROUP_TYPE, &[(Always, "Description Family")])
        .named_by("DBClusterParameterGroupName")
        .identified_by("DBClusterParameterGroupName"),
    NativeType::new(MEMBER_GROUP_TYPE, &[(Always, "Description Family")])
        .named_by("DBParameterGroupName")
        .identified_by("DBParameterGroupName"),
    NativeType::new(SUBNET_GROUP_TYPE, &[]).named_by("DBSubnetGroupName"),
    NativeType::new(GLOBAL_CLUSTER_TYPE, &[(Always, "Engine SourceDBClusterIdentifier StorageEncrypted")])
        .named_by("GlobalClusterIdentifier"),
    NativeType::new(OPTION_GROUP_TYPE, &[(Always, "EngineName MajorEngineVersion OptionGroupDescription")])
        .named_by("OptionGroupName"),
    // CloudFormation fails a change to a key's fixed properties, and so never replaces one.
    NativeType::new("AWS::KMS::Key", &[]).identified_by("KeyId"),
    NativeType::new("AWS::KMS::ReplicaKey", &[(Always, "PrimaryKeyArn")]).identified_by("KeyId"),
    NativeType::new("AWS::KMS::Alias", &[]).named_by("AliasName"),
    NativeType::new("AWS::EC2::SecurityGroup", &[(Always, "GroupDescription GroupName VpcId")])
        .identified_by("GroupId"),
    NativeType::new(SUBNET_TYPE, &[
        (
            Always,
            "AvailabilityZone AvailabilityZoneId CidrBlock Ipv4IpamPoolId Ipv4NetmaskLength Ipv6IpamPoolId Ipv6Native \
             Ipv6NetmaskLength OutpostArn VpcId",
        ),
        (Sometimes, "Ipv6CidrBlock"),
    ])
    .identified_by("SubnetId"),
    NativeType::new("AWS::EC2::VPC", &[
        (Always, "CidrBlock Ipv4IpamPoolId Ipv4NetmaskLength VpcEncryptionControl"),
        (Sometimes, "InstanceTenancy"),
    ])
    .identified_by("VpcId"),
    NativeType::new("AWS::IAM::InstanceProfile", &[(Always, "Path")]).named_by("InstanceProfileName"),
    NativeType::new("AWS::IAM::Role", &[(Always, "Path")]).named_by("RoleName"),
    NativeType::new("AWS::Logs::LogGroup", &[]).named_by("LogGroupName"),
    NativeType::new(SECRET_TYPE, &[(Always, "Name")]).identified_by("Id"),
    NativeType::new(ATTACHMENT_TYPE, &[(Always, "SecretId")]).identified_by("Id"),
];

impl NativeType {
    const fn new(type_name: &'static str, triggers: &'static [(Trigger, &'static str)]) -> Self {
        Self { type_name, name_property: None, id_attribute: None, triggers }
    }

    const fn named_by(self, property: &'static str) -> Self {
        Self { name_property: Some(property), ..self }
    }

    const fn identified_by(self, attribute: &'static str) -> Self {
        Self { id_attribute: Some(attribute), ..self }
    }

    pub(crate) fn named(type_name: &str) -> Option<&'static Self> {
        TYPES.iter().find(|each| each.type_name == type_name)
    }

    /// The paths whose change can replace the resource.
    pub(crate) fn triggers(&self) -> impl Iterator<Item = (&'static str, Trigger)> {
        let listed = self.triggers.iter().flat_map(|(trigger, paths)| paths.split(' ').map(|path| (path, *trigger)));
        self.name_property.map(|name| (name, Always)).into_iter().chain(listed)
    }
}

/// Whether a `Ref` (no attribute) or a `Fn::GetAtt` gives the physical id of a resource of this type.
pub(crate) fn reads_the_id(type_name: &str, attribute: Option<&str>) -> bool {
    attribute.is_none() || NativeType::named(type_name).is_some_and(|native| native.id_attribute == attribute)
}
