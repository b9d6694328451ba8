//! Systems Manager's Parameter Store.

use serde_json::json;

use crate::api::{Answer, ApiError, Input, arn};
use crate::cloud::{Account, Cloud, Handler};

/// An SSM parameter.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub secure: bool,
    /// Version 1 first.
    pub values: Vec<String>,
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    Some(match action {
        "DeleteParameter" => Handler::Write(|cloud, input| {
            let name = input.required("Name")?;
            cloud.account.parameters.remove(name).map(|_| json!({})).ok_or_else(|| not_found(name))
        }),
        "GetParameter" => Handler::Read(get),
        "PutParameter" => Handler::Write(put),
        _ => return None,
    })
}

fn not_found(name: &str) -> ApiError {
    ApiError::new("ParameterNotFound", format!("Parameter {name} not found."))
}

fn get(account: &Account, input: Input<'_>) -> Answer {
    let selector = input.required("Name")?;
    let (name, version) = selector.split_once(':').map_or((selector, None), |(name, version)| (name, Some(version)));
    let parameter = account.parameters.get(name).ok_or_else(|| not_found(name))?;
    let version = version.map_or(parameter.values.len(), |version| version.parse().unwrap_or(0));
    let value = (version.checked_sub(1).and_then(|index| parameter.values.get(index)))
        .ok_or_else(|| ApiError::new("ParameterVersionNotFound", format!("Version {selector} not found.")))?;
    Ok(json!({ "Parameter": {
        "Name": name,
        "ARN": arn::parameter(name),
        "Type": if parameter.secure { "SecureString" } else { "String" },
        "Value": if parameter.secure && !input.is_on("WithDecryption") { "AQICAHciphertext" } else { value },
        "Version": version,
    }}))
}

fn put(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let (name, value) = (input.required("Name")?, input.required("Value")?);
    if cloud.account.parameters.contains_key(name) && !input.is_on("Overwrite") {
        return Err(ApiError::new("ParameterAlreadyExists", "The parameter already exists."));
    }
    let secure = input.text("Type") == Some("SecureString");
    let parameter = cloud.account.parameters.entry(name.to_owned()).or_insert(Parameter { secure, values: Vec::new() });
    parameter.values.push(value.to_owned());
    Ok(json!({ "Version": parameter.values.len() }))
}
