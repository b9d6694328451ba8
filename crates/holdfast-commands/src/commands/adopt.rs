//! Moves native databases to Holdfast's types, in two deployments.
//!
//! The first template retains each native database and adds a twin that adopts it. The second removes the native
//! resources and points everything at the twins. Both are edits of the user's own text.

mod cdk;
mod eligibility;
mod members;
mod names;
mod properties;
mod report;
mod steps;
#[cfg(test)]
mod tests;
mod twin;
mod validation;

use holdfast_core::ResourceType;
use holdfast_core::stack::Listed;
use holdfast_template::{Cause, Evaluator, Inputs, Resource, Template, Value};

pub use report::{Adoption, Error, Kept, Moved, NameParameter, Note};

use self::members::Membership;
use self::names::Names;
use self::twin::Twin;

/// Writes the two templates. `stack` lists the deployed resources, to look up names that the template does not declare.
pub fn adopt(template: &Template, inputs: &Inputs, stack: Option<&[Listed]>) -> Result<Adoption, Error> {
    if cdk::is_synthesised(template) {
        return Err(Error::Cdk);
    }
    let source = Source { template, evaluator: Evaluator::new(template, inputs) };
    let membership = Membership::new(&source);
    let (movable, mut kept) = eligibility::partition(&source, &membership);
    if movable.is_empty() {
        return Err(Error::NothingToMove { kept });
    }

    let draft = template.draft();
    let mut names = Names::new(&source, stack);
    let twins = movable.into_iter().map(|database| Twin::new(&source, &draft, database, &membership, &mut names));
    let twins = twins.collect::<Result<Vec<_>, _>>()?;
    let parameters = names.into_parameters();
    let steps = steps::write(template, draft, &twins, &parameters)?;

    kept.extend(twins.iter().flat_map(|twin| twin.kept_members.iter().cloned()));
    let unevaluated = template.unevaluated().iter().map(Note::of_unevaluated);
    Ok(Adoption {
        notes: twins.iter().flat_map(|twin| twin.notes.iter().cloned()).chain(unevaluated).collect(),
        problems: validation::problems(&steps, inputs, &twins),
        moved: twins.into_iter().map(|twin| twin.moved).collect(),
        kept,
        parameters,
        steps,
    })
}

/// A native database, and the type that takes it over.
#[derive(Clone, Copy)]
struct Movable<'t> {
    native: Resource<'t>,
    resource_type: &'static ResourceType,
}

/// The template that is being moved.
struct Source<'t> {
    template: &'t Template,
    evaluator: Evaluator<'t>,
}

impl Source<'_> {
    /// A property's value.
    /// If it cannot be evaluated it is unknown, since the cause may be a parameter that only the real stack has.
    fn value(&self, resource: Resource<'_>, property: &str) -> Value {
        let Some(node) = resource.property(property) else { return Value::ABSENT };
        self.evaluator.evaluate(node).unwrap_or_else(|error| Value::unknown(Cause::Other(error.to_string())))
    }
}

/// Templates pass an empty parameter to mean "none".
fn is_blank(value: &Value) -> bool {
    value.is_absent() || value.as_text() == Some("")
}
