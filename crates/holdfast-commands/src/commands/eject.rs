//! Moves Holdfast's databases to AWS's own types, in three operations.
//!
//! The first template has Holdfast retain each database. The second adds the native resources, which CloudFormation
//! imports. The third removes Holdfast's resources and points everything at the native ones. An import may change
//! nothing else, which is why the three cannot be fewer.

mod account;
mod natives;
mod report;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use holdfast_core::ResourceType;
use holdfast_template::{Cause, Evaluator, Inputs, Node, Offline, Resource, Template, Value};

pub use self::account::Account;
use self::natives::{Builder, Natives};
pub use self::report::{Ejected, Ejection, Error, Import};
use crate::resources::authorship;
pub use crate::resources::note::Note;

/// The attributes that Holdfast's types have, and AWS's own have not.
const OWN_ATTRIBUTES: [&str; 5] = ["EngineVersion", "GreenEndpoint.Address", "GreenStatus", "Notes", "Operation"];

/// Writes the three templates for one template, without its nested stacks.
/// `account` supplies the names that the template does not declare.
pub fn eject(template: &Template, inputs: &Inputs, account: Option<&Account>) -> Result<Ejection, Error> {
    if authorship::is_synthesised(template) {
        return Err(Error::Cdk);
    }
    let source = Source { template, evaluator: Evaluator::new(template, inputs), account };
    let draft = template.draft();
    let names = template.resources().map(Resource::logical_id).chain(template.parameters().map(|it| it.name()));
    let conditions = template.conditions().map(|condition| condition.key());
    let mut taken: HashSet<_> = names.chain(conditions).map(str::to_owned).collect();

    let (mut all, mut kept) = (Vec::new(), Vec::new());
    for twin in template.resources() {
        let Ok(resource_type) = ResourceType::named(twin.type_name()) else { continue };
        match (Builder { source: &source, twin, resource_type, taken: &mut taken }).build(&draft) {
            Ok(natives) => all.push(natives),
            Err(reason) => kept.push(Note::new(twin.logical_id(), reason)),
        }
    }
    if all.is_empty() {
        return Err(Error::NothingToMove { kept });
    }
    let steps = steps::write(template, &all)?;
    let unread = template.unevaluated().iter().map(|part| {
        Note::new(&format!("line {}", part.span.line), format!("{part}: a database or a reference there is not moved"))
    });
    Ok(Ejection {
        problems: missing_attributes(&steps[2], &all),
        notes: all.iter().flat_map(|natives| natives.notes.clone()).chain(unread).collect(),
        imports: all.iter().flat_map(|natives| natives.imports.clone()).collect(),
        moved: all.into_iter().map(|natives| natives.ejected).collect(),
        steps,
        kept,
    })
}

/// The template that is being moved.
struct Source<'t> {
    template: &'t Template,
    evaluator: Evaluator<'t>,
    account: Option<&'t Account>,
}

impl Source<'_> {
    /// A value that cannot be evaluated is unknown, since the cause may be a parameter that only the real stack has.
    fn value(&self, node: Option<&Node>) -> Value {
        let Some(node) = node else { return Value::ABSENT };
        let value = match self.account {
            Some(account) => self.evaluator.evaluate_in(node, &account.stack),
            None => self.evaluator.evaluate_in(node, &Offline),
        };
        value.unwrap_or_else(|error| Value::unknown(Cause::Other(error.to_string())))
    }
}

fn missing_attributes(last: &Template, all: &[Natives]) -> Vec<Note> {
    let missing = last.references().into_iter().filter_map(|reference| {
        let Ejected { native, native_type, .. } = &all.iter().find(|it| it.ejected.native == reference.target)?.ejected;
        let attribute = reference.attribute.filter(|attribute| OWN_ATTRIBUTES.contains(attribute))?;
        let message = format!("{native_type} has no attribute {attribute}, which line {} reads.", reference.span.line);
        Some(Note::new(native, message))
    });
    missing.collect()
}
