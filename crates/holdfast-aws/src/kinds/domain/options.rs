//! A domain's settings as the API takes them, apart from those for security. Each function takes one nested object.

use std::collections::HashMap;

use aws_sdk_opensearch::error::BuildError;
use aws_sdk_opensearch::types as api;
use holdfast_core::property::{Settings, Value};

use super::properties;
use crate::time;

pub(super) fn nodes(settings: &Settings) -> Result<api::ClusterConfig, BuildError> {
    let cold =
        settings.boolean("ColdStorageOptions.Enabled").map(|it| api::ColdStorageOptions::builder().enabled(it).build());
    let zones = settings.integer("ZoneAwarenessConfig.AvailabilityZoneCount");
    let options =
        settings.list("NodeOptions").map(|list| list.iter().filter_map(Value::as_object).map(node_option).collect());
    Ok(properties::nodes!(send settings, api::ClusterConfig::builder())
        .set_cold_storage_options(cold.transpose()?)
        .set_node_options(options)
        .set_zone_awareness_config(
            zones.map(|count| api::ZoneAwarenessConfig::builder().availability_zone_count(count).build()),
        )
        .build())
}

fn node_option(settings: &Settings) -> api::NodeOption {
    let config = settings.object("NodeConfig").map(|config| {
        api::NodeConfig::builder()
            .set_count(config.integer("Count"))
            .set_enabled(config.boolean("Enabled"))
            .set_type(config.text("Type").map(Into::into))
            .build()
    });
    api::NodeOption::builder().set_node_type(settings.text("NodeType").map(Into::into)).set_node_config(config).build()
}

pub(super) fn volume(settings: &Settings) -> api::EbsOptions {
    properties::volume!(send settings, api::EbsOptions::builder()).build()
}

pub(super) fn vpc(settings: &Settings) -> api::VpcOptions {
    properties::vpc!(send settings, api::VpcOptions::builder()).build()
}

pub(super) fn endpoint(settings: &Settings) -> api::DomainEndpointOptions {
    properties::endpoint!(send settings, api::DomainEndpointOptions::builder()).build()
}

pub(super) fn snapshots(settings: &Settings) -> api::SnapshotOptions {
    api::SnapshotOptions::builder()
        .set_automated_snapshot_start_hour(settings.integer("AutomatedSnapshotStartHour"))
        .build()
}

pub(super) fn snapshot_pause(settings: &Settings) -> Result<api::AutomatedSnapshotPauseRequestOptions, BuildError> {
    api::AutomatedSnapshotPauseRequestOptions::builder()
        .set_enabled(settings.boolean("Enabled"))
        .set_end_time(settings.text("EndTime").and_then(time::parse))
        .set_start_time(settings.text("StartTime").and_then(time::parse))
        .build()
}

pub(super) fn advanced(settings: &Settings) -> HashMap<String, String> {
    settings.iter().filter_map(|(key, value)| Some((key.into(), value.as_text()?.into()))).collect()
}

pub(super) fn logs(settings: &Settings) -> HashMap<api::LogType, api::LogPublishingOption> {
    let option = |entry: &Settings| {
        api::LogPublishingOption::builder()
            .set_cloud_watch_logs_log_group_arn(entry.exposed("CloudWatchLogsLogGroupArn"))
            .set_enabled(entry.boolean("Enabled"))
            .build()
    };
    settings.iter().filter_map(|(log, entry)| Some((log.into(), option(entry.as_object()?)))).collect()
}

pub(super) fn off_peak(settings: &Settings) -> api::OffPeakWindowOptions {
    let window = settings.object("OffPeakWindow.WindowStartTime").map(|start| {
        let start =
            api::WindowStartTime::builder().set_hours(start.integer("Hours")).set_minutes(start.integer("Minutes"));
        api::OffPeakWindow::builder().window_start_time(start.build()).build()
    });
    api::OffPeakWindowOptions::builder().set_enabled(settings.boolean("Enabled")).set_off_peak_window(window).build()
}

pub(super) fn software_updates(settings: &Settings) -> api::SoftwareUpdateOptions {
    properties::software_updates!(send settings, api::SoftwareUpdateOptions::builder()).build()
}

pub(super) fn deployment_strategy(settings: &Settings) -> Result<api::DeploymentStrategyOptions, BuildError> {
    api::DeploymentStrategyOptions::builder()
        .set_deployment_strategy(settings.text("DeploymentStrategy").map(Into::into))
        .build()
}

pub(super) fn machine_learning(settings: &Settings) -> api::AimlOptionsInput {
    let vectors = settings.boolean("S3VectorsEngine.Enabled");
    let acceleration = settings.boolean("ServerlessVectorAcceleration.Enabled");
    api::AimlOptionsInput::builder()
        .set_s3_vectors_engine(vectors.map(|it| api::S3VectorsEngine::builder().enabled(it).build()))
        .set_serverless_vector_acceleration(
            acceleration.map(|it| api::ServerlessVectorAcceleration::builder().enabled(it).build()),
        )
        .build()
}
