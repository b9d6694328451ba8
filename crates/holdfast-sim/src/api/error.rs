//! An error, as a service gives it.

/// An error from AWS.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{code}: {message}")]
pub struct ApiError {
    /// The HTTP status.
    pub status: u16,
    /// The code on the wire, which is not always the name in the API model.
    pub code: &'static str,
    pub message: String,
}

impl ApiError {
    /// The caller's fault, with HTTP status 400.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { status: 400, code, message: message.into() }
    }

    /// The same error with another HTTP status.
    #[must_use]
    pub fn with_status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    /// The caller has exceeded the rate limit.
    pub fn throttled() -> Self {
        Self::new("ThrottlingException", "Rate exceeded")
    }

    /// An internal error of AWS, with HTTP status 500.
    pub fn internal() -> Self {
        Self::new("InternalFailure", "An internal error has occurred.").with_status(500)
    }

    /// The caller lacks an IAM action, such as `rds:ModifyDBCluster`.
    pub fn access_denied(action: &str) -> Self {
        Self::new("AccessDenied", format!("The caller is not authorized to perform: {action}")).with_status(403)
    }
}
