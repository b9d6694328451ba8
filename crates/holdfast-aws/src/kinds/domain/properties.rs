//! A domain's plain properties, in the SDK's terms. Each table is one nested object.

macro_rules! nodes {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "DedicatedMasterCount": integer => set_dedicated_master_count / dedicated_master_count,
            "DedicatedMasterEnabled": boolean => set_dedicated_master_enabled / dedicated_master_enabled,
            "DedicatedMasterType": text => set_dedicated_master_type / dedicated_master_type,
            "InstanceCount": integer => set_instance_count / instance_count,
            "InstanceType": text => set_instance_type / instance_type,
            "MultiAZWithStandbyEnabled": boolean => set_multi_az_with_standby_enabled / multi_az_with_standby_enabled,
            "WarmCount": integer => set_warm_count / warm_count,
            "WarmEnabled": boolean => set_warm_enabled / warm_enabled,
            "WarmType": text => set_warm_type / warm_type,
            "ZoneAwarenessEnabled": boolean => set_zone_awareness_enabled / zone_awareness_enabled,
        )
    };
}

macro_rules! volume {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "EBSEnabled": boolean => set_ebs_enabled / ebs_enabled,
            "Iops": integer => set_iops / iops,
            "Throughput": integer => set_throughput / throughput,
            "VolumeSize": integer => set_volume_size / volume_size,
            "VolumeType": text => set_volume_type / volume_type,
        )
    };
}

macro_rules! vpc {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "EgressEnabled": boolean => set_egress_enabled / egress_enabled,
            "SecurityGroupIds": texts => set_security_group_ids / security_group_ids,
            "SubnetIds": texts => set_subnet_ids / subnet_ids,
        )
    };
}

macro_rules! endpoint {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "CustomEndpoint": text => set_custom_endpoint / custom_endpoint,
            "CustomEndpointCertificateArn": text => set_custom_endpoint_certificate_arn / custom_endpoint_certificate_arn,
            "CustomEndpointEnabled": boolean => set_custom_endpoint_enabled / custom_endpoint_enabled,
            "EnforceHTTPS": boolean => set_enforce_https / enforce_https,
            "TLSSecurityPolicy": text => set_tls_security_policy / tls_security_policy,
        )
    };
}

macro_rules! software_updates {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "AutoSoftwareUpdateEnabled": boolean => set_auto_software_update_enabled / auto_software_update_enabled,
            "UseLatestServiceSoftwareForBlueGreen": boolean => set_use_latest_service_software_for_blue_green / use_latest_service_software_for_blue_green,
        )
    };
}

macro_rules! at_rest {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "Enabled": boolean => set_enabled / enabled,
            "EncryptionMode": text => set_encryption_mode / encryption_mode,
            "KmsKeyId": text => set_kms_key_id / kms_key_id,
        )
    };
}

macro_rules! cognito {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "Enabled": boolean => set_enabled / enabled,
            "IdentityPoolId": text => set_identity_pool_id / identity_pool_id,
            "RoleArn": text => set_role_arn / role_arn,
            "UserPoolId": text => set_user_pool_id / user_pool_id,
        )
    };
}

macro_rules! identity_center {
    ($($arguments:tt)*) => {
        $crate::kinds::mapping::rows!($($arguments)*;
            "EnabledAPIAccess": boolean => set_enabled_api_access / enabled_api_access,
            "IdentityCenterInstanceARN": text => set_identity_center_instance_arn / identity_center_instance_arn,
            "RolesKey": text => set_roles_key / roles_key,
            "SubjectKey": text => set_subject_key / subject_key,
        )
    };
}

pub(super) use {at_rest, cognito, endpoint, identity_center, nodes, software_updates, volume, vpc};
