//! Turns the parameters of a write into the fields that a describe call shows. Scalars stay strings.

use serde_json::{Map, Value, json};

use super::Engine;
use super::errors::bad_combination;
use super::properties::PROPERTIES;
use crate::api::{ApiError, Input};
use crate::cloud::Account;

pub(super) type Fields = Map<String, Value>;

pub(super) fn from_json(object: Value) -> Fields {
    if let Value::Object(fields) = object { fields } else { Fields::new() }
}

/// The ARN of the key that the parameter `name` gives, else of AWS's own key for `service`.
pub(super) fn key(account: &Account, input: Input<'_>, name: &str, service: &str) -> Result<String, ApiError> {
    let key = input.text(name).map_or_else(|| format!("alias/aws/{service}"), str::to_owned);
    account.kms.usable(&key).ok_or_else(|| inaccessible(&key))
}

pub(super) fn encrypt(fields: &mut Fields, key: String) {
    fields.insert("KmsKeyId".to_owned(), key.into());
    fields.insert("StorageEncrypted".to_owned(), "true".into());
}

pub(super) fn inaccessible(key: &str) -> ApiError {
    let message = format!("The specified KMS key [{key}] does not exist, is not enabled or cannot be accessed.");
    ApiError::new("KMSKeyNotAccessibleFault", message)
}

/// Applies to `fields` the parameters that clusters and instances share.
pub(super) fn updated(account: &Account, fields: &Fields, input: Input<'_>) -> Result<Fields, ApiError> {
    let mut fields = fields.clone();
    for property in PROPERTIES {
        property.apply(&mut fields, input)?;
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

pub(super) fn update_log_exports(fields: &mut Fields, input: Input<'_>, engine: Engine) -> Result<(), ApiError> {
    const NAME: &str = "EnabledCloudwatchLogsExports";
    let known = engine.facts().log_types;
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

/// Joins or leaves a directory.
pub(super) fn update_domain(fields: &mut Fields, input: Input<'_>) -> Result<(), ApiError> {
    let memberships = match input.text("Domain").or(input.is_on("DisableDomain").then_some("none")) {
        None => return Ok(()),
        Some("none") => json!([]),
        Some(domain) => {
            let role = input.required("DomainIAMRoleName")?;
            json!([{ "Domain": domain, "IAMRoleName": role, "Status": "kerberos-enabled" }])
        }
    };
    fields.insert("DomainMemberships".to_owned(), memberships);
    Ok(())
}

pub(super) fn default_security_groups() -> Value {
    json!([{ "VpcSecurityGroupId": "sg-0defa017", "Status": "active" }])
}

/// An empty list stands for the VPC's default group.
pub(super) fn update_security_groups(fields: &mut Fields, input: Input<'_>) {
    if input.has("VpcSecurityGroupIds") {
        let group = |id| json!({ "VpcSecurityGroupId": id, "Status": "active" });
        let groups: Vec<_> = input.texts("VpcSecurityGroupIds").map(group).collect();
        let groups = if groups.is_empty() { default_security_groups() } else { groups.into() };
        fields.insert("VpcSecurityGroups".to_owned(), groups);
    }
}
