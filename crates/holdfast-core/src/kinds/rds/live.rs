//! A database and its instances, as RDS shows them.

use std::collections::BTreeMap;

use super::Status;
use super::properties::{CLASS, MEMBER_GROUP};
use crate::model::{Database, Rebuild, Settings, Tagged, Tags, Version};

/// Application Auto Scaling gives its readers ids that begin with this.
const AUTOSCALED_PREFIX: &str = "application-autoscaling-";

#[derive(Clone, Debug)]
pub struct Live {
    pub database: Database,
    pub status: Status,
    pub pending: Pending,
    pub members: Vec<Member>,
    /// What it is, if Holdfast does not support that: "a member of a global database".
    pub unsupported: Option<String>,
    pub has_cross_region_replica: bool,
    /// The blue/green deployment that Holdfast made for it.
    pub deployment: Option<Deployment>,
    /// The name of an unfinished blue/green deployment that someone else made for it.
    pub foreign_deployment: Option<String>,
}

/// Changes that AWS has accepted and not applied: ours for a moment, or ones queued for the maintenance window.
#[derive(Clone, Debug, Default)]
pub struct Pending {
    pub version: Option<Version>,
    pub password: bool,
    /// Something is on its way that never waits for the window, such as a role or a log export.
    pub other: bool,
    /// The database's values that can wait for the window, apart from its version, by property.
    pub settings: Settings,
    /// The same for each member that has any, by id.
    pub members: BTreeMap<String, Settings>,
    /// What Holdfast's green was built to change, apart from the version.
    pub green: Rebuild,
}

/// One DB instance.
#[derive(Clone, Debug)]
pub struct Member {
    pub id: String,
    pub arn: String,
    pub status: Status,
    pub is_writer: bool,
    pub settings: Settings,
    pub tags: Tags,
    /// A parameter group is being applied.
    pub has_pending_changes: bool,
    pub cluster_group_needs_reboot: bool,
    pub own_group_needs_reboot: bool,
}

#[derive(Clone, Debug)]
pub struct Deployment {
    pub id: String,
    pub status: GreenStatus,
    /// AWS's reason for the status.
    pub details: Option<String>,
    /// The version that it was made for.
    pub version: Option<Version>,
    /// Blue's name, which the switchover changes.
    pub blue: String,
    /// The green database, until the switchover.
    pub green: Option<Green>,
}

#[derive(Clone, Debug)]
pub struct Green {
    pub name: String,
    pub endpoint: Option<String>,
    pub is_protected: bool,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum GreenStatus {
    Available,
    Switching,
    Switched,
    SwitchoverFailed,
    Deleting,
    Broken(String),
    /// Provisioning, or a status that is new to us.
    Building(String),
}

impl Live {
    /// The attributes that only a database with a green has.
    pub(crate) fn green_attributes(&self) -> impl Iterator<Item = (String, String)> {
        self.deployment.iter().filter(|deployment| deployment.holds_green()).flat_map(|deployment| {
            let endpoint = deployment.green.as_ref().and_then(|green| green.endpoint.clone());
            [
                ("GreenStatus".into(), deployment.status.as_str().into()),
                ("GreenEndpoint.Address".into(), endpoint.unwrap_or_default()),
            ]
        })
    }

    /// Whether it replicates from another database.
    pub(crate) fn is_replica(&self) -> bool {
        self.database.settings.has("ReplicationSourceIdentifier")
    }
}

impl Member {
    pub fn tagged(&self) -> Tagged<'_> {
        Tagged { name: &self.id, arn: &self.arn, tags: &self.tags }
    }

    pub fn is_autoscaled(&self) -> bool {
        self.id.starts_with(AUTOSCALED_PREFIX)
    }

    pub(crate) fn class(&self) -> &str {
        self.settings.text(CLASS).unwrap_or_default()
    }

    pub fn group(&self) -> Option<&str> {
        self.settings.text(MEMBER_GROUP)
    }
}

impl Deployment {
    /// Whether a green exists that has neither taken over nor been discarded.
    pub fn holds_green(&self) -> bool {
        !matches!(self.status, GreenStatus::Switched | GreenStatus::Deleting)
    }
}

impl GreenStatus {
    pub fn new(text: &str) -> Self {
        let known = [Self::Available, Self::Switching, Self::Switched, Self::SwitchoverFailed, Self::Deleting];
        match known.into_iter().find(|status| status.as_str() == text) {
            Some(status) => status,
            None if text == "INVALID_CONFIGURATION" || text.ends_with("FAILED") => Self::Broken(text.into()),
            None => Self::Building(text.into()),
        }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Available => "AVAILABLE",
            Self::Switching => "SWITCHOVER_IN_PROGRESS",
            Self::Switched => "SWITCHOVER_COMPLETED",
            Self::SwitchoverFailed => "SWITCHOVER_FAILED",
            Self::Deleting => "DELETING",
            Self::Broken(text) | Self::Building(text) => text,
        }
    }
}
