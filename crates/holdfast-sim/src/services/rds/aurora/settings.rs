//! The settings of a cluster that need more than a row in the table of properties.

use serde_json::Value;

use crate::api::{ApiError, Input};
use crate::cloud::Account;
use crate::services::rds::errors::{bad_combination, bad_value};
use crate::services::rds::fields::{self, Fields};
use crate::services::rds::{Engine, Version};

/// Applies to `fields` the parameters of a call that creates, restores or modifies a cluster.
pub(super) fn updated(
    account: &Account,
    fields: &Fields,
    input: Input<'_>,
    version: &Version,
) -> Result<Fields, ApiError> {
    let for_multi_az = ["AllocatedStorage", "DBClusterInstanceClass", "Iops", "PubliclyAccessible"];
    if let Some(name) = for_multi_az.into_iter().find(|name| input.has(name)) {
        return Err(bad_combination(format!("{name} isn't supported for DB engine {}.", version.engine.name())));
    }
    if version.engine == Engine::PostgreSql && input.number("BacktrackWindow").is_some_and(|window| window > 0.0) {
        return Err(bad_value("Backtrack is not enabled for the aurora-postgresql engine."));
    }
    if input.number("BackupRetentionPeriod") == Some(0.0) {
        return Err(bad_value("BackupRetentionPeriod must be from 1 to 35."));
    }
    let mut fields = fields::updated(account, fields, input)?;
    fields::update_security_groups(&mut fields, input);
    fields::update_domain(&mut fields, input)?;
    let mut set = |name: &str, value: Value| fields.insert(name.to_owned(), value);
    if let Some(enabled) = input.flag("EnableLocalWriteForwarding") {
        set("LocalWriteForwardingStatus", if enabled { "enabled" } else { "disabled" }.into());
    }
    match input.text("StorageType") {
        None => None,
        // RDS shows no `StorageType` for standard storage.
        Some("aurora") => set("StorageType", Value::Null),
        Some(optimized @ "aurora-iopt1") => set("StorageType", optimized.into()),
        Some(other) => return Err(bad_value(format!("Invalid storage type: {other}"))),
    };
    update_scaling(&mut fields, input)?;
    fields::update_log_exports(&mut fields, input, version.engine)?;
    Ok(fields)
}

fn update_scaling(fields: &mut Fields, input: Input<'_>) -> Result<(), ApiError> {
    const NAME: &str = "ServerlessV2ScalingConfiguration";
    let Some(given) = input.get(NAME).and_then(Value::as_object).filter(|given| !given.is_empty()) else {
        return Ok(());
    };
    let mut scaling = fields::from_json(fields.remove(NAME).unwrap_or_default());
    scaling.extend(given.clone());
    let bounds = ["MinCapacity", "MaxCapacity"].map(|name| scaling.get(name)?.as_str()?.parse::<f64>().ok());
    match bounds {
        [Some(least), Some(most)] if least > most || least < 0.0 || most > 256.0 => {
            return Err(bad_value("Serverless v2 capacity must be from 0 to 256, with the minimum below the maximum."));
        }
        [Some(0.0), Some(_)] => drop(scaling.entry("SecondsUntilAutoPause").or_insert("300".into())),
        [Some(_), Some(_)] if given.contains_key("SecondsUntilAutoPause") => {
            return Err(bad_value("SecondsUntilAutoPause can only be specified when minimum capacity is 0."));
        }
        [Some(_), Some(_)] => drop(scaling.remove("SecondsUntilAutoPause")),
        _ => return Err(bad_value("Serverless v2 needs a minimum and a maximum capacity.")),
    }
    fields.insert(NAME.to_owned(), scaling.into());
    Ok(())
}
