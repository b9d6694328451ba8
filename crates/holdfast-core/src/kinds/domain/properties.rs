//! The properties of a domain, in both spellings.

use super::{Domain, security_properties, version};
use crate::model::{Settings, Value};
use crate::planning::Kind;
use crate::properties::{Change, Format, NAME, Property, Shape, VERSION, shared_properties};

const CLUSTER_CONFIG: &str = "ClusterConfig";
const LOG_TYPES: &[&str] = &["AUDIT_LOGS", "ES_APPLICATION_LOGS", "INDEX_SLOW_LOGS", "SEARCH_SLOW_LOGS"];

pub(super) fn of_opensearch() -> Vec<Property> {
    spelled("EngineVersion", version::read, CLUSTER_CONFIG)
}

/// Such a domain may go on to OpenSearch, so it takes the newer properties too.
pub(super) fn of_elasticsearch() -> Vec<Property> {
    spelled("ElasticsearchVersion", version::read_legacy, "ElasticsearchClusterConfig")
}

fn spelled(
    version: &'static str,
    notation: Format<crate::model::Version>,
    cluster_config: &'static str,
) -> Vec<Property> {
    let identity = vec![
        Property::new("DomainName", Shape::Formatted(|text| Domain::NAMES.read(text)))
            .stored_as(NAME)
            .change(Change::CreateOnly)
            .remark("The name is the resource's physical id."),
        Property::new(version, Shape::Version(notation))
            .stored_as(VERSION)
            .change(Change::Planned)
            .remark("Only forward, in as many hops as it takes. Put it in quotes."),
        Property::object(cluster_config, nodes()).stored_as(CLUSTER_CONFIG),
        Property::choice("EngineMode", &["GENERAL", "OPTIMIZED"]).default("GENERAL").change(Change::CreateOnly),
        Property::choice("UseCase", &["SEARCH", "VECTOR", "OBSERVABILITY", "MIXED"]),
    ];
    [shared_properties(&["Retain", "Delete"]), identity, security_properties::all(), network(), storage(), operations()]
        .concat()
}

fn count(name: &'static str) -> Property {
    Property::integer(name, 0..=i32::MAX.into())
}

/// An object that is only a switch.
pub(super) fn toggle(name: &'static str) -> Property {
    Property::object(name, [Property::flag("Enabled")])
}

fn nodes() -> Vec<Property> {
    let instance_type = |name| {
        Property::new(name, Shape::Formatted(|text| Ok(text.to_lowercase().replace(".elasticsearch", ".search"))))
    };
    let node_config =
        [Property::flag("Enabled"), instance_type("Type").only_while("Enabled"), count("Count").only_while("Enabled")];
    let node_option = vec![Property::choice("NodeType", &["coordinator"]), Property::object("NodeConfig", node_config)];
    let zones = Property::integer("AvailabilityZoneCount", 2..=3).default(2).only_while("ZoneAwarenessEnabled");
    vec![
        instance_type("InstanceType"),
        count("InstanceCount"),
        Property::flag("DedicatedMasterEnabled"),
        instance_type("DedicatedMasterType").only_while("DedicatedMasterEnabled"),
        count("DedicatedMasterCount").only_while("DedicatedMasterEnabled"),
        Property::flag("ZoneAwarenessEnabled"),
        Property::object("ZoneAwarenessConfig", [zones]),
        Property::flag("MultiAZWithStandbyEnabled"),
        Property::flag("WarmEnabled"),
        instance_type("WarmType").only_while("WarmEnabled"),
        count("WarmCount").only_while("WarmEnabled"),
        toggle("ColdStorageOptions"),
        Property::new("NodeOptions", Shape::OpenSet(Box::new(Shape::Object(node_option))))
            .default(Value::List(Vec::new())),
    ]
}

fn network() -> Vec<Property> {
    let vpc = [
        Property::new("SubnetIds", Shape::set_of(Shape::Text)),
        Property::new("SecurityGroupIds", Shape::set_of(Shape::Text)),
        Property::flag("EgressEnabled"),
    ];
    let endpoint = [
        Property::flag("EnforceHTTPS"),
        Property::text("TLSSecurityPolicy"),
        Property::flag("CustomEndpointEnabled"),
        Property::new("CustomEndpoint", Shape::LOWER_CASE).only_while("CustomEndpointEnabled"),
        Property::text("CustomEndpointCertificateArn").only_while("CustomEndpointEnabled"),
    ];
    vec![
        Property::object("VPCOptions", vpc)
            .change(Change::FixedPresence)
            .remark("To move into or out of a VPC, restore a snapshot into a second domain."),
        Property::choice("IPAddressType", &["ipv4", "dualstack"])
            .default("ipv4")
            .change(Change::OneWay("dualstack".into())),
        Property::object("DomainEndpointOptions", endpoint),
    ]
}

fn storage() -> Vec<Property> {
    let of_volume = |property: Property| property.only_while("EBSEnabled");
    let volume = [
        Property::flag("EBSEnabled"),
        of_volume(Property::choice("VolumeType", &["standard", "gp2", "gp3", "io1"])),
        of_volume(count("VolumeSize")),
        of_volume(count("Iops").sometimes_hidden()),
        of_volume(count("Throughput").sometimes_hidden()),
    ];
    let time = |name| Property::new(name, Shape::TIME);
    vec![
        Property::object("EBSOptions", volume),
        Property::object(
            "SnapshotOptions",
            [Property::integer("AutomatedSnapshotStartHour", 0..=23).sometimes_hidden()],
        ),
        Property::object(
            "AutomatedSnapshotPauseOptions",
            [Property::flag("Enabled").required(), time("StartTime"), time("EndTime")],
        )
        .change(Change::WriteOnly)
        .remark("A pause ends by itself, which is no drift."),
    ]
}

fn operations() -> Vec<Property> {
    let log = vec![Property::flag("Enabled"), Property::text("CloudWatchLogsLogGroupArn").only_while("Enabled")];
    let start = [Property::integer("Hours", 0..=23).required(), Property::integer("Minutes", 0..=59).required()];
    let window = Property::object("OffPeakWindow", [Property::object("WindowStartTime", start)]);
    let has_window = Property::flag("Enabled").change(Change::OneWay(true.into())).remark("Every new domain has one.");
    let updates = [
        Property::flag("AutoSoftwareUpdateEnabled"),
        Property::flag("UseLatestServiceSoftwareForBlueGreen").default(true),
    ];
    let strategy = Property::choice("DeploymentStrategy", &["Default", "CapacityOptimized"]).default("Default");
    vec![
        Property::new("AdvancedOptions", Shape::Map { keys: &[], entry: Box::new(Shape::Text) }),
        Property::new("LogPublishingOptions", Shape::Map { keys: LOG_TYPES, entry: Box::new(Shape::Object(log)) })
            .when_dropped(Settings::from_iter([("Enabled", false)])),
        Property::object("OffPeakWindowOptions", [has_window, window]),
        Property::object("SoftwareUpdateOptions", updates),
        Property::object("DeploymentStrategyOptions", [strategy]),
        Property::object("AIMLOptions", [toggle("S3VectorsEngine"), toggle("ServerlessVectorAcceleration")]),
        Property::new("AcceptedWarnings", Shape::set_of(Shape::Text))
            .change(Change::CallOption)
            .remark("Codes of validation warnings that a change may pass."),
        Property::flag("SkipShardMigrationWait").change(Change::Refused(
            "a deployment succeeds only once its changes are in effect; add relays for more time",
        )),
    ]
}
