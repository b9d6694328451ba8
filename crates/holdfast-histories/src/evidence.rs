//! What a history leaves for the checker.

use std::collections::BTreeSet;
use std::time::Duration;

use holdfast_sim::{Account, Call, Record, StackStatus};
use serde_json::Value;

use crate::commands::Advice;

pub(crate) struct Evidence {
    pub(crate) operations: Vec<Operation>,
    /// In the order of time.
    pub(crate) moments: Vec<Moment>,
    /// In the order of time.
    pub(crate) notes: Vec<Note>,
    pub(crate) stale_reads: Vec<StaleRead>,
    pub(crate) intrusions: Vec<Intrusion>,
    pub(crate) record: Record,
    pub(crate) log: Vec<(Duration, String)>,
    /// The account at the end, when nothing was left to happen.
    pub(crate) account: Account,
    /// What `status` then listed.
    pub(crate) leftovers: BTreeSet<String>,
}

/// One deployment or deletion of a stack. An operation on a root stack also has one for each nested stack, with the
/// same times.
pub(crate) struct Operation {
    pub(crate) stack_id: String,
    pub(crate) root_id: String,
    /// Somebody asked for the root to be deleted.
    pub(crate) deletes_root: bool,
    /// Null for a new stack.
    pub(crate) old: Value,
    /// Null for a deletion, and for a nested stack that leaves its parent.
    pub(crate) new: Value,
    pub(crate) advice: Advice,
    pub(crate) began: Duration,
    pub(crate) ended: Duration,
    /// The status in which the root stack ended.
    pub(crate) status: StackStatus,
    /// The account when the stack came to rest.
    pub(crate) account: Account,
}

impl Operation {
    pub(crate) fn is_of_a_root(&self) -> bool {
        self.stack_id == self.root_id
    }

    /// The template that the stack shows once it is at rest.
    pub(crate) fn template_afterwards(&self) -> &Value {
        use StackStatus::{CreateComplete, CreateFailed, DeleteComplete, UpdateComplete, UpdateFailed};
        match self.status {
            DeleteComplete => &Value::Null,
            CreateComplete | CreateFailed | UpdateComplete | UpdateFailed => &self.new,
            _ => &self.old,
        }
    }
}

/// A write to a database or a reply, by the function, and the account as it truly was just before.
pub(crate) struct Moment {
    pub(crate) call: Call,
    pub(crate) account: Account,
}

/// A read of a database that was answered from the past.
pub(crate) struct StaleRead {
    pub(crate) call: Call,
    pub(crate) lag: Duration,
}

/// An outsider's change, and the account as it was just before.
pub(crate) struct Intrusion {
    pub(crate) at: Duration,
    /// The name of the database, member or replica.
    pub(crate) subject: String,
    pub(crate) account: Account,
}

/// An edit, a fault, an outsider's change or a step of the history, for the timeline and the checker.
pub(crate) struct Note {
    pub(crate) at: Duration,
    pub(crate) kind: NoteKind,
    pub(crate) name: &'static str,
    pub(crate) detail: String,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum NoteKind {
    Edit,
    Fault,
    Outsider,
    Step,
}

impl NoteKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Edit => "edit",
            Self::Fault => "fault",
            Self::Outsider => "outsider",
            Self::Step => "step",
        }
    }
}
