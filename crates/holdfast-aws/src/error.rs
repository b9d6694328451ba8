//! A failed call to AWS, and whether waiting can help.

use std::fmt::Debug;

use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use aws_smithy_types::error::operation::BuildError;
use holdfast_core::Secret;

const THROTTLING_CODES: [&str; 5] =
    ["Throttling", "ThrottlingException", "TooManyRequestsException", "RequestLimitExceeded", "RequestThrottled"];

#[derive(Clone, Debug, thiserror::Error)]
#[error("{call} failed with {code}: {message}")]
pub struct Error {
    call: &'static str,
    code: String,
    message: String,
    is_transient: bool,
}

impl Error {
    /// An answer that lacks what the API promises.
    pub(crate) fn incomplete(call: &'static str, missing: &str) -> Self {
        Self {
            call,
            code: "IncompleteAnswer".into(),
            message: format!("the answer has no {missing}"),
            is_transient: true,
        }
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    /// Throttling, a server's error or a lost connection.
    pub fn is_transient(&self) -> bool {
        self.is_transient
    }

    /// The thing that was asked for does not exist. CloudFormation has no code for that, only its message.
    pub fn is_not_found(&self) -> bool {
        self.code.contains("NotFound")
            || self.code.ends_with("DoesNotExist")
            || (self.code == "ValidationError" && self.message.contains("does not exist"))
    }

    /// A write met a database that is still busy.
    pub(crate) fn is_untimely(&self) -> bool {
        let code = self.code.trim_end_matches("Fault");
        let is_wrong_state = code.starts_with("Invalid") && code.ends_with("State") && !code.contains("VPCNetwork");
        // OpenSearch Service has no code for a busy domain.
        is_wrong_state || ["in progress", "DP Nodes are OOS"].iter().any(|phrase| self.message.contains(phrase))
    }

    /// A write found its subject gone or already there, as it may after an earlier try that does not show yet.
    ///
    /// The role asks for tags, which a database that is gone does not have. So IAM may answer before the service does.
    pub(crate) fn contradicts_the_observation(&self) -> bool {
        let missing = self.code.trim_end_matches("Fault").strip_suffix("NotFound").unwrap_or_default();
        ["DBCluster", "DBInstance", "DBClusterRole", "BlueGreenDeployment"].contains(&missing)
            || self.code.contains("AlreadyExists")
            || self.code.starts_with("AccessDenied")
    }

    /// AWS may quote a value that it rejects.
    pub(crate) fn hiding(mut self, secrets: &[Secret]) -> Self {
        for secret in secrets.iter().map(Secret::expose).filter(|secret| !secret.is_empty()) {
            self.message = self.message.replace(secret, "(hidden)");
        }
        self
    }
}

impl<E> From<SdkError<E, HttpResponse>> for Error
where
    E: ProvideErrorMetadata + std::error::Error + Debug + 'static,
{
    fn from(error: SdkError<E, HttpResponse>) -> Self {
        // The SDK names each call's error type after the call.
        let call = std::any::type_name::<E>().rsplit("::").next().unwrap_or_default().trim_end_matches("Error");
        let SdkError::ServiceError(answer) = &error else {
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            return Self {
                call,
                code: "NoAnswer".into(),
                message,
                is_transient: !matches!(error, SdkError::ConstructionFailure(_)),
            };
        };
        let status = answer.raw().status().as_u16();
        let code = error.code().map_or_else(|| format!("HTTP {status}"), str::to_owned);
        let is_transient = status >= 500 || status == 429 || THROTTLING_CODES.contains(&code.as_str());
        Self { call, code, message: error.message().unwrap_or("no message").into(), is_transient }
    }
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        Self { call: "Building a call", code: "MissingValue".into(), message: error.to_string(), is_transient: false }
    }
}

/// Turns "not found" into `None`.
pub fn if_found<T>(result: Result<T, impl Into<Error>>) -> Result<Option<T>, Error> {
    match result.map_err(Into::into) {
        Ok(found) => Ok(Some(found)),
        Err(error) if error.is_not_found() => Ok(None),
        Err(error) => Err(error),
    }
}
