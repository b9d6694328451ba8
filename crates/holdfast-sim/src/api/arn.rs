//! Builds and splits ARNs, which have the form `arn:aws:service:region:account:resource`.

use std::fmt::Display;

use crate::settings::{ACCOUNT_ID, REGION};

/// The function's ARN, which `!ImportValue HoldfastServiceToken` gives.
pub const SERVICE_TOKEN: &str = "arn:aws:lambda:us-east-1:123456789012:function:holdfast";

/// The provider's state machine.
pub const STATE_MACHINE_ARN: &str = "arn:aws:states:us-east-1:123456789012:stateMachine:holdfast";

/// The ARN of a resource in the simulated Region and account.
pub(crate) fn local(service: &str, resource: impl Display) -> String {
    in_account(ACCOUNT_ID, service, resource)
}

pub(crate) fn in_account(account: &str, service: &str, resource: impl Display) -> String {
    format!("arn:aws:{service}:{REGION}:{account}:{resource}")
}

/// The ARN of a resource of IAM or STS, which has no Region.
pub(crate) fn global(account: &str, service: &str, resource: impl Display) -> String {
    format!("arn:aws:{service}::{account}:{resource}")
}

pub(crate) fn domain(name: &str) -> String {
    local("es", format_args!("domain/{name}"))
}

/// The ARN of an execution of the provider's state machine.
pub(crate) fn execution(name: &str) -> String {
    local("states", format_args!("execution:holdfast:{name}"))
}

pub(crate) fn key(id: &str) -> String {
    local("kms", format_args!("key/{id}"))
}

pub(crate) fn parameter(name: &str) -> String {
    local("ssm", format_args!("parameter/{}", name.trim_start_matches('/')))
}

pub(crate) fn rds(resource_type: &str, name: &str) -> String {
    local("rds", format_args!("{resource_type}:{name}"))
}

pub(crate) fn role(name: impl Display) -> String {
    global(ACCOUNT_ID, "iam", format_args!("role/{name}"))
}

pub(crate) fn secret(name: &str, suffix: &str) -> String {
    local("secretsmanager", format_args!("secret:{name}-{suffix}"))
}

pub(crate) fn stack(name: &str, unique_id: &str) -> String {
    local("cloudformation", format_args!("stack/{name}/{unique_id}"))
}

/// Tells an ARN from a name or an id. It does not check the rest of the form.
pub(crate) fn is_arn(text: &str) -> bool {
    text.starts_with("arn:")
}

/// All that follows the account, such as `cluster:shop` or `key/1234`.
pub(crate) fn resource(arn: &str) -> Option<&str> {
    arn.splitn(6, ':').nth(5)
}

/// The `cluster` of `…:cluster:shop`.
pub(crate) fn resource_type(arn: &str) -> Option<&str> {
    resource(arn)?.split(':').next()
}

/// What follows the last slash: the id of a key, the name of a domain, or the unique id of a stack.
pub(crate) fn resource_id(arn: &str) -> Option<&str> {
    arn.rsplit_once('/').map(|(_, id)| id)
}

/// What follows the last colon or slash. A plain name is returned whole.
pub(crate) fn last_part(text: &str) -> &str {
    text.rsplit([':', '/']).next().unwrap_or_default()
}

/// Splits text that starts with a secret's ARN or name into that, and the colon-separated fields after it.
pub(crate) fn split_after_secret(text: &str) -> (&str, &str) {
    let colons_within = if is_arn(text) { 6 } else { 0 };
    text.match_indices(':').nth(colons_within).map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]))
}

/// The name in a secret's ARN, with its suffix. A plain name is returned whole.
pub(crate) fn secret_name(id: &str) -> &str {
    id.rsplit(':').next().unwrap_or_default()
}
