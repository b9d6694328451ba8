//! One view of a cluster or a domain, read straight from the account.

use holdfast_sim::{Account, Call, Cluster, Data, Domain, DomainPhase, Status, Tags};

use super::asked::Kind;
use super::version::Version;

#[derive(Clone, Copy)]
pub(super) enum Live<'a> {
    Cluster(&'a Cluster),
    Domain(&'a Domain),
}

impl<'a> Live<'a> {
    pub(super) fn all(account: &'a Account) -> impl Iterator<Item = Self> {
        account.rds.clusters().map(Self::Cluster).chain(account.domains.values().map(Self::Domain))
    }

    pub(super) fn find(account: &'a Account, kind: Kind, name: &str) -> Option<Self> {
        match kind {
            Kind::Cluster => account.rds.cluster(name).map(Self::Cluster),
            _ => account.domains.get(name).map(Self::Domain),
        }
    }

    pub(super) fn name(self) -> &'a str {
        match self {
            Self::Cluster(cluster) => &cluster.id,
            Self::Domain(domain) => &domain.name,
        }
    }

    pub(super) fn data(self) -> Data {
        match self {
            Self::Cluster(cluster) => cluster.data,
            Self::Domain(domain) => domain.data,
        }
    }

    pub(super) fn tags(self) -> &'a Tags {
        match self {
            Self::Cluster(cluster) => &cluster.tags,
            Self::Domain(domain) => &domain.tags,
        }
    }

    pub(super) fn key(self) -> Option<&'a str> {
        match self {
            Self::Cluster(cluster) => cluster.fields.get("KmsKeyId")?.as_str(),
            Self::Domain(domain) => domain.options["EncryptionAtRestOptions"]["KmsKeyId"].as_str(),
        }
    }

    pub(super) fn version(self) -> Version {
        match self {
            Self::Cluster(cluster) => Version::new(cluster.version.name()),
            Self::Domain(domain) => Version::new(&domain.version.to_string()),
        }
    }

    pub(super) fn is_available(self) -> bool {
        match self {
            Self::Cluster(cluster) => cluster.status == Status::AVAILABLE,
            Self::Domain(domain) => domain.phase == DomainPhase::Active,
        }
    }

    pub(super) fn is_being_deleted(self) -> bool {
        match self {
            Self::Cluster(cluster) => cluster.status == Status::DELETING,
            Self::Domain(domain) => domain.phase == DomainPhase::Deleting,
        }
    }
}

/// Whether a call makes a cluster or a domain.
pub(super) fn creates(call: &Call) -> bool {
    ["CreateDBCluster", "CreateDomain"].contains(&call.action.as_str()) || call.action.starts_with("Restore")
}

pub(super) fn deletes(call: &Call) -> bool {
    ["DeleteDBCluster", "DeleteDomain"].contains(&call.action.as_str())
}

/// The cluster or domain that a call names.
pub(super) fn subject(call: &Call) -> Option<&str> {
    ["DBClusterIdentifier", "DomainName"].iter().find_map(|name| call.parameters[name].as_str())
}

/// Goes by the name: RDS appends `-green-` and a suffix for a green, and `-old` and a number for a retired blue.
pub(super) fn is_green_of(cluster: &str, blue: &str) -> bool {
    cluster.strip_prefix(blue).is_some_and(|rest| rest.starts_with("-green-"))
}
