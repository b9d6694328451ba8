//! Engine versions, and the names that follow from them.

use std::fmt;
use std::sync::Arc;

use super::Engine;
use super::engine::Dialect;

/// The numbers that a major version's releases share: `[8, 0]` for MySQL 8.0, `[16, 0]` for PostgreSQL 16.
pub(super) type Major = [u32; 2];

/// The numbers that order the releases of one major version, padded with zeros.
pub(super) type Release = [u32; 4];

/// The numbers in a name such as `16.4`.
pub(super) fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split('.').map(|number| number.parse().ok()).collect()
}

/// A full version of an engine. Older ones sort first.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Version {
    pub engine: Engine,
    pub(super) major: Major,
    pub(super) release: Release,
    name: Arc<str>,
}

impl Version {
    /// `None` unless `name` is well formed and full.
    pub(super) fn parse(engine: Engine, name: &str) -> Option<Self> {
        let (major, release) = (engine.facts().parse_version)(name)?;
        Some(Self { engine, major, release, name: name.into() })
    }

    /// As the API spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The short form, such as `8.0` or `16`.
    pub fn major_name(&self) -> String {
        match (self.engine.facts().dialect, self.major) {
            (Dialect::PostgreSql, [major @ 10..=u32::MAX, _]) => major.to_string(),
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
