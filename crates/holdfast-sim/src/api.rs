//! The vocabulary of AWS's APIs, whatever the protocol: services, parameters, errors, pages, tags, times and ARNs.

pub(crate) mod arn;
mod error;
mod input;
mod paging;
pub(crate) mod tags;
pub(crate) mod time;

pub use error::ApiError;
pub(crate) use input::{Input, text_of};
pub(crate) use paging::page;
use serde_json::Value;
pub use tags::Tags;

/// A simulated service.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Service {
    CloudFormation,
    Kms,
    /// Only as the receiver of invocations.
    Lambda,
    OpenSearch,
    Rds,
    /// Only as the receiver of replies.
    S3,
    SecretsManager,
    Sns,
    Ssm,
    StepFunctions,
    Sts,
}

impl Service {
    /// The name in signatures and before the colon of an IAM action.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::CloudFormation => "cloudformation",
            Self::Kms => "kms",
            Self::Lambda => "lambda",
            Self::OpenSearch => "es",
            Self::Rds => "rds",
            Self::S3 => "s3",
            Self::SecretsManager => "secretsmanager",
            Self::Sns => "sns",
            Self::Ssm => "ssm",
            Self::StepFunctions => "states",
            Self::Sts => "sts",
        }
    }

    /// Whether this is RDS or OpenSearch.
    pub fn holds_databases(self) -> bool {
        matches!(self, Self::Rds | Self::OpenSearch)
    }
}

pub(crate) type Answer = Result<Value, ApiError>;
