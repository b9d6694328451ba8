//! How a request ends, in words for someone who reads the console in a hurry.

use holdfast_core::{Alert, AlertKind, Refusal};
use serde::{Deserialize, Serialize};

use crate::event::Event;

/// A stack in `DELETE_FAILED` cannot be updated, so editing the template is no way out.
const EXITS_FROM_DELETE: &str =
    "Then delete the stack again. Or keep the database, with `aws cloudformation delete-stack --retain-resources";

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Verdict {
    pub is_success: bool,
    pub reason: String,
    /// Not stored, so a relay that passes on another request's verdict does not raise its alert again.
    #[serde(skip)]
    alert: Option<AlertKind>,
}

impl Verdict {
    pub(crate) fn success(reason: impl Into<String>) -> Self {
        Self { is_success: true, reason: reason.into(), alert: None }
    }

    pub(crate) fn failure(reason: impl Into<String>) -> Self {
        Self { is_success: false, reason: reason.into(), alert: Some(AlertKind::Failure) }
    }

    /// The count and the assurance come first, where a reply that is cut short still shows them.
    pub(crate) fn refusal(refusals: &[Refusal], may_have_written: bool) -> Self {
        let assurance = if may_have_written { "" } else { " Nothing was changed." };
        Self::failure(match refusals {
            [only] => format!("{only}{assurance}"),
            _ => {
                let numbered = (1..).zip(refusals).map(|(number, refusal)| format!(" ({number}) {refusal}"));
                format!("Refused, for {} reasons.{assurance}{}", refusals.len(), numbered.collect::<String>())
            }
        })
    }

    pub(crate) fn alert(&self) -> Option<Alert> {
        self.alert.map(|kind| Alert { kind, text: self.reason.clone() })
    }

    pub(crate) fn log(&self, event: &Event) {
        let reason = if self.reason.is_empty() { "Done." } else { &self.reason };
        event.log(if self.is_success { "succeeded" } else { "failed" }, reason);
    }

    pub(crate) fn with_exits_from_delete(self, logical_id: &str) -> Self {
        Self { reason: format!("{} {EXITS_FROM_DELETE} {logical_id}`.", self.reason), ..self }
    }

    /// Failing a rollback would strand the stack, so what went wrong becomes drift.
    pub(crate) fn into_incomplete_rollback(self) -> Self {
        if self.is_success {
            return self;
        }
        let reason =
            format!("The rollback is incomplete, and the database may differ from the template. {}", self.reason);
        Self { is_success: true, reason, alert: Some(AlertKind::IncompleteRollback) }
    }
}
