//! A domain as AWS shows it.

use jiff::Timestamp;

use crate::model::{Activity, Database, Version};

#[derive(Clone, Debug)]
pub struct Live {
    pub database: Database,
    pub phase: Phase,
    /// The latest change of configuration.
    pub change: Option<ConfigChange>,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Phase {
    Active,
    /// Also while it has no endpoint.
    Creating,
    Modifying,
    Upgrading,
    Deleting,
    Isolated,
    /// Other work, by AWS's name for it.
    Other(String),
}

#[derive(Clone, Debug)]
pub struct ConfigChange {
    pub id: String,
    pub status: ChangeStatus,
    pub started: Option<Timestamp>,
    pub message: Option<String>,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum ChangeStatus {
    Running,
    Completed,
    /// It will not go on by itself. The text is AWS's status.
    Stopped(String),
}

impl ConfigChange {
    /// The change with AWS's status, if it has stopped.
    pub(super) fn stopped(&self) -> Option<(&Self, &str)> {
        match &self.status {
            ChangeStatus::Stopped(status) => Some((self, status)),
            ChangeStatus::Running | ChangeStatus::Completed => None,
        }
    }
}

impl Live {
    /// A domain whose creation has stopped shows as being created for good.
    pub(super) fn stopped_creation(&self) -> Option<(&ConfigChange, &str)> {
        self.change.as_ref()?.stopped().filter(|_| self.phase == Phase::Creating)
    }

    /// A stopped change may keep the domain `Modifying`, with no work under way, until it is cancelled.
    pub(super) fn blocking_change(&self) -> Option<(&ConfigChange, &str)> {
        self.change.as_ref()?.stopped().filter(|(_, status)| self.phase == Phase::Modifying && *status != "Cancelled")
    }

    /// `wanted` is the declared version, which a running upgrade may be on its way to.
    pub(super) fn activity(&self, wanted: Option<&Version>) -> Activity {
        let (name, version) = (&self.database.name, &self.database.version);
        match &self.phase {
            Phase::Deleting => Activity::Leaving(format!("{name} is being deleted")),
            Phase::Isolated => Activity::Stuck(format!("{name} is Isolated")),
            Phase::Upgrading => {
                let goal = wanted.filter(|wanted| *wanted > version).map(|wanted| format!(" on its way to {wanted}"));
                Activity::Upgrading(format!("{name} is upgrading from {version}{}", goal.unwrap_or_default()))
            }
            Phase::Creating if let Some((_, status)) = self.stopped_creation() => {
                Activity::Stuck(format!("{name} never became active, since its creation ended as {status}"))
            }
            Phase::Modifying if self.blocking_change().is_some() => Activity::Idle,
            Phase::Creating => Activity::Busy(format!("{name} is being created")),
            Phase::Other(work) => Activity::Busy(format!("{name} is {work}")),
            Phase::Active if self.change.as_ref().is_none_or(|it| it.status != ChangeStatus::Running) => Activity::Idle,
            Phase::Active | Phase::Modifying => Activity::Changing(format!("{name} is applying a change")),
        }
    }
}
