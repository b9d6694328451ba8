//! Turns the parameters of a write into the fields that a describe call shows. Scalars stay strings.

use serde_json::{Map, Value, json};

use super::create_cluster::default_security_groups;
use super::errors::{bad_combination, bad_value};
use super::{Engine, Version};
use crate::account::Account;
use crate::api::{ApiError, Input};

pub(super) type Fields = Map<String, Value>;

/// Parameters that are shown under their own name.
const SHOWN: [&str; 16] = [
    "AutoMinorVersionUpgrade",
    "AvailabilityZone",
    "BacktrackWindow",
    "BackupRetentionPeriod",
    "CACertificateIdentifier",
    "CopyTagsToSnapshot",
    "DatabaseInsightsMode",
    "DeletionProtection",
    "EngineLifecycleSupport",
    "MonitoringInterval",
    "MonitoringRoleArn",
    "NetworkType",
    "PerformanceInsightsRetentionPeriod",
    "PreferredBackupWindow",
    "PromotionTier",
    "PubliclyAccessible",
];

/// Parameters that are shown under another name.
const RENAMED: [(&str, &str); 6] = [
    ("EnableCloudwatchLogsExports", "EnabledCloudwatchLogsExports"),
    ("EnableGlobalWriteForwarding", "GlobalWriteForwardingRequested"),
    ("EnableIAMDatabaseAuthentication", "IAMDatabaseAuthenticationEnabled"),
    ("EnableInternetAccessGateway", "InternetAccessGatewayEnabled"),
    ("EnablePerformanceInsights", "PerformanceInsightsEnabled"),
    ("EnableVPCNetworking", "VPCNetworkingEnabled"),
];

/// Parameters that are shown in lower case, and under which name.
const LOWERED: [(&str, &str); 2] =
    [("DBSubnetGroupName", "DBSubnetGroup"), ("PreferredMaintenanceWindow", "PreferredMaintenanceWindow")];

/// The bounds that AWS documents.
const RANGES: [(&str, f64, f64); 5] = [
    ("BacktrackWindow", 0.0, 259_200.0),
    ("BackupRetentionPeriod", 1.0, 35.0),
    ("PerformanceInsightsRetentionPeriod", 7.0, 731.0),
    ("Port", 1150.0, 65_535.0),
    ("PromotionTier", 0.0, 15.0),
];

pub(super) fn from_json(object: Value) -> Fields {
    if let Value::Object(fields) = object { fields } else { Fields::new() }
}

/// The ARN of the key that the parameter `name` gives, else of AWS's own key for `service`.
pub(super) fn key(account: &Account, input: Input<'_>, name: &str, service: &str) -> Result<String, ApiError> {
    let key = input.text(name).map_or_else(|| format!("alias/aws/{service}"), str::to_owned);
    account.kms.usable(&key).ok_or_else(|| inaccessible(&key))
}

pub(super) fn inaccessible(key: &str) -> ApiError {
    let message = format!("The specified KMS key [{key}] does not exist, is not enabled or cannot be accessed.");
    ApiError::new("KMSKeyNotAccessibleFault", message)
}

/// `fields` after the parameters that clusters and instances share.
pub(super) fn updated(account: &Account, fields: &Fields, input: Input<'_>) -> Result<Fields, ApiError> {
    for (name, least, most) in RANGES {
        if input.number(name).is_some_and(|number| !(least..=most).contains(&number)) {
            return Err(bad_value(format!("{name} must be from {least} to {most}.")));
        }
    }
    let mut fields = fields.clone();
    for (name, shown) in SHOWN.map(|name| (name, name)).into_iter().chain(RENAMED) {
        fields.extend(input.get(name).map(|value| (shown.to_owned(), value.clone())));
    }
    for (name, shown) in LOWERED {
        fields.extend(input.text(name).map(|text| (shown.to_owned(), text.to_lowercase().into())));
    }
    if input.number("MonitoringInterval").is_some_and(|interval| interval > 0.0)
        && !fields.contains_key("MonitoringRoleArn")
    {
        return Err(bad_combination("A MonitoringRoleARN value is required with a MonitoringInterval other than 0."));
    }
    if input.number("MonitoringInterval") == Some(0.0) {
        if input.has("MonitoringRoleArn") {
            return Err(bad_combination(
                "You must specify a MonitoringInterval other than 0 with a MonitoringRoleARN.",
            ));
        }
        fields.remove("MonitoringRoleArn");
    }
    update_performance_insights(account, &mut fields, input)?;
    Ok(fields)
}

