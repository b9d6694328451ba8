//! What OpenSearch Service describes, under the names of the properties that declare it.

use aws_sdk_opensearch::types::{AdvancedSecurityOptions, ClusterConfig, DomainStatus};
use holdfast_core::NAME;
use holdfast_core::property::{Settings, Value};

use super::properties;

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
    properties::nodes!(read Settings::new(), config)
        .with("ColdStorageOptions", config.cold_storage_options().map(|it| switch(Some(it.enabled()))))
        .with("NodeOptions", Some(options.chain(none).collect::<Value>()))
        .with("ZoneAwarenessConfig", zones)
}

fn network(settings: Settings, domain: &DomainStatus) -> Settings {
    let vpc = domain
        .vpc_options()
        .filter(|vpc| !vpc.subnet_ids().is_empty())
        .map(|it| properties::vpc!(read Settings::new(), it));
    let endpoint = domain.domain_endpoint_options().map(|it| properties::endpoint!(read Settings::new(), it));
    settings
        .with("DomainEndpointOptions", endpoint)
        .with("IPAddressType", text(domain.ip_address_type()))
        .with("VPCOptions", vpc)
}

fn security(settings: Settings, domain: &DomainStatus) -> Settings {
    let at_rest = domain.encryption_at_rest_options().map(|it| properties::at_rest!(read Settings::new(), it));
    let cognito = domain.cognito_options().map(|it| properties::cognito!(read Settings::new(), it));
    let identity_center =
        domain.identity_center_options().map(|it| properties::identity_center!(read Settings::new(), it));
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
    let volume = domain.ebs_options().map(|it| properties::volume!(read Settings::new(), it));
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
    let updates = domain.software_update_options().map(|it| properties::software_updates!(read Settings::new(), it));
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
