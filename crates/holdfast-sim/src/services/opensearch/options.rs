//! A domain's settings: the defaults that the service adds, and the changes that it refuses.

use serde_json::{Value, json};

use super::domain::invalid;
use super::{Domain, DomainVersion, access_policy};
use crate::api::{ApiError, Input, arn};
use crate::cloud::Account;
use crate::settings::REGION;

/// Settings that have no default, and so are absent until they are given.
const WITHOUT_DEFAULT: [&str; 6] =
    ["AutomatedSnapshotPauseOptions", "CatalogOptions", "EngineMode", "LogPublishingOptions", "UseCase", "VPCOptions"];

const AT_REST: &str = "/EncryptionAtRestOptions/Enabled";
const NODE_TO_NODE: &str = "/NodeToNodeEncryptionOptions/Enabled";
const FINE_GRAINED: &str = "/AdvancedSecurityOptions/Enabled";
const HTTPS: &str = "/DomainEndpointOptions/EnforceHTTPS";
const OFF_PEAK: &str = "/OffPeakWindowOptions/Enabled";
/// From this version on, encryption and fine-grained access control can be turned on after creation.
const ENABLES_LATER: DomainVersion = DomainVersion::Elasticsearch(6, 7);
const HAS_COLD_STORAGE: DomainVersion = DomainVersion::Elasticsearch(7, 9);

pub(super) fn defaults() -> Value {
    json!({
        "AIMLOptions": {
            "NaturalLanguageQueryGenerationOptions": { "DesiredState": "DISABLED", "CurrentState": "NOT_ENABLED" },
            "S3VectorsEngine": { "Enabled": false },
        },
        "AccessPolicies": "",
        "AdvancedOptions": { "rest.action.multi.allow_explicit_index": "true" },
        "AdvancedSecurityOptions": { "Enabled": false, "InternalUserDatabaseEnabled": false, "AnonymousAuthEnabled": false },
        "AutoTuneOptions": { "DesiredState": "ENABLED", "UseOffPeakWindow": false },
        "ClusterConfig": {
            "ColdStorageOptions": { "Enabled": false },
            "DedicatedMasterEnabled": false,
            "InstanceCount": 1,
            "InstanceType": "r5.large.search",
            "MultiAZWithStandbyEnabled": false,
            "WarmEnabled": false,
            "ZoneAwarenessEnabled": false,
        },
        "CognitoOptions": { "Enabled": false },
        "DeploymentStrategyOptions": { "DeploymentStrategy": "Default" },
        "DomainEndpointOptions": { "CustomEndpointEnabled": false, "EnforceHTTPS": false, "TLSSecurityPolicy": "Policy-Min-TLS-1-2-2019-07" },
        "EBSOptions": { "EBSEnabled": true, "VolumeSize": 10, "VolumeType": "gp2" },
        "EncryptionAtRestOptions": { "Enabled": false },
        "IPAddressType": "ipv4",
        "IdentityCenterOptions": {},
        "NodeToNodeEncryptionOptions": { "Enabled": false },
        "OffPeakWindowOptions": { "Enabled": true, "OffPeakWindow": { "WindowStartTime": { "Hours": 2, "Minutes": 0 } } },
        "SnapshotOptions": { "AutomatedSnapshotStartHour": 0 },
        "SoftwareUpdateOptions": { "AutoSoftwareUpdateEnabled": false },
    })
}

/// Objects merge, and anything else is replaced.
pub(super) fn merge(into: &mut Value, from: &Value) {
    match from {
        Value::Null => {}
        Value::Object(fields) if into.is_object() => {
            fields.iter().for_each(|(name, field)| merge(&mut into[name], field))
        }
        _ => into.clone_from(from),
    }
}

fn is_on(options: &Value, switch: &str) -> bool {
    options.pointer(switch).is_some_and(|value| *value == true)
}

/// The domain's settings after a call that creates or updates it.
pub(super) fn updated(account: &Account, domain: &Domain, input: Input<'_>) -> Result<Value, ApiError> {
    let mut options = domain.options.clone();
    for (name, value) in input.0.as_object().into_iter().flatten() {
        if options.get(name).is_some() || WITHOUT_DEFAULT.contains(&name.as_str()) {
            merge(&mut options[name], value);
        }
    }
    if let Some(policy) = input.text("AccessPolicies") {
        options["AccessPolicies"] = access_policy::rewrite(policy, &domain.arn())?.into();
    }
    if is_on(&options, AT_REST) && input.has("EncryptionAtRestOptions") {
        let key = &mut options["EncryptionAtRestOptions"]["KmsKeyId"];
        let name = key.as_str().unwrap_or("alias/aws/es");
        *key = account.kms.usable(name).ok_or_else(|| invalid(format!("The KMS key {name} cannot be used.")))?.into();
    }
    check(&options, input, domain.version)?;
    apply_dependent_settings(&mut options);
    Ok(options)
}

