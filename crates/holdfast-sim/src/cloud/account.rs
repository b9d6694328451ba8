//! Everything that exists in the simulated account at one moment.

use std::collections::BTreeMap;
use std::time::SystemTime;

use crate::cloudformation::{OpaqueDatabase, Stack};
use crate::services::kms::Kms;
use crate::services::opensearch::{Domain, DomainVersion};
use crate::services::rds::Rds;
use crate::services::secrets_manager::Secret;
use crate::services::sns::Message;
use crate::services::ssm::Parameter;
use crate::services::step_functions::Execution;

/// A token that stands for the contents of a database. Snapshots, restores, clones and greens get their source's token,
/// and an empty database gets a new one.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, serde::Serialize)]
pub struct Data(pub(crate) u64);

/// Everything that exists in the account. Read calls see only this.
#[derive(Clone, Debug)]
pub struct Account {
    pub now: SystemTime,
    pub rds: Rds,
    /// By name.
    pub domains: BTreeMap<String, Domain>,
    /// Oldest first, deleted ones included.
    pub opaque_databases: Vec<OpaqueDatabase>,
    pub kms: Kms,
    /// By name.
    pub secrets: BTreeMap<String, Secret>,
    /// By name.
    pub parameters: BTreeMap<String, Parameter>,
    /// The objects in S3, by `bucket/key`.
    pub objects: BTreeMap<String, String>,
    /// The messages of each SNS topic, by its ARN.
    pub topics: BTreeMap<String, Vec<Message>>,
    /// Whether the provider's stack is there to export the service token. It is at first.
    pub has_provider: bool,
    /// By ARN.
    pub executions: BTreeMap<String, Execution>,
    /// Oldest first, deleted ones included.
    pub stacks: Vec<Stack>,
    /// Versions of OpenSearch that were assumed to exist.
    pub(crate) invented_domain_versions: Vec<DomainVersion>,
    pub(crate) page_size: usize,
}

/// A resource from which a database's data can still be recovered.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Holder {
    Cluster(String),
    Snapshot(String),
    Domain(String),
    /// A standalone instance, or a read replica of one.
    Instance(String),
}

impl Account {
    pub(crate) fn new(now: SystemTime, page_size: usize) -> Self {
        Self {
            now,
            rds: Rds::default(),
            domains: BTreeMap::new(),
            opaque_databases: Vec::new(),
            kms: Kms::default(),
            secrets: BTreeMap::new(),
            parameters: BTreeMap::new(),
            objects: BTreeMap::new(),
            topics: BTreeMap::new(),
            has_provider: true,
            executions: BTreeMap::new(),
            stacks: Vec::new(),
            invented_domain_versions: Vec::new(),
            page_size,
        }
    }

    /// The resources that still hold `data`. An encrypted one counts only while its KMS key is usable.
    pub fn holders(&self, data: Data) -> Vec<Holder> {
        let holds = |held: Data, key: Option<&str>| held == data && key.is_none_or(|key| self.kms.is_usable(key));
        let clusters = self.rds.clusters().filter(|cluster| holds(cluster.data, cluster.key()));
        let snapshots = self.rds.snapshots().filter(|snapshot| holds(snapshot.of.data, snapshot.of.key()));
        let instances = self.rds.standalones().filter(|it| holds(it.data, it.key()));
        let instance_snapshots = self.rds.instance_snapshots().filter(|it| holds(it.of.data, it.of.key()));
        let domains = self.domains.values().filter(|domain| holds(domain.data, domain.key()));
        let opaque = self.opaque_databases.iter().filter(|it| holds(it.data, it.key.as_deref())).filter_map(|it| {
            let itself = if it.is_cluster { Holder::Cluster } else { Holder::Instance };
            if it.is_deleted { it.final_snapshot.clone().map(Holder::Snapshot) } else { Some(itself(it.name.clone())) }
        });
        clusters
            .map(|cluster| Holder::Cluster(cluster.id.clone()))
            .chain(snapshots.map(|snapshot| Holder::Snapshot(snapshot.id.clone())))
            .chain(instances.map(|it| Holder::Instance(it.instance.id.clone())))
            .chain(instance_snapshots.map(|snapshot| Holder::Snapshot(snapshot.id.clone())))
            .chain(domains.map(|domain| Holder::Domain(domain.name.clone())))
            .chain(opaque)
            .collect()
    }
}
