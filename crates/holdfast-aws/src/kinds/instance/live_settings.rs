//! What RDS describes, under the names of the properties that declare it.

use aws_sdk_rds::types::{DbInstance, PendingModifiedValues};
use holdfast_core::NAME;
use holdfast_core::property::{Settings, Value};

use super::properties::{changeable, everywhere, licence, monitoring};
use crate::kinds::rds::associations;

/// Adds to `shared`, which holds what a cluster's member has too.
pub(super) fn of_instance(shared: Settings, instance: &DbInstance) -> Settings {
    let options = instance.option_group_memberships().iter().find(|it| associations::is_in_effect(it.status()));
    let roles = instance.associated_roles().iter().map(|role| (role.role_arn(), role.feature_name(), role.status()));
    // `DbInstancePort` is 0 once the instance has an endpoint.
    let port = instance.endpoint().and_then(|it| it.port()).or(instance.db_instance_port().filter(|port| *port != 0));
    let settings = monitoring!(read everywhere!(read shared, instance), instance);
    let settings = changeable!(read licence!(read settings, instance), instance);
    associations::with_all(settings, roles, instance.domain_memberships(), instance.master_user_secret())
        .with(NAME, instance.db_instance_identifier())
        .with("DBName", instance.db_name())
        .with("DBSubnetGroupName", instance.db_subnet_group().and_then(|group| group.db_subnet_group_name()))
        .with(
            "EnableCloudwatchLogsExports",
            Some(instance.enabled_cloudwatch_logs_exports().iter().cloned().collect::<Value>()),
        )
        .with("Engine", instance.engine())
        .with("KmsKeyId", instance.kms_key_id())
        .with("MasterUsername", instance.master_username())
        .with("OptionGroupName", options.and_then(|it| it.option_group_name()))
        .with("Port", port)
        .with("StorageEncrypted", instance.storage_encrypted())
        .with("VPCSecurityGroups", Some(associations::security_groups(instance.vpc_security_groups())))
}

/// The values that can wait for the maintenance window, apart from the version.
pub(super) fn queued(values: &PendingModifiedValues) -> Settings {
    Settings::new()
        .with("AllocatedStorage", values.allocated_storage())
        .with("BackupRetentionPeriod", values.backup_retention_period())
        .with("CACertificateIdentifier", values.ca_certificate_identifier())
        .with("DBInstanceClass", values.db_instance_class())
        .with("DBInstanceIdentifier", values.db_instance_identifier())
        .with("DBSubnetGroupName", values.db_subnet_group_name())
        .with("DedicatedLogVolume", values.dedicated_log_volume())
        .with("EnableIAMDatabaseAuthentication", values.iam_database_authentication_enabled())
        .with("Iops", values.iops())
        .with("LicenseModel", values.license_model())
        .with("MultiAZ", values.multi_az())
        .with("Port", values.port())
        .with("StorageThroughput", values.storage_throughput())
        .with("StorageType", values.storage_type())
}
