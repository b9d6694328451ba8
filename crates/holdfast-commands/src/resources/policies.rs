//! The values of `DeletionPolicy` and `UpdateReplacePolicy`.

/// Whether CloudFormation leaves a deployed resource running under this policy.
pub(crate) fn retains(policy: &str) -> bool {
    matches!(policy, "Retain" | "RetainExceptOnCreate")
}
