//! The statuses of stacks and of their resources, and what each status of a stack means and allows.

use super::OnFailure;

/// The `OperationType` of a rollback.
pub(super) const ROLLBACK: &str = "ROLLBACK";

macro_rules! statuses {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Eq, PartialEq)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            /// As the API spells it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// Whether CloudFormation is still at work.
            pub fn is_in_progress(self) -> bool {
                self.as_str().ends_with("_IN_PROGRESS")
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

statuses! {
    /// A stack's status.
    StackStatus {
        CreateInProgress = "CREATE_IN_PROGRESS",
        CreateComplete = "CREATE_COMPLETE",
        CreateFailed = "CREATE_FAILED",
        RollbackInProgress = "ROLLBACK_IN_PROGRESS",
        RollbackComplete = "ROLLBACK_COMPLETE",
        RollbackFailed = "ROLLBACK_FAILED",
        UpdateInProgress = "UPDATE_IN_PROGRESS",
        UpdateCleanupInProgress = "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS",
        UpdateComplete = "UPDATE_COMPLETE",
        UpdateFailed = "UPDATE_FAILED",
        UpdateRollbackInProgress = "UPDATE_ROLLBACK_IN_PROGRESS",
        UpdateRollbackCleanupInProgress = "UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS",
        UpdateRollbackComplete = "UPDATE_ROLLBACK_COMPLETE",
        UpdateRollbackFailed = "UPDATE_ROLLBACK_FAILED",
        DeleteInProgress = "DELETE_IN_PROGRESS",
        DeleteComplete = "DELETE_COMPLETE",
        DeleteFailed = "DELETE_FAILED",
        ImportComplete = "IMPORT_COMPLETE",
    }
}

statuses! {
    /// A resource's status. In a rollback, a resource shows the same statuses as in an update.
    ResourceStatus {
        CreateInProgress = "CREATE_IN_PROGRESS",
        CreateComplete = "CREATE_COMPLETE",
        CreateFailed = "CREATE_FAILED",
        UpdateInProgress = "UPDATE_IN_PROGRESS",
        UpdateComplete = "UPDATE_COMPLETE",
        UpdateFailed = "UPDATE_FAILED",
        DeleteInProgress = "DELETE_IN_PROGRESS",
        DeleteComplete = "DELETE_COMPLETE",
        DeleteFailed = "DELETE_FAILED",
        DeleteSkipped = "DELETE_SKIPPED",
    }
}

impl StackStatus {
    /// Whether the operation did what was asked.
    pub fn is_success(self) -> bool {
        matches!(self, Self::CreateComplete | Self::UpdateComplete | Self::DeleteComplete | Self::ImportComplete)
    }

    /// A deleted stack can still be found by its id, but not by its name, and is in no list.
    pub(super) fn is_deleted(self) -> bool {
        self == Self::DeleteComplete
    }

    /// Whether a deployment failed, and the stack was left as it was.
    pub(super) fn is_failed_without_rollback(self) -> bool {
        matches!(self, Self::CreateFailed | Self::UpdateFailed)
    }

    /// A stack that failed without a rollback takes only an update that also goes without one.
    pub(super) fn allows_update(self, on_failure: OnFailure) -> bool {
        matches!(
            self,
            Self::CreateComplete | Self::UpdateComplete | Self::UpdateRollbackComplete | Self::ImportComplete
        ) || self.is_failed_without_rollback() && on_failure == OnFailure::DoNothing
    }

    pub(super) fn allows_cancel(self) -> bool {
        self == Self::UpdateInProgress
    }

    /// Resources can be retained only after a deletion has failed.
    pub(super) fn allows_delete(self, retains_resources: bool) -> bool {
        if retains_resources { self == Self::DeleteFailed } else { !self.is_in_progress() }
    }

    /// The type of the operation that begins with this status.
    pub(super) fn begins(self) -> Option<&'static str> {
        match self {
            Self::CreateInProgress => Some("CREATE_STACK"),
            Self::UpdateInProgress => Some("UPDATE_STACK"),
            Self::RollbackInProgress | Self::UpdateRollbackInProgress => Some(ROLLBACK),
            Self::DeleteInProgress => Some("DELETE_STACK"),
            _ => None,
        }
    }

    pub(super) fn is_rolling_back(self) -> bool {
        matches!(
            self,
            Self::RollbackInProgress | Self::UpdateRollbackInProgress | Self::UpdateRollbackCleanupInProgress
        )
    }
}
