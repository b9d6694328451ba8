//! Tags, as lists of `Key` and `Value`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{ApiError, Input};

/// Tags by key.
pub type Tags = BTreeMap<String, String>;

/// AWS's limits, which are the same for every service here.
const MOST_TAGS: usize = 50;
const LONGEST_KEY: usize = 128;
const LONGEST_VALUE: usize = 256;

/// The prefix of the tags that only AWS can set. They do not count towards the limit, and are never copied.
const RESERVED: &str = "aws:";

pub(crate) fn read(input: Input<'_>, name: &str) -> Tags {
    let text = |tag: Input<'_>, name| tag.text(name).unwrap_or_default().to_owned();
    input.items(name).map(|tag| (text(tag, "Key"), text(tag, "Value"))).collect()
}

pub(crate) fn show(tags: &Tags) -> Value {
    tags.iter().map(|(key, value)| json!({ "Key": key, "Value": value })).collect()
}

pub(crate) fn copy(tags: &Tags) -> Tags {
    tags.iter().filter(|(key, _)| !key.starts_with(RESERVED)).map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Merges `added` into `tags`. A tag that AWS would refuse gives an error with the service's `code`.
pub(crate) fn merged(tags: &Tags, added: Tags, code: &'static str) -> Result<Tags, ApiError> {
    let is_plain = |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || " _.:/=+-@".contains(letter));
    for (key, value) in &added {
        check_key(key, code)?;
        if !(1..=LONGEST_KEY).contains(&key.chars().count()) || value.chars().count() > LONGEST_VALUE {
            return Err(ApiError::new(code, format!("The key or the value of tag {key} has an invalid length.")));
        }
        if !is_plain(key) || !is_plain(value) {
            return Err(ApiError::new(code, format!("Tag {key} may hold only letters, digits, spaces and _.:/=+-@.")));
        }
    }
    let merged = tags.clone().into_iter().chain(added).collect();
    if copy(&merged).len() > MOST_TAGS {
        return Err(ApiError::new(code, format!("A resource can have at most {MOST_TAGS} tags.")));
    }
    Ok(merged)
}

/// Removes the tags named in `TagKeys`.
pub(crate) fn remove(tags: &mut Tags, input: Input<'_>, code: &'static str) -> Result<(), ApiError> {
    input.texts("TagKeys").try_for_each(|key| check_key(key, code))?;
    tags.retain(|key, _| input.texts("TagKeys").all(|removed| removed != key));
    Ok(())
}

fn check_key(key: &str, code: &'static str) -> Result<(), ApiError> {
    if key.starts_with(RESERVED) {
        return Err(ApiError::new(code, format!("Tag keys that start with {RESERVED} are reserved for AWS.")));
    }
    Ok(())
}
