//! Dynamic references (`{{resolve:…}}`). A missing secret or parameter is made up, if the settings allow.

use serde_json::{Value, json};

use crate::api::{Service, Tags, arn, text_of};
use crate::cloud::{Caller, Cloud};
use crate::services::secrets_manager::{self, Secret};
use crate::services::ssm::Parameter;

const OPENING: &str = "{{resolve:";
const CLOSING: &str = "}}";
/// Holdfast's own spelling of a reference to a `SecureString`, which CloudFormation takes for plain text.
const OWN_SECURE_OPENING: &str = "{{holdfast:ssm-secure:";

/// Whether references to secrets are resolved. CloudFormation passes them to a custom resource unresolved.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Secrets {
    Leave,
    Resolve,
}

/// CloudFormation rejects a template with `ssm-secure` in a custom resource, before any handler runs.
pub(super) fn check_custom_resource(logical_id: &str, properties: &Value) -> Result<(), String> {
    if properties.to_string().contains("{{resolve:ssm-secure:") {
        return Err(format!(
            "{logical_id} is a custom resource, where CloudFormation does not allow {OPENING}ssm-secure:…{CLOSING}. \
             On Holdfast's types, write {OWN_SECURE_OPENING}NAME[:VERSION]{CLOSING}"
        ));
    }
    Ok(())
}

pub(super) fn resolve(cloud: &mut Cloud, value: &mut Value, secrets: Secrets) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| resolve(cloud, item, secrets)),
        Value::Object(fields) => fields.values_mut().try_for_each(|field| resolve(cloud, field, secrets)),
        Value::String(text) => {
            for (selector, _) in text.split(OWN_SECURE_OPENING).skip(1).filter_map(|it| it.split_once(CLOSING)) {
                invent_parameter(cloud, selector, true);
            }
            resolve_text(cloud, text, secrets).map(|resolved| *text = resolved)
        }
        _ => Ok(()),
    }
}

fn resolve_text(cloud: &mut Cloud, mut text: &str, secrets: Secrets) -> Result<String, String> {
    let mut resolved = String::new();
    while let Some((before, after)) = text.split_once(OPENING)
        && let Some((reference, rest)) = after.split_once(CLOSING)
    {
        let (service, name) = reference.split_once(':').unwrap_or_default();
        let value = match service {
            "ssm" => parameter(cloud, name, false),
            "ssm-secure" => parameter(cloud, name, true),
            "secretsmanager" => secret(cloud, name),
            _ => Err(format!("{service} is not a service that a dynamic reference can name")),
        };
        let is_left = service != "ssm" && secrets == Secrets::Leave;
        resolved += before;
        resolved += &if is_left { [OPENING, reference, CLOSING].concat() } else { value? };
        text = rest;
    }
    Ok(resolved + text)
}

fn invent_parameter(cloud: &mut Cloud, selector: &str, secure: bool) {
    let (name, version) = selector.split_once(':').unwrap_or((selector, "1"));
    if cloud.settings.invent_what_is_missing && !cloud.account.parameters.contains_key(name) {
        // Parameter Store keeps 100 versions.
        let values = vec![cloud.random_name(16); version.parse().unwrap_or(1).clamp(1, 100)];
        cloud.account.parameters.insert(name.to_owned(), Parameter { secure, values });
        cloud.warn(format!("There is no SSM parameter {name}. Its value is made up."));
    }
}

/// `selector` is a name, or a name, a colon and a version.
pub(super) fn parameter(cloud: &mut Cloud, selector: &str, secure: bool) -> Result<String, String> {
    invent_parameter(cloud, selector, secure);
    let input = json!({ "Name": selector, "WithDecryption": secure });
    let answer = cloud.call_as(Caller::CloudFormation, Service::Ssm, "GetParameter", input);
    answer.map(|answer| text_of(&answer["Parameter"]["Value"])).map_err(|error| error.message)
}

/// `selector` is `id:SecretString:key:stage:version`, of which only the id is needed.
fn secret(cloud: &mut Cloud, selector: &str) -> Result<String, String> {
    let (id, rest) = arn::split_after_secret(selector);
    let (name, rest) = (arn::secret_name(id), Vec::from_iter(rest.split(':')));
    let [key, stage, version] = [1, 2, 3].map(|index| rest.get(index).copied().filter(|part| !part.is_empty()));
    if cloud.settings.invent_what_is_missing && secrets_manager::find(&cloud.account, id).is_err() {
        let password = cloud.random_name(20);
        let value = key.map_or_else(
            || password.clone(),
            |key| json!({ "username": "master", "password": password, key: password }).to_string(),
        );
        let arn = if id == name { arn::secret(name, "madeup") } else { id.to_owned() };
        let versions = vec![(version.unwrap_or("made-up").to_owned(), value)];
        cloud.account.secrets.insert(
            name.to_owned(),
            Secret { name: name.to_owned(), arn, tags: Tags::new(), versions, awaits_deletion: false },
        );
        cloud.warn(format!("There is no secret {name}. Its value is made up."));
    }
    let input = json!({ "SecretId": id, "VersionStage": stage, "VersionId": version });
    let answer = cloud.call_as(Caller::CloudFormation, Service::SecretsManager, "GetSecretValue", input);
    let value = text_of(&answer.map_err(|error| error.message)?["SecretString"]);
    let Some(key) = key else { return Ok(value) };
    let fields: Value = serde_json::from_str(&value).unwrap_or_default();
    fields
        .get(key)
        .map(text_of)
        .ok_or_else(|| format!("Could not find a value associated with JSONKey {key} in SecretString"))
}
