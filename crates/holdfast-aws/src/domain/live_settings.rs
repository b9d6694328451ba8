//! What OpenSearch Service describes, under the names of the properties that declare it.

use aws_sdk_opensearch::types::{AdvancedSecurityOptions, ClusterConfig, DomainStatus};
use holdfast_core::NAME;
use holdfast_core::property::{Settings, Value};

pub(super) fn of(domain: &DomainStatus) -> Settings {
    let settings = Settings::new()
        .with(NAME, Some(domain.domain_name()))
        .with("ClusterConfig", domain.cluster_config().map(nodes))
        .with("EngineMode", text(domain.engine_mode()))
        .with("UseCase", text(domain.use_case()));
    [network, security, storage, operations].into_iter().fold(settings, |settings, add| add(settings, domain))
}

/// One of the SDK's enumerations, as the API spells it.
fn text(value: Option<&impl AsRef<str>>) -> Option<&str> {
    value.map(AsRef::as_ref)
}

fn switch(is_enabled: Option<bool>) -> Settings {
    Settings::new().with("Enabled", is_enabled)
}

fn nodes(config: &ClusterConfig) -> Settings {
    let options = config.node_options().iter().map(|option| {
        let node = option
            .node_config()
            .map(|it| switch(it.enabled()).with("Type", text(it.r#type())).with("Count", it.count()));
        Settings::new().with("NodeType", text(option.node_type())).with("NodeConfig", node)
    });
    // Coordinators that are turned off may not be listed at all.
    let none = config
        .node_options()
        .is_empty()
        .then(|| Settings::new().with("NodeType", Some("coordinator")).with("NodeConfig", Some(switch(Some(false)))));
    let zones = config
        .zone_awareness_config()
        .map(|it| Settings::new().with("AvailabilityZoneCount", it.availability_zone_count()));
    Settings::new()
        .with("ColdStorageOptions", config.cold_storage_options().map(|it| switch(Some(it.enabled()))))
        .with("DedicatedMasterCount", config.dedicated_master_count())
        .with("DedicatedMasterEnabled", config.dedicated_master_enabled())
        .with("DedicatedMasterType", text(config.dedicated_master_type()))
        .with("InstanceCount", config.instance_count())
        .with("InstanceType", text(config.instance_type()))
        .with("MultiAZWithStandbyEnabled", config.multi_az_with_standby_enabled())
        .with("NodeOptions", Some(options.chain(none).collect::<Value>()))
        .with("WarmCount", config.warm_count())
        .with("WarmEnabled", config.warm_enabled())
        .with("WarmType", text(config.warm_type()))
        .with("ZoneAwarenessConfig", zones)
        .with("ZoneAwarenessEnabled", config.zone_awareness_enabled())
}

fn network(settings: Settings, domain: &DomainStatus) -> Settings {
    let texts = |list: &[String]| Some(list.iter().cloned().collect::<Value>());
    let vpc = domain.vpc_options().filter(|vpc| !vpc.subnet_ids().is_empty()).map(|vpc| {
        Settings::new()
            .with("EgressEnabled", vpc.egress_enabled())
            .with("SecurityGroupIds", texts(vpc.security_group_ids()))
            .with("SubnetIds", texts(vpc.subnet_ids()))
    });
    let endpoint = domain.domain_endpoint_options().map(|options| {
        Settings::new()
            .with("CustomEndpoint", options.custom_endpoint())
            .with("CustomEndpointCertificateArn", options.custom_endpoint_certificate_arn())
            .with("CustomEndpointEnabled", options.custom_endpoint_enabled())
            .with("EnforceHTTPS", options.enforce_https())
            .with("TLSSecurityPolicy", text(options.tls_security_policy()))
    });
    settings
        .with("DomainEndpointOptions", endpoint)
        .with("IPAddressType", text(domain.ip_address_type()))
        .with("VPCOptions", vpc)
}

fn security(settings: Settings, domain: &DomainStatus) -> Settings {
    let at_rest = domain.encryption_at_rest_options().map(|it| {
        switch(it.enabled()).with("KmsKeyId", it.kms_key_id()).with("EncryptionMode", text(it.encryption_mode()))
    });
    let cognito = domain.cognito_options().map(|it| {
        switch(it.enabled())
            .with("IdentityPoolId", it.identity_pool_id())
            .with("RoleArn", it.role_arn())
            .with("UserPoolId", it.user_pool_id())
    });
    let identity_center = domain.identity_center_options().map(|options| {
        Settings::new()
            .with("EnabledAPIAccess", options.enabled_api_access())
            .with("IdentityCenterInstanceARN", options.identity_center_instance_arn())
            .with("RolesKey", text(options.roles_key()))
            .with("SubjectKey", text(options.subject_key()))
    });
    settings
        .with("AccessPolicies", domain.access_policies().filter(|policy| !policy.is_empty()))
        .with("AdvancedSecurityOptions", domain.advanced_security_options().map(access_control))
        .with("CognitoOptions", cognito)
        .with("EncryptionAtRestOptions", at_rest)
        .with("IdentityCenterOptions", identity_center)
        .with("NodeToNodeEncryptionOptions", domain.node_to_node_encryption_options().map(|it| switch(it.enabled())))
}

fn access_control(options: &AdvancedSecurityOptions) -> Settings {
    let sign_in = |is_enabled, subject: Option<&str>, roles: Option<&str>| {
        switch(is_enabled).with("SubjectKey", subject).with("RolesKey", roles)
    };
    let saml = options.saml_options().map(|it| {
        let provider = it.idp().map(|idp| {
            Settings::from_iter([("EntityId", idp.entity_id()), ("MetadataContent", idp.metadata_content())])
        });
        sign_in(it.enabled(), it.subject_key(), it.roles_key())
            .with("Idp", provider)
            .with("SessionTimeoutMinutes", it.session_timeout_minutes())
    });
    switch(options.enabled())
        .with(
            "IAMFederationOptions",
            options.iam_federation_options().map(|it| sign_in(it.enabled(), it.subject_key(), it.roles_key())),
        )
        .with("InternalUserDatabaseEnabled", options.internal_user_database_enabled())
        .with("JWTOptions", options.jwt_options().map(|it| sign_in(it.enabled(), it.subject_key(), it.roles_key())))
        .with("SAMLOptions", saml)
}

fn storage(settings: Settings, domain: &DomainStatus) -> Settings {
    let volume = domain.ebs_options().map(|options| {
        Settings::new()
            .with("EBSEnabled", options.ebs_enabled())
            .with("Iops", options.iops())
            .with("Throughput", options.throughput())
            .with("VolumeSize", options.volume_size())
            .with("VolumeType", text(options.volume_type()))
    });
    let snapshots = domain
        .snapshot_options()
        .map(|it| Settings::new().with("AutomatedSnapshotStartHour", it.automated_snapshot_start_hour()));
    settings.with("EBSOptions", volume).with("SnapshotOptions", snapshots)
}

fn operations(settings: Settings, domain: &DomainStatus) -> Settings {
    let logs = domain.log_publishing_options().into_iter().flatten().map(|(log, option)| {
        (
            log.as_str(),
            switch(option.enabled()).with("CloudWatchLogsLogGroupArn", option.cloud_watch_logs_log_group_arn()),
        )
    });
    let off_peak = domain.off_peak_window_options().map(|options| {
        let start = options.off_peak_window().and_then(|window| window.window_start_time());
        let start = start.map(|time| Settings::from_iter([("Hours", time.hours()), ("Minutes", time.minutes())]));
        switch(options.enabled()).with("OffPeakWindow", Some(Settings::new().with("WindowStartTime", start)))
    });
    let updates = domain.software_update_options().map(|options| {
        Settings::new()
            .with("AutoSoftwareUpdateEnabled", options.auto_software_update_enabled())
            .with("UseLatestServiceSoftwareForBlueGreen", options.use_latest_service_software_for_blue_green())
    });
    let machine_learning = domain.aiml_options().map(|options| {
        Settings::new().with("S3VectorsEngine", options.s3_vectors_engine().map(|it| switch(it.enabled()))).with(
            "ServerlessVectorAcceleration",
            options.serverless_vector_acceleration().map(|it| switch(it.enabled())),
        )
    });
    let strategy = domain
        .deployment_strategy_options()
        .map(|it| Settings::from_iter([("DeploymentStrategy", it.deployment_strategy().as_str())]));
    settings
        .with("AIMLOptions", machine_learning)
        .with("AdvancedOptions", domain.advanced_options().cloned().map(Settings::from_iter))
        .with("DeploymentStrategyOptions", strategy)
        .with("LogPublishingOptions", Some(logs.collect::<Settings>()))
        .with("OffPeakWindowOptions", off_peak)
        .with("SoftwareUpdateOptions", updates)
}
