//! A call's parameters, whichever protocol brought them.

use serde_json::Value;

use super::ApiError;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Input<'a>(pub(crate) &'a Value);

impl<'a> Input<'a> {
    pub(crate) fn get(self, name: &str) -> Option<&'a Value> {
        self.0.get(name).filter(|value| !value.is_null())
    }

    pub(crate) fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(crate) fn within(self, name: &str) -> Self {
        Self(&self.0[name])
    }

    pub(crate) fn text(self, name: &str) -> Option<&'a str> {
        self.get(name)?.as_str()
    }

    pub(crate) fn required(self, name: &str) -> Result<&'a str, ApiError> {
        let missing = || ApiError::new("MissingParameter", format!("The parameter {name} must be provided."));
        self.text(name).filter(|text| !text.is_empty()).ok_or_else(missing)
    }

    pub(crate) fn flag(self, name: &str) -> Option<bool> {
        self.get(name).map(|value| *value == true || *value == "true")
    }

    pub(crate) fn is_on(self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub(crate) fn number(self, name: &str) -> Option<f64> {
        let value = self.get(name)?;
        value.as_f64().or_else(|| value.as_str()?.parse().ok())
    }

    /// The query protocol sends an empty list as an empty string.
    pub(crate) fn items(self, name: &str) -> impl Iterator<Item = Input<'a>> + use<'a> {
        self.get(name).and_then(Value::as_array).into_iter().flatten().map(Input)
    }

    pub(crate) fn texts(self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.items(name).filter_map(|item| item.0.as_str())
    }
}

/// A scalar as it reads in a message or in XML.
pub(crate) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
