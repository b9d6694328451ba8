//! A template's evaluated properties, as the planner reads them.

use holdfast_core::property::{UNKNOWN, Unknowns};
use holdfast_core::{ResourceType, Spec};
use holdfast_template::Value;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::resources::dynamic_references;

/// The spec that the provider would be sent for these properties. Secrets stay unknown, and so does what
/// [`properties_json`] withholds.
pub fn spec_of(resource_type: &'static ResourceType, properties: &Value) -> Spec {
    let spec = resource_type.parse_with(&properties_json(properties), Unknowns::Allowed);
    Spec { settings: spec.settings.without_references(), ..spec }
}

/// Properties as a custom resource receives them, with `{"Holdfast::Unknown": digest}` for each [opaque](is_opaque)
/// value. Equal values have equal digests, so two templates can still be compared.
pub fn properties_json(properties: &Value) -> Json {
    let leaf = |value: &Value| match (value.as_unknown(), value.as_text()) {
        (Some(unknown), _) => Some(placeholder(&unknown.digest())),
        (_, Some(text)) if is_opaque(value) => Some(placeholder(&Sha256::digest(text))),
        (_, text) => text.map(Json::from),
    };
    properties.json(&leaf).unwrap_or_default()
}

/// Whether this value is withheld from the planner: either only a deployment knows it, or it comes from a `NoEcho`
/// parameter and no message may quote it. An empty `NoEcho` value is passed on, since it means "not set".
pub fn is_opaque(value: &Value) -> bool {
    let is_withheld =
        |text: &str| dynamic_references::has_plain_parameter(text) || (value.is_secret() && !text.is_empty());
    value.as_unknown().is_some() || value.as_text().is_some_and(is_withheld)
}

fn placeholder(digest: &[u8]) -> Json {
    json!({ UNKNOWN: hex::encode(digest) })
}

#[cfg(test)]
mod tests {
    use holdfast_core::property::Value as Setting;
    use holdfast_template::{Evaluator, Inputs, Offline, Template};

    use super::*;

    const TEMPLATE: &str = "
Parameters:
  Stage: { Type: String }
  Port: { Type: String, NoEcho: true }
Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      Engine: aurora-postgresql
      EngineVersion: '{{resolve:ssm:/version}}'
      DatabaseName: !Ref Stage
      Port: !Ref Port
      BackupRetentionPeriod: 7
";

    fn spec(port: &str) -> Spec {
        let template = Template::parse(TEMPLATE).unwrap();
        let evaluator = Evaluator::new(&template, &Inputs::default().with_parameter("Port", port));
        let properties = evaluator.properties(template.resource("Database").unwrap(), &Offline).unwrap();
        spec_of(ResourceType::named("Custom::RdsCluster").unwrap(), &properties)
    }

    #[test]
    fn what_only_a_deployment_knows_is_unknown_and_no_fault() {
        let spec = spec("5432");
        assert_eq!(spec.problems, []);
        assert_eq!(spec.settings.integer("BackupRetentionPeriod"), Some(7));
        for key in ["EngineVersion", "DatabaseName"] {
            assert!(matches!(spec.settings.get(key), Some(Setting::Unknown(_))), "{key}");
        }
    }

    #[test]
    fn a_no_echo_value_is_withheld_and_still_compares() {
        assert!(!format!("{:?}", spec("hunter2")).contains("hunter2"));
        assert_eq!(spec("5432").settings, spec("5432").settings);
        assert_ne!(spec("5432").settings, spec("5433").settings);
        assert!(!spec("").settings.has("Port"));
    }
}
