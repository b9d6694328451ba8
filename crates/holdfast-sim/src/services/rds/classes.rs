//! Which instance classes a version runs on. The rules are illustrative.

use super::Version;
use super::errors::bad_combination;
use super::listing::listing;
use crate::api::{Answer, ApiError, Input};
use crate::cloud::Account;

pub(super) const SERVERLESS: &str = "db.serverless";

const RETIRED: [&str; 3] = ["r3", "r4", "t2"];
const LASTING: [&str; 6] = ["r5", "r6g", "r6i", "t3", "t4g", "x2g"];
const RECENT: [&str; 7] = ["r6gd", "r6id", "r7g", "r7i", "r8g", "r8gd", "r8i"];
/// Aurora has no general-purpose classes, and fewer sizes of the burstable ones.
const GENERAL_RETIRED: [&str; 2] = ["m3", "m4"];
const GENERAL_LASTING: [&str; 3] = ["m5", "m6g", "m6i"];
const GENERAL_RECENT: [&str; 7] = ["m5d", "m6gd", "m6id", "m7g", "m7i", "m8g", "m8gd"];
const AURORA_BURSTABLE_SIZES: [&str; 3] = ["small", "medium", "large"];
const BURSTABLE_SIZES: [&str; 6] = ["micro", "small", "medium", "large", "xlarge", "2xlarge"];
const SIZES: [&str; 10] =
    ["large", "xlarge", "2xlarge", "4xlarge", "8xlarge", "12xlarge", "16xlarge", "24xlarge", "32xlarge", "48xlarge"];

fn classes(version: &Version) -> impl Iterator<Item = String> + use<> {
    let is_recent = version.major >= version.engine.facts().recent_classes_from;
    let families = LASTING.iter().chain(if is_recent { &RECENT[..] } else { &RETIRED[..] });
    let is_aurora = version.engine.is_aurora();
    let general = GENERAL_LASTING.iter().chain(if is_recent { &GENERAL_RECENT[..] } else { &GENERAL_RETIRED[..] });
    let burstable = if is_aurora { &AURORA_BURSTABLE_SIZES[usize::from(is_recent)..] } else { &BURSTABLE_SIZES[..] };
    let provisioned = families.chain(general.filter(move |_| !is_aurora)).flat_map(move |family| {
        let sizes = if family.starts_with('t') { burstable } else { &SIZES[..] };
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
    let options = options.flat_map(|(version, class)| {
        version.engine.facts().storage_types.iter().map(move |storage| (version, class.clone(), storage))
    });
    listing(account, input, "OrderableDBInstanceOptions", options, |(version, class, storage)| {
        let mut shown = storage.show();
        shown["Engine"] = engine.into();
        shown["EngineVersion"] = version.name().into();
        shown["DBInstanceClass"] = class.into();
        shown
    })
}
