//! Finds the code that handles a call.

use super::{Account, Cloud};
use crate::api::{Answer, Input, Service};
use crate::cloudformation;
use crate::services::{kms, opensearch, rds, s3, secrets_manager, sns, ssm, step_functions, sts};

/// A read gets only the account, and cannot change it. A stale read is therefore given an older copy of the account.
pub(crate) enum Handler {
    Read(fn(&Account, Input<'_>) -> Answer),
    Write(fn(&mut Cloud, Input<'_>) -> Answer),
}

pub(super) fn handler(service: Service, action: &str) -> Option<Handler> {
    match service {
        Service::CloudFormation => cloudformation::handler(action),
        Service::Kms => kms::handler(action),
        Service::Lambda => None,
        Service::OpenSearch => opensearch::handler(action),
        Service::Rds => rds::handler(action),
        Service::S3 => s3::handler(action),
        Service::SecretsManager => secrets_manager::handler(action),
        Service::Sns => sns::handler(action),
        Service::Ssm => ssm::handler(action),
        Service::StepFunctions => step_functions::handler(action),
        Service::Sts => sts::handler(action),
    }
}
