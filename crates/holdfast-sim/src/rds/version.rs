//! Aurora's engines and the names of their versions.

use std::fmt;
use std::sync::Arc;

/// An Aurora engine.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Engine {
    MySql,
    PostgreSql,
}

impl Engine {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase() {
            "aurora" | "aurora-mysql" => Some(Self::MySql),
            "aurora-postgresql" => Some(Self::PostgreSql),
            _ => None,
        }
    }

    /// As the API spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::MySql => "aurora-mysql",
            Self::PostgreSql => "aurora-postgresql",
        }
    }
}

/// The numbers that a major version's releases share: `[8, 0]` for MySQL 8.0, `[16, 0]` for PostgreSQL 16.
pub(super) type Major = [u32; 2];

/// A full version of an engine. Older ones sort first.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Version {
    pub engine: Engine,
    pub(super) major: Major,
    pub(super) release: [u32; 4],
    name: Arc<str>,
}

impl Version {
    /// `None` unless `name` is well formed and full.
    pub(super) fn parse(engine: Engine, name: &str) -> Option<Self> {
        let numbers = |text: &str| text.split('.').map(|number| number.parse().ok()).collect::<Option<Vec<u32>>>();
        let (major, release) = match (engine, name.split_once(".mysql_aurora.")) {
            (Engine::MySql, Some((major, release))) => match *numbers(release)? {
                [a, b, c] => (numbers(major)?.try_into().ok()?, [a, b, c, 0]),
                ref longer => (numbers(major)?.try_into().ok()?, longer.try_into().ok()?),
            },
            // The first release for MySQL 5.7 bore the community's name.
            (Engine::MySql, None) => (name == "5.7.12").then_some(([5, 7], [0; 4]))?,
            (Engine::PostgreSql, _) => match *numbers(name)? {
                [9, second, minor] => ([9, second], [minor, 0, 0, 0]),
                [major @ 10..=u32::MAX, minor] => ([major, 0], [minor, 0, 0, 0]),
                _ => return None,
            },
        };
        Some(Self { engine, major, release, name: name.into() })
    }

    /// As the API spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The short form, such as `8.0` or `16`.
    pub fn major_name(&self) -> String {
        match (self.engine, self.major) {
            (Engine::PostgreSql, [major @ 10..=u32::MAX, _]) => major.to_string(),
            (_, [first, second]) => format!("{first}.{second}"),
        }
    }

    /// The family of the parameter groups that fit it.
    pub fn family(&self) -> String {
        format!("{}{}", self.engine.name(), self.major_name())
    }

    pub(super) fn default_group(&self) -> String {
        format!("default.{}", self.family())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}
