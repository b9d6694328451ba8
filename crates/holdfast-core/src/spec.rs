//! Holdfast's resource types, and a resource's properties once they are read.

use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::property::{self, Change, Property, Settings, Shape, Unknowns, Value, nearest};
use crate::{Attributes, KindId, Refusal, Tags, Version, cluster, domain, tags};

pub const RELAY_TYPE: &str = "Custom::HoldfastRelay";

/// The key under which every kind keeps its name property.
pub const NAME: &str = "Name";
/// The key under which every kind keeps its version property.
pub(crate) const VERSION: &str = "EngineVersion";

static TYPES: LazyLock<Vec<ResourceType>> =
    LazyLock::new(|| [cluster::types(), domain::types()].into_iter().flatten().collect());

/// One spelling of a kind of database.
#[derive(Debug)]
pub struct ResourceType {
    pub name: &'static str,
    /// The type of AWS's own whose property and attribute names this one takes.
    pub native: &'static str,
    pub kind: KindId,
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
    pub fn all() -> &'static [Self] {
        &TYPES
    }

    pub fn named(name: &str) -> Result<&'static Self, Refusal> {
        TYPES.iter().find(|each| each.name == name).ok_or_else(|| {
            let names: Vec<_> = TYPES.iter().map(|each| each.name).chain([RELAY_TYPE]).collect();
            let way_forward = match nearest(name, names.iter().copied()) {
                Some(meant) => format!("Did you mean {meant}?"),
                None => format!("Use one of {}.", names.join(", ")),
            };
            Refusal::new(format!("{name} is not one of Holdfast's types"), way_forward)
        })
    }

    /// Reads a request's properties.
    pub fn parse(&'static self, properties: &Json) -> Spec {
        self.parse_with(properties, Unknowns::Refused)
    }

    pub fn parse_with(&'static self, properties: &Json, unknowns: Unknowns) -> Spec {
        let (settings, mut problems) = property::parse(&self.properties, properties, unknowns);
        problems.extend(tags::find_repeated(&settings, ""));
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
        tags::declared_in(&self.settings)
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
pub(crate) fn protocol_properties() -> [Property; 2] {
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
        tags_property(),
    ];
    protocol_properties().into_iter().chain(own).collect()
}

pub(crate) fn tags_property() -> Property {
    let key = |text: &str| match text.chars().count() {
        _ if tags::is_reserved(text) => Err("a key that does not begin with aws:, rds: or holdfast:".into()),
        ..=128 => Ok(text.into()),
        _ => Err("at most 128 characters".into()),
    };
    let value =
        |text: &str| if text.chars().count() <= 256 { Ok(text.into()) } else { Err("at most 256 characters".into()) };
    let tag =
        vec![Property::new("Key", Shape::Formatted(key)).required(), Property::new("Value", Shape::Formatted(value))];
    Property::new("Tags", Shape::set_of(Shape::Object(tag)))
        .change(Change::Planned)
        .remark("Set over the stack's tags. A dropped tag is removed.")
}
