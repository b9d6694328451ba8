//! Reads a domain.

use std::collections::BTreeMap;

use aws_sdk_opensearch::types::{ChangeProgressDetails, ConfigChangeStatus, DomainProcessingStatusType, DomainStatus};
use holdfast_core::Database;
use holdfast_core::domain::{ChangeStatus, ConfigChange, Live, Phase, live_version};

use super::live_settings;
use crate::error::if_found;
use crate::{Aws, Error, time};

pub(crate) async fn domain(aws: &Aws, name: &str) -> Result<Option<Live>, Error> {
    let answer = if_found(aws.opensearch().describe_domain().domain_name(name).send().await)?;
    let Some(domain) = answer.and_then(|answer| answer.domain_status) else { return Ok(None) };
    // A domain is owned by its tags, so one that shows none must not pass for absent.
    let tags = if_found(aws.opensearch().list_tags().arn(domain.arn()).send().await)?;
    let Some(tags) = tags else { return Err(Error::incomplete("ListTags", "tags for a domain that is listed")) };
    Ok(Some(Live {
        database: Database {
            name: name.into(),
            arn: domain.arn().into(),
            version: live_version(domain.engine_version().unwrap_or_default()),
            settings: live_settings::of(&domain),
            tags: tags.tag_list().iter().map(|tag| (tag.key().into(), tag.value().into())).collect(),
            attributes: attributes(&domain),
        },
        phase: phase(&domain),
        change: domain.change_progress_details().and_then(change),
    }))
}

fn endpoint(domain: &DomainStatus) -> Option<&str> {
    domain.endpoint().or_else(|| Some(domain.endpoints()?.get("vpc")?))
}

/// The status and the older flags can disagree for a moment, and then the busier one counts.
fn phase(domain: &DomainStatus) -> Phase {
    use DomainProcessingStatusType as Status;
    let is_set = |flag: Option<bool>| flag == Some(true);
    match domain.domain_processing_status() {
        Some(Status::Deleting) => Phase::Deleting,
        _ if is_set(domain.deleted()) => Phase::Deleting,
        Some(Status::Isolated) => Phase::Isolated,
        Some(Status::Creating) => Phase::Creating,
        _ if endpoint(domain).is_none() => Phase::Creating,
        Some(Status::Upgrading) => Phase::Upgrading,
        _ if is_set(domain.upgrade_processing()) => Phase::Upgrading,
        Some(Status::Active) | None if !is_set(domain.processing()) => Phase::Active,
        Some(Status::Active | Status::Modifying) | None => Phase::Modifying,
        Some(other) => Phase::Other(other.to_string()),
    }
}

fn change(details: &ChangeProgressDetails) -> Option<ConfigChange> {
    use ConfigChangeStatus as Status;
    let status = match details.config_change_status()? {
        Status::Completed => ChangeStatus::Completed,
        stopped @ (Status::ValidationFailed | Status::PendingUserInput | Status::Cancelled) => {
            ChangeStatus::Stopped(stopped.to_string())
        }
        _ => ChangeStatus::Running,
    };
    let started = details.start_time().map(time::from_aws);
    Some(ConfigChange { id: details.change_id()?.into(), status, started, message: details.message.clone() })
}

fn attributes(domain: &DomainStatus) -> BTreeMap<String, String> {
    let in_vpc = |key| domain.endpoints().and_then(|endpoints| endpoints.get(key)).cloned();
    let anonymous_until = domain.advanced_security_options().and_then(|it| it.anonymous_auth_disable_date());
    let identity = domain.identity_center_options();
    let mut values = vec![
        ("AdvancedSecurityOptions.AnonymousAuthDisableDate", anonymous_until.map(ToString::to_string)),
        ("Arn", Some(domain.arn().into())),
        ("DomainArn", Some(domain.arn().into())),
        ("DomainEndpoint", endpoint(domain).map(Into::into)),
        ("DomainEndpointV2", domain.endpoint_v2.clone().or_else(|| in_vpc("vpcv2"))),
        ("DomainEndpoints.vpc", in_vpc("vpc")),
        ("DomainEndpoints.vpcv2", in_vpc("vpcv2")),
        ("Id", Some(domain.domain_id().into())),
        (
            "IdentityCenterOptions.IdentityCenterApplicationARN",
            identity.and_then(|it| it.identity_center_application_arn.clone()),
        ),
        ("IdentityCenterOptions.IdentityStoreId", identity.and_then(|it| it.identity_store_id.clone())),
    ];
    if let Some(software) = domain.service_software_options() {
        let flag = |value: Option<bool>| value.map(|value| value.to_string());
        values.extend([
            ("ServiceSoftwareOptions.AutomatedUpdateDate", software.automated_update_date().map(ToString::to_string)),
            ("ServiceSoftwareOptions.Cancellable", flag(software.cancellable)),
            ("ServiceSoftwareOptions.CurrentVersion", software.current_version.clone()),
            ("ServiceSoftwareOptions.Description", software.description.clone()),
            ("ServiceSoftwareOptions.NewVersion", software.new_version.clone()),
            ("ServiceSoftwareOptions.OptionalDeployment", flag(software.optional_deployment)),
            ("ServiceSoftwareOptions.UpdateAvailable", flag(software.update_available)),
            ("ServiceSoftwareOptions.UpdateStatus", software.update_status().map(ToString::to_string)),
        ]);
    }
    values.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}
