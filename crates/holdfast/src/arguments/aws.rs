//! `--profile`, `--region` and `--stack`.

use anyhow::{Context, ensure};
use aws_config::{BehaviorVersion, Region, SdkConfig};
use holdfast_aws::Aws;
use holdfast_commands::deployed::Deployed;

/// Where to find the AWS account. What is not given comes from the environment and AWS's configuration files.
#[derive(Debug, clap::Args)]
pub struct AwsArguments {
    /// The AWS profile to use
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The AWS region to use
    #[arg(long, value_name = "NAME")]
    region: Option<String>,
}

impl AwsArguments {
    /// The value of `--region`.
    pub fn region(&self) -> Option<&str> {
        self.region.as_deref()
    }

    /// Loads the SDK's settings, which are certain to name a region.
    pub async fn load(&self) -> anyhow::Result<SdkConfig> {
        let mut loader = aws_config::defaults(BehaviorVersion::latest());
        if let Some(profile) = &self.profile {
            loader = loader.profile_name(profile);
        }
        if let Some(region) = &self.region {
            loader = loader.region(Region::new(region.clone()));
        }
        let config = loader.load().await;
        ensure!(config.region().is_some(), "no AWS region is set\nPass --region, or set AWS_REGION.");
        Ok(config)
    }
}

/// The stack that `--stack` names.
pub async fn load_stack(aws: &Aws, name: &str) -> anyhow::Result<Deployed> {
    let deployed = Deployed::load(aws, name).await.with_context(|| format!("cannot read the stack {name}"))?;
    deployed.with_context(|| format!("there is no stack named {name}\nCheck --profile and --region."))
}
