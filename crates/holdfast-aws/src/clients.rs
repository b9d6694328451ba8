//! The SDK's clients, each built when it is first needed.

use std::sync::OnceLock;
use std::time::SystemTime;

use aws_smithy_types::retry::RetryConfig;
use aws_types::SdkConfig;
use jiff::Timestamp;

use crate::client;

/// One account and Region.
#[derive(Debug)]
pub struct Aws {
    config: SdkConfig,
    cloudformation: OnceLock<aws_sdk_cloudformation::Client>,
    kms: OnceLock<aws_sdk_kms::Client>,
    opensearch: OnceLock<aws_sdk_opensearch::Client>,
    opensearch_once: OnceLock<aws_sdk_opensearch::Client>,
    rds: OnceLock<aws_sdk_rds::Client>,
    rds_once: OnceLock<aws_sdk_rds::Client>,
    secrets_manager: OnceLock<aws_sdk_secretsmanager::Client>,
    ssm: OnceLock<aws_sdk_ssm::Client>,
}

impl Aws {
    pub fn new(config: &SdkConfig) -> Self {
        Self {
            config: config.clone(),
            cloudformation: OnceLock::new(),
            kms: OnceLock::new(),
            opensearch: OnceLock::new(),
            opensearch_once: OnceLock::new(),
            rds: OnceLock::new(),
            rds_once: OnceLock::new(),
            secrets_manager: OnceLock::new(),
            ssm: OnceLock::new(),
        }
    }

    pub fn config(&self) -> &SdkConfig {
        &self.config
    }

    /// The time by the configuration's clock, which a simulation replaces.
    pub fn now(&self) -> Timestamp {
        let now = self.config.time_source().map_or_else(SystemTime::now, |clock| clock.now());
        Timestamp::try_from(now).unwrap_or_default()
    }

    pub fn cloudformation(&self) -> &aws_sdk_cloudformation::Client {
        self.cloudformation.get_or_init(|| client!(aws_sdk_cloudformation, &self.config))
    }

    pub fn opensearch(&self) -> &aws_sdk_opensearch::Client {
        self.opensearch.get_or_init(|| client!(aws_sdk_opensearch, &self.config))
    }

    pub fn rds(&self) -> &aws_sdk_rds::Client {
        self.rds.get_or_init(|| client!(aws_sdk_rds, &self.config))
    }

    pub fn secrets_manager(&self) -> &aws_sdk_secretsmanager::Client {
        self.secrets_manager.get_or_init(|| client!(aws_sdk_secretsmanager, &self.config))
    }

    pub(crate) fn kms(&self) -> &aws_sdk_kms::Client {
        self.kms.get_or_init(|| client!(aws_sdk_kms, &self.config))
    }

    pub(crate) fn ssm(&self) -> &aws_sdk_ssm::Client {
        self.ssm.get_or_init(|| client!(aws_sdk_ssm, &self.config))
    }

    pub(crate) fn opensearch_for_writes(&self) -> &aws_sdk_opensearch::Client {
        self.opensearch_once.get_or_init(|| client!(aws_sdk_opensearch, &self.without_retries()))
    }

    pub(crate) fn rds_for_writes(&self) -> &aws_sdk_rds::Client {
        self.rds_once.get_or_init(|| client!(aws_sdk_rds, &self.without_retries()))
    }

    /// Database calls take no idempotency token, so a write is repeated only after a fresh look.
    fn without_retries(&self) -> SdkConfig {
        self.config.to_builder().retry_config(RetryConfig::disabled()).build()
    }
}
