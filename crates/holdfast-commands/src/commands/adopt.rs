//! Moves native databases to Holdfast's types, in two deployments.
//!
//! The first template retains each native database and adds a twin that adopts it. The second removes the native
//! resources and points everything at the twins. Both are edits of the user's own text.

mod application;
mod eligibility;
mod links;
mod members;
mod names;
mod placement;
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

pub use application::{Move, Rewritten, adopt_application};
pub use report::{Adoption, Error, Kept, Moved, NameParameter};

use self::members::Membership;
use self::names::Names;
use self::twin::Twin;
use crate::application::{Reason, Unread};
use crate::resources::authorship;
pub use crate::resources::note::Note;

/// Writes the two templates for one template, without its nested stacks.
/// `stack` lists the deployed resources, to look up names that the template does not declare.
pub fn adopt(template: &Template, inputs: &Inputs, stack: Option<&[Listed]>) -> Result<Adoption, Error> {
    if authorship::is_synthesised(template) {
        return Err(Error::Cdk);
    }
    let source = Source::new(template, inputs);
    let (mut adoption, twins) = source.rewrite(&mut Names::new(&source, stack))?;
    if twins.is_empty() {
        return Err(Error::NothingToMove { kept: adoption.kept });
    }
    let unread = template.unevaluated().iter().map(|part| Unread { part: part.clone(), reason: Reason::Opaque });
    adoption.notes.extend(unread.map(|unread| Note::of_unread(&unread)));
    adoption.problems = validation::problems(&adoption.steps, inputs, &twins);
    Ok(adoption)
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
    /// Why no database of this stack can move.
    obstacle: Option<String>,
}

impl<'t> Source<'t> {
    fn new(template: &'t Template, inputs: &Inputs) -> Self {
        Self { template, evaluator: Evaluator::new(template, inputs), obstacle: None }
    }

    /// The two templates, not yet validated. If nothing can move, they are copies of this one.
    fn rewrite(&self, names: &mut Names<'_>) -> Result<(Adoption, Vec<Twin>), Error> {
        let membership = Membership::new(self);
        let (movable, mut kept) = eligibility::partition(self, &membership);
        let draft = self.template.draft();
        let twins = movable.into_iter().map(|database| Twin::new(self, &draft, database, &membership, names));
        let twins = twins.collect::<Result<Vec<_>, _>>()?;
        let parameters = names.take_parameters();
        kept.extend(twins.iter().flat_map(|twin| twin.kept_members.iter().cloned()));
        let adoption = Adoption {
            steps: steps::write(self.template, draft, &twins, &parameters)?,
            moved: twins.iter().map(|twin| twin.moved.clone()).collect(),
            notes: twins.iter().flat_map(|twin| twin.notes.iter().cloned()).collect(),
            problems: Vec::new(),
            kept,
            parameters,
        };
        Ok((adoption, twins))
    }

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
