//! Calls, apart from how they travel: which service takes one, what goes in, and what comes out.

mod error;
mod input;
mod paging;
mod summary;
pub(crate) mod tags;
pub(crate) mod time;

pub use error::ApiError;
pub(crate) use input::{Input, text_of};
pub(crate) use paging::page;
use serde_json::Value;
pub(crate) use summary::summarise;

use crate::account::Account;
use crate::cloud::Cloud;
use crate::{cloudformation, kms, opensearch, rds, secrets_manager, ssm, step_functions, sts};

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

/// A read cannot change anything, which is why it can be given the past.
pub(crate) enum Handler {
    Read(fn(&Account, Input<'_>) -> Answer),
    Write(fn(&mut Cloud, Input<'_>) -> Answer),
}

pub(crate) fn handler(service: Service, action: &str) -> Option<Handler> {
    match service {
        Service::CloudFormation => cloudformation::handler(action),
        Service::Kms => kms::handler(action),
        Service::Lambda => None,
        Service::OpenSearch => opensearch::handler(action),
        Service::Rds => rds::handler(action),
        Service::S3 => (action == "PutObject").then_some(Handler::Write(cloudformation::receive_reply)),
        Service::SecretsManager => secrets_manager::handler(action),
        Service::Ssm => ssm::handler(action),
        Service::StepFunctions => step_functions::handler(action),
        Service::Sts => sts::handler(action),
    }
}
