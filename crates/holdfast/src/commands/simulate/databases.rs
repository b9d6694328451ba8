//! What became of each database.

use std::time::Duration;

use holdfast_core::ownership;
use holdfast_sim::{Account, Cloud, Data, Holder, OutageCause, StackResource, Standalone};
use jiff::SignedDuration;
use serde::Serialize;

use super::no_echo::Mask;

#[derive(Clone, Copy, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Cluster,
    Domain,
    Instance,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Domain => "domain",
            Self::Instance => "instance",
        }
    }

    fn holder(self, name: &str) -> Holder {
        match self {
            Self::Cluster => Holder::Cluster(name.to_owned()),
            Self::Domain => Holder::Domain(name.to_owned()),
            Self::Instance => Holder::Instance(name.to_owned()),
        }
    }

    fn is_native_type(self, name: &str) -> bool {
        match self {
            Self::Cluster => name == "AWS::RDS::DBCluster",
            Self::Domain => ["AWS::OpenSearchService::Domain", "AWS::Elasticsearch::Domain"].contains(&name),
            Self::Instance => name == "AWS::RDS::DBInstance",
        }
    }
}

#[derive(Clone, Copy, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Place {
    InStack,
    OutsideStack,
    Deleted,
}

/// Where the data is that a database had when it was first seen.
#[derive(Clone, Copy, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Contents {
    Kept,
    Elsewhere,
    Lost,
}

#[derive(Serialize)]
struct Outage {
    cause: OutageCause,
    seconds: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Database {
    pub(super) name: String,
    kind: Kind,
    /// Its first version, and its version after each deployment that changed that.
    versions: Vec<String>,
    place: Place,
    data: Contents,
    /// The database that CloudFormation made in its place.
    replaced_by: Option<String>,
    /// The instance that it replicates.
    #[serde(skip_serializing_if = "Option::is_none")]
    replica_of: Option<String>,
    /// The key that encrypts it, if that is not the one that it started with.
    #[serde(skip_serializing_if = "Option::is_none")]
    new_key: Option<String>,
    /// False if its data is gone, or if it is native and was replaced or deleted. A replica is always safe.
    pub(super) safe: bool,
    /// Those of its snapshots that can be restored.
    snapshots: Vec<String>,
    writer_away: Vec<Outage>,
    /// Whether the simulator runs it, and so knows of its outages.
    #[serde(skip)]
    is_timed: bool,
    /// Whether it still has its data, but not the key to it.
    #[serde(skip)]
    lacks_key: bool,
}

struct Observation {
    kind: Kind,
    name: String,
    data: Data,
    version: Option<String>,
    is_replica: bool,
    key: Option<String>,
}

impl Observation {
    fn is(&self, other: &Self) -> bool {
        (self.kind, &self.name) == (other.kind, &other.name)
    }

    /// The resources that stand for it, each with the index of its stack. There are two during an adoption.
    fn resources<'a>(&self, account: &'a Account) -> impl Iterator<Item = (usize, &'a StackResource)> {
        let stacks = account.stacks.iter().enumerate();
        let all = stacks.flat_map(|(index, stack)| stack.resources.values().map(move |resource| (index, resource)));
        all.filter(|(_, it)| it.physical_id.as_ref() == Some(&self.name))
            .filter(|(_, it)| self.kind.is_native_type(&it.resource_type) || !it.resource_type.starts_with("AWS::"))
    }
}

fn observations(account: &Account) -> impl Iterator<Item = Observation> {
    let clusters = account.rds.clusters().map(|it| {
        (
            Kind::Cluster,
            &it.id,
            it.data,
            Some(it.version.to_string()),
            it.fields.contains_key("ReplicationSourceIdentifier"),
        )
    });
    let domains =
        account.domains.values().map(|it| (Kind::Domain, &it.name, it.data, Some(it.version.to_string()), false));
    let instances = account
        .rds
        .standalones()
        .map(|it| (Kind::Instance, &it.instance.id, it.data, Some(it.version.to_string()), it.replication.is_some()));
    let opaque = account.opaque_databases.iter().filter(|it| !it.is_deleted).map(|it| {
        let kind = if it.is_cluster { Kind::Cluster } else { Kind::Instance };
        (kind, &it.name, it.data, it.version.clone(), it.is_replica)
    });
    (clusters.chain(domains).chain(instances).chain(opaque)).map(|(kind, name, data, version, is_replica)| {
        Observation { kind, name: name.clone(), data, version, is_replica, key: key_of(account, kind, name) }
    })
}

