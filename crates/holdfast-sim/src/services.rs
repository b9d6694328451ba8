//! The AWS services. Each has the state that it keeps in the account, and a handler for each action.

pub(crate) mod iam;
pub(crate) mod kms;
pub(crate) mod opensearch;
pub(crate) mod rds;
pub(crate) mod s3;
pub(crate) mod secrets_manager;
pub(crate) mod sns;
pub(crate) mod ssm;
pub(crate) mod step_functions;
pub(crate) mod sts;