fn check(options: &Value, input: Input<'_>, version: DomainVersion) -> Result<(), ApiError> {
    let cluster = Input(&options["ClusterConfig"]);
    let mut types =
        ["InstanceType", "DedicatedMasterType", "WarmType"].into_iter().filter_map(|name| cluster.text(name));
    if let Some(unknown) = types.find(|name| !name.ends_with(".search")) {
        return Err(invalid(format!("Invalid instance type: {unknown}")));
    }
    if is_on(options, FINE_GRAINED) && ![AT_REST, NODE_TO_NODE, HTTPS].iter().all(|switch| is_on(options, switch)) {
        return Err(invalid(
            "You must enable encryption at rest, node-to-node encryption and HTTPS to use advanced security options.",
        ));
    }
    if is_on(options, FINE_GRAINED) && !options["AdvancedSecurityOptions"]["MasterUserOptions"].is_object() {
        return Err(invalid("You must provide a master user to use advanced security options."));
    }
    if version < DomainVersion::OpenSearch(2, 11) && is_on(options, "/AdvancedSecurityOptions/JWTOptions/Enabled") {
        return Err(invalid("JWT authentication needs OpenSearch 2.11 or later."));
    }
    if version >= DomainVersion::OpenSearch(3, 0)
        && input.within("AdvancedOptions").has("override_main_response_version")
    {
        return Err(invalid(
            "Unrecognized advanced option 'override_main_response_version' passed in advancedOptions.",
        ));
    }
    Ok(())
}

/// Refuses values that mean nothing on this domain, though ignoring them would do no harm.
pub(super) fn check_superfluous(domain: &Domain, new: &Value, input: Input<'_>) -> Result<(), ApiError> {
    if domain.version < HAS_COLD_STORAGE && input.within("ClusterConfig").has("ColdStorageOptions") {
        return Err(invalid(
            "Your domain's Elasticsearch version does not support cold storage options. Upgrade to Elasticsearch 7.9 \
             or later.",
        ));
    }
    let was_dropped = |name: &&str| input.within("EBSOptions").has(name) && new["EBSOptions"].get(name).is_none();
    if let Some(name) = ["Iops", "Throughput"].into_iter().find(was_dropped) {
        return Err(invalid(format!("{name} cannot be set for this volume type.")));
    }
    if is_on(&domain.options, OFF_PEAK) && !is_on(new, OFF_PEAK) {
        return Err(invalid("The off-peak window cannot be disabled."));
    }
    Ok(())
}

/// Adds the settings that the service derives from others, and drops those whose feature is turned off.
fn apply_dependent_settings(options: &mut Value) {
    let mut dependent = |parent: &str, is_on: &dyn Fn(&Value) -> bool, fields: Value| {
        let applies = is_on(&options[parent]);
        let Some(parent) = options[parent].as_object_mut() else { return };
        for (name, default) in fields.as_object().into_iter().flatten() {
            if !applies {
                parent.remove(name);
            } else if !default.is_null() {
                parent.entry(name).or_insert_with(|| default.clone());
            }
        }
    };
    let masters = json!({ "DedicatedMasterCount": 3, "DedicatedMasterType": "r5.large.search" });
    dependent("ClusterConfig", &|it| it["DedicatedMasterEnabled"] == true, masters);
    dependent("ClusterConfig", &|it| it["WarmEnabled"] == true, json!({ "WarmCount": null, "WarmType": null }));
    dependent(
        "ClusterConfig",
        &|it| it["ZoneAwarenessEnabled"] == true,
        json!({ "ZoneAwarenessConfig": { "AvailabilityZoneCount": 2 } }),
    );
    dependent("EBSOptions", &|it| it["VolumeType"] == "gp3" || it["VolumeType"] == "io1", json!({ "Iops": 3000 }));
    dependent("EBSOptions", &|it| it["VolumeType"] == "gp3", json!({ "Throughput": 125 }));
    let application = json!({ "IdentityCenterApplicationARN": arn::local("sso", "application/simulated"), "IdentityStoreId": "d-simulated" });
    dependent("IdentityCenterOptions", &|it| it["EnabledAPIAccess"] == true, application);
    if let Some(nodes) = options.pointer_mut("/ClusterConfig/NodeOptions").and_then(Value::as_array_mut) {
        nodes.retain(|node| is_on(node, "/NodeConfig/Enabled"));
    }
    if let Some(vpc) = options.get_mut("VPCOptions").and_then(Value::as_object_mut) {
        let subnets = vpc.get("SubnetIds").and_then(Value::as_array).map_or(0, Vec::len);
        vpc.insert(
            "AvailabilityZones".to_owned(),
            ('a'..='f').take(subnets).map(|letter| format!("{REGION}{letter}")).collect(),
        );
        vpc.insert("VPCId".to_owned(), "vpc-0defa017".into());
        vpc.entry("SecurityGroupIds").or_insert(json!(["sg-0defa017"]));
    }
}

/// Refuses what cannot change after creation.
pub(super) fn check_change(domain: &Domain, new: &Value) -> Result<(), ApiError> {
    let old = &domain.options;
    for switch in [AT_REST, NODE_TO_NODE, FINE_GRAINED] {
        let name = switch.split('/').nth(1).unwrap_or_default();
        match (is_on(old, switch), is_on(new, switch)) {
            (true, false) => return Err(invalid(format!("{name} cannot be disabled once it is enabled."))),
            (false, true) if domain.version < ENABLES_LATER => {
                return Err(invalid(format!(
                    "{name} can be enabled on an existing domain only from {ENABLES_LATER} on."
                )));
            }
            _ => {}
        }
    }
    if domain.key().is_some_and(|key| new["EncryptionAtRestOptions"]["KmsKeyId"] != key) {
        return Err(invalid("The KMS key of a domain cannot be changed."));
    }
    if old["IPAddressType"] == "dualstack" && new["IPAddressType"] != "dualstack" {
        return Err(invalid("A dual-stack domain cannot go back to IPv4."));
    }
    if old["VPCOptions"].is_object() != new["VPCOptions"].is_object() {
        return Err(invalid("A domain cannot move between a public endpoint and a VPC."));
    }
    Ok(())
}
