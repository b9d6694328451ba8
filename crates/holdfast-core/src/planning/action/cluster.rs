//! The writes to a cluster. Each is one call to RDS.

use std::fmt;

use super::{CREATE, DELETE, MODIFY, SWITCH_OVER, addition_key, green, member_change_key, upgrade_key};
use crate::model::{Rebuild, Settings, Tags, Version};
use crate::properties::Changes;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Create {
        cluster: String,
        start: Start,
        version: Option<Version>,
        settings: Settings,
        tags: Tags,
    },
    Snapshot {
        cluster: String,
        snapshot: String,
        tags: Tags,
    },
    Upgrade {
        cluster: String,
        from: Version,
        to: Version,
        is_major: bool,
        groups: Groups,
    },
    Modify {
        cluster: String,
        changes: Changes,
        logs_to_enable: Vec<String>,
        logs_to_disable: Vec<String>,
    },
    SetDataApi {
        arn: String,
        is_enabled: bool,
    },
    AddRole {
        cluster: String,
        role: String,
        feature: Option<String>,
    },
    RemoveRole {
        cluster: String,
        role: String,
        feature: Option<String>,
    },
    /// Ends the replication of a replica cluster.
    Promote {
        cluster: String,
    },
    /// Its members go with it.
    Delete {
        cluster: String,
        final_snapshot: Option<String>,
        deletes_backups: bool,
    },

    AddMember {
        cluster: String,
        member: String,
        engine: String,
        settings: Settings,
        tags: Tags,
    },
    ModifyMember {
        member: String,
        changes: Changes,
        is_writer: bool,
    },
    Reboot {
        member: String,
        is_writer: bool,
    },
    Failover {
        cluster: String,
        to: String,
    },
    RemoveMember {
        member: String,
        is_writer: bool,
    },

    BuildGreen {
        name: String,
        source_arn: String,
        version: Version,
        /// Otherwise the version is blue's.
        is_upgrade: bool,
        groups: Groups,
        rebuild: Rebuild,
        tags: Tags,
    },
    SwitchOver {
        deployment: String,
    },
    UnprotectGreen {
        green: String,
    },
    DiscardGreen {
        deployment: String,
    },
    /// Removes the record of a finished deployment. Blue stays.
    CloseDeployment {
        deployment: String,
    },
}

/// What a new cluster starts from.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Start {
    Empty,
    Snapshot(String),
    /// A point in time of the cluster that has this name or resource id.
    Cluster(String),
}

/// The parameter groups that an upgrade attaches.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Groups {
    pub cluster: Option<String>,
    pub members: Option<String>,
}

