//! What the kinds of RDS share: tags, instances, blue/green deployments, and the answers to their planners' questions.

pub(super) mod answer;
pub(super) mod deployments;
pub(crate) mod describe;
pub(super) mod instance;

use aws_sdk_rds::types::Tag;
use holdfast_core::{Arn, Retag, Tags};

use crate::{Aws, Error};

pub(crate) fn tags_from(list: &[Tag]) -> Tags {
    list.iter().filter_map(|tag| Some((tag.key()?.into(), tag.value().unwrap_or_default().into()))).collect()
}

pub(super) fn tag_list(tags: &Tags) -> Option<Vec<Tag>> {
    Some(tags.iter().map(|(key, value)| Tag::builder().key(key).value(value).build()).collect())
}

pub(crate) async fn retag(aws: &Aws, Retag { arn, set, remove, .. }: &Retag) -> Result<(), Error> {
    if !set.is_empty() {
        aws.rds().add_tags_to_resource().resource_name(arn).set_tags(tag_list(set)).send().await?;
    }
    if !remove.is_empty() {
        let keys = remove.iter().cloned().collect();
        aws.rds().remove_tags_from_resource().resource_name(arn).set_tag_keys(Some(keys)).send().await?;
    }
    Ok(())
}

/// Whether a replica is in another Region than the database with this ARN.
pub(super) fn is_elsewhere(replica: &str, own_arn: &str) -> bool {
    Arn::parse(replica).is_some_and(|replica| Some(replica.region) != Arn::parse(own_arn).map(|own| own.region))
}
