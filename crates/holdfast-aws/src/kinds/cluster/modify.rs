//! The call that changes a cluster's settings.

use aws_sdk_rds::Client;
use aws_sdk_rds::types::{CloudwatchLogsExportConfiguration, ServerlessV2ScalingConfiguration};
use holdfast_core::property::{Changes, Settings};

use super::properties::{changeable, restorable};
use crate::Error;

pub(super) fn scaling(settings: &Settings) -> Option<ServerlessV2ScalingConfiguration> {
    settings.object("ServerlessV2ScalingConfiguration").map(|scaling| {
        ServerlessV2ScalingConfiguration::builder()
            .set_min_capacity(scaling.number("MinCapacity"))
            .set_max_capacity(scaling.number("MaxCapacity"))
            .set_seconds_until_auto_pause(scaling.integer("SecondsUntilAutoPause"))
            .build()
    })
}

pub(super) async fn cluster(
    rds: &Client,
    name: &str,
    Changes { payload: settings, spares_queue, .. }: &Changes,
    enable: &[String],
    disable: &[String],
) -> Result<(), Error> {
    let unless_empty = |logs: &[String]| (!logs.is_empty()).then(|| logs.to_vec());
    let logs = (!enable.is_empty() || !disable.is_empty()).then(|| {
        CloudwatchLogsExportConfiguration::builder()
            .set_enable_log_types(unless_empty(enable))
            .set_disable_log_types(unless_empty(disable))
            .build()
    });
    let call = rds.modify_db_cluster().db_cluster_identifier(name).apply_immediately(!spares_queue);
    changeable!(send settings, restorable!(send settings, call))
        .set_serverless_v2_scaling_configuration(scaling(settings))
        .set_cloudwatch_logs_export_configuration(logs)
        .set_vpc_security_group_ids(settings.texts("VpcSecurityGroupIds"))
        .send()
        .await?;
    Ok(())
}
