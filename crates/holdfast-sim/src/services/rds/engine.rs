//! What differs from one engine to the next, as data. Each kind of database fills it in for its own engines.

use super::storage_types::StorageType;
use super::version::{Major, Release};
use super::{Engine, Version};

/// The open-source database that an engine is compatible with.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Dialect {
    MySql,
    PostgreSql,
}

/// An upgrade to a later major version, which an engine may or may not offer.
#[derive(Clone, Copy)]
pub(super) struct MajorUpgrade<'a> {
    pub from: &'a Version,
    pub to: &'a Version,
    pub skips_a_major: bool,
}

pub(super) struct EngineFacts {
    /// As the API spells it.
    pub name: &'static str,
    /// An older name that the API still takes.
    pub alias: Option<&'static str>,
    pub dialect: Dialect,
    /// The names of its versions, with white space between them.
    pub versions: &'static str,
    pub parse_version: fn(&str) -> Option<(Major, Release)>,
    /// The major version that a call gets when it names none.
    pub default_major: &'static str,
    /// Older versions are deprecated.
    pub oldest_available: (Major, Release),
    /// Whether AWS's upgrade tables have this upgrade.
    pub allows: fn(MajorUpgrade<'_>) -> bool,
    /// From this major version on, it runs on the recent instance classes and no longer on the retired ones.
    pub recent_classes_from: Major,
    /// Whether those major versions also run on `db.serverless`.
    pub has_serverless: bool,
    pub storage_types: &'static [StorageType],
    pub longest_password: usize,
    /// The logs that it can export to CloudWatch, in the order in which RDS shows them.
    pub log_types: &'static [&'static str],
}

impl Engine {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::ALL.into_iter().find(|engine| engine.name() == name || engine.facts().alias == Some(&name))
    }

    /// `None` unless `name` is one of Aurora's engines.
    pub(crate) fn parse_aurora(name: &str) -> Option<Self> {
        Self::parse(name).filter(|engine| engine.is_aurora())
    }

    pub(crate) fn is_aurora(self) -> bool {
        matches!(self, Self::MySql | Self::PostgreSql)
    }

    /// As the API spells it.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    pub(super) fn default_port(self) -> &'static str {
        match self.facts().dialect {
            Dialect::MySql => "3306",
            Dialect::PostgreSql => "5432",
        }
    }
}
