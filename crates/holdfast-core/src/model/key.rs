//! The ways to name a KMS key: its id, an alias, or the ARN of either.

use super::Arn;

/// Only KMS can tell which key an alias stands for.
pub(crate) fn is_alias(key: &str) -> bool {
    without_account(key).starts_with("alias/")
}

/// No template can delete such a key.
pub(crate) fn is_managed_by_aws(key: &str) -> bool {
    without_account(key).starts_with("alias/aws/")
}

/// The id in a key's ARN. Anything else is returned as it is.
pub(crate) fn id_in(key: &str) -> &str {
    Arn::parse(key).filter(|arn| arn.resource_type() == "key").map_or(key, Arn::name)
}

fn without_account(key: &str) -> &str {
    Arn::parse(key).map_or(key, |arn| arn.resource)
}