fn update_performance_insights(account: &Account, fields: &mut Fields, input: Input<'_>) -> Result<(), ApiError> {
    const KEY: &str = "PerformanceInsightsKMSKeyId";
    const RETENTION: &str = "PerformanceInsightsRetentionPeriod";
    if fields.get("PerformanceInsightsEnabled").is_none_or(|enabled| *enabled != "true") {
        if input.has(KEY) || input.has(RETENTION) {
            return Err(bad_combination("To set its key or retention period, enable Performance Insights."));
        }
        fields.retain(|name, _| name != KEY && name != RETENTION);
    } else if input.has(KEY) || input.has("EnablePerformanceInsights") || !fields.contains_key(KEY) {
        // A call that names no key asks for the default one.
        let key = key(account, input, KEY, "rds")?;
        if fields.insert(KEY.to_owned(), key.as_str().into()).is_some_and(|old| old != *key) {
            return Err(bad_combination("You can't change your Performance Insights KMS key."));
        }
        fields.entry(RETENTION).or_insert("7".into());
    }
    Ok(())
}

/// `fields` after the parameters of a call that creates, restores or modifies a cluster.
pub(super) fn updated_for_cluster(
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
    let mut fields = updated(account, fields, input)?;
    let mut set = |name: &str, value: Value| fields.insert(name.to_owned(), value);
    if let Some(port) = input.get("Port") {
        set("Port", port.clone());
    }
    if input.has("VpcSecurityGroupIds") {
        let group = |id| json!({ "VpcSecurityGroupId": id, "Status": "active" });
        let groups: Vec<_> = input.texts("VpcSecurityGroupIds").map(group).collect();
        set("VpcSecurityGroups", if groups.is_empty() { default_security_groups() } else { groups.into() });
    }
    if let Some(enabled) = input.flag("EnableLocalWriteForwarding") {
        set("LocalWriteForwardingStatus", if enabled { "enabled" } else { "disabled" }.into());
    }
    match input.text("Domain") {
        None => None,
        Some("none") => set("DomainMemberships", json!([])),
        Some(domain) => {
            let role = input.required("DomainIAMRoleName")?;
            set("DomainMemberships", json!([{ "Domain": domain, "IAMRoleName": role, "Status": "kerberos-enabled" }]))
        }
    };
    match input.text("StorageType") {
        None => None,
        // Standard storage is shown by its absence.
        Some("aurora") => set("StorageType", Value::Null),
        Some(optimized @ "aurora-iopt1") => set("StorageType", optimized.into()),
        Some(other) => return Err(bad_value(format!("Invalid storage type: {other}"))),
    };
    update_scaling(&mut fields, input)?;
    update_log_exports(&mut fields, input, version.engine)?;
    Ok(fields)
}

fn update_scaling(fields: &mut Fields, input: Input<'_>) -> Result<(), ApiError> {
    const NAME: &str = "ServerlessV2ScalingConfiguration";
    let Some(given) = input.get(NAME).and_then(Value::as_object).filter(|given| !given.is_empty()) else {
        return Ok(());
    };
    let mut scaling = from_json(fields.remove(NAME).unwrap_or_default());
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

fn update_log_exports(fields: &mut Fields, input: Input<'_>, engine: Engine) -> Result<(), ApiError> {
    const NAME: &str = "EnabledCloudwatchLogsExports";
    let known: &[&str] = match engine {
        Engine::MySql => &["audit", "error", "general", "iam-db-auth-error", "instance", "slowquery"],
        Engine::PostgreSql => &["iam-db-auth-error", "instance", "postgresql"],
    };
    let change = input.within("CloudwatchLogsExportConfiguration");
    let exported = fields.get(NAME).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let wanted: Vec<_> = exported.chain(change.texts("EnableLogTypes")).collect();
    if let Some(unknown) = wanted.iter().find(|log| !known.contains(log)) {
        return Err(bad_combination(format!("You cannot use the log type '{unknown}' with {}.", engine.name())));
    }
    let kept =
        known.iter().filter(|log| wanted.contains(log) && change.texts("DisableLogTypes").all(|off| off != **log));
    let kept: Value = kept.copied().collect();
    fields.insert(NAME.to_owned(), kept);
    Ok(())
}