fn key_of(account: &Account, kind: Kind, name: &str) -> Option<String> {
    let key = match kind {
        Kind::Cluster => account.rds.cluster(name)?.fields.get("KmsKeyId")?.as_str(),
        Kind::Instance => account.rds.standalone(name)?.key(),
        Kind::Domain => None,
    };
    key.map(str::to_owned)
}

/// A replica in `Replicas` is part of its source's resource. A green's or a blue's tags name another instance.
fn is_declared_replica(account: &Account, replica: &Standalone) -> bool {
    let Some(source) = account.rds.source_of(replica) else { return false };
    let is_source = |it: &Observation| it.kind == Kind::Instance && it.name == source.instance.id;
    replica.instance.tags.get(ownership::NAME) == Some(&replica.instance.id)
        && observations(account).any(|it| is_source(&it) && it.resources(account).next().is_some())
}

/// A database, from the moment at which it was first seen.
struct Life {
    first: Observation,
    versions: Vec<String>,
    is_replica: bool,
    /// The stack's index and the logical id of its native resource, unless Holdfast has taken it over.
    native: Option<(usize, String)>,
    replaced_by: Option<String>,
}

impl Life {
    fn follow_resource(&mut self, account: &Account) {
        let resources = Vec::from_iter(self.first.resources(account));
        if !resources.is_empty() {
            let native = resources.iter().find(|(_, it)| self.first.kind.is_native_type(&it.resource_type));
            self.native = native.map(|(stack, resource)| (*stack, resource.logical_id.clone()));
        } else if let Some((stack, logical_id)) = self.native.as_ref().filter(|_| self.replaced_by.is_none()) {
            self.replaced_by = account.stacks[*stack].resources.get(logical_id).and_then(|it| it.physical_id.clone());
        }
    }
}

#[derive(Default)]
pub(super) struct History(Vec<Life>);

impl History {
    pub(super) fn observe(&mut self, account: &Account) {
        for now in observations(account) {
            let (version, is_replica) = (now.version.clone(), now.is_replica);
            let index = self.0.iter().position(|life| life.first.is(&now)).unwrap_or_else(|| {
                self.0.push(Life { first: now, versions: Vec::new(), is_replica, native: None, replaced_by: None });
                self.0.len() - 1
            });
            let life = &mut self.0[index];
            life.is_replica = is_replica;
            life.versions.extend(version);
            life.versions.dedup();
        }
        self.0.iter_mut().for_each(|life| life.follow_resource(account));
    }

    pub(super) fn conclude(self, cloud: &Cloud) -> Vec<Database> {
        let is_renamed_green = |Life { first, native, .. }: &Life| {
            let is_green = first.kind != Kind::Domain && native.is_none() && first.name.contains("-green-");
            is_green && !observations(&cloud.account).any(|now| now.is(first))
        };
        self.0.into_iter().filter(|life| !is_renamed_green(life)).map(|life| Database::new(cloud, life)).collect()
    }
}

