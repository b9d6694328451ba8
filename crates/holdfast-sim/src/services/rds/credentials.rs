//! The master password, and the secret in which RDS can keep it.

use serde_json::{Value, json};

use super::Engine;
use super::database::Database;
use super::errors::{bad_combination, bad_value};
use super::fields::{self, Fields};
use crate::api::{ApiError, Input, arn};
use crate::cloud::Cloud;

pub(super) const SECRET: &str = "MasterUserSecret";

/// Applies a call's password, or its switch to or from a managed secret. Returns whether the credentials changed.
pub(super) fn update(cloud: &Cloud, database: &mut dyn Database, input: Input<'_>) -> Result<bool, ApiError> {
    let was_managed = database.fields().contains_key(SECRET);
    let managed = input.flag("ManageMasterUserPassword").unwrap_or(was_managed);
    let password = input.text("MasterUserPassword");
    if managed && password.is_some() {
        return Err(bad_combination("MasterUserPassword can't be given while RDS manages the master user password."));
    }
    if input.has("MasterUserSecretKmsKeyId") && (was_managed || !managed) {
        return Err(bad_combination(
            "MasterUserSecretKmsKeyId can be given only when ManageMasterUserPassword is turned on.",
        ));
    }
    if was_managed && !managed && password.is_none() {
        return Err(bad_combination("You must specify MasterUserPassword to turn off ManageMasterUserPassword."));
    }
    if let Some(password) = password {
        check(password, database.version().engine)?;
        *database.password_mut() = Some(password.to_owned());
        database.fields_mut().remove(SECRET);
    } else if managed && !was_managed {
        let secret = json!({
            "SecretArn": arn::secret(&format!("rds!{}", database.resource_id().to_lowercase()), "simsec"),
            "SecretStatus": "active",
            "KmsKeyId": fields::key(&cloud.account, input, "MasterUserSecretKmsKeyId", "secretsmanager")?,
        });
        database.fields_mut().insert(SECRET.to_owned(), secret);
        *database.password_mut() = None;
    }
    Ok(password.is_some() || managed != was_managed)
}

/// If `next` has a secret that `live` lacks, marks it as `creating`. Returns the field to store once it is active.
pub(super) fn hold_back_new_secret(live: &Fields, next: &mut Fields) -> Option<(String, Value)> {
    let secret = next.get_mut(SECRET).filter(|_| !live.contains_key(SECRET))?;
    let active = secret.clone();
    secret["SecretStatus"] = "creating".into();
    Some((SECRET.to_owned(), active))
}

fn check(password: &str, engine: Engine) -> Result<(), ApiError> {
    let longest = engine.facts().longest_password;
    let is_allowed = |letter: char| letter.is_ascii_graphic() && !"/\"@'".contains(letter);
    if !(8..=longest).contains(&password.len()) || !password.chars().all(is_allowed) {
        return Err(bad_value(format!(
            "The parameter MasterUserPassword is not a valid password. It must be 8 to {longest} printable ASCII \
             characters besides '/', '@', quotes and ' '."
        )));
    }
    Ok(())
}
