//! The native resources that take the place of one of Holdfast's. They start as copies of its text.

mod domain;
mod members;

use std::collections::{BTreeMap, HashSet};

use holdfast_core::{KindId, ResourceType, Spec};
use holdfast_template::{Child, Draft, Node, Resource, Value};

use super::account::Live;
use super::{Ejected, Import, Note, Source};
use crate::conventions::twins::native_id;
use crate::resources::authorship;
use crate::resources::secure_parameters::{self, NATIVE, OWN};
use crate::resources::spec::spec_of;

/// The properties that no native type has.
pub(super) const OWN_PROPERTIES: [&str; 10] = [
    "AcceptedWarnings",
    "Adopt",
    "Interruptions",
    "OnDelete",
    "RebootToken",
    "RepairToken",
    "ServiceTimeout",
    "ServiceToken",
    "Switchover",
    "UpgradeStrategy",
];
/// Of the native types, only an instance has it.
const CONSENT: &str = "AllowMajorVersionUpgrade";
const WAY_TO_TELL: &str = "--stack or --parameter would tell";

pub(super) struct Natives {
    /// The entries for `Resources`: the database, and then its members.
    pub entries: Vec<Child>,
    /// New entries for `Conditions`.
    pub conditions: Vec<Child>,
    pub imports: Vec<Import>,
    pub ejected: Ejected,
    pub notes: Vec<Note>,
}

pub(super) struct Builder<'a, 't> {
    pub source: &'a Source<'t>,
    pub twin: Resource<'t>,
    pub resource_type: &'static ResourceType,
    /// The names in use in the template.
    pub taken: &'a mut HashSet<String>,
}

impl<'t> Builder<'_, 't> {
    /// The natives, or else why the database must stay, as a clause.
    pub(super) fn build(mut self, template: &Draft) -> Result<Natives, String> {
        let (logical_id, resource_type) = (self.twin.logical_id(), self.resource_type);
        self.obstacle().map_or(Ok(()), Err)?;
        let name = self.holds(self.twin.condition())?.then(|| self.name()).transpose()?;
        let native = self.reserve(native_id(logical_id).map_or_else(|| format!("{logical_id}Native"), str::to_owned));
        let native_type = if resource_type.kind == KindId::Domain { domain::TYPE } else { resource_type.native };
        let spec = spec_of(resource_type, &self.source.value(self.twin.properties()));

        let entry = template.get("Resources").and_then(|resources| resources.child(logical_id));
        let mut entry = entry.cloned().ok_or("it has no text of its own")?;
        entry.rename(&native);
        retype(entry.value_mut(), native_type);
        if resource_type.kind == KindId::Domain {
            domain::respell(entry.value_mut(), resource_type, &spec)?;
        }
        let properties = entry.value_mut().get_or_insert("Properties");
        secure_parameters::respell(properties, [OWN, NATIVE]);
        let is_own =
            |key: &str| OWN_PROPERTIES.contains(&key) || key == CONSENT && resource_type.kind != KindId::Instance;
        let mut dropped = properties.take_where(|property| is_own(property.key()));
        let name_property = resource_type.name_property();
        self.declare_name(properties, (name_property, self.twin.property(name_property)), name.as_deref());

        let imports = name.iter().map(|name| import(&native, native_type, name_property, name)).collect();
        let (logical_id, type_name) = (logical_id.into(), resource_type.name);
        let ejected = Ejected { logical_id, type_name, native, native_type, members: BTreeMap::new() };
        let notes = self.notes(&spec);
        let mut natives = Natives { entries: Vec::new(), conditions: Vec::new(), imports, ejected, notes };
        dropped.extend(self.take_members(properties, name.as_deref(), &mut natives)?);
        entry.annotate(dropped.iter().flat_map(Child::comments));
        natives.entries.insert(0, entry);
        Ok(natives)
    }

    fn live(&self) -> Option<&'t Live> {
        self.source.account?.databases.get(self.twin.logical_id())
    }

    fn obstacle(&self) -> Option<String> {
        if let Some(maker) = authorship::maker(self.source.template, self.twin) {
            return Some(format!("{maker} it"));
        }
        if self.source.value(self.twin.property("Adopt")).as_bool() == Some(true) {
            return Some("it still has Adopt; finish or undo the adoption first".into());
        }
        let holds_green = self.live().is_some_and(|live| live.holds_green);
        holds_green.then(|| "a green waits for its switchover; switch over or discard it first".into())
    }

    /// Whether a resource with this condition is deployed. Only such a resource is imported.
    fn holds(&self, condition: Option<&str>) -> Result<bool, String> {
        let Some(condition) = condition else { return Ok(true) };
        let truth = self.source.evaluator.condition(condition).ok().and_then(|truth| truth.known());
        truth.ok_or_else(|| format!("the condition {condition} is not known; {WAY_TO_TELL}"))
    }

    fn name(&self) -> Result<String, String> {
        if self.source.account.is_some() {
            return Ok(self.live().ok_or("the stack has no such database")?.name.clone());
        }
        let declared = self.source.value(self.twin.property(self.resource_type.name_property()));
        identifier(&declared).ok_or_else(|| format!("its name is not known; {WAY_TO_TELL}"))
    }

    /// Writes the name, unless the template declares it. If the import is skipped by mistake, CloudFormation then
    /// fails on the name, and makes no empty database.
    fn declare_name(&self, properties: &mut Draft, (key, declared): (&str, Option<&Node>), name: Option<&str>) {
        let Some(name) = name.filter(|_| is_blank(&self.source.value(declared))) else { return };
        match properties.get_mut(key) {
            Some(blank) => blank.replace(Draft::text(name)),
            None => properties.push_front(Child::entry(key, Draft::text(name))),
        }
    }

    /// Claims a name, with a number after it if it is in use.
    fn reserve(&mut self, wanted: String) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut names = [wanted.clone()].into_iter().chain(numbered);
        names.find(|name| !name.is_empty() && self.taken.insert(name.clone())).unwrap_or_default()
    }

    fn notes(&self, spec: &Spec) -> Vec<Note> {
        let message = match (self.live(), spec.version()) {
            (Some(live), Some(declared)) if !live.version.satisfies(declared) => {
                format!("it is on {}, not {declared}. Write that version into all three templates.", live.version)
            }
            (None, _) if spec.settings.text("Switchover") == Some("Hold") => {
                "the last deployment discards a green that waits. With --stack, eject looks for one.".into()
            }
            _ => return Vec::new(),
        };
        vec![Note::new(self.twin.logical_id(), message)]
    }
}

/// Gives a resource its native type. An import needs a `DeletionPolicy`, and `Retain` can lose nothing.
fn retype(resource: &mut Draft, type_name: &str) {
    resource.set_after("", "Type", Draft::text(type_name));
    resource.set_after("Type", "DeletionPolicy", Draft::text("Retain"));
    resource.set_after("DeletionPolicy", "UpdateReplacePolicy", Draft::text("Retain"));
}

fn import(logical_id: &str, resource_type: &'static str, name_property: &'static str, name: &str) -> Import {
    let resource_identifier = [(name_property, name.to_owned())].into();
    Import { logical_resource_id: logical_id.into(), resource_type, resource_identifier }
}

/// A declared name as AWS stores it, unless only a deployment can tell.
fn identifier(value: &Value) -> Option<String> {
    value.as_text().filter(|text| !text.is_empty() && !text.contains("{{")).map(str::to_ascii_lowercase)
}

fn is_blank(value: &Value) -> bool {
    value.is_absent() || value.as_text() == Some("")
}
