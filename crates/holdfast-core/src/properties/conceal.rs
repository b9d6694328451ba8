//! Takes out of a request's properties whatever might be a password, so that the rest can be stored in the open.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Change, Property, Shape};

/// Stands where a value was taken out. It is not blank, so a property that is unknown or refused still counts.
const MASK: &str = "(concealed)";

/// The values that were taken out, each under its JSON pointer. This is a stored format.
#[derive(Default, Deserialize, Serialize)]
pub struct Concealed(Vec<(String, Json)>);

/// Masks the passwords in `json` and returns them. The value of an unknown or refused property is masked for good:
/// it may be a misplaced password, and only its name is needed.
pub fn conceal(properties: &[Property], json: &mut Json) -> Concealed {
    let mut concealed = Concealed::default();
    concealed.take_from_object(properties, json, "");
    concealed
}

impl Concealed {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn restore(&self, json: &mut Json) {
        for (pointer, value) in &self.0 {
            if let Some(place) = json.pointer_mut(pointer) {
                place.clone_from(value);
            }
        }
    }

    fn take_from_object(&mut self, properties: &[Property], json: &mut Json, pointer: &str) {
        let Json::Object(entries) = json else { return *json = Json::Null };
        for (name, value) in entries.iter_mut().filter(|(_, value)| *value != "") {
            let is_read =
                |property: &&Property| !matches!(property.change, Change::Refused(_)) || property.default.is_some();
            match properties.iter().find(|property| property.name == name).filter(is_read) {
                Some(property) => self.take(&property.shape, value, format!("{pointer}/{name}")),
                None => *value = MASK.into(),
            }
        }
    }

    fn take(&mut self, shape: &Shape, json: &mut Json, pointer: String) {
        match (shape, json) {
            (Shape::Object(properties), json @ Json::Object(_)) => self.take_from_object(properties, json, &pointer),
            (Shape::Set(item) | Shape::OpenSet(item), Json::Array(items)) => {
                for (index, json) in items.iter_mut().enumerate() {
                    self.take(item, json, format!("{pointer}/{index}"));
                }
            }
            (_, json) if shape.holds_password() => self.0.push((pointer, std::mem::replace(json, MASK.into()))),
            // It is refused for its shape, and may hold anything.
            (Shape::Policy | Shape::Map { .. }, _) => {}
            (_, Json::Object(entries)) => entries.clear(),
            (_, Json::Array(items)) => items.clear(),
            _ => {}
        }
    }
}
