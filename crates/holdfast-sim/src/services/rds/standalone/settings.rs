//! The settings of a standalone instance that need more than a row in the table of properties.

use serde_json::json;

use crate::api::{ApiError, Input, text_of};
use crate::services::rds::engine::Dialect;
use crate::services::rds::errors::{bad_combination, bad_value};
use crate::services::rds::fields::{self, Fields, default_security_groups};
use crate::services::rds::{Engine, Rds, Version, classes, properties};
use crate::settings::REGION;

/// Parameters that only Oracle, SQL Server, Db2 or RDS Custom take.
const FOR_OTHER_ENGINES: [&str; 9] = [
    "CharacterSetName",
    "CustomIamInstanceProfile",
    "DBSystemId",
    "DomainFqdn",
    "NcharCharacterSetName",
    "ProcessorFeatures",
    "ReplicaMode",
    "TdeCredentialArn",
    "Timezone",
];
/// What PostgreSQL can use a role for. MySQL and MariaDB take no roles.
const ROLE_FEATURES: [&str; 3] = ["Lambda", "s3Export", "s3Import"];

fn license(engine: Engine) -> &'static str {
    match engine.facts().dialect {
        Dialect::MySql => "general-public-license",
        Dialect::PostgreSql => "postgresql-license",
    }
}

/// A standalone instance has the settings of a cluster and of a member together.
pub(super) fn defaults(engine: Engine) -> Fields {
    let mut fields = properties::defaults(|it| it.standalone_default.or(it.instance_default).or(it.cluster_default));
    fields.extend(fields::from_json(json!({
        "AssociatedRoles": [],
        "AvailabilityZone": format!("{REGION}a"),
        "EngineLifecycleSupport": (engine != Engine::MariaDb).then_some("open-source-rds-extended-support"),
        "LicenseModel": license(engine),
        "Port": engine.default_port(),
        "VpcSecurityGroups": default_security_groups(),
    })));
    fields
}

/// Applies the parameters of a call that creates or modifies an instance, once its plain properties are in `fields`.
pub(super) fn update(fields: &mut Fields, input: Input<'_>, version: &Version) -> Result<(), ApiError> {
    let engine = version.engine;
    let not_for_mariadb = ["Domain", "EngineLifecycleSupport"].into_iter().filter(|_| engine == Engine::MariaDb);
    if let Some(name) = FOR_OTHER_ENGINES.into_iter().chain(not_for_mariadb).find(|name| input.has(name)) {
        return Err(bad_combination(format!("{name} isn't supported for DB engine {}.", engine.name())));
    }
    if let Some(other) = input.text("LicenseModel").filter(|model| *model != license(engine)) {
        return Err(bad_combination(format!("Invalid license model '{other}' for engine '{}'.", engine.name())));
    }
    if input.is_on("MultiAZ") && input.has("AvailabilityZone") {
        return Err(bad_combination("Requesting a specific availability zone is not valid for Multi-AZ instances."));
    }
    if let Some(class) = input.text("DBInstanceClass") {
        classes::check(class, version)?;
    }
    fields.extend(input.get("DBPortNumber").map(|port| ("Port".to_owned(), text_of(port).into())));
    fields::update_security_groups(fields, input);
    fields::update_domain(fields, input)?;
    fields::update_log_exports(fields, input, engine)
}

pub(super) fn check_role_feature(rds: &Rds, input: Input<'_>) -> Result<(), ApiError> {
    let engine = rds.find_standalone(input.required("DBInstanceIdentifier")?)?.version.engine;
    let feature = input.required("FeatureName")?;
    if engine != Engine::RdsPostgreSql || !ROLE_FEATURES.contains(&feature) {
        return Err(bad_value(format!("The feature name {feature} is not valid for the {} engine.", engine.name())));
    }
    Ok(())
}
