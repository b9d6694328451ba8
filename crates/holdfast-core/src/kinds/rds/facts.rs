//! The questions that only the planners of RDS ask.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{Group, Hop, Status};
use crate::model::{Lookup, Version};

#[derive(Default)]
pub struct Facts {
    pub releases: Lookup<Catalogue, Vec<Release>>,
    /// Whether AWS offers an instance class for a version.
    pub offers: Lookup<Offer, bool>,
    /// The family of a parameter group, if the group exists.
    pub families: Lookup<Group, Option<String>>,
    /// In a preview, the groups that the deployment will have edited by the time of the request.
    pub edited_groups: BTreeSet<Group>,
    /// The values that a user has set in a parameter group of the database's own level.
    pub parameters: Lookup<String, BTreeMap<String, String>>,
    /// A snapshot, or a database to restore from.
    pub sources: Lookup<SourceId, Option<Source>>,
    /// The storage of an instance's source, in GiB.
    pub sizes: Lookup<SourceId, Option<i32>>,
    /// The messages of the database's events since a time, oldest first.
    pub events: Lookup<Timestamp, Vec<String>>,
    /// The same for the member with this id.
    pub member_events: Lookup<(String, Timestamp), Vec<String>>,
    /// If an instance with this id exists: the database of the asker's kind that it belongs to, if any.
    pub instances: Lookup<String, Option<Option<String>>>,
}

/// An engine's releases, deprecated ones too: those that a version covers, or all of them.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Catalogue {
    pub engine: String,
    pub version: Option<Version>,
}

#[derive(Clone, Debug)]
pub struct Release {
    pub version: Version,
    /// The family of its parameter groups.
    pub family: String,
    pub hops: Vec<Hop>,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Offer {
    pub engine: String,
    pub version: Version,
    pub class: String,
}

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum SourceId {
    /// A cluster's.
    Snapshot(String),
    Cluster(String),
    InstanceSnapshot(String),
    /// By its resource id.
    Instance(String),
}

impl SourceId {
    pub fn name(&self) -> &str {
        let (Self::Snapshot(name) | Self::Cluster(name) | Self::InstanceSnapshot(name) | Self::Instance(name)) = self;
        name
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    pub status: Status,
    pub engine: String,
    pub version: Version,
    pub master_username: Option<String>,
    pub is_encrypted: bool,
}
