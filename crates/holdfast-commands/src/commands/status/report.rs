//! What `status` reports.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub stack: String,
    /// `None` once the stack is deleted.
    pub stack_status: Option<String>,
    /// No database has drift or a problem.
    #[serde(rename = "well")]
    pub is_well: bool,
    pub databases: Vec<Database>,
    pub leftovers: Vec<Leftover>,
    pub withheld: Vec<Withheld>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Database {
    /// The path of its stack: the name that was asked for, then the logical id of each nested stack.
    pub stack: String,
    pub logical_id: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    /// `None` if the database is gone.
    pub version: Option<String>,
    /// What is under way, as clauses.
    pub running: Vec<String>,
    pub drift: Vec<Drift>,
    /// Differences that the running work, or a green that waits, is yet to close.
    pub pending: Vec<Drift>,
    /// What would make the next update fail.
    pub problems: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct Drift {
    pub property: String,
    /// `None` if AWS shows no value.
    pub live: Option<String>,
    pub template: String,
}

/// Something that costs money and that no stack lists, but that is or may be in use.
/// The report gives no command to remove it.
#[derive(Clone, Debug, Serialize)]
pub struct Withheld {
    pub name: String,
    /// A phrase such as "a green cluster of shop".
    pub description: String,
    /// A clause such as "the template waits for it".
    pub reason: String,
}

/// Something that costs money, that nothing declares, and that no running work uses.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Leftover {
    pub kind: LeftoverKind,
    pub name: String,
    /// A phrase such as "the snapshot of shop from before an upgrade".
    pub description: String,
    /// If this is false, Holdfast made it but nothing shows for which stack.
    #[serde(rename = "ofThisStack")]
    pub is_of_this_stack: bool,
    /// The commands that remove it, in order.
    pub removal: Vec<String>,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeftoverKind {
    RetainedCluster,
    RetainedDomain,
    RetainedInstance,
    Blue,
    Green,
    Clone,
    Snapshot,
    /// A parameter or option group. It costs nothing, but counts toward a quota.
    Group,
}
