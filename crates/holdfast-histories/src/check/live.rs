//! One view of a database of any kind, read straight from the account.

use holdfast_sim::{Account, Call, Cluster, Data, Domain, DomainPhase, Instance, Standalone, Status, Tags};
use serde_json::Value;

use super::asked::Kind;
use super::version::Version;

#[derive(Clone, Copy)]
pub(super) enum Live<'a> {
    Cluster(&'a Cluster),
    Instance(&'a Standalone),
    Domain(&'a Domain),
}

impl<'a> Live<'a> {
    /// A replica is a part of its source, and is not among them.
    pub(super) fn all(account: &'a Account) -> impl Iterator<Item = Self> {
        let instances = account.rds.standalones().filter(|it| source_of(account, it).is_none()).map(Self::Instance);
        account.rds.clusters().map(Self::Cluster).chain(instances).chain(account.domains.values().map(Self::Domain))
    }

    /// The database that an instance is, or is a part of.
    pub(super) fn around(account: &'a Account, instance: &Instance) -> Option<Self> {
        let rds = &account.rds;
        match rds.standalone(&instance.id) {
            Some(itself) => Some(Self::Instance(source_of(account, itself).unwrap_or(itself))),
            None => rds.clusters().find(|it| rds.members(it).any(|member| member.id == instance.id)).map(Self::Cluster),
        }
    }

    pub(super) fn find(account: &'a Account, kind: Kind, name: &str) -> Option<Self> {
        match kind {
            Kind::Cluster => account.rds.cluster(name).map(Self::Cluster),
            Kind::Instance => account.rds.standalone(name).map(Self::Instance),
            _ => account.domains.get(name).map(Self::Domain),
        }
    }

    pub(super) fn name(self) -> &'a str {
        match self {
            Self::Cluster(cluster) => &cluster.id,
            Self::Instance(it) => &it.instance.id,
            Self::Domain(domain) => &domain.name,
        }
    }

    pub(super) fn data(self) -> Data {
        match self {
            Self::Cluster(cluster) => cluster.data,
            Self::Instance(it) => it.data,
            Self::Domain(domain) => domain.data,
        }
    }

    pub(super) fn tags(self) -> &'a Tags {
        match self {
            Self::Cluster(cluster) => &cluster.tags,
            Self::Instance(it) => &it.instance.tags,
            Self::Domain(domain) => &domain.tags,
        }
    }

    /// A setting that RDS shows under this name.
    pub(super) fn field(self, name: &str) -> Option<&'a str> {
        match self {
            Self::Cluster(cluster) => cluster.fields.get(name).and_then(Value::as_str),
            Self::Instance(it) => it.instance.fields.get(name).and_then(Value::as_str),
            Self::Domain(_) => None,
        }
    }

    /// An instance's storage, in GiB.
    pub(super) fn size(self) -> Option<u32> {
        if let Self::Instance(it) = self { Some(it.storage.size) } else { None }
    }

    /// A cluster's members, or an instance's replicas.
    pub(super) fn members(self, account: &'a Account) -> Vec<&'a Instance> {
        match self {
            Self::Cluster(cluster) => account.rds.members(cluster).collect(),
            Self::Instance(source) => account
                .rds
                .replicas(source)
                .filter(|it| source_of(account, it).is_some())
                .map(|it| &it.instance)
                .collect(),
            Self::Domain(_) => Vec::new(),
        }
    }

    pub(super) fn key(self) -> Option<&'a str> {
        match self {
            Self::Cluster(_) | Self::Instance(_) => self.field("KmsKeyId"),
            Self::Domain(domain) => domain.options["EncryptionAtRestOptions"]["KmsKeyId"].as_str(),
        }
    }

    pub(super) fn version(self) -> Version {
        match self {
            Self::Cluster(cluster) => Version::new(cluster.version.name()),
            Self::Instance(it) => Version::new(it.version.name()),
            Self::Domain(domain) => Version::new(&domain.version.to_string()),
        }
    }

    pub(super) fn is_available(self) -> bool {
        match self {
            Self::Cluster(cluster) => cluster.status == Status::AVAILABLE,
            Self::Instance(it) => it.instance.status == Status::AVAILABLE,
            Self::Domain(domain) => domain.phase == DomainPhase::Active,
        }
    }

    pub(super) fn is_being_deleted(self) -> bool {
        match self {
            Self::Cluster(cluster) => cluster.status == Status::DELETING,
            Self::Instance(it) => it.instance.status == Status::DELETING,
            Self::Domain(domain) => domain.phase == DomainPhase::Deleting,
        }
    }
}

/// The instance that this one is a replica of. A green follows its blue too, but is a database of its own.
fn source_of<'a>(account: &'a Account, instance: &Standalone) -> Option<&'a Standalone> {
    account.rds.source_of(instance).filter(|source| !is_green_of(&instance.instance.id, &source.instance.id))
}

/// Whether a call makes a database.
pub(super) fn creates(call: &Call) -> bool {
    match call.action.as_str() {
        "CreateDBCluster" | "CreateDomain" => true,
        "CreateDBInstance" => call.parameters["DBClusterIdentifier"].is_null(),
        action => action.starts_with("Restore"),
    }
}

/// Whether a call deletes a database, and not only a part of one.
pub(super) fn deletes(call: &Call, account: &Account) -> bool {
    match call.action.as_str() {
        "DeleteDBCluster" | "DeleteDomain" => true,
        "DeleteDBInstance" => standalone(call, account).is_some_and(|it| it.replication.is_none()),
        _ => false,
    }
}

/// The standalone instance or the replica that a call names.
pub(super) fn standalone<'a>(call: &Call, account: &'a Account) -> Option<&'a Standalone> {
    account.rds.standalone(call.parameters["DBInstanceIdentifier"].as_str()?)
}

/// The database that a call names.
pub(super) fn subject(call: &Call) -> Option<&str> {
    let names = ["DBClusterIdentifier", "DomainName", "TargetDBInstanceIdentifier", "DBInstanceIdentifier"];
    names.iter().find_map(|name| call.parameters[name].as_str())
}

/// Goes by the name: RDS appends `-green-` and a suffix for a green, and `-old` and a number for a retired blue.
pub(super) fn is_green_of(name: &str, blue: &str) -> bool {
    name.strip_prefix(blue).is_some_and(|rest| rest.starts_with("-green-"))
}
