//! Instances, as RDS shows them.

use serde_json::{Value, json};

use super::database::Serial;
use super::listing::{filter_allows, listing};
use super::{Instance, Status, fields};
use crate::api::{Answer, Input, tags, time};
use crate::cloud::Account;
use crate::settings::REGION;

/// The part of every endpoint that is the same throughout an account.
pub(super) const ENDPOINT_SUFFIX: &str = "c0simulated0";
pub(super) const HOSTED_ZONE: &str = "Z2R2ITUGPM61AM";

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    let named = input.text("DBInstanceIdentifier").map(|name| account.rds.find_instance(name)).transpose()?;
    let found = account.rds.instances().filter(|instance| {
        let database = account.rds.database_of(instance);
        named.is_none_or(|named| named.serial == instance.serial)
            && filter_allows(input, "db-instance-id", |name| instance.is_named(name))
            && filter_allows(input, "dbi-resource-id", |id| instance.resource_id == id)
            && filter_allows(input, "engine", |name| database.version().engine.name() == name)
            && filter_allows(input, "db-cluster-id", |name| instance.is_member() && database.is_named(name))
    });
    listing(account, input, "DBInstances", found, |instance| show_instance(account, instance))
}

pub(super) fn instance_answer(account: &Account, serial: Serial) -> Value {
    json!({ "DBInstance": account.rds.instance_at(serial).map(|instance| show_instance(account, instance)) })
}

pub(super) fn apply_status(awaits_reboot: bool) -> &'static str {
    if awaits_reboot { "pending-reboot" } else { "in-sync" }
}

fn show_instance(account: &Account, instance: &Instance) -> Value {
    let database = account.rds.database_of(instance);
    let endpoint = json!({
        "Address": format!("{}.{ENDPOINT_SUFFIX}.{REGION}.rds.amazonaws.com", instance.id),
        "Port": database.field("Port"),
        "HostedZoneId": HOSTED_ZONE,
    });
    let mut shown = instance.fields.clone();
    shown.extend(fields::from_json(json!({
        "CertificateDetails": { "CAIdentifier": instance.fields.get("CACertificateIdentifier") },
        "DBInstanceArn": instance.arn(),
        "DBInstanceClass": instance.class,
        "DBInstanceIdentifier": instance.id,
        "DBInstanceStatus": instance.status.0,
        "DBParameterGroups": [{
            "DBParameterGroupName": instance.parameter_group,
            "ParameterApplyStatus": apply_status(instance.awaits_reboot_for_own_group),
        }],
        "DBSubnetGroup": { "DBSubnetGroupName": database.field("DBSubnetGroup") },
        "DbiResourceId": instance.resource_id,
        "Endpoint": (instance.status != Status::CREATING).then_some(endpoint),
        "Engine": database.version().engine.name(),
        "EngineVersion": database.version().name(),
        "InstanceCreateTime": time::iso(instance.created),
        "PendingModifiedValues": {
            "CACertificateIdentifier": instance.next_certificate,
            "DBInstanceClass": instance.next_class,
        },
        "TagList": tags::show(&instance.tags),
    })));
    shown.extend(database.shown_by_instances(&account.rds));
    shown.into()
}
