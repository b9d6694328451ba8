//! What the kinds of RDS share: tags, instances, blue/green deployments, and the answers to their planners' questions.

pub(super) mod answer;
pub(super) mod associations;
pub(super) mod deployments;
pub(crate) mod describe;
pub(crate) mod instance;

use aws_sdk_rds::types::{CloudwatchLogsExportConfiguration, Tag};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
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

pub(super) fn log_exports(enable: &[String], disable: &[String]) -> Option<CloudwatchLogsExportConfiguration> {
    let unless_empty = |logs: &[String]| (!logs.is_empty()).then(|| logs.to_vec());
    (!enable.is_empty() || !disable.is_empty()).then(|| {
        CloudwatchLogsExportConfiguration::builder()
            .set_enable_log_types(unless_empty(enable))
            .set_disable_log_types(unless_empty(disable))
            .build()
    })
}

/// Adds a parameter that the API has, and the SDK does not have yet.
pub(super) fn add_parameter(name: &'static str, value: Option<String>) -> impl Fn(&mut HttpRequest) {
    move |request| {
        let Some(value) = &value else { return };
        let sent = String::from_utf8_lossy(request.body().bytes().unwrap_or_default()).into_owned();
        let form = form_urlencoded::Serializer::for_suffix(sent, 0).append_pair(name, value).finish();
        request.headers_mut().insert("content-length", form.len().to_string());
        *request.body_mut() = form.into();
    }
}
