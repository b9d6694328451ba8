//! The writes to a standalone instance and its replicas.

use std::fmt;

use super::green::{self, GreenStep};
use super::{CREATE, DELETE, MODIFY, addition_key, member_change_key, member_upgrade_key, upgrade_key};
use crate::model::{Rebuild, Settings, Tags, Version};
use crate::properties::Changes;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Create {
        instance: String,
        start: Start,
        version: Option<Version>,
        settings: Settings,
        /// It starts with a random password that nobody keeps, until RDS is told to manage one.
        has_interim_password: bool,
        tags: Tags,
    },
    Snapshot {
        instance: String,
        snapshot: String,
        tags: Tags,
    },
    Upgrade {
        target: Target,
        from: Version,
        to: Version,
        is_major: bool,
        groups: Groups,
    },
    /// A change of class or storage that other work must wait for.
    Resize {
        target: Target,
        changes: Changes,
    },
    Modify {
        target: Target,
        changes: Changes,
        logs_to_enable: Vec<String>,
        logs_to_disable: Vec<String>,
    },
    Reboot {
        target: Target,
    },
    AddRole {
        instance: String,
        role: String,
        feature: Option<String>,
    },
    RemoveRole {
        instance: String,
        role: String,
        feature: Option<String>,
    },
    /// It has no replicas by then, since RDS would promote them.
    Delete {
        instance: String,
        final_snapshot: Option<String>,
        deletes_backups: bool,
    },

    AddReplica {
        /// Its name or its ARN.
        source: String,
        replica: String,
        settings: Settings,
        tags: Tags,
    },
    RemoveReplica {
        replica: String,
    },

    BuildGreen {
        name: String,
        /// The instance's ARN, and then those of its replicas.
        arns: Vec<String>,
        /// `None` keeps blue's.
        version: Option<Version>,
        group: Option<String>,
        rebuild: Rebuild,
        /// The type and speed that go with a smaller size.
        storage: Settings,
        tags: Tags,
    },
    Green(GreenStep),
}

/// The instance that a call is about.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Target {
    Source(String),
    Replica(String),
}

/// What a new instance starts from.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Start {
    Empty,
    Snapshot(String),
    /// A point in time of the instance with this resource id, or of the automated backups with this ARN.
    PointInTime(String),
}

/// The groups that an upgrade attaches.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Groups {
    pub parameters: Option<String>,
    pub options: Option<String>,
}

impl Target {
    pub fn id(&self) -> &str {
        let (Self::Source(id) | Self::Replica(id)) = self;
        id
    }

    pub fn is_source(&self) -> bool {
        matches!(self, Self::Source(_))
    }

    pub(crate) fn upgrade_key(&self, to: &Version) -> String {
        if self.is_source() { upgrade_key(to) } else { member_upgrade_key(self.id(), to) }
    }

    pub(crate) fn modify_key(&self) -> String {
        if self.is_source() { MODIFY.into() } else { member_change_key(self.id()) }
    }
}

impl Action {
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Create { .. } => CREATE.into(),
            Self::Snapshot { snapshot, .. } => format!("snapshot:{snapshot}"),
            Self::Upgrade { target, to, .. } => target.upgrade_key(to),
            // Once `MODIFY` is written a password counts as sent, and a resize carries none.
            Self::Resize { target, .. } => member_change_key(target.id()),
            Self::Modify { target, .. } => target.modify_key(),
            Self::Reboot { target } => format!("reboot:{}", target.id()),
            Self::AddRole { instance, role, .. } => format!("add-role:{instance}:{role}"),
            Self::RemoveRole { instance, role, .. } => format!("remove-role:{instance}:{role}"),
            Self::Delete { .. } => DELETE.into(),
            Self::AddReplica { replica, .. } => addition_key(replica),
            Self::RemoveReplica { replica } => format!("remove:{replica}"),
            Self::BuildGreen { .. } => green::BUILD.into(),
            Self::Green(step) => step.key().into(),
        }
    }

    /// The instance that is away for a while because of it.
    fn restarts(&self) -> Option<&Target> {
        match self {
            Self::Upgrade { target, .. } | Self::Reboot { target } => Some(target),
            Self::Resize { target, changes } | Self::Modify { target, changes, .. } => {
                changes.interrupts().then_some(target)
            }
            _ => None,
        }
    }

    /// For a while or for good.
    pub(crate) fn takes_a_replica_away(&self) -> bool {
        matches!(self, Self::RemoveReplica { .. }) || self.restarts().is_some_and(|target| !target.is_source())
    }

    /// Whether the source is away for a while. Work on a replica does not count.
    pub(crate) fn interrupts(&self) -> bool {
        matches!(self, Self::Delete { .. } | Self::Green(GreenStep::SwitchOver { .. }))
            || self.restarts().is_some_and(Target::is_source)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Create { instance, start, version, .. } => {
                match start {
                    Start::Empty => write!(f, "create the instance {instance}")?,
                    Start::Snapshot(snapshot) => write!(f, "restore the snapshot {snapshot} as {instance}")?,
                    Start::PointInTime(source) => write!(f, "restore a point in time of {source} as {instance}")?,
                }
                version.iter().try_for_each(|version| write!(f, " on {version}"))
            }
            Self::Snapshot { snapshot, .. } => write!(f, "take the snapshot {snapshot}"),
            Self::Upgrade { target, from, to, groups, .. } => write!(f, "upgrade {target} from {from} to {to}{groups}"),
            Self::Resize { target, changes } | Self::Modify { target, changes, .. } => {
                write!(f, "modify {target}, setting {changes}")
            }
            Self::Reboot { target } => write!(f, "reboot {target}"),
            Self::AddRole { instance, role, .. } => write!(f, "add {role} to the AssociatedRoles of {instance}"),
            Self::RemoveRole { instance, role, .. } => {
                write!(f, "remove {role} from the AssociatedRoles of {instance}")
            }
            Self::Delete { instance, final_snapshot: None, .. } => write!(f, "delete {instance} without a snapshot"),
            Self::Delete { instance, final_snapshot: Some(snapshot), .. } => {
                write!(f, "delete {instance}, leaving the snapshot {snapshot}")
            }
            Self::AddReplica { replica, settings, .. } => {
                write!(f, "add the replica {replica}")?;
                settings.text("DBInstanceClass").iter().try_for_each(|class| write!(f, " ({class})"))
            }
            Self::RemoveReplica { replica } => write!(f, "remove the replica {replica}"),
            Self::BuildGreen { version, group, rebuild, .. } => {
                f.write_str("build a green instance")?;
                version.iter().try_for_each(|version| write!(f, " on {version}"))?;
                write!(f, "{}{rebuild}", Groups { parameters: group.clone(), options: None })
            }
            Self::Green(step) => step.fmt(f),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_source() { "" } else { "the replica " }, self.id())
    }
}

impl fmt::Display for Groups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parameters.iter().try_for_each(|group| write!(f, ", with the parameter group {group}"))?;
        self.options.iter().try_for_each(|group| write!(f, ", with the option group {group}"))
    }
}
