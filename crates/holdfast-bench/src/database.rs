//! The databases that the benchmark deploys, each in a stack of its own.

use holdfast_sim::{Account, Deployment, Domain, Instance, Settings};
use holdfast_template::Template;
use serde_json::{Value, json};

/// AWS's own default. The simulator's is smaller, to find out callers who do not page.
const PAGE_SIZE: usize = 100;

pub(crate) fn settings(seed: u64) -> Settings {
    Settings { seed, page_size: PAGE_SIZE, ..Settings::default() }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    /// Aurora PostgreSQL.
    Cluster,
    /// RDS for PostgreSQL.
    Instance,
    Domain,
}

/// How far a database is from the version that it was created with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Created,
    OneHop,
    SeveralHops,
}

#[derive(Clone, Debug)]
pub(crate) struct Database {
    pub kind: Kind,
    pub name: String,
    /// A cluster's members, or an instance's replicas.
    pub members: u8,
    pub relays: usize,
}

impl Database {
    /// Clusters and domains take turns.
    pub(crate) fn numbered(number: usize) -> Self {
        let kind = if number.is_multiple_of(2) { Kind::Cluster } else { Kind::Domain };
        Self { kind, name: format!("database-{number}"), members: 2, relays: 0 }
    }

    pub(crate) fn at(&self, stage: Stage) -> anyhow::Result<Deployment> {
        self.deployment(self.resource(stage))
    }

    /// An update that asks nothing of AWS.
    pub(crate) fn with_a_new_timeout(&self, stage: Stage) -> anyhow::Result<Deployment> {
        let mut resource = self.resource(stage);
        resource["Properties"]["ServiceTimeout"] = json!(3000);
        self.deployment(resource)
    }

    /// Whether AWS has nothing left to do on it.
    pub(crate) fn is_idle(&self, account: &Account) -> bool {
        match self.kind {
            Kind::Cluster => (account.rds.cluster(&self.name))
                .is_none_or(|cluster| cluster.is_idle() && account.rds.members(cluster).all(Instance::is_idle)),
            Kind::Instance => (account.rds.standalone(&self.name))
                .is_none_or(|source| account.rds.replicas(source).chain([source]).all(|it| it.instance.is_idle())),
            Kind::Domain => account.domains.get(&self.name).is_none_or(Domain::is_idle),
        }
    }

    fn deployment(&self, resource: Value) -> anyhow::Result<Deployment> {
        let mut resources = json!({ "Hour1": resource });
        for hour in 1..=self.relays {
            let operation = json!({ "Fn::GetAtt": [format!("Hour{hour}"), "Operation"] });
            resources[format!("Hour{}", hour + 1)] = custom("HoldfastRelay", json!({ "Operation": operation }));
        }
        Ok(Deployment::new(&self.name, Template::parse(&json!({ "Resources": resources }).to_string())?))
    }

    fn resource(&self, stage: Stage) -> Value {
        let (cluster_version, instance_version, domain_version) = match stage {
            Stage::Created => ("12.4", "13.20", "Elasticsearch_6.8"),
            Stage::OneHop => ("12.22", "13.22", "Elasticsearch_7.10"),
            Stage::SeveralHops => ("16.10", "17.6", "OpenSearch_2.19"),
        };
        let members: Value = (b'a'..).take(self.members.into()).map(member).collect();
        match self.kind {
            Kind::Cluster => custom(
                "RdsCluster",
                json!({
                    "DBClusterIdentifier": self.name,
                    "Engine": "aurora-postgresql",
                    "EngineVersion": cluster_version,
                    "AllowMajorVersionUpgrade": true,
                    "MasterUsername": "postgres",
                    "ManageMasterUserPassword": true,
                    "StorageEncrypted": true,
                    "Instances": members,
                }),
            ),
            Kind::Instance => custom(
                "RdsInstance",
                json!({
                    "DBInstanceIdentifier": self.name,
                    "Engine": "postgres",
                    "EngineVersion": instance_version,
                    "AllowMajorVersionUpgrade": true,
                    "DBInstanceClass": "db.r5.large",
                    "AllocatedStorage": 100,
                    "MasterUsername": "postgres",
                    "MasterUserPassword": "for-the-benchmark",
                    "StorageEncrypted": true,
                    "Replicas": members,
                }),
            ),
            Kind::Domain => custom(
                "OpenSearchDomain",
                json!({
                    "DomainName": self.name,
                    "EngineVersion": domain_version,
                    "AllowMajorVersionUpgrade": true,
                    "ClusterConfig": { "InstanceType": "r5.large.search", "InstanceCount": 2 },
                    "EBSOptions": { "EBSEnabled": true, "VolumeType": "gp3", "VolumeSize": 100 },
                }),
            ),
        }
    }
}

fn member(letter: u8) -> Value {
    json!({ "Name": char::from(letter), "DBInstanceClass": "db.r5.large" })
}

fn custom(type_name: &str, mut properties: Value) -> Value {
    properties["ServiceToken"] = json!({ "Fn::ImportValue": "HoldfastServiceToken" });
    json!({ "Type": format!("Custom::{type_name}"), "Properties": properties })
}
