//! What RDS describes, under the names of the properties that declare it.

use aws_sdk_rds::types::{ClusterPendingModifiedValues, DbCluster};
use holdfast_core::NAME;
use holdfast_core::property::{Settings, Value};

use super::properties::{changeable, restorable};
use crate::kinds::rds::associations;
use crate::time;

pub(super) fn of_cluster(cluster: &DbCluster) -> Settings {
    let texts = |list: &[String]| Some(list.iter().cloned().collect::<Value>());
    let roles = cluster.associated_roles().iter().map(|role| (role.role_arn(), role.feature_name(), role.status()));
    let scaling = cluster.serverless_v2_scaling_configuration().map(|scaling| {
        Settings::new()
            .with("MinCapacity", scaling.min_capacity())
            .with("MaxCapacity", scaling.max_capacity())
            .with("SecondsUntilAutoPause", scaling.seconds_until_auto_pause())
    });
    let next_storage_switch = cluster.io_optimized_next_allowed_modification_time().map(time::from_aws);
    let forwarding = cluster.local_write_forwarding_status().map(|status| !status.as_str().starts_with("disabl"));
    let settings = changeable!(read restorable!(read Settings::new(), cluster), cluster);
    associations::with_all(settings, roles, cluster.domain_memberships(), cluster.master_user_secret())
        .with(NAME, cluster.db_cluster_identifier())
        .with("AvailabilityZones", texts(cluster.availability_zones()))
        .with("DBSubnetGroupName", cluster.db_subnet_group())
        .with("DatabaseName", cluster.database_name())
        .with("EnableCloudwatchLogsExports", texts(cluster.enabled_cloudwatch_logs_exports()))
        .with("EnableHttpEndpoint", cluster.http_endpoint_enabled())
        .with("EnableInternetAccessGateway", cluster.internet_access_gateway_enabled())
        .with("EnableLocalWriteForwarding", forwarding)
        .with("EnableVPCNetworking", cluster.vpc_networking_enabled())
        .with("Engine", cluster.engine())
        .with("KmsKeyId", cluster.kms_key_id())
        .with("MasterUsername", cluster.master_username())
        .with("ReplicationSourceIdentifier", cluster.replication_source_identifier())
        .with("ServerlessV2ScalingConfiguration", scaling)
        .with("StorageEncrypted", cluster.storage_encrypted())
        .with("VpcSecurityGroupIds", Some(associations::security_groups(cluster.vpc_security_groups())))
        // No property declares this, but the planner checks changes against it.
        .with("IOOptimizedNextAllowedModificationTime", next_storage_switch.map(|time| time.to_string()))
}

/// The values that can wait for the maintenance window, apart from the version.
pub(super) fn queued_for_cluster(values: &ClusterPendingModifiedValues) -> Settings {
    Settings::new()
        .with("BackupRetentionPeriod", values.backup_retention_period())
        .with("DBClusterIdentifier", values.db_cluster_identifier())
        .with("EnableIAMDatabaseAuthentication", values.iam_database_authentication_enabled())
        .with("StorageType", values.storage_type())
}
