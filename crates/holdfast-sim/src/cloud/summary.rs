//! Turns a write into a line of the timeline.

use serde_json::Value;

use super::{Call, Event};
use crate::api::{ApiError, arn, text_of};

/// The parameters that can name the resource of a call. The first one that the call has is its subject.
const SUBJECTS: [&str; 9] = [
    "DBInstanceIdentifier",
    "DBClusterIdentifier",
    "TargetDBInstanceIdentifier",
    "DomainName",
    "BlueGreenDeploymentIdentifier",
    "Source",
    "ResourceName",
    "ResourceArn",
    "ARN",
];

pub(super) fn summarise(call: &Call, error: Option<ApiError>) -> Event {
    let mut parameters = call.parameters.clone();
    mask_credentials(&mut parameters);
    let Value::Object(mut parameters) = parameters else {
        return Event::Warning(format!("{} is malformed.", call.action));
    };
    let named = SUBJECTS.iter().find_map(|name| parameters.remove(*name)).as_ref().map(text_of).unwrap_or_default();
    let subject = arn::last_part(&named).to_owned();
    Event::Write { service: call.service, action: call.action.clone(), subject, parameters, error }
}

fn mask_credentials(value: &mut Value) {
    for (name, inner) in value.as_object_mut().into_iter().flatten() {
        if ["MasterUserPassword", "MasterUsername", "MasterUserName"].contains(&name.as_str()) {
            *inner = "****".into();
        }
        mask_credentials(inner);
    }
}
