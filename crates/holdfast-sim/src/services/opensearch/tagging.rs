//! A domain's tags.

use serde_json::json;

use super::domain::invalid;
use super::{Domain, DomainPhase};
use crate::api::{Answer, ApiError, Input, Tags, tags};
use crate::cloud::{Account, Cloud};

const INVALID: &str = "ValidationException";

fn find<'a>(account: &'a Account, input: Input<'_>) -> Result<&'a Domain, ApiError> {
    let arn = input.required("ARN")?;
    account.domains.values().find(|domain| domain.arn() == arn).ok_or_else(|| invalid("Invalid ARN. Domain not found."))
}

fn change(cloud: &mut Cloud, input: Input<'_>, edit: impl FnOnce(Tags) -> Result<Tags, ApiError>) -> Answer {
    let domain = find(&cloud.account, input)?;
    if domain.phase == DomainPhase::UpgradingEngineVersion || cloud.account.now < domain.taggable_from {
        return Err(invalid(
            "A change/update is in progress. Please wait for it to complete before requesting another change.",
        ));
    }
    let tags = edit(domain.tags.clone())?;
    let now = cloud.account.now;
    let cached = (domain.tags_seen_by_iam(now).clone(), now + cloud.script.domains.tag_lag);
    cloud.edit_domain(domain.data, |domain| (domain.tags, domain.cached_tags) = (tags, cached));
    Ok(json!({}))
}

pub(super) fn list(account: &Account, input: Input<'_>) -> Answer {
    Ok(json!({ "TagList": tags::show(&find(account, input)?.tags) }))
}

pub(super) fn add(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    change(cloud, input, |tags| tags::merged(&tags, tags::read(input, "TagList"), INVALID))
}

pub(super) fn remove(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    change(cloud, input, |mut tags| tags::remove(&mut tags, input, INVALID).map(|()| tags))
}
