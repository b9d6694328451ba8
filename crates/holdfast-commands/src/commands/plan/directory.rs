//! Finds the resource that a property's value stands for, whether it is a `Ref`, a literal name or a made one.

use std::collections::{HashMap, HashSet};

use holdfast_template::{Evaluator, Resource, Value};

use super::changes::{NEW, resource_in};
use super::crossing::qualified;
use super::declaration::Declaration;
use super::edit::Edit;
use super::references::{After, Before};
use crate::resources::class::{CLUSTER_PROPERTY, INSTANCE_TYPE, ResourceClass, SOURCE_PROPERTY};
use crate::resources::native::NativeType;
use crate::resources::stores::{self, ATTACHMENT_TARGET, ATTACHMENT_TYPE, Service};

/// The types that point at a database, each with the property that does.
const LINKS: [(&str, &str); 3] =
    [(INSTANCE_TYPE, CLUSTER_PROPERTY), (INSTANCE_TYPE, SOURCE_PROPERTY), (ATTACHMENT_TYPE, ATTACHMENT_TARGET)];

type ByName<'t> = HashMap<String, Vec<Resource<'t>>>;

/// The resources that have rules, by the [`spelling`] of each name that they answer to.
#[derive(Default)]
pub(super) struct Directory<'t> {
    old: ByName<'t>,
    new: ByName<'t>,
    /// The names in `old` that mean something else in another stack, since they are plain logical ids.
    local: HashSet<String>,
    /// The old template's members, replicas and attachments, by their link and the database that it names.
    linked: HashMap<(&'static str, String), Vec<Resource<'t>>>,
}

impl<'t> Directory<'t> {
    pub(super) fn of(edit: &Edit<'t>) -> Self {
        let mut local = HashSet::new();
        let mut index = |side: &'t Evaluator<'t>| {
            let mut by_name = ByName::new();
            for resource in side.template().resources().filter(|it| is_followed(it.type_name())) {
                let declared = name_property(resource.type_name())
                    .and_then(|property| side.evaluate_in(resource.property(property)?, &Before(edit)).ok());
                let mut names: Vec<_> = declared.iter().map(spelling).collect();
                let id = edit.value_before(resource.logical_id(), None);
                let [plain, shared] = [spelling(&id), spelling(&qualified(&edit.place.path, id))];
                local.extend((plain != shared).then(|| plain.clone()));
                names.extend([plain, shared]);
                names.dedup();
                for name in names.into_iter().filter(|name| !name.is_empty()) {
                    by_name.entry(name.to_lowercase()).or_default().push(resource);
                }
            }
            by_name
        };
        let (old, new) = (index(edit.old), index(edit.new));
        let mut directory = Self { old, new, local, linked: HashMap::new() };
        for resource in edit.old.template().resources() {
            for (_, link) in LINKS.into_iter().filter(|(type_name, _)| *type_name == resource.type_name()) {
                let Some(node) = resource.property(link) else { continue };
                let target = edit.old.evaluate_in(node, &Before(edit)).unwrap_or(Value::ABSENT);
                for name in target.alternatives().into_iter().map(|side| spelling(side).to_lowercase()) {
                    directory.linked.entry((link, name)).or_default().push(resource);
                }
            }
        }
        directory
    }

    /// The resources of the old template that answer to this name.
    pub(super) fn in_old(&self, name: &str) -> impl Iterator<Item = Resource<'t>> + use<'_, 't> {
        self.old.get(&name.to_lowercase()).into_iter().flatten().copied()
    }

    /// The names by which other stacks can refer to the old template's resources, in lower case.
    pub(super) fn shared_names(&self) -> impl Iterator<Item = &str> {
        self.old.keys().filter(|name| !self.local.contains(*name)).map(String::as_str)
    }

    /// The resources of the new template that answer to this name.
    pub(super) fn in_new(&self, name: &str) -> impl Iterator<Item = Resource<'t>> + use<'_, 't> {
        self.new.get(&name.to_lowercase()).into_iter().flatten().copied()
    }
}

impl<'t> Edit<'t> {
    /// The resources of the old template whose property `link`, one of [`LINKS`], names this database.
    pub(super) fn linked_to(
        &self,
        database: &str,
        link: &'static str,
    ) -> impl Iterator<Item = Resource<'t>> + use<'_, 't> {
        let name = spelling(&self.value_before(database, None)).to_lowercase();
        self.directory.linked.get(&(link, name)).into_iter().flatten().copied()
    }

    /// The new declaration of the resource of this type that a value of the new template names.
    pub(super) fn named_after(&self, value: &Value, type_name: &str) -> Option<Declaration<'t>> {
        let created = resource_in(value).and_then(|id| self.new.template().resource(id.strip_prefix(NEW)?));
        let mut named = created.into_iter().chain(self.directory.in_new(&spelling(value)));
        Some(Declaration::new(self.new, named.find(|it| it.type_name() == type_name)?, &After(self)))
    }
}

/// A text in which each unknown part is a word of its own, so that `${AWS::StackName}-db` can be parsed and looked up.
/// It may hold a secret, and is never shown.
pub(super) fn spelling(value: &Value) -> String {
    let spell = |part: &Value| match part.as_unknown() {
        Some(unknown) => format!("<{}>", hex::encode(unknown.digest())),
        None => part.as_text().unwrap_or_default().to_owned(),
    };
    value.parts().iter().map(spell).collect()
}

fn is_followed(type_name: &str) -> bool {
    NativeType::named(type_name).is_some() || ResourceClass::of(type_name).is_some() || Service::of(type_name).is_some()
}

fn name_property(type_name: &str) -> Option<&'static str> {
    match ResourceClass::of(type_name) {
        Some(ResourceClass::Holdfast(resource_type)) => Some(resource_type.name_property()),
        _ if Service::of(type_name).is_some() => Some(stores::NAME),
        _ => NativeType::named(type_name)?.name_property,
    }
}
