//! A parameter or option group of RDS, which a template may declare beside the database that uses it.

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Group {
    pub level: Level,
    pub name: String,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Level {
    Cluster,
    /// An instance's own, whether or not it is in a cluster.
    Member,
    /// An option group, whose engine and major version make its family.
    Option,
}
