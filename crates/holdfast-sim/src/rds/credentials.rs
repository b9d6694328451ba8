//! The master password, and the secret in which RDS can keep it.

use serde_json::{Value, json};

use super::errors::{bad_combination, bad_value};
use super::{Cluster, Engine, fields};
use crate::api::{ApiError, Input};
use crate::cloud::Cloud;
use crate::settings::arn;

pub(super) const SECRET: &str = "MasterUserSecret";

/// Applies a call's parameters about credentials. Tells whether it had any.
pub(super) fn update(cloud: &Cloud, cluster: &mut Cluster, input: Input<'_>) -> Result<bool, ApiError> {
    let was_managed = cluster.fields.contains_key(SECRET);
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
        check(password, cluster.version.engine)?;
        cluster.password = Some(password.to_owned());
        cluster.fields.remove(SECRET);
    } else if managed && !was_managed {
        let secret = json!({
            "SecretArn": arn("secretsmanager", format_args!("secret:rds!{}-simsec", cluster.resource_id.to_lowercase())),
            "SecretStatus": "active",
            "KmsKeyId": fields::key(&cloud.account, input, "MasterUserSecretKmsKeyId", "secretsmanager")?,
        });
        cluster.fields.insert(SECRET.to_owned(), secret);
        cluster.password = None;
    }
    Ok(password.is_some() || managed != was_managed)
}

/// Shows a secret that `next` has gained as `creating`, and gives the field as it will be.
pub(super) fn hold_back_new_secret(live: &Cluster, next: &mut Cluster) -> Option<(String, Value)> {
    let secret = next.fields.get_mut(SECRET).filter(|_| !live.fields.contains_key(SECRET))?;
    let active = secret.clone();
    secret["SecretStatus"] = "creating".into();
    Some((SECRET.to_owned(), active))
}

fn check(password: &str, engine: Engine) -> Result<(), ApiError> {
    let longest = if engine == Engine::MySql { 41 } else { 99 };
    let is_allowed = |letter: char| letter.is_ascii_graphic() && !"/\"@'".contains(letter);
    if !(8..=longest).contains(&password.len()) || !password.chars().all(is_allowed) {
        return Err(bad_value(format!(
            "The parameter MasterUserPassword is not a valid password. It must be 8 to {longest} printable ASCII \
             characters besides '/', '@', quotes and ' '."
        )));
    }
    Ok(())
}
