//! What a database refers to: parameter and option groups, keys, secrets and SSM parameters.

use serde_json::{Value, json};

use super::native::NativeHandler;
use crate::api::{ApiError, Input, Service, text_of};
use crate::cloudformation::StackResource;
use crate::services::rds::GroupKind;

/// Well-known parameters that take effect only at a reboot. All others are taken to be dynamic.
const STATIC_PARAMETERS: [&str; 6] = [
    "back_log",
    "binlog_format",
    "max_prepared_transactions",
    "performance_schema",
    "rds.logical_replication",
    "shared_preload_libraries",
];
/// The length of a generated password, unless the template gives one.
const PASSWORD_LENGTH: usize = 32;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Kind {
    Alias,
    Group(GroupKind),
    Key,
    OptionGroup,
    Parameter,
    Secret,
}

impl Kind {
    /// The properties whose change makes CloudFormation replace the resource, its name first.
    fn replaced_on(self) -> &'static [&'static str] {
        match self {
            Self::Alias => &["AliasName"],
            Self::Group(GroupKind::Cluster) => &["DBClusterParameterGroupName", "Description", "Family"],
            Self::Group(GroupKind::Instance) => &["DBParameterGroupName", "Description", "Family"],
            Self::Key => &[],
            Self::OptionGroup => &["OptionGroupName", "EngineName", "MajorEngineVersion", "OptionGroupDescription"],
            Self::Parameter | Self::Secret => &["Name"],
        }
    }
}

pub(super) fn provision(
    native: NativeHandler<'_>,
    kind: Kind,
    resource: &mut StackResource,
    old: Option<&StackResource>,
) -> Result<(), String> {
    let properties = native.properties(resource)?;
    let kept =
        old.filter(|old| kind.replaced_on().iter().all(|name| old.properties[name] == resource.properties[name]));
    let declared_name = kind.replaced_on().first().and_then(|name| properties[name].as_str());
    let name = kept.and_then(|old| old.physical_id.clone()).or(declared_name.map(str::to_owned));
    let name = name.unwrap_or_else(|| native.generated_name(resource));
    let id = match kind {
        Kind::Alias => {
            let alias = json!({ "AliasName": name, "TargetKeyId": properties["TargetKeyId"] });
            native.call(Service::Kms, "CreateAlias", alias).map(|_| name)
        }
        Kind::Group(kind) => group(native, kind, &name, &properties, kept),
        Kind::Key => key(native, resource, &properties),
        Kind::OptionGroup if kept.is_some() => Ok(name),
        Kind::OptionGroup => {
            let group = json!({ "OptionGroupName": name, "EngineName": properties["EngineName"], "MajorEngineVersion": properties["MajorEngineVersion"] });
            native.call(Service::Rds, "CreateOptionGroup", group).map(|_| name.to_lowercase())
        }
        Kind::Parameter => {
            let parameter = json!({ "Name": name, "Value": properties["Value"], "Overwrite": kept.is_some() });
            native.call(Service::Ssm, "PutParameter", parameter).map(|_| name)
        }
        Kind::Secret => secret(native, &name, &properties, kept),
    };
    resource.physical_id = Some(id.map_err(|error| error.message)?);
    Ok(())
}

fn key(native: NativeHandler<'_>, resource: &mut StackResource, properties: &Value) -> Result<String, ApiError> {
    let id = match resource.physical_id.clone() {
        Some(id) => id,
        None => {
            let key = &native.call(Service::Kms, "CreateKey", json!({}))?["KeyMetadata"];
            resource.attributes.insert("Arn".to_owned(), text_of(&key["Arn"]));
            text_of(&key["KeyId"])
        }
    };
    let is_disabled = Input(properties).text("Enabled").is_some_and(|it| it.eq_ignore_ascii_case("false"));
    native.call(Service::Kms, if is_disabled { "DisableKey" } else { "EnableKey" }, json!({ "KeyId": id })).map(|_| id)
}

fn group(
    native: NativeHandler<'_>,
    kind: GroupKind,
    name: &str,
    properties: &Value,
    kept: Option<&StackResource>,
) -> Result<String, ApiError> {
    let noun = kind.noun();
    if kept.is_none() {
        let group = json!({ format!("{noun}Name"): name, "DBParameterGroupFamily": properties["Family"] });
        native.call(Service::Rds, &format!("Create{noun}"), group)?;
    }
    let both = [properties].into_iter().chain(kept.map(|old| &*old.properties));
    let parameters = both.filter_map(|properties| properties["Parameters"].as_object()).flatten().map(|(key, _)| {
        let method = if STATIC_PARAMETERS.contains(&key.as_str()) { "pending-reboot" } else { "immediate" };
        json!({ "ParameterName": key, "ParameterValue": properties["Parameters"][key], "ApplyMethod": method })
    });
    let change = json!({ format!("{noun}Name"): name, "Parameters": parameters.collect::<Value>() });
    native.call(Service::Rds, &format!("Modify{noun}"), change).map(|_| name.to_lowercase())
}

fn secret(
    native: NativeHandler<'_>,
    name: &str,
    properties: &Value,
    kept: Option<&StackResource>,
) -> Result<String, ApiError> {
    let recipe = Input(properties).within("GenerateSecretString");
    let length = recipe.number("PasswordLength").map_or(PASSWORD_LENGTH, |length| length.min(4096.0) as usize);
    let password = native.0.world.cloud().random_name(length);
    let template = recipe.text("SecretStringTemplate").and_then(|text| serde_json::from_str::<Value>(text).ok());
    let value = match (properties["SecretString"].as_str(), template, recipe.text("GenerateStringKey")) {
        (Some(value), ..) => value.to_owned(),
        (None, Some(mut fields @ Value::Object(_)), Some(key)) => {
            fields[key] = password.into();
            fields.to_string()
        }
        _ => password,
    };
    let is_same = |old: &StackResource| {
        ["SecretString", "GenerateSecretString"].iter().all(|name| old.properties[name] == properties[name])
    };
    let answer = match kept {
        Some(old) if is_same(old) => return Ok(name.to_owned()),
        Some(_) => {
            native.call(Service::SecretsManager, "PutSecretValue", json!({ "SecretId": name, "SecretString": value }))
        }
        None => native.call(Service::SecretsManager, "CreateSecret", json!({ "Name": name, "SecretString": value })),
    };
    Ok(text_of(&answer?["ARN"]))
}

pub(super) fn delete(native: NativeHandler<'_>, kind: Kind, id: &str) -> Result<(), String> {
    let answer = match kind {
        Kind::Alias => native.call(Service::Kms, "DeleteAlias", json!({ "AliasName": id })),
        Kind::Group(kind) => {
            native.call(Service::Rds, &format!("Delete{}", kind.noun()), json!({ format!("{}Name", kind.noun()): id }))
        }
        Kind::Key => native.call(Service::Kms, "ScheduleKeyDeletion", json!({ "KeyId": id })),
        Kind::OptionGroup => native.call(Service::Rds, "DeleteOptionGroup", json!({ "OptionGroupName": id })),
        Kind::Parameter => native.call(Service::Ssm, "DeleteParameter", json!({ "Name": id })),
        Kind::Secret => native.call(
            Service::SecretsManager,
            "DeleteSecret",
            json!({ "SecretId": id, "ForceDeleteWithoutRecovery": true }),
        ),
    };
    answer.err().filter(|error| !error.code.contains("NotFound")).map_or(Ok(()), |error| Err(error.message))
}
