//! Which versions exist, and which lead to which. The names are AWS's; the routes are illustrative.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::errors::bad_combination;
use super::listing::{filter_allows, listing};
use super::version::Major;
use super::{Engine, Version};
use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Account, Cloud};

/// The versions that exist on AWS, oldest first.
static REAL: LazyLock<Vec<Version>> = LazyLock::new(|| {
    let versions =
        |engine: Engine| engine.facts().versions.lines().filter_map(move |name| Version::parse(engine, name));
    Engine::ALL.into_iter().flat_map(versions).collect()
});

#[derive(Clone, Debug)]
pub(super) struct Catalogue(Arc<BTreeSet<Version>>);

impl Default for Catalogue {
    fn default() -> Self {
        Self(Arc::new(REAL.iter().cloned().collect()))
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

    /// The versions that one upgrade reaches: any newer release of the same major version, and any release of as many
    /// later major versions as the engine allows. The oldest third of a major version's releases need a minor upgrade
    /// first.
    pub(super) fn targets<'a>(&'a self, from: &'a Version) -> impl Iterator<Item = &'a Version> {
        let newer = move || self.0.range(from..).filter(move |to| to.engine == from.engine && *to != from);
        let line: Vec<_> = REAL.iter().filter(|real| (real.engine, real.major) == (from.engine, from.major)).collect();
        let needs_minor_step = line.get(line.len() / 3).is_some_and(|oldest_direct| from < oldest_direct);
        let reach = if needs_minor_step { 0 } else { from.engine.facts().majors_per_upgrade };
        let later: BTreeSet<Major> = newer().map(|to| to.major).filter(|major| *major != from.major).collect();
        let furthest = later.into_iter().take(reach).next_back().unwrap_or(from.major);
        newer().take_while(move |to| to.major <= furthest)
    }
}

impl Cloud {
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
            "ValidUpgradeTarget": catalogue.targets(version).map(target).collect::<Value>(),
        })
    })
}
