//! Domains, through the OpenSearch Service API, which serves Elasticsearch too.

mod answer;
mod live_settings;
pub(crate) mod observe;
mod options;
mod properties;
mod security_options;
mod write;

use holdfast_core::Request;
use holdfast_core::domain::{Domain, Facts, Live};
pub(crate) use write::{carry_out, retag};

use crate::{Aws, Error, Service};

impl Service for Domain {
    async fn observe(aws: &Aws, _request: &Request, name: &str) -> Result<Option<Live>, Error> {
        observe::domain(aws, name).await
    }

    async fn answer(aws: &Aws, name: &str, facts: &mut Facts) -> Result<bool, Error> {
        answer::one(aws, name, facts).await
    }
}
