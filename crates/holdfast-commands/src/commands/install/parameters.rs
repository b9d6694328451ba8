//! The values of the provider's parameters.

use std::collections::BTreeMap;

use holdfast_core::Arn;

use super::{Function, Refusal};

pub(super) type Values = BTreeMap<String, String>;

pub(super) const CODE_BUCKET: &str = "CodeBucket";
const CODE: [&str; 3] = [CODE_BUCKET, "CodeKey", "Architecture"];

/// The parameter that names the topic for notifications. Empty for none.
pub const TOPIC: &str = "NotificationTopicArn";

/// Says what is wrong with a value of [`TOPIC`]. It goes into the role, where a wildcard would grant more topics.
pub fn check_topic(text: &str) -> Result<(), &'static str> {
    let is_word = |it: &str| !it.is_empty() && it.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    match Arn::parse(text).filter(|arn| arn.service == "sns") {
        _ if text.is_empty() => Ok(()),
        Some(arn) if arn.resource.ends_with(".fifo") => Err("a FIFO topic cannot be used; name a standard one"),
        Some(arn) if [arn.partition, arn.region, arn.account, arn.resource].into_iter().all(is_word) => Ok(()),
        _ => Err("expected the ARN of one SNS topic, such as arn:aws:sns:eu-west-1:111122223333:databases"),
    }
}

/// The parameters that follow from the uploaded function.
pub(super) fn code(bucket: &str, key: &str, function: &Function) -> impl Iterator<Item = (String, String)> {
    CODE.map(str::to_owned).into_iter().zip([bucket, key, function.architecture().name()].map(str::to_owned))
}

/// The parameters that the user chooses.
/// Those not given keep their previous values, so that an upgrade never widens the role's permissions.
pub(super) fn settings(declared: &[String], previous: &Values, given: Values) -> Result<Values, Refusal> {
    let known: Vec<String> = declared.iter().filter(|key| !CODE.contains(&key.as_str())).cloned().collect();
    if let Some(key) = given.keys().find(|key| !known.contains(key)) {
        return Err(Refusal::UnknownSetting { key: key.clone(), known });
    }
    Ok(previous.clone().into_iter().filter(|(key, _)| known.contains(key)).chain(given).collect())
}
