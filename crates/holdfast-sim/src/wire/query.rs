//! The query protocol: a form goes in, and XML comes out.

use std::fmt::Write;

use serde_json::{Map, Value};

use crate::api::{Answer, Service, text_of};

pub(super) fn decode(body: &[u8]) -> (String, Value) {
    let mut action = String::new();
    let mut parameters = Value::Object(Map::new());
    for (key, value) in form_urlencoded::parse(body) {
        match &*key {
            "Action" => action = value.into_owned(),
            "Version" => {}
            _ => *slot(&mut parameters, &key.split('.').collect::<Vec<_>>(), body.len()) = value.into(),
        }
    }
    (action, parameters)
}

/// Finds or creates the place in `value` for a form's key. In `Tags.Tag.2.Key`, `Tag` only labels the list's items, and
/// `2` is a position that counts from 1.
fn slot<'a>(value: &'a mut Value, path: &[&str], most_items: usize) -> &'a mut Value {
    let position = path.get(1).and_then(|step| step.parse::<usize>().ok()).filter(|at| (1..=most_items).contains(at));
    match (path, position) {
        ([_, _, rest @ ..], Some(position)) => {
            let mut items = value.as_array_mut().map(std::mem::take).unwrap_or_default();
            items.resize(items.len().max(position), Value::Null);
            *value = items.into();
            slot(&mut value[position - 1], rest, most_items)
        }
        ([name, rest @ ..], _) => {
            if !value.is_object() {
                *value = Value::Null;
            }
            slot(&mut value[*name], rest, most_items)
        }
        ([], _) => value,
    }
}

pub(super) fn encode(service: Service, action: &str, answer: &Answer) -> String {
    let mut xml = String::new();
    match answer {
        Ok(output) => {
            let _ = write!(xml, "<{action}Response>");
            element(&mut xml, service, "", &format!("{action}Result"), output);
            let _ = write!(xml, "</{action}Response>");
        }
        Err(error) => {
            let fault = if error.status < 500 { "Sender" } else { "Receiver" };
            let error = serde_json::json!({ "Error": { "Type": fault, "Code": error.code, "Message": error.message } });
            element(&mut xml, service, "", "ErrorResponse", &error);
        }
    }
    xml
}

fn element(xml: &mut String, service: Service, parent: &str, name: &str, value: &Value) {
    if value.is_null() {
        return;
    }
    xml.extend(["<", name, ">"]);
    match value {
        Value::Object(fields) => fields.iter().for_each(|(inner, field)| element(xml, service, name, inner, field)),
        Value::Array(items) => {
            items.iter().for_each(|item| element(xml, service, name, item_name(service, parent, name), item))
        }
        scalar => xml.push_str(&text_of(scalar).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")),
    }
    xml.extend(["</", name, ">"]);
}

/// The XML element for an item of `list`. It is `member`, except in RDS's older lists.
fn item_name<'a>(service: Service, parent: &str, list: &'a str) -> &'a str {
    match list {
        _ if service != Service::Rds => "member",
        "AssociatedRoles" if parent == "DBInstance" => "DBInstanceRole",
        "AssociatedRoles" => "DBClusterRole",
        "DescribeDBLogFiles" => "DescribeDBLogFilesDetails",
        "EventCategories" => "EventCategory",
        "OptionGroupsList" => "OptionGroup",
        "PendingMaintenanceActionDetails" => "PendingMaintenanceAction",
        "PendingMaintenanceActions" => "ResourcePendingMaintenanceActions",
        "StatusInfos" => "DBInstanceStatusInfo",
        "TagList" => "Tag",
        "ValidUpgradeTarget" => "UpgradeTarget",
        "VpcSecurityGroups" => "VpcSecurityGroupMembership",
        "AvailabilityZones"
        | "DBClusterMembers"
        | "DBClusterParameterGroups"
        | "DBClusterSnapshots"
        | "DBClusters"
        | "DBEngineVersions"
        | "DBInstances"
        | "DBMajorEngineVersions"
        | "DBParameterGroups"
        | "DBSnapshots"
        | "DomainMemberships"
        | "Events"
        | "OptionGroupMemberships"
        | "OrderableDBInstanceOptions"
        | "Parameters"
        | "ReadReplicaDBInstanceIdentifiers"
        | "SupportedEngineLifecycles" => list.trim_end_matches('s'),
        _ => "member",
    }
}
