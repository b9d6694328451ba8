//! The questions that only the domain planner asks.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::model::{Lookup, Version};

#[derive(Default)]
pub struct Facts {
    /// The versions that each version can be upgraded to. The question is the live version.
    pub targets: Lookup<Version, BTreeMap<Version, Vec<Version>>>,
    /// The domain's latest checks and upgrades, in any order.
    pub history: Lookup<(), Vec<Attempt>>,
    /// Why the change with this id failed validation.
    pub rejections: Lookup<String, Vec<String>>,
}

/// A check or an upgrade. AWS gives neither an id, so they are told apart by when they started.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub started: Timestamp,
    pub progress: Progress,
    pub issues: Vec<String>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Progress {
    Running,
    Succeeded,
    Failed,
}
