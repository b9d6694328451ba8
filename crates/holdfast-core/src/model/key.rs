//! The ways to name a KMS key: its id, an alias, or the ARN of either.

use super::Arn;

/// The types of AWS's own that make a key.
pub const TYPES: [&str; 2] = ["AWS::KMS::Key", "AWS::KMS::ReplicaKey"];

/// Only KMS can tell which key an alias stands for.
pub fn is_alias(key: &str) -> bool {
    without_account(key).starts_with("alias/")
}

/// No template can delete such a key.
pub fn is_managed_by_aws(key: &str) -> bool {
    without_account(key).starts_with("alias/aws/")
}

/// The id in a key's ARN. Anything else is returned as it is.
pub fn id_in(key: &str) -> &str {
    Arn::parse(key).filter(|arn| arn.resource_type() == "key").map_or(key, Arn::name)
}

fn without_account(key: &str) -> &str {
    Arn::parse(key).map_or(key, |arn| arn.resource)
}
