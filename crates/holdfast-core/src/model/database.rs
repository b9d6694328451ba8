//! What every kind observes about a live database.

use std::collections::BTreeMap;

use super::{Settings, Tagged, Tags, Version, WaitReason};

#[derive(Clone, Debug)]
pub struct Database {
    pub name: String,
    pub arn: String,
    pub version: Version,
    /// Live values, under the keys of the properties that declare them.
    pub settings: Settings,
    pub tags: Tags,
    /// The `Fn::GetAtt` values that AWS shows.
    pub attributes: BTreeMap<String, String>,
}

impl Database {
    pub fn tagged(&self) -> Tagged<'_> {
        Tagged { name: &self.name, arn: &self.arn, tags: &self.tags }
    }
}

/// What a database is doing. Each text is a clause such as "orders is backing-up".
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Activity {
    Idle,
    /// Applying settings, which may not show yet.
    Changing(String),
    Upgrading(String),
    /// Other work that ends by itself.
    Busy(String),
    /// Changes are accepted and not begun. They are about to begin, or are queued for the maintenance window.
    Pending {
        cause: WaitReason,
        description: String,
    },
    /// Being deleted.
    Leaving(String),
    /// Stopped or broken: waiting will not help.
    Stuck(String),
}

impl Activity {
    pub(crate) fn pending(database: &str, upgrade: Option<&Version>) -> Self {
        let cause = WaitReason::Pending { database: database.into(), upgrade: upgrade.map(ToString::to_string) };
        Self::Pending { description: cause.to_string(), cause }
    }

    pub fn description(&self) -> Option<&str> {
        match self {
            Self::Idle => None,
            Self::Changing(text)
            | Self::Upgrading(text)
            | Self::Busy(text)
            | Self::Pending { description: text, .. }
            | Self::Leaving(text)
            | Self::Stuck(text) => Some(text),
        }
    }
}
