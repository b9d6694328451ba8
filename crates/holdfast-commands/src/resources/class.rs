//! Classifies the resource types that the commands deal with.

use holdfast_core::cluster::Cluster;
pub(crate) use holdfast_core::key::TYPES as KEY_TYPES;
use holdfast_core::{Kind, KindId, KindInfo, RELAY_TYPE, ResourceType};

pub(crate) const INSTANCE_TYPE: &str = "AWS::RDS::DBInstance";
pub(crate) const ALIAS_TYPE: &str = "AWS::KMS::Alias";
/// The property by which a member names its cluster.
pub(crate) const CLUSTER_PROPERTY: &str = "DBClusterIdentifier";
/// The property by which a replica names the instance that it follows.
pub(crate) const SOURCE_PROPERTY: &str = "SourceDBInstanceIdentifier";
/// An instance with one of these is a member or a replica, whose data lives elsewhere.
pub(crate) const DEPENDENCY_PROPERTIES: [&str; 3] = [CLUSTER_PROPERTY, SOURCE_PROPERTY, "SourceDBClusterIdentifier"];
/// An instance with one of these was restored from its source, and so holds data of its own.
pub(crate) const RESTORE_PROPERTIES: [&str; 2] = ["RestoreTime", "UseLatestRestorableTime"];

/// What a resource is to Holdfast, going by its `Type`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ResourceClass {
    Holdfast(&'static ResourceType),
    Relay,
    /// A native cluster or domain, with the Holdfast type that is its twin.
    Native(&'static ResourceType),
    /// A native DB instance: a cluster's member, a replica, or one that stands alone.
    Instance,
}

impl ResourceClass {
    pub(crate) fn of(type_name: &str) -> Option<Self> {
        match type_name {
            RELAY_TYPE => Some(Self::Relay),
            INSTANCE_TYPE => Some(Self::Instance),
            name => ResourceType::all().iter().find_map(|each| {
                let native = (name == each.native).then_some(Self::Native(each));
                native.or((name == each.name).then_some(Self::Holdfast(each)))
            }),
        }
    }

    /// The class of a cluster, an instance or a domain. A relay is no database.
    pub(crate) fn of_database(type_name: &str) -> Option<Self> {
        Self::of(type_name).filter(|class| !matches!(class, Self::Relay))
    }

    pub(crate) fn is_custom(self) -> bool {
        matches!(self, Self::Holdfast(_) | Self::Relay)
    }

    pub(crate) fn is_domain(self) -> bool {
        self.kind() == Some(KindId::Domain)
    }

    /// The Holdfast type that can parse this resource's properties.
    pub(crate) fn resource_type(self) -> Option<&'static ResourceType> {
        match self {
            Self::Holdfast(resource_type) | Self::Native(resource_type) => Some(resource_type),
            Self::Instance => ResourceType::all().iter().find(|each| each.native == INSTANCE_TYPE),
            Self::Relay => None,
        }
    }

    pub(crate) fn kind(self) -> Option<KindId> {
        self.resource_type().map(|resource_type| resource_type.kind)
    }

    /// What is known of its kind. A relay has none, and passes for a cluster.
    pub(crate) fn info(self) -> &'static KindInfo {
        self.resource_type().map_or(Cluster::INFO, |resource_type| resource_type.info)
    }
}
