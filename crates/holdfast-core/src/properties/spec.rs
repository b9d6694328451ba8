//! Holdfast's resource types, and a resource's properties once they are read.

use serde_json::Value as Json;

use super::{
    Change, KindId, KindInfo, Property, Shape, Unknowns, declared_tags, find_repeated_tag, parse, tags_property,
};
use crate::model::{Attributes, Refusal, Settings, Tags, Value, Version};

pub const RELAY_TYPE: &str = "Custom::HoldfastRelay";

/// The key under which every kind keeps its name property.
pub const NAME: &str = "Name";
/// The key under which every kind keeps its version property.
pub(crate) const VERSION: &str = "EngineVersion";

/// One spelling of a kind of database.
#[derive(Debug)]
pub struct ResourceType {
    pub name: &'static str,
    /// The type of AWS's own whose property and attribute names this one takes.
    pub native: &'static str,
    pub kind: KindId,
    pub info: &'static KindInfo,
    pub properties: Vec<Property>,
    pub attributes: &'static [&'static str],
    /// The attributes of a spec under a name, when the database cannot be observed.
    pub unobserved_attributes: fn(&Spec, &str) -> Attributes,
    /// The rules that span several properties.
    pub(crate) validate: fn(&Settings) -> Vec<Refusal>,
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub resource_type: &'static ResourceType,
    /// The properties that could be read.
    pub settings: Settings,
    /// What is wrong with the others.
    pub problems: Vec<Refusal>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum OnDelete {
    Retain,
    Snapshot,
    Delete,
}

impl ResourceType {
    /// Reads a request's properties.
    pub fn parse(&'static self, properties: &Json) -> Spec {
        self.parse_with(properties, Unknowns::Refused)
    }

    pub fn parse_with(&'static self, properties: &Json, unknowns: Unknowns) -> Spec {
        let (settings, mut problems) = parse(&self.properties, properties, unknowns);
        problems.extend(find_repeated_tag(&settings, ""));
        problems.extend((self.validate)(&settings));
        Spec { resource_type: self, settings, problems }
    }

    pub fn name_property(&self) -> &'static str {
        self.spelling_of(NAME)
    }

    pub fn version_property(&self) -> &'static str {
        self.spelling_of(VERSION)
    }

    fn spelling_of(&self, key: &'static str) -> &'static str {
        self.properties.iter().find(|property| property.key == key).map_or(key, |property| property.name)
    }
}

impl Spec {
    pub fn name(&self) -> Option<&str> {
        self.settings.text(NAME)
    }

    pub fn version(&self) -> Option<&Version> {
        match self.settings.get(VERSION)? {
            Value::Version(version) => Some(version),
            _ => None,
        }
    }

    pub fn tags(&self) -> Tags {
        declared_tags(&self.settings)
    }

    pub fn adopts(&self) -> bool {
        self.settings.is_on("Adopt")
    }

    pub fn allows_major_upgrade(&self) -> bool {
        self.settings.is_on("AllowMajorVersionUpgrade")
    }

    pub fn on_delete(&self) -> Option<OnDelete> {
        match self.settings.text("OnDelete")? {
            "Snapshot" => Some(OnDelete::Snapshot),
            "Delete" => Some(OnDelete::Delete),
            _ => Some(OnDelete::Retain),
        }
    }

    /// Whether the spec names something that the database starts as a copy of.
    pub fn has_origin(&self) -> bool {
        // The other origin properties only say how to copy.
        let names_source =
            |property: &&Property| matches!((&property.change, &property.shape), (Change::Origin, Shape::Text));
        self.resource_type.properties.iter().filter(names_source).any(|source| self.settings.has(source.key))
    }

    /// Whether the two differ in anything that AWS stores and can take back.
    pub fn differs_reversibly_from(&self, other: &Self) -> bool {
        let is_stored =
            |property: &&Property| property.key != VERSION && !matches!(property.change, Change::Instruction);
        let mut stored = self.resource_type.properties.iter().filter(is_stored);
        stored.any(|property| self.settings.get(property.key) != other.settings.get(property.key))
    }
}

fn instruction(name: &'static str, shape: Shape) -> Property {
    Property::new(name, shape).change(Change::Instruction)
}

/// The properties that CloudFormation itself reads.
pub(super) fn protocol_properties() -> [Property; 2] {
    [
        instruction("ServiceToken", Shape::Text).remark("`!ImportValue HoldfastServiceToken`."),
        instruction("ServiceTimeout", Shape::Integer(1..=3600))
            .default(3600)
            .remark("Seconds that CloudFormation waits."),
    ]
}

/// The properties that every kind has.
pub(crate) fn shared_properties(on_delete: &'static [&'static str]) -> Vec<Property> {
    let own = [
        instruction("AllowMajorVersionUpgrade", Shape::Boolean)
            .default(false)
            .remark("Consent to a route that crosses a major version."),
        instruction("OnDelete", Shape::Choice(on_delete)).remark("What a Delete does."),
        instruction("Adopt", Shape::Boolean).default(false).remark("Take over the existing database of this name."),
        instruction("RepairToken", Shape::Text).remark("Any text. Changing it sends an update, which puts back drift."),
        tags_property(),
    ];
    protocol_properties().into_iter().chain(own).collect()
}
