//! Why the provider was not installed.

use aws_sdk_sts::error::{ProvideErrorMetadata, SdkError};
use semver::Version;

/// Why the provider was not installed. Lines after a message's first give the way forward.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the provider's stack ended in {status}\n{}", causes.join("\n"))]
    Failed { status: String, causes: Vec<String> },
    #[error("cannot {task}")]
    Call { task: &'static str, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("cannot go on without {0}")]
    Missing(&'static str),
}

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("Holdfast {installed} is installed, and this is {ours}\nUse holdfast {installed} or newer.")]
    Downgrade { installed: Version, ours: &'static str },
    #[error("the stack {stack} is not Holdfast's provider\nChoose another name with --stack-name.")]
    ForeignStack { stack: String },
    #[error("the stack {stack} is in {status}, and cannot be updated\n{way_forward}")]
    StuckStack { stack: String, status: String, way_forward: &'static str },
    #[error("{key} is not a setting of the provider\nThe settings are {}.", known.join(", "))]
    UnknownSetting { key: String, known: Vec<String> },
    #[error(
        "the bucket {bucket} does not belong to account {account}, or you may not list it\n\
         Get s3:ListBucket on it, or choose another name with --bucket."
    )]
    ForeignBucket { bucket: String, account: String },
    #[error("the bucket {bucket} is not in {region}, so Lambda cannot read it\nChoose another name with --bucket.")]
    DistantBucket { bucket: String, region: String },
}

impl Error {
    /// Whether `install` ran and the answer is no, as opposed to not being able to run.
    pub fn is_verdict(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Failed { .. })
    }

    /// Wraps a failed call. It quotes AWS's code and message if AWS answered, and otherwise keeps the chain of causes.
    pub(super) fn calling<E>(task: &'static str) -> impl FnOnce(SdkError<E>) -> Self
    where
        E: ProvideErrorMetadata + std::error::Error + Send + Sync + 'static,
    {
        move |error| match (error.code(), error.message()) {
            (Some(code), Some(message)) => Self::Call { task, source: format!("{code}: {message}").into() },
            _ => Self::Call { task, source: error.into() },
        }
    }
}
