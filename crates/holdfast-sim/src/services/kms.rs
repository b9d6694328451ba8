//! KMS. Any well-formed key id or alias is assumed to exist, even if it was not created in the simulation.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::api::{Answer, ApiError, Input, arn};
use crate::cloud::{Account, Cloud, Handler, uuid};
use crate::settings::ACCOUNT_ID;

/// The aliases that were created and the keys that were deleted or disabled. Every other key exists and is enabled.
#[derive(Clone, Debug, Default)]
pub struct Kms {
    /// Key ARNs by alias.
    aliases: BTreeMap<String, String>,
    deleted: BTreeSet<String>,
    disabled: BTreeSet<String>,
}

impl Kms {
    /// The ARN of the key that an id, an alias or the ARN of either names.
    pub fn resolve(&self, name: &str) -> Option<String> {
        let resource = if arn::is_arn(name) { arn::resource(name)? } else { name };
        if resource.starts_with("alias/") {
            let seed = resource.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
            let outside = || arn::key(&uuid(&mut fastrand::Rng::with_seed(seed)));
            return Some(self.aliases.get(resource).cloned().unwrap_or_else(outside));
        }
        if resource.starts_with("key/") {
            return arn::is_arn(name).then(|| name.to_owned());
        }
        // Both forms of id, a UUID and `mrk-` with 32 digits, are this long.
        let is_id =
            name.len() == 36 && name.trim_start_matches("mrk-").chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        is_id.then(|| arn::key(name))
    }

    /// Whether the key can still decrypt.
    pub fn is_usable(&self, name: &str) -> bool {
        self.usable(name).is_some()
    }

    pub(crate) fn usable(&self, name: &str) -> Option<String> {
        self.resolve(name).filter(|arn| !self.deleted.contains(arn) && !self.disabled.contains(arn))
    }
}

pub(crate) fn handler(action: &str) -> Option<Handler> {
    Some(match action {
        "CreateAlias" | "UpdateAlias" => Handler::Write(point_alias),
        "CreateKey" => Handler::Write(|cloud, _| {
            let key = json!({ "KeyId": cloud.random_uuid() });
            describe(&cloud.account, Input(&key))
        }),
        "DeleteAlias" => Handler::Write(|cloud, input| {
            cloud.account.kms.aliases.remove(input.required("AliasName")?);
            Ok(json!({}))
        }),
        "DescribeKey" => Handler::Read(describe),
        "DisableKey" => Handler::Write(|cloud, input| {
            let key = find(&cloud.account, input.required("KeyId")?)?;
            cloud.account.kms.disabled.insert(key);
            Ok(json!({}))
        }),
        "EnableKey" => Handler::Write(|cloud, input| {
            let key = find(&cloud.account, input.required("KeyId")?)?;
            cloud.account.kms.disabled.remove(&key);
            Ok(json!({}))
        }),
        "ScheduleKeyDeletion" => Handler::Write(|cloud, input| {
            let key = find(&cloud.account, input.required("KeyId")?)?;
            cloud.account.kms.deleted.insert(key.clone());
            Ok(json!({ "KeyId": key, "KeyState": "PendingDeletion" }))
        }),
        _ => return None,
    })
}

fn find(account: &Account, name: &str) -> Result<String, ApiError> {
    account.kms.resolve(name).ok_or_else(|| ApiError::new("NotFoundException", format!("Invalid keyId '{name}'")))
}

fn describe(account: &Account, input: Input<'_>) -> Answer {
    let key = find(account, input.required("KeyId")?)?;
    let enabled = account.kms.is_usable(&key);
    let unusable = if account.kms.deleted.contains(&key) { "PendingDeletion" } else { "Disabled" };
    let state = if enabled { "Enabled" } else { unusable };
    let managed_by_aws = ["rds", "es", "secretsmanager"]
        .iter()
        .any(|service| account.kms.resolve(&format!("alias/aws/{service}")).as_ref() == Some(&key));
    Ok(json!({ "KeyMetadata": {
        "AWSAccountId": ACCOUNT_ID,
        "KeyId": arn::resource_id(&key),
        "Arn": key,
        "Enabled": enabled,
        "KeyState": state,
        "KeyManager": if managed_by_aws { "AWS" } else { "CUSTOMER" },
    }}))
}

fn point_alias(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let key = find(&cloud.account, input.required("TargetKeyId")?)?;
    cloud.account.kms.aliases.insert(input.required("AliasName")?.to_owned(), key);
    Ok(json!({}))
}
