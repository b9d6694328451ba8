//! What a rehearsal tells before, during and after its work.

use serde::Serialize;

/// What a rehearsal is going to do.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub stack: String,
    pub logical_id: String,
    /// The database that is cloned.
    pub source: String,
    pub clone: String,
    pub method: Method,
    /// The class of the clone's one DB instance.
    pub member_class: String,
    /// The source's version, and then the end of each hop.
    pub route: Vec<String>,
    /// The version of the clone that an earlier run left, which is removed first.
    pub replaces_clone_on: Option<String>,
}

/// How the clone is made.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Aurora's copy-on-write clone, which shares the source's storage.
    Clone,
    /// An instance's restore to the latest point in time, which has storage of its own.
    Restore,
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Progress {
    /// A write, in the imperative.
    Doing(String),
    /// A clause such as "shop is creating". It is not repeated while it holds.
    Waiting(String),
    HopEnded(Hop),
    Interrupted,
    /// The removal of a clone begins.
    Removing,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    pub proposal: Proposal,
    #[serde(flatten)]
    pub verdict: Verdict,
    pub hops: Vec<Hop>,
    /// What AWS wrote to the writer's logs about the hop that failed.
    pub findings: Vec<Finding>,
    pub disposal: Disposal,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[serde(tag = "verdict", content = "reason", rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    /// The deployment would probably fail in the same way.
    Failed(String),
    /// The upgrade was not put to the test, or its end was not seen.
    Inconclusive(String),
    Interrupted,
}

#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct Hop {
    pub from: String,
    pub to: String,
    pub result: HopResult,
    /// From the call until the clone was seen at rest again.
    pub seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum HopResult {
    Upgraded,
    Failed,
    Unfinished,
    NotTried,
}

#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct Finding {
    /// The log file that holds it.
    pub log: String,
    /// The table, routine or user that it is about, where the log tells.
    pub object: Option<String>,
    pub text: String,
}

/// What became of the clone.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum Disposal {
    /// It is gone. Snapshots of it that somebody took by hand stay.
    #[serde(rename_all = "camelCase")]
    Removed {
        kept_snapshots: Vec<String>,
    },
    Kept {
        endpoint: String,
    },
    /// Its removal failed or was interrupted, so it may still cost money.
    LeftBehind {
        reason: String,
    },
}

impl Method {
    /// What messages call its result.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Clone => "clone",
            Self::Restore => "copy",
        }
    }
}

impl Report {
    /// Whether the upgrade worked, and nothing is left that was not asked for.
    pub fn is_success(&self) -> bool {
        self.verdict == Verdict::Passed && !matches!(self.disposal, Disposal::LeftBehind { .. })
    }
}
