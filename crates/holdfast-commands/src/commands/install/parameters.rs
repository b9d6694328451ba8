//! The values of the provider's parameters.

use std::collections::BTreeMap;

use super::{Function, Refusal};

pub(super) type Values = BTreeMap<String, String>;

pub(super) const CODE_BUCKET: &str = "CodeBucket";
const CODE: [&str; 3] = [CODE_BUCKET, "CodeKey", "Architecture"];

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
