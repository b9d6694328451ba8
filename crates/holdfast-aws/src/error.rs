//! A failed call to AWS, and whether waiting can help.

mod endpoint;
mod remedy;

use std::fmt::Debug;

use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use aws_smithy_types::error::operation::BuildError;
use holdfast_core::Secret;

use self::endpoint::ConnectionFailed;
pub use self::endpoint::NameEndpoint;
use self::remedy::Meaning;
pub use self::remedy::Remedy;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{call} failed with {code}: {message}")]
pub struct Error {
    call: &'static str,
    code: String,
    message: String,
    meaning: Meaning,
}

impl Error {
    /// An answer that lacks what the API promises.
    pub(crate) fn incomplete(call: &'static str, missing: &str) -> Self {
        Self {
            call,
            code: "IncompleteAnswer".into(),
            message: format!("the answer has no {missing}"),
            meaning: Meaning::Unavailable,
        }
    }

    /// Such as `DescribeDBClusters`.
    pub fn call(&self) -> &'static str {
        self.call
    }

    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn remedy(&self) -> Remedy {
        self.meaning.remedy()
    }

    /// Throttling, a server's error or a lost connection.
    pub fn is_transient(&self) -> bool {
        self.remedy() == Remedy::WaitOut
    }

    /// The thing that was asked for does not exist.
    pub fn is_not_found(&self) -> bool {
        self.meaning == Meaning::NotFound
    }

    pub fn is_throttling(&self) -> bool {
        self.meaning == Meaning::Throttled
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
        // The SDK names each call's error type `aws_sdk_<service>::…::<Call>Error`.
        let path = std::any::type_name::<E>();
        let service = path.trim_start_matches("aws_sdk_").split("::").next().unwrap_or_default();
        let call = path.rsplit("::").next().unwrap_or_default().trim_end_matches("Error");
        let SdkError::ServiceError(answer) = &error else {
            let message = match causes(&error).find(|cause| cause.is::<ConnectionFailed>()) {
                Some(failure) => failure.to_string(),
                None => causes(&error).map(ToString::to_string).collect::<Vec<_>>().join(": "),
            };
            let was_sent = !matches!(error, SdkError::ConstructionFailure(_));
            let meaning = if was_sent { Meaning::Unavailable } else { Meaning::Final };
            return Self { call, code: "NoAnswer".into(), message, meaning };
        };
        let status = answer.raw().status().as_u16();
        let code = error.code().map_or_else(|| format!("HTTP {status}"), str::to_owned);
        let message = error.message().unwrap_or("no message");
        Self { call, meaning: Meaning::of(service, status, &code, message), code, message: message.into() }
    }
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        Self {
            call: "Building a call",
            code: "MissingValue".into(),
            message: error.to_string(),
            meaning: Meaning::Final,
        }
    }
}

type Cause = dyn std::error::Error + 'static;

/// The error itself, and then what lies behind it.
fn causes(error: &Cause) -> impl Iterator<Item = &Cause> {
    std::iter::successors(Some(error), |&error| error.source())
}

/// Turns "not found" into `None`.
pub fn if_found<T>(result: Result<T, impl Into<Error>>) -> Result<Option<T>, Error> {
    match result.map_err(Into::into) {
        Ok(found) => Ok(Some(found)),
        Err(error) if error.is_not_found() => Ok(None),
        Err(error) => Err(error),
    }
}
