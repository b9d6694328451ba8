//! Whether people wrote a template or a resource, so that its text can be edited.

use holdfast_template::{Node, Resource, Template};

/// The CDK leaves three marks in a template. An app can switch each off, so any one of them is enough.
pub(crate) fn is_synthesised(template: &Template) -> bool {
    let is_marked = |resource: Resource<'_>| {
        resource.type_name() == "AWS::CDK::Metadata"
            || resource.metadata().is_some_and(|metadata| metadata.get("aws:cdk:path").is_some())
    };
    let reads_bootstrap_version = template.parameter("BootstrapVersion").is_some_and(|parameter| parameter.is_ssm());
    reads_bootstrap_version || template.resources().any(is_marked)
}

/// What keeps a resource's text from being edited, as a clause that lacks its object: "a macro supplies part of".
pub(crate) fn maker(template: &Template, resource: Resource<'_>) -> Option<&'static str> {
    let Some(node) = written(template, resource.logical_id()) else { return Some("a loop or an included file makes") };
    [Some(node), node.get("Properties")].into_iter().flatten().any(computes_keys).then_some("a macro supplies part of")
}

/// A resource's declaration, if it stands in the template's own text.
pub(crate) fn written<'t>(template: &'t Template, logical_id: &str) -> Option<&'t Node> {
    template.written().get("Resources")?.get(logical_id)
}

pub(crate) fn computes_keys(node: &Node) -> bool {
    node.entries().any(|entry| entry.key().starts_with("Fn::") || entry.key() == "Ref")
}
