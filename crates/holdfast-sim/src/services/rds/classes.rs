//! Which instance classes a version runs on. The rules are illustrative.

use serde_json::json;

use super::Version;
use super::errors::bad_combination;
use super::listing::listing;
use crate::api::{Answer, ApiError, Input};
use crate::cloud::Account;

pub(super) const SERVERLESS: &str = "db.serverless";

const RETIRED: [&str; 3] = ["r3", "r4", "t2"];
const LASTING: [&str; 6] = ["r5", "r6g", "r6i", "t3", "t4g", "x2g"];
const RECENT: [&str; 7] = ["r6gd", "r6id", "r7g", "r7i", "r8g", "r8gd", "r8i"];
const BURSTABLE_SIZES: [&str; 3] = ["small", "medium", "large"];
const SIZES: [&str; 10] =
    ["large", "xlarge", "2xlarge", "4xlarge", "8xlarge", "12xlarge", "16xlarge", "24xlarge", "32xlarge", "48xlarge"];

fn classes(version: &Version) -> impl Iterator<Item = String> + use<> {
    let is_recent = version.major >= version.engine.facts().recent_classes_from;
    let families = LASTING.iter().chain(if is_recent { &RECENT[..] } else { &RETIRED[..] });
    let provisioned = families.flat_map(move |family| {
        let sizes = if family.starts_with('t') { &BURSTABLE_SIZES[usize::from(is_recent)..] } else { &SIZES[..] };
        sizes.iter().map(move |size| format!("db.{family}.{size}"))
    });
    provisioned.chain((is_recent && version.engine.facts().has_serverless).then(|| SERVERLESS.to_owned()))
}

pub(super) fn check(class: &str, version: &Version) -> Result<(), ApiError> {
    if classes(version).any(|known| known == class) {
        return Ok(());
    }
    Err(bad_combination(format!(
        "RDS does not support creating a DB instance with the following combination: DBInstanceClass={class}, \
         Engine={}, EngineVersion={version}.",
        version.engine.name()
    )))
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    let engine = input.required("Engine")?;
    let versions = account.rds.catalogue.all().filter(|version| {
        version.engine.name() == engine && input.text("EngineVersion").is_none_or(|name| name == version.name())
    });
    let options = versions
        .flat_map(|version| classes(version).map(move |class| (version, class)))
        .filter(|(_, class)| input.text("DBInstanceClass").is_none_or(|wanted| wanted == class));
    listing(account, input, "OrderableDBInstanceOptions", options, |(version, class)| {
        json!({
            "Engine": engine,
            "EngineVersion": version.name(),
            "DBInstanceClass": class,
            "StorageType": version.engine.facts().storage_type,
        })
    })
}
