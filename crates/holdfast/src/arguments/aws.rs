//! `--profile`, `--region` and `--stack`.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use aws_config::ecs::EcsCredentialsProvider;
use aws_config::imds::credentials::ImdsCredentialsProvider;
use aws_config::meta::credentials::CredentialsProviderChain;
use aws_config::profile::ProfileFileCredentialsProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_types::os_shim_internal::{Env, Fs};
use aws_types::sdk_config::SharedCredentialsProvider;
use clap::builder::NonEmptyStringValueParser;
use holdfast_aws::Aws;
use holdfast_commands::deployed::Deployed;

use crate::output::shell;

/// Where to find the AWS account. What is not given comes from the environment and AWS's configuration files.
#[derive(Debug, clap::Args)]
pub struct AwsArguments {
    /// The AWS profile to use, even if the environment has keys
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

    /// The `--profile` to append to a command that is printed for the user, so that it reaches the same account as this
    /// run.
    pub fn profile_flag(&self) -> String {
        self.profile.as_deref().map(|name| format!(" --profile {}", shell::word(name))).unwrap_or_default()
    }

    /// Loads the SDK's settings, which are certain to name a region.
    pub async fn load(&self) -> anyhow::Result<SdkConfig> {
        let from_environment = || std::env::var("AWS_PROFILE").ok().filter(|name| !name.is_empty());
        if let Some(name) = self.profile.clone().or_else(from_environment) {
            ensure_profile_exists(&name).await?;
        }
        let mut loader = aws_config::defaults(BehaviorVersion::latest());
        if let Some(profile) = &self.profile {
            loader = loader.profile_name(profile);
        }
        if let Some(region) = &self.region {
            loader = loader.region(Region::new(region.clone()));
        }
        let config = loader.load().await;
        ensure!(config.region().is_some(), "no AWS region is set\nPass --region, or set AWS_REGION.");
        let Some(profile) = &self.profile else { return Ok(config) };
        let credentials = credentials_of(profile, &config);
        Ok(config.into_builder().credentials_provider(credentials).build())
    }
}

/// The same for a command that reads several Regions.
#[derive(Debug, clap::Args)]
pub struct RegionsArguments {
    /// The AWS profile to use, even if the environment has keys
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// An AWS region to read. Repeat it, or put commas between several
    #[arg(long = "region", value_name = "NAME", value_delimiter = ',', value_parser = NonEmptyStringValueParser::new())]
    regions: Vec<String>,
}

impl RegionsArguments {
    /// The SDK's settings for each Region. They share their credentials, so the user signs in once.
    pub async fn load(&self) -> anyhow::Result<Vec<SdkConfig>> {
        let names: Vec<_> = self.regions.iter().map(|name| name.trim().to_owned()).collect();
        let first = AwsArguments { profile: self.profile.clone(), region: names.first().cloned() }.load().await?;
        let names: BTreeSet<_> = names.into_iter().chain(first.region().map(Region::to_string)).collect();
        Ok(names.into_iter().map(|name| first.to_builder().region(Region::new(name)).build()).collect())
    }
}

/// The SDK ignores a profile that it cannot find and uses any other keys, which may be another account's.
async fn ensure_profile_exists(name: &str) -> anyhow::Result<()> {
    let profiles = aws_config::profile::load(&Fs::real(), &Env::real(), &Default::default(), None).await;
    let profiles = profiles.context("cannot read AWS's configuration files")?;
    let is_known = profiles.get_profile(name).is_some();
    ensure!(is_known, "there is no AWS profile named {name}\nList them with `aws configure list-profiles`.");
    Ok(())
}

/// The SDK's default chain without its first link, the environment's keys. The AWS CLI drops them for `--profile` too.
fn credentials_of(profile: &str, config: &SdkConfig) -> SharedCredentialsProvider {
    let settings = ProviderConfig::without_region().with_region(config.region().cloned());
    let settings = settings.with_behavior_version(config.behavior_version());
    let from_profile = ProfileFileCredentialsProvider::builder().configure(&settings).profile_name(profile).build();
    let chain = CredentialsProviderChain::first_try("Profile", from_profile)
        .or_else("EcsContainer", EcsCredentialsProvider::builder().configure(&settings).build())
        .or_else("Ec2InstanceMetadata", ImdsCredentialsProvider::builder().configure(&settings).build());
    SharedCredentialsProvider::new(chain)
}

/// The stack that `--stack` names.
pub async fn load_stack(aws: &Aws, name: &str) -> anyhow::Result<Deployed> {
    let deployed = Deployed::load(aws, name).await.with_context(|| format!("cannot read the stack {name}"))?;
    deployed.with_context(|| format!("there is no stack named {name}\nCheck --profile and --region."))
}
