//! A domain, and how the service shows it.

use std::time::SystemTime;

use serde_json::{Value, json};

use super::DomainVersion;
use super::changes::Change;
use super::upgrades::Attempt;
use crate::api::{Answer, ApiError, Input, Tags, arn, time};
use crate::cloud::{Account, Cloud, Data};
use crate::settings::{ACCOUNT_ID, REGION};

/// What a domain is doing, as `DomainProcessingStatus` spells it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum DomainPhase {
    Creating,
    Active,
    Modifying,
    UpgradingEngineVersion,
    UpdatingServiceSoftware,
    Isolated,
    Deleting,
}

/// An Elasticsearch or OpenSearch domain.
#[derive(Clone, Debug)]
pub struct Domain {
    pub name: String,
    pub data: Data,
    pub version: DomainVersion,
    pub phase: DomainPhase,
    pub tags: Tags,
    /// An object of its settings, named as in `CreateDomain`, with the service's defaults and the write-only ones.
    pub options: Value,
    /// The deadline of a required update of the service software. The simulator never carries it out.
    pub software_update_due: Option<SystemTime>,
    pub(super) created: SystemTime,
    /// Newest last.
    pub(super) changes: Vec<Change>,
    /// Upgrades and checks, newest last.
    pub(super) attempts: Vec<Attempt>,
    /// A change was accepted, whether or not the phase shows it yet.
    pub(super) changing: bool,
    /// Tagging fails for a little while after an upgrade.
    pub(super) taggable_from: SystemTime,
    /// The tags that IAM has cached, and the time until which IAM uses them in place of the current ones.
    pub(super) cached_tags: (Tags, SystemTime),
}

pub(super) fn invalid(message: impl Into<String>) -> ApiError {
    ApiError::new("ValidationException", message)
}

pub(super) fn find<'a>(account: &'a Account, input: Input<'_>) -> Result<&'a Domain, ApiError> {
    let name = input.required("DomainName")?;
    let missing = || ApiError::new("ResourceNotFoundException", format!("Domain not found: {name}")).with_status(409);
    account.domains.get(name).ok_or_else(missing)
}

impl Cloud {
    /// Edits a domain, unless it is deleted or being deleted. It is found by its data token, because a later domain may
    /// have the same name.
    pub(super) fn edit_domain(&mut self, data: Data, edit: impl FnOnce(&mut Domain)) {
        self.account
            .domains
            .values_mut()
            .find(|domain| domain.data == data && domain.phase != DomainPhase::Deleting)
            .map(edit);
    }
}

impl Domain {
    /// Its ARN, which is built from its name.
    pub fn arn(&self) -> String {
        arn::domain(&self.name)
    }

    /// The ARN of the key that encrypts it.
    pub fn key(&self) -> Option<&str> {
        self.options["EncryptionAtRestOptions"]["KmsKeyId"].as_str()
    }

    /// Whether it is active, with no change on its way.
    pub fn is_idle(&self) -> bool {
        self.phase == DomainPhase::Active && !self.changing
    }

    pub(crate) fn tags_seen_by_iam(&self, now: SystemTime) -> &Tags {
        let (cached, until) = &self.cached_tags;
        if now < *until { cached } else { &self.tags }
    }

    pub(super) fn idle(&self) -> Result<&Self, ApiError> {
        if !self.is_idle() {
            return Err(invalid(
                "A change/update is in progress. Please wait for it to complete before requesting another change.",
            ));
        }
        Ok(self)
    }

    /// The settings without the write-only ones.
    fn shown_options(&self) -> Value {
        let mut shown = self.options.clone();
        for (at, name) in [
            ("/AdvancedSecurityOptions", "MasterUserOptions"),
            ("/AdvancedSecurityOptions/SAMLOptions", "MasterBackendRole"),
            ("/AdvancedSecurityOptions/SAMLOptions", "MasterUserName"),
        ] {
            shown.pointer_mut(at).and_then(Value::as_object_mut).and_then(|options| options.remove(name));
        }
        shown["EngineVersion"] = self.version.to_string().into();
        shown
    }

