//! Resource schemas for `cfn-lint --registry-schemas`, written from the declarations.
//!
//! A schema never rejects what the provider accepts. What it cannot express is left to `holdfast check`.
//!
//! The CDK package reads the same files. The keywords that begin with `x-` are for it, and cfn-lint passes over them.

use serde_json::{Map, Value as Json, json};

use crate::kinds::{cluster, instance};
use crate::model::Value;
use crate::properties::{Change, KindId, Property, RELAY_TYPE, ResourceType, Shape, relay};

/// The provider has no use for it, but CloudFormation needs it.
const SERVICE_TOKEN: &str = "ServiceToken";

/// The name and the text of each file in `schemas/`.
pub fn schemas() -> Vec<(String, String)> {
    let databases = ResourceType::all().iter().map(|each| (each.name, of_database(each)));
    let file = |(name, mut schema): (&str, Json)| {
        schema["typeName"] = name.into();
        schema["description"] = "Generated. Run `UPDATE_DOCS=1 cargo test -p holdfast-core` to refresh.".into();
        schema.sort_all_objects();
        (format!("{}.json", name.replace("::", "-").to_lowercase()), format!("{schema:#}\n"))
    };
    databases.chain([(RELAY_TYPE, object(relay::properties()))]).map(file).collect()
}

fn of_database(resource_type: &ResourceType) -> Json {
    let info = resource_type.info;
    let mut twin = json!({
        "native": resource_type.native,
        "noun": info.noun,
        "nameProperty": resource_type.name_property(),
        "storageKey": info.storage_key,
        "attributes": resource_type.attributes,
    });
    match resource_type.kind {
        KindId::Cluster => twin["engines"] = json!(cluster::ENGINES),
        KindId::Instance => twin["engines"] = json!(instance::ENGINES),
        KindId::Domain => {}
    }
    if let Some(members) = &info.members {
        twin["members"] = json!({
            "native": members.native,
            "noun": members.noun,
            "property": members.property,
            "ownerProperty": members.owner_property,
            "attributes": members.attributes,
            "longestName": info.names.longest_part(),
        });
    }
    let mut schema = object(&resource_type.properties);
    schema["x-twin"] = twin;
    schema
}

fn object(properties: &[Property]) -> Json {
    let accepted = properties.iter().filter_map(|property| Some((property.name.to_owned(), of_property(property)?)));
    let mut schema = json!({ "type": "object", "properties": Map::from_iter(accepted), "additionalProperties": false });
    let required = properties.iter().filter(|property| property.is_required || property.name == SERVICE_TOKEN);
    let required: Vec<_> = required.map(|property| property.name).collect();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    for property in properties {
        if let Change::Refused(reason) = property.change {
            schema["x-refused"][property.name] = reason.into();
        }
    }
    schema
}

/// `None` for a property that is refused whatever its value.
fn of_property(property: &Property) -> Option<Json> {
    let mut schema = of_shape(&property.shape);
    if let Change::Refused(_) = property.change {
        match property.default.as_ref()? {
            Value::Boolean(only) => schema["enum"] = json!([only]),
            Value::Integer(only) => schema["enum"] = json!([only]),
            _ => {}
        }
    }
    if !property.remark.is_empty() {
        schema["description"] = property.remark.into();
    }
    Some(schema)
}

fn of_shape(shape: &Shape) -> Json {
    match shape {
        Shape::Boolean => json!({ "type": "boolean" }),
        Shape::Integer(range) => json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        Shape::Number(range) => json!({ "type": "number", "minimum": range.start(), "maximum": range.end() }),
        // cfn-lint's own keyword, which wants lower case. An empty string counts as undeclared.
        Shape::Choice(choices) => {
            let choices: Vec<_> = choices.iter().chain(&[""]).map(|choice| choice.to_lowercase()).collect();
            json!({ "type": "string", "enumCaseInsensitive": choices })
        }
        Shape::Text | Shape::Formatted(_) | Shape::Version(_) | Shape::Key | Shape::UserName | Shape::Password => {
            json!({ "type": "string" })
        }
        Shape::Policy => json!({ "type": ["object", "string"] }),
        Shape::Set(item) | Shape::OpenSet(item) => json!({ "type": "array", "items": of_shape(item) }),
        Shape::Map { keys: [], entry } => json!({ "type": "object", "additionalProperties": of_shape(entry) }),
        Shape::Map { keys, entry } => {
            let entries: Json = keys.iter().map(|key| (*key, of_shape(entry))).collect();
            json!({ "type": "object", "properties": entries, "additionalProperties": false })
        }
        Shape::Object(properties) => object(properties),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn the_files_are_what_the_declarations_give() {
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            schemas().into_iter().for_each(|(name, text)| fs::write(directory.join(name), text).unwrap());
        }
        let files = fs::read_dir(directory).unwrap().map(Result::unwrap);
        let files =
            files.map(|file| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap()));
        assert!(
            BTreeMap::from_iter(files) == BTreeMap::from_iter(schemas()),
            "schemas/ is stale; run with UPDATE_DOCS=1"
        );
    }
}
