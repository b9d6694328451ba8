//! The call that changes a cluster's settings.

use aws_sdk_rds::Client;
use aws_sdk_rds::types::ServerlessV2ScalingConfiguration;
use holdfast_core::property::{Changes, Settings};

use super::properties::{changeable, restorable};
use crate::Error;
use crate::kinds::rds::log_exports;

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
    let call = rds.modify_db_cluster().db_cluster_identifier(name).apply_immediately(!spares_queue);
    changeable!(send settings, restorable!(send settings, call))
        .set_serverless_v2_scaling_configuration(scaling(settings))
        .set_cloudwatch_logs_export_configuration(log_exports(enable, disable))
        .set_vpc_security_group_ids(settings.texts("VpcSecurityGroupIds"))
        .send()
        .await?;
    Ok(())
}
