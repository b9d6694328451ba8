//! The resource types that the commands have something to say about.

use holdfast_core::cluster::Cluster;
use holdfast_core::domain::Domain;
use holdfast_core::{Kind, KindId, RELAY_TYPE, ResourceType};

pub(crate) const INSTANCE_TYPE: &str = "AWS::RDS::DBInstance";
pub(crate) const KEY_TYPES: [&str; 2] = ["AWS::KMS::Key", "AWS::KMS::ReplicaKey"];
pub(crate) const ALIAS_TYPE: &str = "AWS::KMS::Alias";
/// An instance with one of these is a member or a replica, whose data lives elsewhere.
pub(crate) const DEPENDENT: [&str; 3] =
    ["DBClusterIdentifier", "SourceDBInstanceIdentifier", "SourceDBClusterIdentifier"];
/// With one of these, an instance's source is what it was restored from, and its data is its own.
pub(crate) const RESTORED: [&str; 2] = ["RestoreTime", "UseLatestRestorableTime"];

/// What a resource's type makes it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sort {
    Holdfast(&'static ResourceType),
    Relay,
    /// A type of AWS's own, with the type of Holdfast's that is its twin.
    Native(&'static ResourceType),
    Instance,
}

impl Sort {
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

    /// The sort of a cluster, an instance or a domain.
    pub(crate) fn of_database(type_name: &str) -> Option<Self> {
        Self::of(type_name).filter(|sort| !matches!(sort, Self::Relay))
    }

    pub(crate) fn is_custom(self) -> bool {
        matches!(self, Self::Holdfast(_) | Self::Relay)
    }

    /// The type of Holdfast's that reads its properties.
    pub(crate) fn resource_type(self) -> Option<&'static ResourceType> {
        match self {
            Self::Holdfast(resource_type) | Self::Native(resource_type) => Some(resource_type),
            Self::Relay | Self::Instance => None,
        }
    }

    pub(crate) fn kind(self) -> Option<KindId> {
        self.resource_type().map(|resource_type| resource_type.kind)
    }

    pub(crate) fn is_domain(self) -> bool {
        self.kind() == Some(KindId::Domain)
    }

    /// The path of the KMS key that encrypts its data.
    pub(crate) fn storage_key(self) -> &'static str {
        if self.is_domain() { Domain::STORAGE_KEY } else { Cluster::STORAGE_KEY }
    }
}
