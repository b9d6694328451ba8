//! Aurora, through the RDS API.

mod create;
mod live_settings;
mod modify;
mod observe;
mod properties;
mod write;

use aws_sdk_rds::types::SourceType;
use holdfast_core::Request;
use holdfast_core::cluster::{Cluster, Facts, Live};
pub(crate) use write::carry_out;

use super::rds::answer;
use crate::{Aws, Error, Service};

impl Service for Cluster {
    async fn observe(aws: &Aws, request: &Request, name: &str) -> Result<Option<Live>, Error> {
        observe::cluster(aws, request, name).await
    }

    fn in_rds(live: &Live) -> Option<&Live> {
        Some(live)
    }

    async fn answer(aws: &Aws, name: &str, facts: &mut Facts) -> Result<bool, Error> {
        Box::pin(answer::one(aws, (SourceType::DbCluster, name), facts)).await
    }
}
