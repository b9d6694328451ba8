//! Lists every database of a Region, and reads what AWS says about its versions. Each function makes one kind of call,
//! so that a denial costs the caller only that part.

pub mod domains;
pub mod rds;

use std::collections::BTreeMap;

use holdfast_core::route::Hop;
use holdfast_core::{KindId, Tags, Version};
use jiff::civil::Date;

/// A cluster, an instance or a domain, whoever made it.
#[derive(Clone, Debug)]
pub struct Listed {
    pub kind: KindId,
    pub name: String,
    pub arn: String,
    /// As RDS spells it. Every domain's is [`domains::ENGINE`].
    pub engine: String,
    pub version: Option<Version>,
    pub tags: Tags,
    /// The cluster of an instance that is a member.
    pub cluster: Option<String>,
    /// What it runs on, if that is known. A cluster's members are listed on their own.
    pub nodes: Option<Vec<Nodes>>,
    /// The least and the most Aurora capacity units of each serverless member.
    pub scaling: Option<(f64, f64)>,
    pub declines_extended_support: bool,
    /// What its own description announces. RDS has a call for that, [`rds::maintenance`].
    pub maintenance: Vec<Maintenance>,
}

/// Machines of one class, such as `db.r6g.large` or `m7g.medium.search`.
#[derive(Clone, Debug)]
pub struct Nodes {
    pub class: String,
    pub count: u32,
}

/// Work that AWS will do unasked.
#[derive(Clone, Debug)]
pub struct Maintenance {
    /// The first day on which it may happen.
    pub date: Date,
    /// The database or member that it is for.
    pub resource: String,
    pub action: String,
    pub description: Option<String>,
}

/// The upgrades that AWS offers from each version of one engine.
pub type Upgrades = BTreeMap<Version, Vec<Hop>>;

impl Listed {
    /// A database of which nothing else is known.
    pub fn named(kind: KindId, name: &str, engine: &str) -> Self {
        Self {
            kind,
            name: name.into(),
            arn: String::new(),
            engine: engine.into(),
            version: None,
            tags: Tags::new(),
            cluster: None,
            nodes: None,
            scaling: None,
            declines_extended_support: false,
            maintenance: Vec::new(),
        }
    }
}
