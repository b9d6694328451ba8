//! What somebody should hear of even if nobody reads the stack's events. This is a stored format.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Alert {
    pub kind: AlertKind,
    /// Whole sentences, which the reply has too.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AlertKind {
    Failure,
    /// The stack is back on its earlier template, and the database is not.
    IncompleteRollback,
    /// A database has left its stack, and still runs.
    RetainedDatabase,
    /// The former database still runs after a switchover.
    KeptBlue,
    /// The data that a Delete leaves behind needs a KMS key that the stack does not retain.
    DeletedKey,
}
