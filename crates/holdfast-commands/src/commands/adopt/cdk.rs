//! Tells the CDK's output from a template that people edit.

use holdfast_template::{Resource, Template};

/// The CDK leaves three marks in a template. An app can switch each off, so any one of them is enough.
pub(super) fn is_synthesised(template: &Template) -> bool {
    let is_marked = |resource: Resource<'_>| {
        resource.type_name() == "AWS::CDK::Metadata"
            || resource.metadata().is_some_and(|metadata| metadata.get("aws:cdk:path").is_some())
    };
    let reads_bootstrap_version = template.parameter("BootstrapVersion").is_some_and(|parameter| parameter.is_ssm());
    reads_bootstrap_version || template.resources().any(is_marked)
}
