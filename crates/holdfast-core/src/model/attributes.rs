//! The values that `Fn::GetAtt` reads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Database;

/// Every attribute of a resource. One without a value is empty, since a missing one would fail the stack.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Attributes {
    pub values: BTreeMap<String, String>,
    /// None that the finished database will have is still empty.
    pub are_complete: bool,
    /// Those that the request is yet to change, where the spec tells to what.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub awaited: BTreeMap<String, String>,
}

impl Attributes {
    pub(crate) fn new(names: &[&str], essential: &[&str], database: Option<&Database>) -> Self {
        let mut values: BTreeMap<_, _> = names.iter().map(|name| (name.to_string(), String::new())).collect();
        if let Some(database) = database {
            values.extend(database.attributes.clone());
            values.insert("EngineVersion".into(), database.version.to_string());
        }
        let are_complete = essential.iter().all(|name| values.get(*name).is_some_and(|value| !value.is_empty()));
        Self { values, are_complete, awaited: BTreeMap::new() }
    }
}
