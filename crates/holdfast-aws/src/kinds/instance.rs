//! Standalone instances and their replicas, through the RDS API.

mod create;
mod live_settings;
mod observe;
mod properties;
mod write;

use aws_sdk_rds::types::SourceType;
use holdfast_core::instance::{Instance, Live};
use holdfast_core::{Request, rds};
pub(crate) use write::carry_out;

use super::rds::answer;
use crate::{Aws, Error, Service};

impl Service for Instance {
    async fn observe(aws: &Aws, request: &Request, name: &str) -> Result<Option<Live>, Error> {
        observe::instance(aws, request, name).await
    }

    fn in_rds(live: &Live) -> Option<&rds::Live> {
        Some(&live.rds)
    }

    fn as_instance(live: &Live) -> Option<&Live> {
        Some(live)
    }

    async fn answer(aws: &Aws, name: &str, facts: &mut rds::Facts) -> Result<bool, Error> {
        Box::pin(answer::one(aws, (SourceType::DbInstance, name), facts)).await
    }
}