impl Database {
    fn new(cloud: &Cloud, Life { first, versions, is_replica, native, replaced_by }: Life) -> Self {
        let (account, kind, name) = (&cloud.account, first.kind, &first.name);
        let holders = account.holders(first.data);
        let snapshots = account.rds.snapshots().filter(|it| it.of.id == *name).map(|it| &it.id);
        let of_instances = account.rds.instance_snapshots().filter(|it| it.of.instance.id == *name).map(|it| &it.id);
        let final_snapshots = account.opaque_databases.iter().filter(|it| it.name == *name);
        let snapshots =
            snapshots.chain(of_instances).chain(final_snapshots.filter_map(|it| it.final_snapshot.as_ref()));
        let outages = cloud.record.outages.iter().filter(|outage| kind != Kind::Domain && outage.cluster == *name);
        let data = match holders.as_slice() {
            [] => Contents::Lost,
            _ if holders.contains(&kind.holder(name)) => Contents::Kept,
            _ => Contents::Elsewhere,
        };
        let now = observations(account).find(|now| now.is(&first));
        let standalone = account.rds.standalone(name).filter(|_| kind == Kind::Instance);
        let is_let_go = replaced_by.is_some() || native.is_some() && data != Contents::Kept;
        Self {
            name: name.clone(),
            kind,
            versions,
            place: match now {
                None => Place::Deleted,
                Some(_) if first.resources(account).next().is_some() => Place::InStack,
                Some(_) if standalone.is_some_and(|it| is_declared_replica(account, it)) => Place::InStack,
                Some(_) => Place::OutsideStack,
            },
            data,
            replaced_by,
            replica_of: standalone.and_then(|it| account.rds.source_of(it)).map(|it| it.instance.id.clone()),
            new_key: now.as_ref().and_then(|now| now.key.clone()).filter(|key| first.key.as_ref() != Some(key)),
            safe: is_replica || data != Contents::Lost && !is_let_go,
            snapshots: snapshots.filter(|id| holders.contains(&Holder::Snapshot((*id).clone()))).cloned().collect(),
            writer_away: outages
                .map(|outage| Outage { cause: outage.cause, seconds: outage.lasting.as_secs() })
                .collect(),
            lacks_key: data != Contents::Kept && now.is_some_and(|now| now.data == first.data),
            is_timed: match kind {
                Kind::Cluster => account.rds.cluster(name).is_some(),
                Kind::Instance => standalone.is_some() && !is_replica,
                Kind::Domain => false,
            },
        }
    }

    pub(super) fn hide(&mut self, mask: &Mask) {
        let names = [&mut self.name].into_iter().chain(&mut self.replaced_by).chain(&mut self.snapshots);
        mask.hide_all(names.chain(&mut self.versions).chain(&mut self.replica_of).chain(&mut self.new_key));
    }

    /// Describes the database in sentences, starting with what became of it.
    pub(super) fn sentences(&self) -> Vec<String> {
        let noun = self.kind.noun();
        let version = match self.versions.as_slice() {
            [] => "is on its engine's default version".to_owned(),
            [only] => format!("is on {only}"),
            [first, .., last] => format!("went from {first} to {last}"),
        };
        let replacement =
            self.replaced_by.iter().map(|new| format!("CloudFormation replaced it with a new {noun}, {new}."));
        let mut sentences = Vec::from_iter(replacement);
        sentences.push(match (self.place, self.data) {
            (Place::Deleted, Contents::Lost) => format!("The {noun} is deleted, and its data is gone."),
            (Place::Deleted, _) => format!("The {noun} is deleted. A copy of its data remains."),
            _ if self.lacks_key => {
                format!("The {noun} {version}. Its data cannot be read, since its key is deleted or disabled.")
            }
            (_, Contents::Kept) => format!("The {noun} {version}, and has its data."),
            (_, Contents::Elsewhere) => format!("The {noun} {version}. Its first data is only in a copy."),
            (_, Contents::Lost) => format!("The {noun} {version}. Its first data is gone."),
        });
        sentences.extend(self.replica_of.iter().map(|source| format!("It is a replica of {source}.")));
        sentences.extend(self.new_key.iter().map(|key| format!("It is now encrypted with {key}.")));
        if self.place == Place::OutsideStack {
            sentences.push("It is no resource of the stack, and costs money until it is deleted.".to_owned());
        } else if self.is_timed {
            sentences.push(self.downtime());
        }
        sentences.extend(self.snapshots.iter().map(|snapshot| format!("Snapshot {snapshot} can be restored.")));
        sentences
    }

    fn downtime(&self) -> String {
        let length = |seconds| {
            format!("{:#}", SignedDuration::try_from(Duration::from_secs(seconds)).unwrap_or(SignedDuration::MAX))
        };
        let total = length(self.writer_away.iter().map(|outage| outage.seconds).sum());
        match self.writer_away.as_slice() {
            [] => "No upgrade, restart or failover took its writer away.".to_owned(),
            [only] => format!("Its writer was away for {total} ({}).", only.cause),
            several => {
                let parts: Vec<_> =
                    several.iter().map(|outage| format!("{} {}", outage.cause, length(outage.seconds))).collect();
                format!("Its writer was away for {total} ({}).", parts.join(", "))
            }
        }
    }
}
