//! One write to AWS, as plain data. The planners choose them, and `holdfast-aws` makes the calls.

pub(crate) mod cluster;
pub(crate) mod domain;
pub(crate) mod green;
pub(crate) mod instance;

use std::collections::BTreeSet;
use std::fmt;

use crate::model::{Retag, Tags, Version, tags};

/// The key of the call that creates a database, for every kind.
pub(crate) const CREATE: &str = "create";
/// The key of the call that changes a database's settings, for every kind.
pub(crate) const MODIFY: &str = "modify";
/// The key of the call that deletes a database, for every kind.
pub(crate) const DELETE: &str = "delete";
pub(crate) const SWITCH_OVER: &str = "switch-over";

pub(crate) fn upgrade_key(to: &Version) -> String {
    format!("upgrade:{to}")
}

pub(crate) fn member_upgrade_key(member: &str, to: &Version) -> String {
    format!("upgrade:{member}:{to}")
}

pub(crate) fn addition_key(member: &str) -> String {
    format!("add:{member}")
}

pub(crate) fn member_change_key(member: &str) -> String {
    format!("modify:{member}")
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Several resources at once, in order: nothing has to settle between them.
    Retag(Vec<Retag>),
    Cluster(cluster::Action),
    Domain(domain::Action),
    Instance(instance::Action),
}

impl Action {
    /// Names the action in the journal. Keys are a stored format.
    pub fn key(&self) -> String {
        match self {
            Self::Retag(retags) => format!("retag:{}", retags.first().map_or("", |retag| &retag.name)),
            Self::Cluster(action) => action.key(),
            Self::Domain(action) => action.key(),
            Self::Instance(action) => action.key(),
        }
    }

    /// Whether clients lose their connections, or cannot write for a while.
    pub fn interrupts(&self) -> bool {
        match self {
            Self::Retag(_) => false,
            Self::Cluster(action) => action.interrupts(),
            Self::Domain(action) => action.interrupts(),
            Self::Instance(action) => action.interrupts(),
        }
    }

    /// Whether it restarts or removes something, which is safe only if the steps before it were made.
    pub(crate) fn is_disruptive(&self) -> bool {
        self.interrupts()
            || matches!(self, Self::Cluster(action) if action.takes_a_member_away())
            || matches!(self, Self::Instance(action) if action.takes_a_replica_away())
    }

    /// The name and the tags of the database or the part that it creates.
    pub(crate) fn first_tags(&self) -> Option<(&str, &Tags)> {
        match self {
            Self::Cluster(cluster::Action::Create { cluster: name, tags, .. })
            | Self::Cluster(cluster::Action::AddMember { member: name, tags, .. })
            | Self::Domain(domain::Action::Create { domain: name, tags, .. })
            | Self::Instance(instance::Action::Create { instance: name, tags, .. })
            | Self::Instance(instance::Action::AddReplica { replica: name, tags, .. }) => Some((name, tags)),
            _ => None,
        }
    }

    pub(crate) fn upgrades_rds(&self) -> bool {
        matches!(
            self,
            Self::Cluster(cluster::Action::Upgrade { .. }) | Self::Instance(instance::Action::Upgrade { .. })
        )
    }

    pub fn is_major_upgrade(&self) -> bool {
        matches!(
            self,
            Self::Cluster(cluster::Action::Upgrade { is_major: true, .. })
                | Self::Instance(instance::Action::Upgrade { is_major: true, .. })
        )
    }

    pub fn switches_over(&self) -> bool {
        self.key() == SWITCH_OVER
    }

    /// The size, in GiB, of a green that is built with less storage than blue has.
    pub fn shrinks_to(&self) -> Option<i32> {
        match self {
            Self::Instance(instance::Action::BuildGreen { rebuild, .. }) => rebuild.size,
            _ => None,
        }
    }

    pub fn deletes_the_database(&self) -> bool {
        matches!(
            self,
            Self::Cluster(cluster::Action::Delete { .. })
                | Self::Domain(domain::Action::Delete { .. })
                | Self::Instance(instance::Action::Delete { .. })
        )
    }

    pub fn leaves_a_final_snapshot(&self) -> bool {
        matches!(
            self,
            Self::Cluster(cluster::Action::Delete { final_snapshot: Some(_), .. })
                | Self::Instance(instance::Action::Delete { final_snapshot: Some(_), .. })
        )
    }

    /// Parts are built side by side, so one addition need not wait for another.
    pub fn adds_a_part(&self) -> bool {
        matches!(
            self,
            Self::Cluster(cluster::Action::AddMember { .. }) | Self::Instance(instance::Action::AddReplica { .. })
        )
    }

    /// Whether it may follow another addition without a fresh look. A replica may not: RDS makes each from a snapshot,
    /// and the source takes no other call meanwhile.
    pub fn is_independent(&self) -> bool {
        matches!(self, Self::Cluster(cluster::Action::AddMember { .. }))
    }

    pub fn removes_a_part(&self) -> bool {
        matches!(
            self,
            Self::Cluster(cluster::Action::RemoveMember { .. })
                | Self::Instance(instance::Action::RemoveReplica { .. })
        )
    }
}

/// A phrase in the imperative, free of secrets.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Retag(retags) => {
                let keys = retags.iter().flat_map(|retag| retag.set.keys().chain(&retag.remove));
                let keys: BTreeSet<_> =
                    keys.map(|key| if tags::is_reserved(key) { "holdfast:*" } else { key }).collect();
                let names: Vec<_> = retags.iter().map(|retag| retag.name.as_str()).collect();
                write!(f, "change the Tags of {} ({})", names.join(", "), Vec::from_iter(keys).join(", "))
            }
            Self::Cluster(action) => action.fmt(f),
            Self::Domain(action) => action.fmt(f),
            Self::Instance(action) => action.fmt(f),
        }
    }
}

impl From<cluster::Action> for Action {
    fn from(action: cluster::Action) -> Self {
        Self::Cluster(action)
    }
}

impl From<domain::Action> for Action {
    fn from(action: domain::Action) -> Self {
        Self::Domain(action)
    }
}

impl From<instance::Action> for Action {
    fn from(action: instance::Action) -> Self {
        Self::Instance(action)
    }
}
