//! One DB instance, whether or not it is a cluster's member.

use aws_sdk_rds::Client;
use aws_sdk_rds::types::DbInstance;
use holdfast_core::property::{Changes, Settings};
use holdfast_core::rds::{Member, Status};

use super::tags_from;
use crate::Error;

/// The statuses of a parameter group.
pub(crate) const PENDING_REBOOT: &str = "pending-reboot";
pub(crate) const APPLYING: &str = "applying";

/// What creating and modifying any instance take.
macro_rules! instance_properties {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "AutoMinorVersionUpgrade": boolean => set_auto_minor_version_upgrade / auto_minor_version_upgrade,
            "CACertificateIdentifier": text => set_ca_certificate_identifier / ca_certificate_identifier,
            "CopyTagsToSnapshot": boolean => set_copy_tags_to_snapshot / copy_tags_to_snapshot,
            "DBInstanceClass": text => set_db_instance_class / db_instance_class,
            "DBParameterGroupName": text => set_db_parameter_group_name,
            "EnablePerformanceInsights": boolean => set_enable_performance_insights / performance_insights_enabled,
            "MonitoringInterval": integer => set_monitoring_interval / monitoring_interval,
            "MonitoringRoleArn": text => set_monitoring_role_arn / monitoring_role_arn,
            "PerformanceInsightsKMSKeyId": text => set_performance_insights_kms_key_id / performance_insights_kms_key_id,
            "PerformanceInsightsRetentionPeriod": integer => set_performance_insights_retention_period / performance_insights_retention_period,
            "PreferredMaintenanceWindow": text => set_preferred_maintenance_window / preferred_maintenance_window,
            "PromotionTier": integer => set_promotion_tier / promotion_tier,
            "PubliclyAccessible": boolean => set_publicly_accessible / publicly_accessible,
        )
    };
}

pub(crate) use instance_properties;

/// What the instance tells of itself. Only its cluster can tell whether it writes.
pub(crate) fn read(instance: &DbInstance) -> Option<Member> {
    let group = instance.db_parameter_groups().first();
    let group_status = group.and_then(|group| group.parameter_apply_status());
    Some(Member {
        id: instance.db_instance_identifier()?.into(),
        arn: instance.db_instance_arn()?.into(),
        status: Status::new(instance.db_instance_status().unwrap_or_default()),
        is_writer: false,
        settings: instance_properties!(read Settings::new(), instance)
            .with("AvailabilityZone", instance.availability_zone())
            .with("DBParameterGroupName", group.and_then(|group| group.db_parameter_group_name())),
        tags: tags_from(instance.tag_list()),
        has_pending_changes: group_status == Some(APPLYING),
        cluster_group_needs_reboot: false,
        own_group_needs_reboot: group_status == Some(PENDING_REBOOT),
    })
}

/// Its id and the values that can wait for the maintenance window, if it has any.
pub(crate) fn queued(instance: &DbInstance) -> Option<(String, Settings)> {
    let values = instance.pending_modified_values()?;
    let settings = Settings::new()
        .with("CACertificateIdentifier", values.ca_certificate_identifier())
        .with("DBInstanceClass", values.db_instance_class())
        .with("DBInstanceIdentifier", values.db_instance_identifier());
    instance.db_instance_identifier.clone().zip(Some(settings).filter(|settings| !settings.is_empty()))
}

pub(crate) async fn modify(
    rds: &Client,
    id: &str,
    Changes { payload: settings, spares_queue, .. }: &Changes,
) -> Result<(), Error> {
    let restart = settings.boolean("CertificateRotationRestart").filter(|_| settings.has("CACertificateIdentifier"));
    let call = rds.modify_db_instance().db_instance_identifier(id).apply_immediately(!spares_queue);
    instance_properties!(send settings, call).set_certificate_rotation_restart(restart).send().await?;
    Ok(())
}

/// What the instance is, if it does not stand alone.
pub(crate) fn owner(described: &DbInstance) -> Option<String> {
    let source = described.read_replica_source_db_instance_identifier();
    let source = source.or(described.read_replica_source_db_cluster_identifier());
    let cluster = described.db_cluster_identifier().map(|cluster| format!("a member of the cluster {cluster}"));
    cluster.or(source.map(|source| format!("a replica of {source}")))
}
