//! Dynamic references to secrets and parameters that the same deployment changes.

use holdfast_template::{Evaluator, Resource};

use super::changes::has_dynamic_reference;
use super::declaration::Declaration;
use super::uncertainty::Uncertainty;
use crate::resources::native::NativeType;

/// The types that a dynamic reference can read, with each property that gives what it reads.
const STORES: [(&str, &str); 3] = [
    ("AWS::SSM::Parameter", "Value"),
    ("AWS::SecretsManager::Secret", "GenerateSecretString"),
    ("AWS::SecretsManager::Secret", "SecretString"),
];

/// The secrets and SSM parameters whose content changes: each logical id, with the `Name` if that is known.
pub(super) struct ChangedStores<'t>(Vec<(&'t str, Option<String>)>);

impl<'t> ChangedStores<'t> {
    pub(super) fn new(old: &Evaluator<'_>, new: &Evaluator<'t>) -> Self {
        let value =
            |side: &Evaluator<'_>, id, property| side.evaluate(side.template().resource(id)?.property(property)?).ok();
        let changes = |store: &Resource<'t>| {
            let (id, mut contents) = (store.logical_id(), STORES.iter().filter(|(name, _)| *name == store.type_name()));
            contents.any(|(_, property)| value(old, id, property) != value(new, id, property))
        };
        let name = |id| Some(value(new, id, "Name")?.as_text()?.to_owned());
        Self(new.template().resources().filter(changes).map(|it| (it.logical_id(), name(it.logical_id()))).collect())
    }

    /// Finds create-only properties that read a changed store.
    /// Their text stays the same, but CloudFormation sees a new value and may replace the resource.
    pub(super) fn uncertainties(&self, native: &NativeType, after: &Declaration<'_>) -> Vec<Uncertainty> {
        let looked_up =
            native.triggers().filter(|(path, _)| !self.0.is_empty() && has_dynamic_reference(after.at(path)));
        let uncertainties = looked_up.filter_map(|(path, _)| {
            let (text, references) = (after.at(path).to_string(), after.resource.property(path)?.references());
            let (store, _) = self.0.iter().find(|(id, name)| {
                references.iter().any(|it| it.target == *id) || name.as_ref().is_some_and(|name| text.contains(name))
            })?;
            Some(Uncertainty::new(
                format!("{path} is read from {store}, which changes, and another value may replace it"),
                [],
            ))
        });
        uncertainties.collect()
    }
}
