//! Carries out one action on a domain.

use aws_sdk_opensearch::error::BuildError;
use aws_sdk_opensearch::types::Tag;
use holdfast_core::domain::Action;
use holdfast_core::{Retag, Tags};

use super::{options, security_options};
use crate::{Aws, Error};

/// What creating and updating a domain both take. The SDK's builders share method names but no trait.
macro_rules! with_settings {
    ($call:expr, $settings:expr) => {{
        let group = |name| $settings.object(name).filter(|group| !group.is_empty());
        $call
            .set_access_policies($settings.exposed("AccessPolicies"))
            .set_advanced_options(group("AdvancedOptions").map(options::advanced))
            .set_advanced_security_options(
                group("AdvancedSecurityOptions").map(security_options::access_control).transpose()?,
            )
            .set_aiml_options(group("AIMLOptions").map(options::machine_learning))
            .set_automated_snapshot_pause_options(
                group("AutomatedSnapshotPauseOptions").map(options::snapshot_pause).transpose()?,
            )
            .set_cluster_config(group("ClusterConfig").map(options::nodes).transpose()?)
            .set_cognito_options(group("CognitoOptions").map(security_options::cognito))
            .set_deployment_strategy_options(
                group("DeploymentStrategyOptions").map(options::deployment_strategy).transpose()?,
            )
            .set_domain_endpoint_options(group("DomainEndpointOptions").map(options::endpoint))
            .set_ebs_options(group("EBSOptions").map(options::volume))
            .set_encryption_at_rest_options(group("EncryptionAtRestOptions").map(security_options::at_rest))
            .set_identity_center_options(group("IdentityCenterOptions").map(security_options::identity_center))
            .set_ip_address_type($settings.text("IPAddressType").map(Into::into))
            .set_log_publishing_options(group("LogPublishingOptions").map(options::logs))
            .set_node_to_node_encryption_options(
                group("NodeToNodeEncryptionOptions").map(security_options::node_to_node),
            )
            .set_off_peak_window_options(group("OffPeakWindowOptions").map(options::off_peak))
            .set_snapshot_options(group("SnapshotOptions").map(options::snapshots))
            .set_software_update_options(group("SoftwareUpdateOptions").map(options::software_updates))
            .set_use_case($settings.text("UseCase").map(Into::into))
            .set_vpc_options(group("VPCOptions").map(options::vpc))
    }};
}

pub(crate) async fn carry_out(aws: &Aws, action: &Action) -> Result<(), Error> {
    let service = aws.opensearch_for_writes();
    match action {
        Action::Create { domain, version, settings, tags } => {
            let call = with_settings!(service.create_domain().domain_name(domain), settings)
                .set_engine_mode(settings.text("EngineMode").map(Into::into))
                .set_engine_version(version.as_ref().map(ToString::to_string))
                .set_tag_list(Some(tag_list(tags)?));
            call.send().await?;
        }
        Action::Check { domain, to } => {
            service
                .upgrade_domain()
                .domain_name(domain)
                .target_version(to.as_str())
                .perform_check_only(true)
                .send()
                .await?;
        }
        Action::Upgrade { domain, to, .. } => {
            service.upgrade_domain().domain_name(domain).target_version(to.as_str()).send().await?;
        }
        Action::Modify { domain, changes } => {
            let call = with_settings!(service.update_domain_config().domain_name(domain), changes.payload);
            call.set_accepted_warnings(changes.payload.texts("AcceptedWarnings")).send().await?;
        }
        Action::CancelChange { domain, .. } => {
            service.cancel_domain_config_change().domain_name(domain).send().await?;
        }
        Action::Delete { domain } => drop(service.delete_domain().domain_name(domain).send().await?),
    }
    Ok(())
}

pub(crate) async fn retag(aws: &Aws, Retag { arn, set, remove, .. }: &Retag) -> Result<(), Error> {
    if !set.is_empty() {
        aws.opensearch().add_tags().arn(arn).set_tag_list(Some(tag_list(set)?)).send().await?;
    }
    if !remove.is_empty() {
        aws.opensearch().remove_tags().arn(arn).set_tag_keys(Some(remove.iter().cloned().collect())).send().await?;
    }
    Ok(())
}

fn tag_list(tags: &Tags) -> Result<Vec<Tag>, BuildError> {
    tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect()
}
