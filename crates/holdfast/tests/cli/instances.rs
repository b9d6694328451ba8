//! Standalone instances and their replicas, deployed on the simulator.

mod lifecycle;
mod replicas;
mod restores;
mod storage;
mod upgrades;

use serde_json::{Value, json};

use crate::orders::{Orders, members, merged};

/// Edits that make `orders` a MySQL instance.
fn mysql(edits: Value) -> Value {
    merged(&json!({"Engine": "mysql", "EngineVersion": "8.0.39"}), &edits)
}

/// One replica for each letter.
fn replicas(names: &str) -> Value {
    members(names, json!({}))
}

impl Orders {
    /// Makes a parameter group that is named after its family.
    pub(crate) fn add_group(&mut self, family: &str) -> String {
        let name = format!("own-{}", family.replace('.', "-"));
        self.meddle("CreateDBParameterGroup", json!({"DBParameterGroupName": name, "DBParameterGroupFamily": family}));
        name
    }

    fn add_foreign_replica(&mut self, source: &str) {
        let replica = json!({"SourceDBInstanceIdentifier": source, "DBInstanceIdentifier": "theirs"});
        self.meddle("CreateDBInstanceReadReplica", replica);
    }

    fn version(&self, id: &str) -> String {
        self.standalone(id).version.to_string()
    }

    /// The version in each snapshot, by the snapshot's name without its hash.
    pub(crate) fn instance_snapshots(&self) -> Vec<String> {
        let cloud = self.simulation.cloud();
        let snapshots = cloud.account.rds.instance_snapshots();
        snapshots.map(|it| format!("{} {}", it.id.rsplit_once('-').unwrap().0, it.of.version)).collect()
    }
}
