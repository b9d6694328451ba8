//! An instance and its replicas, as RDS shows them.

use std::collections::BTreeMap;

use crate::kinds::rds::{self, Member};
use crate::model::Version;

#[derive(Clone, Debug)]
pub struct Live {
    /// Its members are the replicas in this Region. Holdfast's green is none of them.
    pub rds: rds::Live,
    /// The instance itself, for the rules that hold for any DB instance.
    pub source: Member,
    /// By id.
    pub replicas: BTreeMap<String, Replica>,
    /// The replicas that Holdfast cannot look at: those in other Regions, and clusters.
    pub remote_replicas: Vec<String>,
}

/// What a replica has beyond what a cluster's member has.
#[derive(Clone, Debug)]
pub struct Replica {
    pub version: Version,
    /// RDS's word for the state of its replication, such as `replicating` or `terminated`.
    pub replication: Option<String>,
    /// The instances that replicate from it in turn.
    pub replicas: Vec<String>,
    /// The `Fn::GetAtt` values that AWS shows.
    pub attributes: BTreeMap<String, String>,
}

impl Replica {
    /// A predicate that says how its replication has stopped, if it has.
    pub fn broken_replication(&self) -> Option<String> {
        let state = self.replication.as_deref().filter(|state| *state != "replicating")?;
        Some(format!("does not replicate (RDS shows {state:?})"))
    }
}

impl Live {
    /// The version of the source or of a replica.
    pub(super) fn version_of(&self, id: &str) -> &Version {
        self.replicas.get(id).map_or(&self.rds.database.version, |replica| &replica.version)
    }
}
