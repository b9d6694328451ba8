//! What makes a resource Holdfast's: its type, its `ServiceToken`, and the policies that a custom resource may have.

use holdfast_core::ResourceType;
use holdfast_template::{Node, Resource};

use super::branches::sides_at;
use super::{Context, Diagnostic, ResourceClass, Rule};
use crate::conventions::export::EXPORT;

const TOKEN: &str = "ServiceToken";
/// The end of the function's ARN. Its name is fixed, since a resource's token can never change.
const FUNCTION: &str = ":function:holdfast";

pub(super) fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for resource in context.template.resources() {
        let found = match ResourceClass::of(resource.type_name()) {
            Some(class) if class.is_custom() => {
                [missing_token(resource), ineffective_on_delete(context, resource)].into_iter().flatten().collect()
            }
            _ => Vec::from_iter(wrong_type(context, resource)),
        };
        diagnostics.extend(found.into_iter().map(|diagnostic| diagnostic.about(resource)));
    }
    diagnostics
}

fn wrong_type(context: &Context<'_>, resource: Resource<'_>) -> Option<Diagnostic> {
    let is_holdfast = |token: &Node| {
        let value = context.value(token.get("Fn::ImportValue").or(Some(token)));
        let ending = value.as_ref().and_then(|value| value.parts().last()?.as_text());
        ending.is_some_and(|text| text == EXPORT || text.ends_with(FUNCTION))
    };
    sides_at(resource.properties(), TOKEN).into_iter().find(|token| is_holdfast(token))?;
    // A nested stack would pass the token on under `Parameters`.
    // As a property, the token means that the resource is meant to be Holdfast's.
    let refusal = ResourceType::named(resource.type_name()).err()?;
    let fix = match ResourceClass::of(resource.type_name()).and_then(ResourceClass::resource_type) {
        Some(twin) => {
            format!("Use {}, or remove {TOKEN}. `holdfast adopt` moves a database.", twin.name)
        }
        None => refusal.way_forward,
    };
    let message = format!("{}, but its {TOKEN} is Holdfast's", refusal.cause);
    Some(Diagnostic::error(Rule::Type, resource.node().get("Type")?.span(), message, fix))
}

fn missing_token(resource: Resource<'_>) -> Option<Diagnostic> {
    let may_be_added = |properties: &Node| properties.entries().any(|entry| entry.key().starts_with("Fn::"));
    let is_blank = |token: &Node| token.is_null() || token.as_text() == Some("");
    let is_missing = resource.property(TOKEN).is_none_or(is_blank) && !resource.properties().is_some_and(may_be_added);
    is_missing.then(|| {
        let message = format!("{TOKEN} is missing, so CloudFormation cannot reach Holdfast");
        Diagnostic::error(Rule::ServiceToken, resource.span(), message, format!("Add {TOKEN}: !ImportValue {EXPORT}."))
    })
}

/// Warns of an `OnDelete` that never applies, because CloudFormation sends no Delete for a resource that it retains.
fn ineffective_on_delete(context: &Context<'_>, resource: Resource<'_>) -> Option<Diagnostic> {
    let on_delete = resource.property("OnDelete")?;
    let is_retained = context.value(resource.deletion_policy())?.as_text() == Some("Retain");
    let asked = context.value(Some(on_delete)).filter(|value| !value.is_secret())?;
    let removes =
        ["Snapshot", "Delete"].iter().any(|it| asked.as_text().is_some_and(|text| it.eq_ignore_ascii_case(text)));
    (is_retained && removes).then(|| {
        let message = "OnDelete has no effect, since DeletionPolicy: Retain keeps the Delete from Holdfast";
        Diagnostic::warning(Rule::Policy, on_delete.span(), message, "Remove one of the two.")
    })
}
