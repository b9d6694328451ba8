//! The calls that make a cluster or a member. A setting that a call cannot take is left for the planner's next look.

use aws_sdk_rds::Client;
use holdfast_core::cluster::Start;
use holdfast_core::property::Settings;
use holdfast_core::{Tags, Version};

use super::modify::scaling;
use super::properties::{changeable, restorable};
use crate::kinds::rds::instance::instance_properties;
use crate::kinds::rds::tag_list;
use crate::{Error, time};

/// What all three ways of making a cluster take.
macro_rules! with_first_settings {
    ($call:expr, $name:expr, $settings:expr, $tags:expr) => {
        restorable!(send $settings, $call)
            .set_serverless_v2_scaling_configuration(scaling($settings))
            .db_cluster_identifier($name)
            .set_db_subnet_group_name($settings.exposed("DBSubnetGroupName"))
            .set_enable_cloudwatch_logs_exports(
                $settings.texts("EnableCloudwatchLogsExports").filter(|it| !it.is_empty()),
            )
            .set_kms_key_id($settings.exposed("KmsKeyId"))
            .set_tags(tag_list($tags))
            .set_vpc_security_group_ids($settings.texts("VpcSecurityGroupIds").filter(|it| !it.is_empty()))
    };
}

pub(super) async fn cluster(
    rds: &Client,
    name: &str,
    start: &Start,
    version: Option<&Version>,
    settings: &Settings,
    tags: &Tags,
) -> Result<(), Error> {
    let version = version.map(ToString::to_string);
    match start {
        Start::Empty => {
            let call = with_first_settings!(rds.create_db_cluster(), name, settings, tags);
            changeable!(send settings, call)
                .set_availability_zones(settings.texts("AvailabilityZones"))
                .set_database_name(settings.exposed("DatabaseName"))
                .set_engine(settings.exposed("Engine"))
                .set_engine_version(version)
                .set_master_username(settings.exposed("MasterUsername"))
                .set_replication_source_identifier(settings.exposed("ReplicationSourceIdentifier"))
                .set_storage_encrypted(
                    settings.boolean("StorageEncrypted").or(settings.has("KmsKeyId").then_some(true)),
                )
                .send()
                .await?;
        }
        Start::Snapshot(snapshot) => {
            with_first_settings!(rds.restore_db_cluster_from_snapshot(), name, settings, tags)
                .snapshot_identifier(snapshot)
                .set_availability_zones(settings.texts("AvailabilityZones"))
                .set_enable_internet_access_gateway(settings.boolean("EnableInternetAccessGateway"))
                .set_enable_vpc_networking(settings.boolean("EnableVPCNetworking"))
                .set_engine(settings.exposed("Engine"))
                .set_engine_version(version)
                .send()
                .await?;
        }
        Start::Cluster(_) => {
            let time = settings.text("RestoreToTime").and_then(time::parse);
            with_first_settings!(rds.restore_db_cluster_to_point_in_time(), name, settings, tags)
                .set_enable_internet_access_gateway(settings.boolean("EnableInternetAccessGateway"))
                .set_enable_vpc_networking(settings.boolean("EnableVPCNetworking"))
                .set_restore_to_time(time)
                .set_restore_type(settings.exposed("RestoreType"))
                .set_source_db_cluster_identifier(settings.exposed("SourceDBClusterIdentifier"))
                .set_source_db_cluster_resource_id(settings.exposed("SourceDbClusterResourceId"))
                .set_use_latest_restorable_time(time.is_none().then_some(true))
                .send()
                .await?;
        }
    }
    Ok(())
}

pub(super) async fn member(
    rds: &Client,
    cluster: &str,
    id: &str,
    engine: &str,
    settings: &Settings,
    tags: &Tags,
) -> Result<(), Error> {
    instance_properties!(send settings, rds.create_db_instance())
        .db_cluster_identifier(cluster)
        .db_instance_identifier(id)
        .engine(engine)
        .set_availability_zone(settings.exposed("AvailabilityZone"))
        .set_tags(tag_list(tags))
        .send()
        .await?;
    Ok(())
}
