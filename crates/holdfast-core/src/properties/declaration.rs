//! The declaration of a property: its shape, its default, and what a change to it does.

use std::ops::RangeInclusive;

use crate::model::{Settings, Value, Version};

#[derive(Clone, Debug)]
pub struct Property {
    /// As the template spells it.
    pub name: &'static str,
    /// As [`Settings`] hold it, which is the same for every spelling of a kind.
    pub key: &'static str,
    pub shape: Shape,
    pub change: Change,
    /// What an absent value means, in the template and in AWS's answers.
    pub default: Option<Value>,
    pub is_required: bool,
    /// The value that dropping the property asks for; for a map, that of a dropped entry. Otherwise the live one stays.
    pub when_dropped: Option<Value>,
    /// The property, beside or above this one, that must be on for this one to apply. The two are sent together.
    pub switch: Option<&'static str>,
    /// The properties beside this one that AWS wants in any call that changes it.
    pub companions: &'static [&'static str],
    /// Changing it restarts something.
    pub interrupts: bool,
    /// AWS leaves it out of some answers, and then only the two declarations can be compared.
    pub is_sometimes_hidden: bool,
    /// AWS takes its absence for its default in a call that carries its switch, so the live value is sent too.
    pub is_repeated_with_switch: bool,
    /// An empty list asks for a default that AWS picks, and that cannot be told from any other value.
    pub has_default_when_empty: bool,
    /// A sentence for the reference page. For a change that is refused, it is the way forward.
    pub remark: &'static str,
}

/// Reads text into its normal form. The error completes "… must be".
pub type Format<T> = fn(&str) -> Result<T, String>;

#[derive(Clone, Debug)]
pub enum Shape {
    Boolean,
    Integer(RangeInclusive<i64>),
    Number(RangeInclusive<f64>),
    Text,
    /// One of these, in any case.
    Choice(&'static [&'static str]),
    Formatted(Format<String>),
    Version(Format<Version>),
    /// A KMS key's id, alias or ARN.
    Key,
    /// Text that may come from a secret.
    UserName,
    Password,
    /// An IAM policy, as an object or as JSON text.
    Policy,
    /// A list whose order means nothing.
    Set(Box<Shape>),
    /// A set to which AWS adds items of its own.
    OpenSet(Box<Shape>),
    /// Entries that are managed one by one. `keys` is empty if any key will do.
    Map {
        keys: &'static [&'static str],
        entry: Box<Shape>,
    },
    Object(Vec<Property>),
}

/// What happens when a declared value differs from the live one.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    InPlace,
    /// In place, but this value can never be left.
    OneWay(Value),
    CreateOnly,
    /// Chosen when its switch is turned on, and fixed from then on.
    SetOnce,
    /// An object whose content can change, but which can be neither added nor dropped.
    FixedPresence,
    /// AWS does not show it, so it is sent when its declaration changes.
    WriteOnly,
    /// What the database was first made from. It may be dropped, but neither added nor changed.
    Origin,
    /// Not a setting: it goes along with any call that changes one.
    CallOption,
    /// The kind's planner has rules of its own for it.
    Planned,
    /// It steers Holdfast, and AWS stores nothing of it.
    Instruction,
    /// Not supported, for this reason. Its default, if it has one, may still be declared.
    Refused(&'static str),
}

impl Property {
    pub(crate) fn new(name: &'static str, shape: Shape) -> Self {
        Self {
            name,
            key: name,
            shape,
            change: Change::InPlace,
            default: None,
            is_required: false,
            when_dropped: None,
            switch: None,
            companions: &[],
            interrupts: false,
            is_sometimes_hidden: false,
            is_repeated_with_switch: false,
            has_default_when_empty: false,
            remark: "",
        }
    }

    pub(crate) fn text(name: &'static str) -> Self {
        Self::new(name, Shape::Text)
    }

    /// A boolean that is off unless declared.
    pub(crate) fn flag(name: &'static str) -> Self {
        Self::new(name, Shape::Boolean).default(false)
    }

    pub(crate) fn integer(name: &'static str, range: RangeInclusive<i64>) -> Self {
        Self::new(name, Shape::Integer(range))
    }

    pub(crate) fn choice(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self::new(name, Shape::Choice(choices))
    }

    pub(crate) fn object(name: &'static str, properties: impl Into<Vec<Self>>) -> Self {
        Self::new(name, Shape::Object(properties.into()))
    }

    pub(crate) fn refused(name: &'static str, reason: &'static str) -> Self {
        Self::text(name).change(Change::Refused(reason))
    }

    pub(crate) fn stored_as(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    pub(crate) fn change(self, change: Change) -> Self {
        Self { change, ..self }
    }

    pub(crate) fn default(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    pub(crate) fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub(crate) fn when_dropped(self, value: impl Into<Value>) -> Self {
        Self { when_dropped: Some(value.into()), ..self }
    }

    pub(crate) fn only_while(self, switch: &'static str) -> Self {
        Self { switch: Some(switch), ..self }
    }

    pub(crate) fn sent_with(self, companions: &'static [&'static str]) -> Self {
        Self { companions, ..self }
    }

    pub(crate) fn interrupts(self) -> Self {
        Self { interrupts: true, ..self }
    }

    pub(crate) fn sometimes_hidden(self) -> Self {
        Self { is_sometimes_hidden: true, ..self }
    }

    pub(crate) fn repeated_with_switch(self) -> Self {
        Self { is_repeated_with_switch: true, ..self }
    }

    pub(crate) fn default_when_empty(self) -> Self {
        Self { has_default_when_empty: true, ..self }
    }

    pub(crate) fn remark(self, remark: &'static str) -> Self {
        Self { remark, ..self }
    }
}

impl Shape {
    /// Text that AWS stores in lower case.
    pub(crate) const LOWER_CASE: Self = Self::Formatted(|text| Ok(text.to_lowercase()));

    pub(crate) const TIME: Self = Self::Formatted(|text| match text.parse::<jiff::Timestamp>() {
        Ok(time) => Ok(time.to_string()),
        Err(_) => Err("a time such as 2026-03-07T23:45:00Z".into()),
    });

    pub(crate) fn set_of(item: Self) -> Self {
        Self::Set(Box::new(item))
    }

    pub fn holds_password(&self) -> bool {
        match self {
            Self::Password => true,
            Self::Set(item) | Self::OpenSet(item) | Self::Map { entry: item, .. } => item.holds_password(),
            Self::Object(properties) => properties.iter().any(|property| property.shape.holds_password()),
            _ => false,
        }
    }
}

impl Settings {
    /// Without the values whose switch is off, which AWS would reject in a call that creates.
    pub(crate) fn without_idle(mut self, properties: &[Property]) -> Self {
        for property in properties {
            if property.switch.is_some_and(|switch| !self.entry(switch).is_some_and(Value::is_on)) {
                self.remove(property.key);
            }
        }
        self
    }
}
