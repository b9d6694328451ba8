//! The versions of both engines, and the paths between them that AWS documents.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Value, json};

use super::domain::{find, invalid};
use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Account, Cloud};

const ELASTICSEARCH: &str = "1.5 2.3 5.1 5.3 5.5 5.6 6.0 6.2 6.3 6.4 6.5 6.7 6.8 7.1 7.4 7.7 7.8 7.9 7.10";
const OPENSEARCH: &str = "1.0 1.1 1.2 1.3 2.3 2.5 2.7 2.9 2.11 2.13 2.15 2.17 2.19 3.1 3.3";

/// A version of a domain. Older ones sort first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum DomainVersion {
    Elasticsearch(u32, u32),
    OpenSearch(u32, u32),
}

impl DomainVersion {
    fn parse(name: &str) -> Option<Self> {
        let (engine, number) = name.split_once('_')?;
        let (major, minor) = number.split_once('.')?;
        let (major, minor) = (major.parse().ok()?, minor.parse().ok()?);
        match engine {
            "Elasticsearch" => Some(Self::Elasticsearch(major, minor)),
            "OpenSearch" => Some(Self::OpenSearch(major, minor)),
            _ => None,
        }
    }

    pub(super) fn leads_to(self, target: Self) -> bool {
        use DomainVersion::{Elasticsearch, OpenSearch};
        self < target
            && match (self, target) {
                (Elasticsearch(..5, _), _) => false,
                (Elasticsearch(from, _), Elasticsearch(to, _)) | (OpenSearch(from, _), OpenSearch(to, _))
                    if from == to =>
                {
                    true
                }
                (Elasticsearch(5, 6), Elasticsearch(6, _))
                | (Elasticsearch(6, 8), Elasticsearch(7, _))
                | (Elasticsearch(6, 8) | Elasticsearch(7, _), OpenSearch(1, _))
                | (OpenSearch(1, 3), OpenSearch(2, _))
                | (OpenSearch(2, 19), OpenSearch(3, _)) => true,
                _ => false,
            }
    }
}

impl fmt::Display for DomainVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elasticsearch(major, minor) => write!(formatter, "Elasticsearch_{major}.{minor}"),
            Self::OpenSearch(major, minor) => write!(formatter, "OpenSearch_{major}.{minor}"),
        }
    }
}

fn known(account: &Account) -> BTreeSet<DomainVersion> {
    let engines = [("Elasticsearch", ELASTICSEARCH), ("OpenSearch", OPENSEARCH)].into_iter();
    let real = engines.flat_map(|(engine, list)| {
        list.split(' ').filter_map(move |number| DomainVersion::parse(&format!("{engine}_{number}")))
    });
    real.chain(account.invented_domain_versions.iter().copied()).collect()
}

impl Cloud {
    /// Assumes that an unknown but well-formed version of OpenSearch exists, if the settings allow. Elasticsearch gets
    /// no new versions.
    pub(crate) fn assume_domain_version(&mut self, name: &str) {
        if self.settings.invent_what_is_missing
            && let Some(version @ DomainVersion::OpenSearch(..)) = DomainVersion::parse(name)
            && !known(&self.account).contains(&version)
        {
            self.account.invented_domain_versions.push(version);
            self.warn(format!("{version} is not a version that the simulator knows. It is assumed to exist."));
        }
    }
}

/// The version of this name, or the newest if no name is given.
pub(super) fn resolve(cloud: &mut Cloud, name: Option<&str>) -> Result<DomainVersion, ApiError> {
    cloud.assume_domain_version(name.unwrap_or_default());
    let found = known(&cloud.account).into_iter().rfind(|version| name.is_none_or(|name| name == version.to_string()));
    found.ok_or_else(|| invalid(format!("Unsupported engine version: {}", name.unwrap_or_default())))
}

pub(super) fn compatible(account: &Account, input: Input<'_>) -> Answer {
    let only = input.has("DomainName").then(|| find(account, input)).transpose()?.map(|domain| domain.version);
    let all = known(account);
    let sources = all.iter().filter(|source| only.is_none_or(|only| only == **source)).map(|source| {
        let targets: Value = all.iter().filter(|target| source.leads_to(**target)).map(ToString::to_string).collect();
        json!({ "SourceVersion": source.to_string(), "TargetVersions": targets })
    });
    Ok(json!({ "CompatibleVersions": sources.collect::<Value>() }))
}
