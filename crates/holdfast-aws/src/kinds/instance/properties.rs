//! A standalone instance's plain properties, in the SDK's terms. Those that a cluster's member has too are in `rds`.

/// What every call that makes or modifies an instance takes.
macro_rules! everywhere {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "AllocatedStorage": integer => set_allocated_storage / allocated_storage,
            "AutoMinorVersionUpgrade": boolean => set_auto_minor_version_upgrade,
            "CACertificateIdentifier": text => set_ca_certificate_identifier,
            "CopyTagsToSnapshot": boolean => set_copy_tags_to_snapshot,
            "DBInstanceClass": text => set_db_instance_class,
            "DBParameterGroupName": text => set_db_parameter_group_name,
            "DedicatedLogVolume": boolean => set_dedicated_log_volume / dedicated_log_volume,
            "DeletionProtection": boolean => set_deletion_protection / deletion_protection,
            "Domain": text => set_domain,
            "DomainIAMRoleName": text => set_domain_iam_role_name,
            "EnableIAMDatabaseAuthentication": boolean => set_enable_iam_database_authentication / iam_database_authentication_enabled,
            "Iops": integer => set_iops / iops,
            "MultiAZ": boolean => set_multi_az / multi_az,
            "NetworkType": text => set_network_type / network_type,
            "OptionGroupName": text => set_option_group_name,
            "PubliclyAccessible": boolean => set_publicly_accessible,
            "StorageThroughput": integer => set_storage_throughput / storage_throughput,
            "StorageType": text => set_storage_type / storage_type,
        )
    };
}

/// What all calls but the restores take.
macro_rules! monitoring {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "DatabaseInsightsMode": text => set_database_insights_mode / database_insights_mode,
            "EnablePerformanceInsights": boolean => set_enable_performance_insights,
            "MaxAllocatedStorage": integer => set_max_allocated_storage / max_allocated_storage,
            "MonitoringInterval": integer => set_monitoring_interval,
            "MonitoringRoleArn": text => set_monitoring_role_arn,
            "PerformanceInsightsKMSKeyId": text => set_performance_insights_kms_key_id,
            "PerformanceInsightsRetentionPeriod": integer => set_performance_insights_retention_period,
        )
    };
}

/// What all calls but the one that makes a replica take.
macro_rules! licence {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "EngineLifecycleSupport": text => set_engine_lifecycle_support / engine_lifecycle_support,
            "LicenseModel": text => set_license_model / license_model,
        )
    };
}

/// What only the calls that create and modify take.
macro_rules! changeable {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "BackupRetentionPeriod": integer => set_backup_retention_period / backup_retention_period,
            "ManageMasterUserPassword": boolean => set_manage_master_user_password,
            "MasterUserAuthenticationType": text => set_master_user_authentication_type,
            "MasterUserPassword": text => set_master_user_password,
            "MasterUserSecret.KmsKeyId": text => set_master_user_secret_kms_key_id,
            "PreferredBackupWindow": text => set_preferred_backup_window / preferred_backup_window,
            "PreferredMaintenanceWindow": text => set_preferred_maintenance_window,
        )
    };
}

pub(super) use {changeable, everywhere, licence, monitoring};
