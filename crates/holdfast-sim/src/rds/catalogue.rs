//! Which versions exist, and which lead to which. The names are Aurora's; the routes are illustrative.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::describe::{filter_allows, listing};
use super::errors::bad_combination;
use super::version::Major;
use super::{Engine, Version};
use crate::account::Account;
use crate::api::{Answer, ApiError, Input};
use crate::cloud::Cloud;

/// The names in cfn-lint 1.64's list, oldest first, without Limitless.
static REAL: LazyLock<Vec<Version>> = LazyLock::new(|| {
    let lists = [
        (Engine::MySql, include_str!("aurora-mysql.txt")),
        (Engine::PostgreSql, include_str!("aurora-postgresql.txt")),
    ];
    lists
        .into_iter()
        .flat_map(|(engine, names)| names.lines().filter_map(move |name| Version::parse(engine, name)))
        .collect()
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

    /// A short form gives a recent release and not the newest, as AWS's defaults do.
    pub(super) fn resolve(&self, engine: Engine, name: Option<&str>) -> Result<Version, ApiError> {
        let name = name.unwrap_or(if engine == Engine::MySql { "8.0" } else { "17" });
        let of_engine = || self.all().filter(|version| version.engine == engine);
        let default = || {
            let line: Vec<_> = of_engine().filter(|version| version.major_name() == name).collect();
            line.get(line.len().saturating_sub(2)).copied()
        };
        (of_engine().find(|version| version.name() == name).or_else(default).cloned())
            .ok_or_else(|| bad_combination(format!("Cannot find version {name} for {}", engine.name())))
    }

    /// Any newer release of the same major version, and any release of the next one (PostgreSQL: the next two).
    /// The oldest third of a major version's releases must take a minor step first.
    pub(super) fn targets<'a>(&'a self, from: &'a Version) -> impl Iterator<Item = &'a Version> {
        let newer = move || self.0.range(from..).filter(move |to| to.engine == from.engine && *to != from);
        let line: Vec<_> = REAL.iter().filter(|real| (real.engine, real.major) == (from.engine, from.major)).collect();
        let reach = match from.engine {
            _ if line.get(line.len() / 3).is_some_and(|gateway| from < gateway) => 0,
            Engine::MySql => 1,
            Engine::PostgreSql => 2,
        };
        let later: BTreeSet<Major> = newer().map(|to| to.major).filter(|major| *major != from.major).collect();
        let furthest = later.into_iter().take(reach).next_back().unwrap_or(from.major);
        newer().take_while(move |to| to.major <= furthest)
    }
}

impl Cloud {
    /// Takes a well-formed version that is not known for a real one, if the settings allow.
    pub(crate) fn admit_aurora_version(&mut self, engine: Engine, name: &str) {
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
    match version.engine {
        Engine::MySql => (version.major, version.release) < ([5, 7], [2, 11, 0, 0]),
        Engine::PostgreSql => version.major < [11, 0],
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_name_is_well_formed_and_in_order() {
        assert_eq!(
            REAL.len(),
            include_str!("aurora-mysql.txt").lines().chain(include_str!("aurora-postgresql.txt").lines()).count()
        );
        assert!(REAL.is_sorted());
    }

    #[test]
    fn every_newer_version_has_a_route_and_no_older_one_does() {
        let catalogue = Catalogue::default();
        for from in catalogue.all() {
            let mut reached: BTreeSet<_> = catalogue.targets(from).collect();
            while let Some(furthest) = reached.last().copied().filter(|last| catalogue.targets(last).next().is_some()) {
                reached.extend(catalogue.targets(furthest));
            }
            assert_eq!(
                reached,
                catalogue.all().filter(|to| to.engine == from.engine && *to > from).collect(),
                "{from}"
            );
        }
    }

    #[test]
    fn an_old_release_takes_a_minor_step_before_a_major_one() {
        let catalogue = Catalogue::default();
        let old = catalogue.resolve(Engine::MySql, Some("5.7.mysql_aurora.2.04.3")).unwrap();
        assert_eq!(catalogue.targets(&old).last().unwrap().name(), "5.7.mysql_aurora.2.12.6");
    }
}
