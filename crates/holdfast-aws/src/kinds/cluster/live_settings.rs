//! What RDS describes, under the names of the properties that declare it.

use aws_sdk_rds::types::{ClusterPendingModifiedValues, DbCluster};
use holdfast_core::NAME;
use holdfast_core::property::{Settings, Value};

use super::properties::{changeable, restorable};
use crate::time;

pub(super) fn of_cluster(cluster: &DbCluster) -> Settings {
    let texts = |list: &[String]| Some(list.iter().cloned().collect::<Value>());
    let groups = cluster.vpc_security_groups().iter().filter(|group| group.status() != Some("removing"));
    let roles = cluster
        .associated_roles()
        .iter()
        .map(|role| Settings::new().with("RoleArn", role.role_arn()).with("FeatureName", role.feature_name()));
    let scaling = cluster.serverless_v2_scaling_configuration().map(|scaling| {
        Settings::new()
            .with("MinCapacity", scaling.min_capacity())
            .with("MaxCapacity", scaling.max_capacity())
            .with("SecondsUntilAutoPause", scaling.seconds_until_auto_pause())
    });
    let secret = cluster.master_user_secret().map(|secret| Settings::new().with("KmsKeyId", secret.kms_key_id()));
    let is_in_effect = |status: &str| !status.contains("remov") && status != "failed";
    let directory = cluster.domain_memberships().iter().find(|it| is_in_effect(it.status().unwrap_or_default()));
    let invalid_roles = cluster.associated_roles().iter().filter(|role| role.status() == Some("INVALID"));
    let next_storage_switch = cluster.io_optimized_next_allowed_modification_time().map(time::from_aws);
    let forwarding = cluster.local_write_forwarding_status().map(|status| !status.as_str().starts_with("disabl"));
    changeable!(read restorable!(read Settings::new(), cluster), cluster)
        .with(NAME, cluster.db_cluster_identifier())
        .with("AssociatedRoles", Some(roles.collect::<Value>()))
        .with("AvailabilityZones", texts(cluster.availability_zones()))
        .with("DBSubnetGroupName", cluster.db_subnet_group())
        .with("DatabaseName", cluster.database_name())
        .with("Domain", directory.and_then(|it| it.domain()))
        .with("DomainIAMRoleName", directory.and_then(|it| it.iam_role_name()))
        .with("EnableCloudwatchLogsExports", texts(cluster.enabled_cloudwatch_logs_exports()))
        .with("EnableHttpEndpoint", cluster.http_endpoint_enabled())
        .with("EnableInternetAccessGateway", cluster.internet_access_gateway_enabled())
        .with("EnableLocalWriteForwarding", forwarding)
        .with("EnableVPCNetworking", cluster.vpc_networking_enabled())
        .with("Engine", cluster.engine())
        .with("KmsKeyId", cluster.kms_key_id())
        .with("ManageMasterUserPassword", Some(secret.is_some()))
        .with("MasterUserSecret", secret)
        .with("MasterUsername", cluster.master_username())
        .with("ReplicationSourceIdentifier", cluster.replication_source_identifier())
        .with("ServerlessV2ScalingConfiguration", scaling)
        .with("StorageEncrypted", cluster.storage_encrypted())
        .with("VpcSecurityGroupIds", Some(groups.filter_map(|group| group.vpc_security_group_id()).collect::<Value>()))
        // No property declares these, but the planner checks changes against them.
        .with("InvalidRoles", Some(invalid_roles.filter_map(|role| role.role_arn()).collect::<Value>()))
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
