//! Which versions exist, and which lead to which. Each engine has its own rule for major upgrades.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::engine::MajorUpgrade;
use super::errors::bad_combination;
use super::listing::{filter_allows, listing};
use super::{Engine, Rds, Version};
use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Account, Cloud};

/// The versions that exist on AWS.
static REAL: LazyLock<Catalogue> = LazyLock::new(|| {
    let versions = |engine: Engine| {
        engine.facts().versions.split_whitespace().filter_map(move |name| Version::parse(engine, name))
    };
    Catalogue(Arc::new(Engine::ALL.into_iter().flat_map(versions).collect()))
});

#[derive(Clone, Debug)]
pub(super) struct Catalogue(Arc<BTreeSet<Version>>);

impl Default for Catalogue {
    fn default() -> Self {
        REAL.clone()
    }
}

impl Catalogue {
    pub(super) fn all(&self) -> impl Iterator<Item = &Version> {
        self.0.iter()
    }

    /// Finds a version by its name. A major version alone, such as `16`, gives its second newest release, because AWS's
    /// default is recent but seldom the newest.
    pub(super) fn resolve(&self, engine: Engine, name: Option<&str>) -> Result<Version, ApiError> {
        let name = name.unwrap_or(engine.facts().default_major);
        let of_engine = || self.all().filter(|version| version.engine == engine);
        let default = || {
            let line: Vec<_> = of_engine().filter(|version| version.major_name() == name).collect();
            line.get(line.len().saturating_sub(2)).copied()
        };
        (of_engine().find(|version| version.name() == name).or_else(default).cloned())
            .ok_or_else(|| bad_combination(format!("Cannot find version {name} for {}", engine.name())))
    }
}

impl Rds {
    /// The versions that one upgrade reaches: any newer release of the same major version, and those of later major
    /// versions that the engine allows.
    pub(super) fn upgrade_targets<'a>(&'a self, from: &'a Version) -> impl Iterator<Item = &'a Version> {
        let newer =
            self.catalogue.0.range(from..).take_while(|to| to.engine == from.engine).filter(move |to| *to != from);
        let next_major = newer.clone().map(|to| to.major).find(|major| *major != from.major);
        let has_major_upgrades = !self.without_major_upgrades.contains(from.name());
        newer.filter(move |to| {
            let upgrade = MajorUpgrade { from, to, skips_a_major: Some(to.major) != next_major };
            to.major == from.major || has_major_upgrades && (from.engine.facts().allows)(upgrade)
        })
    }
}

impl Cloud {
    /// The version of a new database.
    pub(super) fn requested_version(&mut self, engine: Engine, input: Input<'_>) -> Result<Version, ApiError> {
        self.assume_rds_version(engine, input.text("EngineVersion").unwrap_or_default());
        self.account.rds.catalogue.resolve(engine, input.text("EngineVersion"))
    }

    /// Assumes that an unknown but well-formed version exists, if the settings allow.
    pub(crate) fn assume_rds_version(&mut self, engine: Engine, name: &str) {
        let catalogue = &mut self.account.rds.catalogue.0;
        if self.settings.invent_what_is_missing
            && let Some(version) = Version::parse(engine, name).filter(|version| !catalogue.contains(version))
        {
            Arc::make_mut(catalogue).insert(version);
            self.warn(format!(
                "{name} is not a version of {} that the simulator knows. It is assumed to exist.",
                engine.name()
            ));
        }
    }
}

fn is_deprecated(version: &Version) -> bool {
    (version.major, version.release) < version.engine.facts().oldest_available
}

fn status(version: &Version) -> &'static str {
    if is_deprecated(version) { "deprecated" } else { "available" }
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    let catalogue = &account.rds.catalogue;
    let is_default = |version: &Version| {
        let line = input.has("EngineVersion").then(|| version.major_name());
        catalogue.resolve(version.engine, line.as_deref()).as_ref() == Ok(version)
    };
    let found = catalogue.all().filter(|version| {
        input.text("Engine").is_none_or(|engine| engine == version.engine.name())
            && input.text("EngineVersion").is_none_or(|name| name == version.name() || name == version.major_name())
            && input.text("DBParameterGroupFamily").is_none_or(|family| family == version.family())
            && filter_allows(input, "engine-version", |name| name == version.name())
            && filter_allows(input, "status", |wanted| wanted == status(version))
            && (input.is_on("IncludeAll") || !is_deprecated(version))
            && (!input.is_on("DefaultOnly") || is_default(version))
    });
    listing(account, input, "DBEngineVersions", found, |version| {
        let target =
            |to: &Version| json!({ "EngineVersion": to.name(), "IsMajorVersionUpgrade": to.major != version.major });
        json!({
            "Engine": version.engine.name(),
            "EngineVersion": version.name(),
            "MajorEngineVersion": version.major_name(),
            "DBParameterGroupFamily": version.family(),
            "Status": status(version),
            "ValidUpgradeTarget": account.rds.upgrade_targets(version).map(target).collect::<Value>(),
        })
    })
}
