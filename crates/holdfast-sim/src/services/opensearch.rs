//! OpenSearch Service, which serves Elasticsearch too.

mod access_policy;
mod changes;
mod domain;
mod lifecycle;
mod options;
mod script;
mod tagging;
mod upgrades;
mod version;

pub use domain::{Domain, DomainPhase};
pub(crate) use lifecycle::BY_NATIVE_HANDLER;
pub use script::{DomainScript, DroppedUpgrade, PassingError};
pub use version::DomainVersion;

use crate::cloud::Handler;

pub(crate) fn handler(action: &str) -> Option<Handler> {
    use Handler::{Read, Write};
    Some(match action {
        "AddTags" => Write(tagging::add),
        "CancelDomainConfigChange" => Write(changes::cancel),
        "CreateDomain" => Write(lifecycle::create),
        "DeleteDomain" => Write(lifecycle::delete),
        "DescribeDomain" => Read(domain::describe),
        "DescribeDomainChangeProgress" => Read(changes::describe_progress),
        "DescribeDomainConfig" => Read(domain::describe_config),
        "DescribeDomains" => Read(domain::describe_several),
        "GetCompatibleVersions" => Read(version::compatible),
        "GetUpgradeHistory" => Read(upgrades::history),
        "GetUpgradeStatus" => Read(upgrades::status),
        "ListDomainNames" => Read(domain::list),
        "ListTags" => Read(tagging::list),
        "RemoveTags" => Write(tagging::remove),
        "UpdateDomainConfig" => Write(changes::update),
        "UpgradeDomain" => Write(upgrades::upgrade),
        _ => return None,
    })
}
