//! CloudFormation's dynamic references, `{{resolve:...}}`, whose values only a deployment knows.

/// Whether the text holds a dynamic reference to any service.
pub(crate) fn has_any(text: &str) -> bool {
    text.contains("{{resolve:")
}

/// Whether the text refers to a plain SSM parameter.
/// CloudFormation resolves these, and no other dynamic reference, before it calls a custom resource.
pub(crate) fn has_plain_parameter(text: &str) -> bool {
    text.contains("{{resolve:ssm:")
}
