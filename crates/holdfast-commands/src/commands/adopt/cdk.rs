//! Tells the CDK's output from a template that people edit.

use holdfast_template::{Resource, Template};

/// Each of the CDK's three marks can be switched off, so any one counts.
pub(super) fn is_synthesised(template: &Template) -> bool {
    let is_marked = |resource: Resource<'_>| {
        resource.type_name() == "AWS::CDK::Metadata"
            || resource.metadata().is_some_and(|metadata| metadata.get("aws:cdk:path").is_some())
    };
    let reads_bootstrap_version = template.parameter("BootstrapVersion").is_some_and(|parameter| parameter.is_ssm());
    reads_bootstrap_version || template.resources().any(is_marked)
}
