//! A cluster's plain properties, in the SDK's terms.

/// What creating, restoring and modifying a cluster all take.
macro_rules! restorable {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "BacktrackWindow": integer => set_backtrack_window / backtrack_window,
            "BackupRetentionPeriod": integer => set_backup_retention_period / backup_retention_period,
            "CopyTagsToSnapshot": boolean => set_copy_tags_to_snapshot / copy_tags_to_snapshot,
            "DBClusterParameterGroupName": text => set_db_cluster_parameter_group_name / db_cluster_parameter_group,
            "DeletionProtection": boolean => set_deletion_protection / deletion_protection,
            "Domain": text => set_domain,
            "DomainIAMRoleName": text => set_domain_iam_role_name,
            "EnableIAMDatabaseAuthentication": boolean => set_enable_iam_database_authentication / iam_database_authentication_enabled,
            "EngineLifecycleSupport": text => set_engine_lifecycle_support / engine_lifecycle_support,
            "MonitoringInterval": integer => set_monitoring_interval / monitoring_interval,
            "MonitoringRoleArn": text => set_monitoring_role_arn / monitoring_role_arn,
            "NetworkType": text => set_network_type / network_type,
            "PerformanceInsightsEnabled": boolean => set_enable_performance_insights / performance_insights_enabled,
            "PerformanceInsightsKmsKeyId": text => set_performance_insights_kms_key_id / performance_insights_kms_key_id,
            "PerformanceInsightsRetentionPeriod": integer => set_performance_insights_retention_period / performance_insights_retention_period,
            "Port": integer => set_port / port,
            "PreferredBackupWindow": text => set_preferred_backup_window / preferred_backup_window,
            "StorageType": text => set_storage_type / storage_type,
        )
    };
}

/// What creating and modifying a cluster take, but restoring does not.
macro_rules! changeable {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "AutoMinorVersionUpgrade": boolean => set_auto_minor_version_upgrade / auto_minor_version_upgrade,
            "DatabaseInsightsMode": text => set_database_insights_mode / database_insights_mode,
            "EnableLocalWriteForwarding": boolean => set_enable_local_write_forwarding,
            "ManageMasterUserPassword": boolean => set_manage_master_user_password,
            "MasterUserAuthenticationType": text => set_master_user_authentication_type,
            "MasterUserPassword": text => set_master_user_password,
            "MasterUserSecret.KmsKeyId": text => set_master_user_secret_kms_key_id,
            "PreferredMaintenanceWindow": text => set_preferred_maintenance_window / preferred_maintenance_window,
        )
    };
}

pub(super) use {changeable, restorable};
