//! The calls that change settings. The SDK's builders share method names but no trait, hence the macros.

use aws_sdk_rds::Client;
use aws_sdk_rds::types::{CloudwatchLogsExportConfiguration, ServerlessV2ScalingConfiguration};
use holdfast_core::property::{Changes, Settings};

use crate::Error;

/// What creating, restoring and modifying a cluster all take.
macro_rules! with_common_settings {
    ($call:expr, $settings:expr) => {
        $call
            .set_backtrack_window($settings.integer("BacktrackWindow"))
            .set_backup_retention_period($settings.integer("BackupRetentionPeriod"))
            .set_copy_tags_to_snapshot($settings.boolean("CopyTagsToSnapshot"))
            .set_db_cluster_parameter_group_name($settings.exposed("DBClusterParameterGroupName"))
            .set_deletion_protection($settings.boolean("DeletionProtection"))
            .set_domain($settings.exposed("Domain"))
            .set_domain_iam_role_name($settings.exposed("DomainIAMRoleName"))
            .set_enable_iam_database_authentication($settings.boolean("EnableIAMDatabaseAuthentication"))
            .set_enable_performance_insights($settings.boolean("PerformanceInsightsEnabled"))
            .set_engine_lifecycle_support($settings.exposed("EngineLifecycleSupport"))
            .set_monitoring_interval($settings.integer("MonitoringInterval"))
            .set_monitoring_role_arn($settings.exposed("MonitoringRoleArn"))
            .set_network_type($settings.exposed("NetworkType"))
            .set_performance_insights_kms_key_id($settings.exposed("PerformanceInsightsKmsKeyId"))
            .set_performance_insights_retention_period($settings.integer("PerformanceInsightsRetentionPeriod"))
            .set_port($settings.integer("Port"))
            .set_preferred_backup_window($settings.exposed("PreferredBackupWindow"))
            .set_serverless_v2_scaling_configuration($crate::cluster::modify::scaling($settings))
            .set_storage_type($settings.exposed("StorageType"))
    };
}

/// What creating and modifying a cluster take, but restoring does not.
macro_rules! with_changeable_settings {
    ($call:expr, $settings:expr) => {
        $call
            .set_auto_minor_version_upgrade($settings.boolean("AutoMinorVersionUpgrade"))
            .set_database_insights_mode($settings.text("DatabaseInsightsMode").map(Into::into))
            .set_enable_local_write_forwarding($settings.boolean("EnableLocalWriteForwarding"))
            .set_manage_master_user_password($settings.boolean("ManageMasterUserPassword"))
            .set_master_user_authentication_type($settings.text("MasterUserAuthenticationType").map(Into::into))
            .set_master_user_password($settings.exposed("MasterUserPassword"))
            .set_master_user_secret_kms_key_id($settings.exposed("MasterUserSecret.KmsKeyId"))
            .set_preferred_maintenance_window($settings.exposed("PreferredMaintenanceWindow"))
    };
}

/// What creating and modifying a member both take.
macro_rules! with_changeable_member_settings {
    ($call:expr, $settings:expr) => {
        $call
            .set_auto_minor_version_upgrade($settings.boolean("AutoMinorVersionUpgrade"))
            .set_ca_certificate_identifier($settings.exposed("CACertificateIdentifier"))
            .set_copy_tags_to_snapshot($settings.boolean("CopyTagsToSnapshot"))
            .set_db_instance_class($settings.exposed("DBInstanceClass"))
            .set_db_parameter_group_name($settings.exposed("DBParameterGroupName"))
            .set_enable_performance_insights($settings.boolean("EnablePerformanceInsights"))
            .set_monitoring_interval($settings.integer("MonitoringInterval"))
            .set_monitoring_role_arn($settings.exposed("MonitoringRoleArn"))
            .set_performance_insights_kms_key_id($settings.exposed("PerformanceInsightsKMSKeyId"))
            .set_performance_insights_retention_period($settings.integer("PerformanceInsightsRetentionPeriod"))
            .set_preferred_maintenance_window($settings.exposed("PreferredMaintenanceWindow"))
            .set_promotion_tier($settings.integer("PromotionTier"))
            .set_publicly_accessible($settings.boolean("PubliclyAccessible"))
    };
}

pub(super) use {with_changeable_member_settings, with_changeable_settings, with_common_settings};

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
    with_changeable_settings!(with_common_settings!(call, settings), settings)
        .set_cloudwatch_logs_export_configuration(logs)
        .set_vpc_security_group_ids(settings.texts("VpcSecurityGroupIds"))
        .send()
        .await?;
    Ok(())
}

pub(super) async fn member(
    rds: &Client,
    id: &str,
    Changes { payload: settings, spares_queue, .. }: &Changes,
) -> Result<(), Error> {
    let restart = settings.boolean("CertificateRotationRestart").filter(|_| settings.has("CACertificateIdentifier"));
    let call = rds.modify_db_instance().db_instance_identifier(id).apply_immediately(!spares_queue);
    with_changeable_member_settings!(call, settings).set_certificate_rotation_restart(restart).send().await?;
    Ok(())
}
