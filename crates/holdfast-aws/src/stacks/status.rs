//! What the statuses of a stack and of its resources mean. No other code reads their text.

/// A review waits for a person, and does not count.
pub fn is_running(status: &str) -> bool {
    status.ends_with("_IN_PROGRESS") && status != "REVIEW_IN_PROGRESS"
}

pub fn is_rolling_back(status: &str) -> bool {
    is_running(status) && is_rollback(status)
}

/// A rollback runs, or the last operation ended in one.
pub fn is_rollback(status: &str) -> bool {
    status.contains("ROLLBACK")
}

/// An update runs, and can still be rolled back.
pub fn is_updating(status: &str) -> bool {
    status == "UPDATE_IN_PROGRESS"
}

/// An update has succeeded, and removes what left the template.
pub fn is_cleaning_up(status: &str) -> bool {
    status == "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS"
}

pub fn is_deleting(status: &str) -> bool {
    status == "DELETE_IN_PROGRESS"
}

/// The stack or the resource was deleted, or its stack let go of it.
pub fn is_gone(status: &str) -> bool {
    matches!(status, "DELETE_COMPLETE" | "DELETE_SKIPPED")
}

pub fn is_complete(status: &str) -> bool {
    status.ends_with("_COMPLETE")
}

pub fn has_failed(status: &str) -> bool {
    status.ends_with("_FAILED")
}

/// An operation failed, and no rollback followed.
pub fn is_halted(status: &str) -> bool {
    has_failed(status) && !is_rollback(status)
}
