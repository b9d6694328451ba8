//! A domain as AWS shows it.

use jiff::Timestamp;

use crate::{Activity, Database, Version};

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

impl Live {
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
            Phase::Creating => Activity::Busy(format!("{name} is being created")),
            Phase::Other(work) => Activity::Busy(format!("{name} is {work}")),
            Phase::Active if self.change.as_ref().is_none_or(|it| it.status != ChangeStatus::Running) => Activity::Idle,
            Phase::Active | Phase::Modifying => Activity::Changing(format!("{name} is applying a change")),
        }
    }
}
