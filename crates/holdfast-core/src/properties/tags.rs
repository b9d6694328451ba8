//! The `Tags` property of a resource or a member.

use super::{Change, Property, Shape};
use crate::model::{Refusal, Settings, Tags, Value, tags};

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

/// A tag whose key or value is unknown is left out.
fn entries(settings: &Settings) -> impl Iterator<Item = (&str, &str)> {
    let tags = settings.list("Tags").unwrap_or_default().iter().filter_map(Value::as_object);
    tags.filter_map(|tag| Some((tag.text("Key")?, tag.get("Value").map_or(Some(""), Value::as_text)?)))
}

/// The keys whose values only a deployment knows.
pub(crate) fn keys_of_unknown_tags(settings: &Settings) -> impl Iterator<Item = &str> {
    let tags = settings.list("Tags").unwrap_or_default().iter().filter_map(Value::as_object);
    tags.filter(|tag| tag.get("Value").is_some_and(Value::holds_unknown)).filter_map(|tag| tag.text("Key"))
}

/// Refuses a key that is declared with two values. `prefix` leads to the `Tags` property.
pub(crate) fn find_repeated_tag(settings: &Settings, prefix: &str) -> Option<Refusal> {
    let declared = declared_tags(settings);
    let (key, _) = entries(settings).find(|(key, value)| declared[*key] != *value)?;
    Some(Refusal::of(&format!("{prefix}Tags"), format!("gives the key {key:?} two values"), "Keep one of them."))
}

pub(crate) fn declared_tags(settings: &Settings) -> Tags {
    entries(settings).map(|(key, value)| (key.into(), value.into())).collect()
}
