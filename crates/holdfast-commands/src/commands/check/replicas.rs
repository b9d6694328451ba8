//! Native replicas of Holdfast's instances. Holdfast does not upgrade them, and RDS lets no source get ahead.

use holdfast_template::{Node, Resource};

use super::branches::sides_at;
use super::policies::holds_data;
use super::{Context, Diagnostic, ResourceClass, Rule};
use crate::resources::class::SOURCE_PROPERTY;

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let dependents = context.resources().filter(|&(resource, class)| !holds_data(resource, class));
    dependents.filter_map(|(replica, _)| of_a_managed_source(context, replica)).collect()
}

fn of_a_managed_source(context: &Context<'_>, replica: Resource<'_>) -> Option<Diagnostic> {
    let references = sides_at(replica.properties(), SOURCE_PROPERTY).into_iter().flat_map(Node::references);
    let mut sources = references.filter_map(|reference| context.template.resource(reference.target));
    let source = sources.find(|it| matches!(ResourceClass::of(it.type_name()), Some(ResourceClass::Holdfast(_))))?;
    let (source, span) = (source.logical_id(), replica.property(SOURCE_PROPERTY)?.span());
    let message = format!("Holdfast does not manage this replica of {source}, so it blocks greens and most upgrades");
    let fix = format!("Declare it in the Replicas of {source}.");
    Some(Diagnostic::warning(Rule::NativeReplica, span, message, fix).about(replica))
}
