//! Versions whose standard support is over, or nearly so.

use holdfast_core::domain::live_version;
use holdfast_template::Resource;
use jiff::ToSpan;

use super::{Context, Diagnostic, ResourceClass, Rule};
use crate::resources::class::CLUSTER_PROPERTY;
use crate::resources::support::{Pricing, Support, TABLE_DATE};

/// Time enough to rehearse a major upgrade and to schedule it. It counts from the table's date and not from today, so
/// that a template's findings change only when the template or Holdfast does.
const NOTICE_MONTHS: i32 = 6;

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let deployed = context.resources().filter(|(resource, _)| context.exists(*resource) != Some(false));
    deployed.filter_map(|(resource, class)| ending(context, resource, class)).collect()
}

fn ending(context: &Context<'_>, resource: Resource<'_>, class: ResourceClass) -> Option<Diagnostic> {
    let text_of = |property| {
        let value = context.value(resource.property(property)).filter(|value| !value.is_secret())?;
        value.as_text().map(str::to_owned)
    };
    // A member follows its cluster, which gets the warning.
    if matches!(class, ResourceClass::Instance) && resource.property(CLUSTER_PROPERTY).is_some() {
        return None;
    }
    let property = class.resource_type()?.version_property();
    let version = text_of(property)?;
    let (name, support) = if class.is_domain() {
        let version = live_version(&version);
        (version.to_string(), Support::listed("", version.as_str())?)
    } else {
        let engine = text_of("Engine")?;
        (format!("{engine} {version}"), Support::listed(&engine, &version)?)
    };
    let end = support.standard.filter(|end| *end <= TABLE_DATE + NOTICE_MONTHS.months())?;
    let is_declined = text_of("EngineLifecycleSupport").is_some_and(|it| it.ends_with("-disabled"));
    let is_extended = support.pricing != Pricing::NoExtension && !is_declined;
    let consequence = if is_extended { "charges extra for it" } else { "upgrades it unasked" };
    let message = format!("{name} has standard support only until {end}; after that day AWS {consequence}");
    let fix = "Upgrade it. `holdfast fleet` gives the route, and what waiting costs.";
    Some(Diagnostic::warning(Rule::EndOfSupport, resource.property(property)?.span(), message, fix).about(resource))
}
