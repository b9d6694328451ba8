//! The writes to a domain. Each is one call to OpenSearch Service.

use std::fmt;

use super::{CREATE, DELETE, MODIFY, upgrade_key};
use crate::model::{Settings, Tags, Version};
use crate::properties::Changes;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Create {
        domain: String,
        version: Option<Version>,
        settings: Settings,
        tags: Tags,
    },
    /// Runs AWS's upgrade check, which changes nothing.
    Check {
        domain: String,
        to: Version,
    },
    Upgrade {
        domain: String,
        from: Version,
        to: Version,
    },
    Modify {
        domain: String,
        changes: Changes,
    },
    /// Frees a domain from a change that has stopped. AWS takes no id: `change` only tells one cancellation from another.
    CancelChange {
        domain: String,
        change: String,
    },
    Delete {
        domain: String,
    },
}

impl Action {
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Create { .. } => CREATE.into(),
            Self::Check { to, .. } => format!("check:{to}"),
            Self::Upgrade { to, .. } => upgrade_key(to),
            Self::Modify { .. } => MODIFY.into(),
            Self::CancelChange { change, .. } => format!("cancel:{change}"),
            Self::Delete { .. } => DELETE.into(),
        }
    }

    /// The service moves to new nodes while the old ones serve, so only deletion counts.
    pub(crate) fn interrupts(&self) -> bool {
        matches!(self, Self::Delete { .. })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Create { domain, version: None, .. } => write!(f, "create the domain {domain}"),
            Self::Create { domain, version: Some(version), .. } => write!(f, "create the domain {domain} on {version}"),
            Self::Check { domain, to } => write!(f, "check that {domain} can be upgraded to {to}"),
            Self::Upgrade { domain, from, to } => write!(f, "upgrade {domain} from {from} to {to}"),
            Self::Modify { domain, changes } => write!(f, "modify {domain}, setting {changes}"),
            Self::CancelChange { domain, .. } => write!(f, "cancel the stopped change that blocks {domain}"),
            Self::Delete { domain } => write!(f, "delete {domain}, which leaves no snapshot"),
        }
    }
}