impl Action {
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Create { .. } => CREATE.into(),
            Self::Snapshot { .. } => "snapshot".into(),
            Self::Upgrade { to, .. } => upgrade_key(to),
            Self::Modify { .. } => MODIFY.into(),
            Self::SetDataApi { .. } => "data-api".into(),
            Self::AddRole { role, .. } => format!("add-role:{role}"),
            Self::RemoveRole { role, .. } => format!("remove-role:{role}"),
            Self::Promote { .. } => "promote".into(),
            Self::Delete { .. } => DELETE.into(),
            Self::AddMember { member, .. } => addition_key(member),
            Self::ModifyMember { member, .. } => member_change_key(member),
            Self::Reboot { member, .. } => format!("reboot:{member}"),
            Self::Failover { to, .. } => format!("failover:{to}"),
            Self::RemoveMember { member, .. } => format!("remove:{member}"),
            Self::BuildGreen { .. } => green::BUILD.into(),
            Self::SwitchOver { .. } => SWITCH_OVER.into(),
            Self::UnprotectGreen { .. } => green::UNPROTECT.into(),
            Self::DiscardGreen { .. } => green::DISCARD.into(),
            Self::CloseDeployment { .. } => green::CLOSE.into(),
        }
    }

    /// For a while or for good, whether it writes or reads.
    pub(crate) fn takes_a_member_away(&self) -> bool {
        match self {
            Self::ModifyMember { changes, .. } => changes.interrupts(),
            other => matches!(other, Self::Reboot { .. } | Self::RemoveMember { .. }),
        }
    }

    /// Whether the writer is away for a while. Work on a reader does not count.
    pub(crate) fn interrupts(&self) -> bool {
        match self {
            Self::Upgrade { .. } | Self::Delete { .. } | Self::Failover { .. } | Self::SwitchOver { .. } => true,
            Self::Modify { changes, .. } => changes.interrupts(),
            Self::ModifyMember { changes, is_writer, .. } => *is_writer && changes.interrupts(),
            Self::Reboot { is_writer, .. } | Self::RemoveMember { is_writer, .. } => *is_writer,
            _ => false,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = |is_writer: &bool| if *is_writer { "writer" } else { "reader" };
        match self {
            Self::Create { cluster, start, version, .. } => {
                match start {
                    Start::Empty => write!(f, "create the cluster {cluster}")?,
                    Start::Snapshot(snapshot) => write!(f, "restore the snapshot {snapshot} as {cluster}")?,
                    Start::Cluster(source) => write!(f, "restore a point in time of {source} as {cluster}")?,
                }
                version.iter().try_for_each(|version| write!(f, " on {version}"))
            }
            Self::Snapshot { snapshot, .. } => write!(f, "take the snapshot {snapshot}"),
            Self::Upgrade { cluster, from, to, groups, .. } => {
                write!(f, "upgrade {cluster} from {from} to {to}{groups}")
            }
            Self::Modify { cluster, changes, .. } => write!(f, "modify {cluster}, setting {changes}"),
            Self::SetDataApi { is_enabled, .. } => write!(f, "set EnableHttpEndpoint to {is_enabled}"),
            Self::AddRole { role, .. } => write!(f, "add {role} to AssociatedRoles"),
            Self::RemoveRole { role, .. } => write!(f, "remove {role} from AssociatedRoles"),
            Self::Promote { cluster } => write!(f, "promote the replica {cluster}"),
            Self::Delete { cluster, final_snapshot: None, .. } => write!(f, "delete {cluster} without a snapshot"),
            Self::Delete { cluster, final_snapshot: Some(snapshot), .. } => {
                write!(f, "delete {cluster}, leaving the snapshot {snapshot}")
            }
            Self::AddMember { member, settings, .. } => {
                write!(f, "add the member {member}")?;
                settings.text("DBInstanceClass").iter().try_for_each(|class| write!(f, " ({class})"))
            }
            Self::ModifyMember { member, changes, is_writer } => {
                write!(f, "modify the {} {member}, setting {changes}", role(is_writer))
            }
            Self::Reboot { member, is_writer } => write!(f, "reboot the {} {member}", role(is_writer)),
            Self::Failover { to, .. } => write!(f, "fail over to {to}"),
            Self::RemoveMember { member, is_writer } => write!(f, "remove the {} {member}", role(is_writer)),
            Self::BuildGreen { version, groups, rebuild, .. } => {
                write!(f, "build a green cluster on {version}{groups}{rebuild}")
            }
            Self::SwitchOver { .. } => f.write_str("switch over to green"),
            Self::UnprotectGreen { green } => write!(f, "lift the deletion protection of the green cluster {green}"),
            Self::DiscardGreen { deployment } => write!(f, "remove the green cluster and its deployment {deployment}"),
            Self::CloseDeployment { .. } => f.write_str("close the blue/green deployment, keeping blue"),
        }
    }
}

impl fmt::Display for Groups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.cluster, &self.members) {
            (Some(cluster), Some(members)) => write!(f, ", with the parameter groups {cluster} and {members}"),
            (Some(only), None) | (None, Some(only)) => write!(f, ", with the parameter group {only}"),
            (None, None) => Ok(()),
        }
    }
}
