//! Why a request waits. The journal keeps a timer for each reason, so this is a stored format.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum WaitReason {
    /// AWS shows work under way, such as "orders is backing-up". It takes as long as it takes, so it has no timer.
    Work(String),
    /// The maintenance window is closed. The clause says when it opens, so this has no timer either.
    Window(String),
    /// AWS has accepted changes and not begun them. `upgrade` is the version, if one is among them.
    Pending {
        database: String,
        upgrade: Option<String>,
    },

    DatabaseNotListed {
        database: String,
    },
    MemberNotListed {
        member: String,
    },
    SnapshotNotListed {
        snapshot: String,
    },
    /// The name looks free, but a database of that name may have just been made.
    NameNotShown {
        name: String,
    },
    /// The request that is being rolled back may have written.
    WritesNotShown {
        database: String,
    },
    /// The members may be about to ask for a reboot.
    RebootsNotShown {
        cluster: String,
    },
    OperationNotShown,
    RollbackNotShown,
    /// The write with this key has been sent, and seems due again.
    Repeat {
        write: String,
    },

    UpgradeNotStarted {
        database: String,
        to: String,
    },
    SwitchoverNotStarted {
        cluster: String,
    },
    /// It is not on its source's version, or does not replicate.
    ReplicaNotReady {
        replica: String,
    },
    NoCheckResult {
        to: String,
    },
    NoUpgradeResult {
        to: String,
    },
    /// A domain's change has stopped, and AWS does not show why.
    RejectionNotExplained,
    /// A domain's history shows work that its status does not.
    ListedAsRunning {
        to: String,
        is_check: bool,
    },

    /// AWS turns down the write with this key, with an error that may pass.
    WriteRejected {
        write: String,
    },
    /// AWS cannot find what the write with this key is about, or denies it. It may have been planned on a stale read.
    WriteOutdated {
        write: String,
    },
    /// AWS turns down a read, with an error that may pass.
    ReadRejected,
}

/// A clause that can follow "It waits, since".
impl fmt::Display for WaitReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Work(clause) | Self::Window(clause) => f.write_str(clause),
            Self::Pending { database, upgrade: None } => write!(f, "{database} has changes pending"),
            Self::Pending { database, upgrade: Some(to) } => write!(f, "{database} has an upgrade to {to} pending"),
            Self::DatabaseNotListed { database } => write!(f, "{database} is not listed yet"),
            Self::MemberNotListed { member } => write!(f, "the member {member} is not listed yet"),
            Self::SnapshotNotListed { snapshot } => write!(f, "the snapshot {snapshot} is not listed yet"),
            Self::NameNotShown { name } => write!(f, "the name {name} may be taken and not show yet"),
            Self::WritesNotShown { database } => write!(f, "the last writes to {database} may not show yet"),
            Self::RebootsNotShown { cluster } => {
                write!(f, "the members of {cluster} may not show their new parameter group yet")
            }
            Self::OperationNotShown => f.write_str("the stack may not show its new operation yet"),
            Self::RollbackNotShown => f.write_str("a second look must rule out that the stack may be rolling back"),
            Self::Repeat { .. } => f.write_str("the result of an earlier call may not show yet"),
            Self::UpgradeNotStarted { database, to } => write!(f, "{database} is not on {to} yet"),
            Self::SwitchoverNotStarted { cluster } => write!(f, "the switchover of {cluster} has not begun"),
            Self::ReplicaNotReady { replica } => write!(f, "the replica {replica} does not follow its source yet"),
            Self::NoCheckResult { to } => write!(f, "the upgrade check for {to} has no result yet"),
            Self::NoUpgradeResult { to } => write!(f, "the upgrade to {to} has no result yet"),
            Self::RejectionNotExplained => f.write_str("AWS has stopped a change, and does not show why yet"),
            Self::ListedAsRunning { to, is_check: true } => write!(f, "the upgrade check for {to} is running"),
            Self::ListedAsRunning { to, is_check: false } => write!(f, "the upgrade to {to} is running"),
            Self::WriteRejected { .. } | Self::WriteOutdated { .. } => f.write_str("AWS turns down a call"),
            Self::ReadRejected => f.write_str("AWS turns down a read"),
        }
    }
}
