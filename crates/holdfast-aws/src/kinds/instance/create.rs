//! The calls that make an instance or a replica. A setting that a call cannot take is left for the planner's next look.

use aws_sdk_rds::Client;
use aws_smithy_types::error::operation::BuildError;
use holdfast_core::instance::Start;
use holdfast_core::property::Settings;
use holdfast_core::{Tags, Version};

use super::properties::{changeable, everywhere, licence, monitoring};
use crate::kinds::rds::{add_parameter, tag_list};
use crate::{Error, time};

/// What all four ways of making an instance take.
macro_rules! with_first_settings {
    ($call:expr, $settings:expr, $tags:expr) => {
        everywhere!(send $settings, $call)
            .set_availability_zone($settings.exposed("AvailabilityZone"))
            .set_db_subnet_group_name($settings.exposed("DBSubnetGroupName"))
            .set_enable_cloudwatch_logs_exports(
                $settings.texts("EnableCloudwatchLogsExports").filter(|it| !it.is_empty()),
            )
            .set_port($settings.integer("Port"))
            .set_tags(tag_list($tags))
            .set_vpc_security_group_ids($settings.texts("VPCSecurityGroups").filter(|it| !it.is_empty()))
    };
}

pub(super) async fn instance(
    rds: &Client,
    name: &str,
    start: &Start,
    version: Option<&Version>,
    settings: &Settings,
    tags: &Tags,
) -> Result<(), Error> {
    let key = settings.exposed("KmsKeyId");
    match start {
        Start::Empty => {
            let call = with_first_settings!(rds.create_db_instance(), settings, tags);
            changeable!(send settings, licence!(send settings, monitoring!(send settings, call)))
                .db_instance_identifier(name)
                .set_db_name(settings.exposed("DBName"))
                .set_engine(settings.exposed("Engine"))
                .set_engine_version(version.map(ToString::to_string))
                .set_master_username(settings.exposed("MasterUsername"))
                .set_storage_encrypted(settings.boolean("StorageEncrypted").or(key.is_some().then_some(true)))
                .set_kms_key_id(key)
                .send()
                .await?;
        }
        Start::Snapshot(snapshot) => {
            licence!(send settings, with_first_settings!(rds.restore_db_instance_from_db_snapshot(), settings, tags))
                .db_instance_identifier(name)
                .db_snapshot_identifier(snapshot)
                .customize()
                .mutate_request(add_parameter("KmsKeyId", key))
                .send()
                .await?;
        }
        Start::PointInTime(_) => {
            let time = settings.text("RestoreTime").and_then(time::parse);
            licence!(send settings, with_first_settings!(rds.restore_db_instance_to_point_in_time(), settings, tags))
                .target_db_instance_identifier(name)
                .set_restore_time(time)
                .set_source_db_instance_automated_backups_arn(settings.exposed("SourceDBInstanceAutomatedBackupsArn"))
                .set_source_dbi_resource_id(settings.exposed("SourceDbiResourceId"))
                .set_use_latest_restorable_time(time.is_none().then_some(true))
                .customize()
                .mutate_request(add_parameter("KmsKeyId", key))
                .send()
                .await?;
        }
    }
    Ok(())
}

pub(super) async fn replica(
    rds: &Client,
    source: &str,
    id: &str,
    settings: &Settings,
    tags: &Tags,
) -> Result<(), Error> {
    monitoring!(send settings, with_first_settings!(rds.create_db_instance_read_replica(), settings, tags))
        .db_instance_identifier(id)
        .source_db_instance_identifier(source)
        .send()
        .await?;
    Ok(())
}

/// 128 bits, as 32 characters that every engine takes.
pub(super) fn random_password() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(BuildError::other)?;
    Ok(hex::encode(bytes))
}
