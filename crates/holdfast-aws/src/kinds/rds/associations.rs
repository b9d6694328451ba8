//! What a cluster or an instance is attached to: roles, a directory, a secret and security groups.

use aws_sdk_rds::types::{
    DomainMembership, MasterUserSecret, PendingCloudwatchLogsExports, VpcSecurityGroupMembership,
};
use holdfast_core::property::{Settings, Value};

/// Adds them under the names of their properties. A role is its ARN, its feature and its status.
pub(crate) fn with_all<'a>(
    settings: Settings,
    roles: impl Iterator<Item = (Option<&'a str>, Option<&'a str>, Option<&'a str>)> + Clone,
    directories: &[DomainMembership],
    secret: Option<&MasterUserSecret>,
) -> Settings {
    let attached =
        roles.clone().map(|(arn, feature, _)| Settings::new().with("RoleArn", arn).with("FeatureName", feature));
    let invalid = roles.filter(|(_, _, status)| *status == Some("INVALID")).filter_map(|(arn, _, _)| arn);
    let directory = directories.iter().find(|it| is_in_effect(it.status()));
    settings
        .with("AssociatedRoles", Some(attached.collect::<Value>()))
        .with("Domain", directory.and_then(|it| it.domain()))
        .with("DomainIAMRoleName", directory.and_then(|it| it.iam_role_name()))
        .with("ManageMasterUserPassword", Some(secret.is_some()))
        .with("MasterUserSecret", secret.map(|secret| Settings::new().with("KmsKeyId", secret.kms_key_id())))
        // No property declares these, but the planner checks changes against them.
        .with("InvalidRoles", Some(invalid.collect::<Value>()))
}

/// For the status of a membership, which RDS keeps showing while it ends, and after it has failed.
pub(crate) fn is_in_effect(status: Option<&str>) -> bool {
    status.is_none_or(|status| !status.contains("remov") && status != "failed")
}

pub(crate) fn security_groups(groups: &[VpcSecurityGroupMembership]) -> Value {
    groups
        .iter()
        .filter(|group| is_in_effect(group.status()))
        .filter_map(|group| group.vpc_security_group_id())
        .collect()
}

/// Whether one of these is still being attached or detached.
pub(crate) fn are_settling(
    logs: Option<&PendingCloudwatchLogsExports>,
    groups: &[VpcSecurityGroupMembership],
    directories: &[DomainMembership],
) -> bool {
    logs.is_some_and(|logs| !logs.log_types_to_enable().is_empty() || !logs.log_types_to_disable().is_empty())
        || groups.iter().any(|group| group.status() == Some("adding"))
        || directories.iter().any(|it| matches!(it.status(), Some("pending-join" | "joining" | "enabling-kerberos")))
}
