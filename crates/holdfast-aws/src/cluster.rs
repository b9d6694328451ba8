//! Aurora, through the RDS API.

mod answer;
mod create;
mod deployments;
mod live_settings;
mod modify;
mod observe;
mod write;

use aws_sdk_rds::types::Tag;
use holdfast_core::cluster::{Cluster, Facts, Live};
use holdfast_core::{Request, Tags};
pub(crate) use write::{carry_out, retag};

use crate::{Aws, Error, Service};

impl Service for Cluster {
    async fn observe(aws: &Aws, request: &Request, name: &str) -> Result<Option<Live>, Error> {
        observe::cluster(aws, request, name).await
    }

    async fn answer(aws: &Aws, name: &str, facts: &mut Facts) -> Result<bool, Error> {
        Box::pin(answer::one(aws, name, facts)).await
    }
}

pub(crate) fn tags_from(list: &[Tag]) -> Tags {
    list.iter().filter_map(|tag| Some((tag.key()?.into(), tag.value().unwrap_or_default().into()))).collect()
}

fn tag_list(tags: &Tags) -> Option<Vec<Tag>> {
    Some(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect())
}

pub(crate) fn name_in(arn: &str) -> &str {
    arn.rsplit(':').next().unwrap_or(arn)
}
