//! Reads one Region, and carries on past the calls that fail.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::{join, join_all, join3};
use futures_util::{StreamExt, stream};
use holdfast_aws::fleet::rds::Lifecycle;
use holdfast_aws::fleet::{Listed, Upgrades, domains, rds};
use holdfast_aws::{Aws, Error};
use holdfast_core::KindId;

use super::Unread;

/// How many calls about domains are under way at once. Many more would only be throttled.
const CONCURRENCY: usize = 4;
/// How often a throttled call is made, each time with the SDK's own retries. More of those would also prolong the wait
/// for an endpoint that is down.
const ROUNDS: usize = 8;

pub(super) struct Region {
    pub name: String,
    /// Each cluster has its members' nodes and maintenance.
    pub databases: Vec<Listed>,
    pub lifecycles: Vec<Lifecycle>,
    /// By engine.
    pub upgrades: BTreeMap<String, Upgrades>,
    pub unread: Vec<Unread>,
}

pub(super) fn name(aws: &Aws) -> String {
    aws.config().region().map(ToString::to_string).unwrap_or_default()
}

impl Region {
    pub(super) async fn read(aws: &Aws) -> Self {
        let reader = Reader { aws, failures: RefCell::default() };
        let (of_rds, domains) = join(reader.rds(), reader.domains()).await;
        let lifecycles = async { if of_rds.is_empty() { None } else { reader.ask(|| rds::lifecycles(aws)).await } };
        let engines = of_rds.iter().chain(&domains).map(|database| database.engine.as_str()).collect();
        let (lifecycles, upgrades) = join(lifecycles, reader.upgrades(engines)).await;
        // Missing credentials fail every call in the same words, which are worth reading once.
        let mut calls_by_error = BTreeMap::<_, Vec<_>>::new();
        for (call, error) in reader.failures.into_inner() {
            calls_by_error.entry(format!("{}: {}", error.code(), error.message())).or_default().push(call);
        }
        let unread = |(error, calls)| Unread { region: name(aws), calls, error };
        Self {
            name: name(aws),
            databases: [of_rds, domains].concat(),
            lifecycles: lifecycles.unwrap_or_default(),
            upgrades,
            unread: calls_by_error.into_iter().map(unread).collect(),
        }
    }
}

struct Reader<'a> {
    aws: &'a Aws,
    /// The first failure of each call.
    failures: RefCell<BTreeMap<&'static str, Error>>,
}

impl Reader<'_> {
    /// The answer, or else a note of the failure.
    async fn ask<T, F: Future<Output = Result<T, Error>>>(&self, call: impl Fn() -> F) -> Option<T> {
        let mut result = call().await;
        for _ in 1..ROUNDS {
            if result.as_ref().is_err_and(Error::is_throttling) {
                result = call().await;
            }
        }
        if let Err(error) = &result {
            self.failures.borrow_mut().entry(error.call()).or_insert_with(|| error.clone());
        }
        result.ok()
    }

    async fn rds(&self) -> Vec<Listed> {
        let aws = self.aws;
        let (clusters, mut instances, maintenance) = join3(
            self.ask(|| rds::clusters(aws)),
            self.ask(|| rds::instances(aws)),
            self.ask(|| rds::maintenance(aws)),
        )
        .await;
        let (mut clusters, mut maintenance) = (clusters.unwrap_or_default(), maintenance.unwrap_or_default());
        for database in clusters.iter_mut().chain(instances.iter_mut().flatten()) {
            database.maintenance.extend(maintenance.remove(&database.arn).unwrap_or_default());
        }
        match instances {
            Some(instances) => join_members(clusters, instances),
            None => clusters.into_iter().map(|cluster| Listed { nodes: None, ..cluster }).collect(),
        }
    }

    async fn domains(&self) -> Vec<Listed> {
        let names = self.ask(|| domains::names(self.aws)).await.unwrap_or_default();
        let batches = stream::iter(names.chunks(domains::BATCH)).map(|batch| self.batch_of_domains(batch));
        batches.buffer_unordered(CONCURRENCY).concat().await
    }

    async fn batch_of_domains(&self, names: &[String]) -> Vec<Listed> {
        let Some(mut batch) = self.ask(|| domains::describe(self.aws, names)).await else {
            return names.iter().map(|name| Listed::named(KindId::Domain, name, domains::ENGINE)).collect();
        };
        for domain in &mut batch {
            let arn = &domain.arn;
            domain.tags = self.ask(|| domains::tags(self.aws, arn)).await.unwrap_or_default();
        }
        batch
    }

    async fn upgrades(&self, engines: BTreeSet<&str>) -> BTreeMap<String, Upgrades> {
        let of_engine = async |engine: &str| {
            let upgrades = match engine {
                domains::ENGINE => self.ask(|| domains::upgrades(self.aws)).await,
                _ => self.ask(|| rds::upgrades(self.aws, engine)).await,
            };
            Some((engine.to_owned(), upgrades?))
        };
        join_all(engines.into_iter().map(of_engine)).await.into_iter().flatten().collect()
    }
}

/// Folds each member into its cluster. One whose cluster could not be read stays in the list.
fn join_members(clusters: Vec<Listed>, instances: Vec<Listed>) -> Vec<Listed> {
    let mut clusters: BTreeMap<_, _> = clusters.into_iter().map(|cluster| (cluster.name.clone(), cluster)).collect();
    let mut alone = Vec::new();
    for instance in instances {
        match instance.cluster.as_ref().and_then(|name| clusters.get_mut(name)) {
            Some(cluster) => {
                cluster.nodes = cluster.nodes.take().zip(instance.nodes).map(|(own, more)| [own, more].concat());
                cluster.maintenance.extend(instance.maintenance);
            }
            None => alone.push(instance),
        }
    }
    clusters.into_values().chain(alone).collect()
}
