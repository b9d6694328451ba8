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
struct Absence {
    cause: OutageCause,
    seconds: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Database {
    pub(super) name: String,
    kind: Kind,
    /// After each deployment that changed it.
    versions: Vec<String>,
    place: Place,
    pub(super) data: Contents,
    /// Those of its snapshots that can be restored.
    snapshots: Vec<String>,
    writer_away: Vec<Absence>,
}

struct Sighting {
    kind: Kind,
    name: String,
    data: Data,
    version: String,
}

fn sightings(account: &Account) -> impl Iterator<Item = Sighting> {
    let clusters = account.rds.clusters().map(|it| (Kind::Cluster, &it.id, it.data, it.version.to_string()));
    let domains = account.domains.values().map(|it| (Kind::Domain, &it.name, it.data, it.version.to_string()));
    clusters.chain(domains).map(|(kind, name, data, version)| Sighting { kind, name: name.clone(), data, version })
}

/// Each database as it was first seen, and the versions that it has had.
#[derive(Default)]
pub(super) struct Ledger(Vec<(Sighting, Vec<String>)>);

impl Ledger {
    pub(super) fn observe(&mut self, account: &Account) {
        for now in sightings(account) {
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
            |first: &Sighting| first.name.contains("-green-") && cloud.account.rds.cluster(&first.name).is_none();
        let lasting = self.0.into_iter().filter(|(first, _)| first.kind == Kind::Domain || !is_renamed_green(first));
        lasting.map(|(first, versions)| Database::new(cloud, first, versions)).collect()
    }
}

impl Database {
    fn new(cloud: &Cloud, Sighting { kind, name, data, .. }: Sighting, versions: Vec<String>) -> Self {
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
            place: match sightings(account).find(|now| (now.kind, &now.name) == (kind, &name)) {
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
                .map(|outage| Absence { cause: outage.cause, seconds: outage.lasting.as_secs() })
                .collect(),
            name,
        }
    }

    /// The same in words, the fate of its data first.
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
        let total = length(self.writer_away.iter().map(|absence| absence.seconds).sum());
        match self.writer_away.as_slice() {
            [] => "No upgrade, restart or failover took its writer away.".to_owned(),
            [only] => format!("Its writer was away for {total} ({}).", only.cause),
            several => {
                let parts: Vec<_> =
                    several.iter().map(|absence| format!("{} {}", absence.cause, length(absence.seconds))).collect();
                format!("Its writer was away for {total} ({}).", parts.join(", "))
            }
        }
    }
}
