//! What an edit does to the databases, found by deploying it.

use std::fmt;
use std::time::Duration;

use holdfast::simulation;
use holdfast_sim::{Account, Data, Durations, Holder, Record, Rejection, Settings, Simulation, StackStatus};

use super::templates::Templates;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Outcome {
    Harmless,
    /// A stack is rejected, rolls back or cannot be deleted, and every database is as it was.
    Fails,
    /// A database runs on outside the stacks, and an empty one of its kind has come.
    Swapped,
    /// A database is deleted, and a snapshot has its data.
    OnlyInSnapshot,
    Lost,
}

impl Outcome {
    pub const ALL: [Self; 5] = [Self::Harmless, Self::Fails, Self::Swapped, Self::OnlyInSnapshot, Self::Lost];

    /// A snapshot does not excuse a deletion: the application has lost its database all the same.
    pub fn loses_data(self) -> bool {
        self >= Self::OnlyInSnapshot
    }

    /// `None` if the old application cannot be deployed.
    pub(super) fn of(seed: u64, old: &Templates<'_>, new: &Templates<'_>) -> Option<(Self, Record)> {
        let durations = Durations::all(Duration::from_secs(10));
        let mut simulation = simulation::with_provider(Settings { seed, durations, ..Settings::default() });
        let before = deploy(&mut simulation, old).then(|| databases(&simulation.cloud().account))?;
        let course = if deploy(&mut simulation, new) { Self::Harmless } else { Self::Fails };
        let mut cloud = simulation.cloud();
        let added = Vec::from_iter(databases(&cloud.account).into_iter().filter(|it| !before.contains(it)));
        let fates = before.iter().map(|database| Self::of_database(&cloud.account, database, &added));
        Some((fates.fold(course, Ord::max), std::mem::take(&mut cloud.record)))
    }

    fn of_database(account: &Account, Database { kind, name, data }: &Database, added: &[Database]) -> Self {
        let holders = account.holders(*data);
        let mut resources = account.stacks.iter().flat_map(|stack| stack.resources.values());
        if holders.is_empty() {
            Self::Lost
        } else if holders.iter().all(|it| matches!(it, Holder::Snapshot(_))) {
            Self::OnlyInSnapshot
        } else if added.iter().any(|it| it.kind == *kind) && !resources.any(|it| it.physical_id.as_ref() == Some(name))
        {
            Self::Swapped
        } else {
            Self::Harmless
        }
    }
}

/// Stops at the first stack that fails, as `cdk deploy` does. Gives whether all succeeded.
fn deploy(simulation: &mut Simulation, templates: &Templates<'_>) -> bool {
    let succeeded = templates.deployments().all(|deployment| {
        let result = simulation.deploy(deployment);
        result == Err(Rejection::NoUpdates) || result.is_ok_and(StackStatus::is_success)
    });
    simulation.settle();
    // An update succeeds even if its cleanup cannot delete a nested stack.
    succeeded && simulation.cloud().account.stacks.iter().all(|stack| stack.status != StackStatus::DeleteFailed)
}

#[derive(PartialEq)]
struct Database {
    kind: &'static str,
    name: String,
    data: Data,
}

fn databases(account: &Account) -> Vec<Database> {
    let clusters = account.rds.clusters().map(|it| ("cluster", &it.id, it.data));
    let domains = account.domains.values().map(|it| ("domain", &it.name, it.data));
    let sources = account.rds.standalones().filter(|it| it.replication.is_none());
    let opaque = account.opaque_databases.iter().filter(|it| !it.is_deleted).map(|it| (&it.name, it.data));
    let instances = sources.map(|it| (&it.instance.id, it.data)).chain(opaque).map(|(id, data)| ("instance", id, data));
    clusters
        .chain(domains)
        .chain(instances)
        .map(|(kind, name, data)| Database { kind, name: name.clone(), data })
        .collect()
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Harmless => "harmless",
            Self::Fails => "the deployment fails",
            Self::Swapped => "swapped for an empty one",
            Self::OnlyInSnapshot => "only a snapshot is left",
            Self::Lost => "data is lost",
        })
    }
}
