//! The calls about a green that exists, which are the same for every kind of RDS.

use std::fmt;

use super::SWITCH_OVER;

pub(super) const BUILD: &str = "build-green";
pub(super) const UNPROTECT: &str = "unprotect-green";
pub(super) const DISCARD: &str = "discard-green";
pub(super) const CLOSE: &str = "close-deployment";

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum GreenStep {
    SwitchOver {
        deployment: String,
    },
    Unprotect {
        green: String,
    },
    Discard {
        deployment: String,
    },
    /// Removes the record of a finished deployment. Blue stays.
    Close {
        deployment: String,
    },
}

impl GreenStep {
    pub(super) fn key(&self) -> &'static str {
        match self {
            Self::SwitchOver { .. } => SWITCH_OVER,
            Self::Unprotect { .. } => UNPROTECT,
            Self::Discard { .. } => DISCARD,
            Self::Close { .. } => CLOSE,
        }
    }
}

impl fmt::Display for GreenStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SwitchOver { .. } => f.write_str("switch over to green"),
            Self::Unprotect { green } => write!(f, "lift the deletion protection of the green {green}"),
            Self::Discard { deployment } => write!(f, "remove green and its deployment {deployment}"),
            Self::Close { .. } => f.write_str("close the blue/green deployment, keeping blue"),
        }
    }
}
