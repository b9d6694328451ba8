//! Secrets Manager.

use serde_json::{Value, json};

use crate::api::{Answer, ApiError, Input, Tags, arn, tags, time};
use crate::cloud::{Account, Cloud, Handler};

/// AWS's limit on a secret's value, in bytes.
const LARGEST_VALUE: usize = 65_536;
/// An ARN ends in a hyphen and this many random characters, which a caller may leave out.
const SUFFIX_LENGTH: usize = 6;

/// A secret.
#[derive(Clone, Debug)]
pub struct Secret {
    pub name: String,
    pub arn: String,
    pub tags: Tags,
    /// Ids and values, the current one last.
    pub versions: Vec<(String, String)>,
    /// Deleted with a recovery window, so that its name is still taken.
    pub awaits_deletion: bool,
}

impl Secret {
    fn identity(&self, version: Option<&str>) -> Value {
        json!({ "ARN": self.arn, "Name": self.name, "VersionId": version })
    }

    fn in_use(&self) -> Result<&Self, ApiError> {
        if self.awaits_deletion {
            let message = "You can't perform this operation on the secret because it was marked for deletion.";
            return Err(ApiError::new("InvalidRequestException", message));
        }
        Ok(self)
    }
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    Some(match action {
        "CreateSecret" => Handler::Write(create),
        "DeleteSecret" => Handler::Write(delete),
        "GetSecretValue" => Handler::Read(get),
        "PutSecretValue" => Handler::Write(put),
        _ => return None,
    })
}

fn not_found() -> ApiError {
    ApiError::new("ResourceNotFoundException", "Secrets Manager can't find the specified secret.")
}

pub(crate) fn find<'a>(account: &'a Account, id: &str) -> Result<&'a Secret, ApiError> {
    let has_arn = |secret: &&Secret| {
        secret.arn.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.len() == SUFFIX_LENGTH + 1)
    };
    account.secrets.get(id).or_else(|| account.secrets.values().find(has_arn)).ok_or_else(not_found)
}

fn version(cloud: &mut Cloud, input: Input<'_>) -> Result<(String, String), ApiError> {
    let value = input.required("SecretString")?;
    if value.len() > LARGEST_VALUE {
        return Err(ApiError::new("ValidationException", format!("SecretString is longer than {LARGEST_VALUE}.")));
    }
    Ok((input.text("ClientRequestToken").map_or_else(|| cloud.random_uuid(), str::to_owned), value.to_owned()))
}

fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let name = input.required("Name")?;
    if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || "/_+=.@-!".contains(letter)) {
        return Err(ApiError::new("ValidationException", "A name may hold only letters, digits and -/_+=.@!"));
    }
    let version = version(cloud, input)?;
    if let Some(secret) = cloud.account.secrets.get(name) {
        if secret.in_use()?.versions.contains(&version) {
            return Ok(secret.identity(Some(&version.0)));
        }
        return Err(ApiError::new("ResourceExistsException", format!("The secret {name} already exists.")));
    }
    let secret = Secret {
        name: name.to_owned(),
        arn: arn::secret(name, &cloud.random_name(SUFFIX_LENGTH)),
        tags: tags::merged(&Tags::new(), tags::read(input, "Tags"), "InvalidRequestException")?,
        versions: vec![version.clone()],
        awaits_deletion: false,
    };
    Ok(cloud.account.secrets.entry(name.to_owned()).or_insert(secret).identity(Some(&version.0)))
}

fn put(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let mut secret = find(&cloud.account, input.required("SecretId")?)?.in_use()?.clone();
    let (id, value) = version(cloud, input)?;
    match secret.versions.iter().find(|(known, _)| *known == id) {
        Some((_, known)) if *known == value => {}
        Some(_) => return Err(ApiError::new("ResourceExistsException", "You can't modify an existing version.")),
        None => secret.versions.push((id.clone(), value)),
    }
    let answer = secret.identity(Some(&id));
    cloud.account.secrets.insert(secret.name.clone(), secret);
    Ok(answer)
}

fn get(account: &Account, input: Input<'_>) -> Answer {
    let secret = find(account, input.required("SecretId")?)?.in_use()?;
    let mut newest_first = secret.versions.iter().rev();
    let version = match (input.text("VersionId"), input.text("VersionStage")) {
        (Some(wanted), _) => newest_first.find(|(id, _)| id == wanted),
        (None, None | Some("AWSCURRENT")) => newest_first.next(),
        (None, Some("AWSPREVIOUS")) => newest_first.nth(1),
        (None, Some(_)) => None,
    };
    let (id, value) = version.ok_or_else(not_found)?;
    let mut answer = secret.identity(Some(id));
    answer["SecretString"] = value.as_str().into();
    Ok(answer)
}

fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let force = input.is_on("ForceDeleteWithoutRecovery");
    let mut secret = match find(&cloud.account, input.required("SecretId")?) {
        // A forced delete does not report a secret that is gone.
        Err(_) if force => return Ok(json!({})),
        found => found?.clone(),
    };
    let mut answer = secret.identity(None);
    answer["DeletionDate"] = time::epoch_seconds(cloud.account.now).into();
    cloud.account.secrets.remove(&secret.name);
    if !force {
        secret.awaits_deletion = true;
        cloud.account.secrets.insert(secret.name.clone(), secret);
    }
    Ok(answer)
}
