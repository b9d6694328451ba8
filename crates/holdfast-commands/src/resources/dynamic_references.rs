//! CloudFormation's dynamic references, `{{resolve:...}}`, whose values only a deployment knows.

const PLAIN_PARAMETER: &str = "{{resolve:ssm:";

/// Whether the text holds a dynamic reference to any service.
pub(crate) fn has_any(text: &str) -> bool {
    text.contains("{{resolve:")
}

/// Whether the text refers to a plain SSM parameter.
/// CloudFormation resolves these, and no other dynamic reference, before it calls a custom resource.
pub(crate) fn has_plain_parameter(text: &str) -> bool {
    text.contains(PLAIN_PARAMETER)
}

/// The plain SSM parameters that the text refers to, each with its version if it names one.
pub(crate) fn plain_parameters(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let references = text.split(PLAIN_PARAMETER).skip(1).filter_map(|rest| rest.split_once("}}"));
    references.map(|(it, _)| it.split_once(':').map_or((it, None), |(name, version)| (name, Some(version))))
}
