//! What became of each database.

use std::time::Duration;

use holdfast_sim::{Account, Cloud, Data, Holder, OutageCause};
use jiff::SignedDuration;
use serde::Serialize;

#[derive(Clone, Copy, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Cluster,
    Domain,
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
pub(super) enum Contents {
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
    pub(super) data: Contents,
    /// Those of its snapshots that can be restored.
    snapshots: Vec<String>,
    writer_away: Vec<Outage>,
}

struct Observation {
    kind: Kind,
    name: String,
    data: Data,
    version: String,
}

fn observations(account: &Account) -> impl Iterator<Item = Observation> {
    let clusters = account.rds.clusters().map(|it| (Kind::Cluster, &it.id, it.data, it.version.to_string()));
    let domains = account.domains.values().map(|it| (Kind::Domain, &it.name, it.data, it.version.to_string()));
    clusters.chain(domains).map(|(kind, name, data, version)| Observation { kind, name: name.clone(), data, version })
}

/// Each database as it was first seen, and the versions that it has had.
#[derive(Default)]
pub(super) struct History(Vec<(Observation, Vec<String>)>);

impl History {
    pub(super) fn observe(&mut self, account: &Account) {
        for now in observations(account) {
            let version = now.version.clone();
            match self.0.iter_mut().find(|(first, _)| (first.kind, &first.name) == (now.kind, &now.name)) {
                Some((_, versions)) if versions.last() == Some(&version) => {}
                Some((_, versions)) => versions.push(version),
                None => self.0.push((now, vec![version])),
            }
        }
    }

    pub(super) fn conclude(self, cloud: &Cloud) -> Vec<Database> {
        let is_renamed_green =
            |first: &Observation| first.name.contains("-green-") && cloud.account.rds.cluster(&first.name).is_none();
        let lasting = self.0.into_iter().filter(|(first, _)| first.kind == Kind::Domain || !is_renamed_green(first));
        lasting.map(|(first, versions)| Database::new(cloud, first, versions)).collect()
    }
}

impl Database {
    fn new(cloud: &Cloud, Observation { kind, name, data, .. }: Observation, versions: Vec<String>) -> Self {
        let account = &cloud.account;
        let holders = account.holders(data);
        let itself = if kind == Kind::Cluster { Holder::Cluster(name.clone()) } else { Holder::Domain(name.clone()) };
        let mut resources = account.stacks.iter().flat_map(|stack| stack.resources.values());
        let snapshots =
            account.rds.snapshots().filter(|it| it.of.id == name && holders.contains(&Holder::Snapshot(it.id.clone())));
        let outages = cloud.record.outages.iter().filter(|outage| kind == Kind::Cluster && outage.cluster == name);
        Self {
            kind,
            versions,
            place: match observations(account).find(|now| (now.kind, &now.name) == (kind, &name)) {
                None => Place::Deleted,
                Some(_) if resources.any(|resource| resource.physical_id.as_ref() == Some(&name)) => Place::InStack,
                Some(_) => Place::OutsideStack,
            },
            data: match holders.as_slice() {
                [] => Contents::Lost,
                _ if holders.contains(&itself) => Contents::Kept,
                _ => Contents::Elsewhere,
            },
            snapshots: snapshots.map(|snapshot| snapshot.id.clone()).collect(),
            writer_away: outages
                .map(|outage| Outage { cause: outage.cause, seconds: outage.lasting.as_secs() })
                .collect(),
            name,
        }
    }

    /// Describes the database in sentences, starting with what became of its data.
    pub(super) fn sentences(&self) -> Vec<String> {
        let noun = if self.kind == Kind::Cluster { "cluster" } else { "domain" };
        let version = match self.versions.as_slice() {
            [first, .., last] => format!("went from {first} to {last}"),
            versions => format!("is on {}", versions.concat()),
        };
        let mut sentences = vec![match (self.place, self.data) {
            (Place::Deleted, Contents::Lost) => format!("The {noun} is deleted, and its data is gone."),
            (Place::Deleted, _) => format!("The {noun} is deleted. A copy of its data remains."),
            (_, Contents::Kept) => format!("The {noun} {version}, and has its data."),
            (_, Contents::Elsewhere) => format!("The {noun} {version}. Its first data is only in a copy."),
            (_, Contents::Lost) => format!("The {noun} {version}. Its first data is gone."),
        }];
        if self.place == Place::OutsideStack {
            sentences.push("It is no resource of the stack, and costs money until it is deleted.".to_owned());
        } else if self.kind == Kind::Cluster && self.place != Place::Deleted {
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