    pub(super) fn show_status(&self) -> Value {
        let mut status = self.shown_options();
        let endpoint = |prefix: &str, suffix: &str| format!("{prefix}-{}-simulated.{suffix}", self.name);
        let (classic, dual_stack) = (format!("{REGION}.es.amazonaws.com"), format!("aos.{REGION}.on.aws"));
        let is_dual_stack = status["IPAddressType"] == "dualstack";
        if self.phase != DomainPhase::Creating && status["VPCOptions"].is_object() {
            status["Endpoints"] = json!({ "vpc": endpoint("vpc", &classic), "vpcv2": is_dual_stack.then(|| endpoint("vpc", &dual_stack)) });
        } else if self.phase != DomainPhase::Creating {
            status["Endpoint"] = endpoint("search", &classic).into();
            status["EndpointV2"] = is_dual_stack.then(|| endpoint("search", &dual_stack)).into();
        }
        let tuning = status["AutoTuneOptions"].take();
        let rest = json!({
            "ARN": self.arn(),
            "AutoTuneOptions": { "State": tuning["DesiredState"], "UseOffPeakWindow": tuning["UseOffPeakWindow"] },
            "ChangeProgressDetails": self.changes.last().map(Change::show),
            "Created": true,
            "Deleted": self.phase == DomainPhase::Deleting,
            "DomainId": format!("{ACCOUNT_ID}/{}", self.name),
            "DomainName": self.name,
            "DomainProcessingStatus": format!("{:?}", self.phase),
            "Processing": !matches!(self.phase, DomainPhase::Active | DomainPhase::Isolated | DomainPhase::UpgradingEngineVersion),
            "ServiceSoftwareOptions": {
                "Cancellable": false,
                "CurrentVersion": "R20260105",
                "Description": "There is no software update available for this domain.",
                "NewVersion": "",
                "OptionalDeployment": true,
                "UpdateAvailable": false,
                "UpdateStatus": "COMPLETED",
            },
            "UpgradeProcessing": self.phase == DomainPhase::UpgradingEngineVersion,
        });
        super::options::merge(&mut status, &rest);
        if let Some(due) = self.software_update_due {
            let update = json!({
                "AutomatedUpdateDate": time::epoch_seconds(due),
                "Description": "A newer release R20261101 is available.",
                "NewVersion": "R20261101",
                "OptionalDeployment": false,
                "UpdateAvailable": true,
                "UpdateStatus": "ELIGIBLE",
            });
            super::options::merge(&mut status["ServiceSoftwareOptions"], &update);
        }
        json!({ "DomainStatus": status })
    }

    pub(super) fn show_config(&self) -> Value {
        let (created, state) = (
            time::epoch_seconds(self.created),
            if self.phase == DomainPhase::Active { "Active" } else { "Processing" },
        );
        let mut config = self.shown_options();
        for (name, options) in config.as_object_mut().into_iter().flatten() {
            let state = if name == "AutoTuneOptions" { options["DesiredState"].clone() } else { state.into() };
            *options = json!({ "Options": options, "Status": { "CreationDate": created, "UpdateDate": created, "State": state } });
        }
        config["ChangeProgressDetails"] = self.changes.last().map(Change::show).into();
        json!({ "DomainConfig": config })
    }
}

pub(super) fn describe(account: &Account, input: Input<'_>) -> Answer {
    find(account, input).map(Domain::show_status)
}

/// A name that no domain has is passed over.
pub(super) fn describe_several(account: &Account, input: Input<'_>) -> Answer {
    if input.texts("DomainNames").count() > 5 {
        return Err(invalid("Please provide a maximum of 5 domain names to describe."));
    }
    let found = input.texts("DomainNames").filter_map(|name| account.domains.get(name));
    Ok(
        json!({ "DomainStatusList": found.map(|domain| domain.show_status()["DomainStatus"].take()).collect::<Value>() }),
    )
}

pub(super) fn describe_config(account: &Account, input: Input<'_>) -> Answer {
    find(account, input).map(Domain::show_config)
}

pub(super) fn list(account: &Account, _input: Input<'_>) -> Answer {
    Ok(json!({ "DomainNames": Vec::from_iter(account.domains.keys().map(|name| json!({ "DomainName": name }))) }))
}
