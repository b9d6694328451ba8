//! An execution may outlive the release that started it, so the files in `samples/` must stay readable, whole.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::Continuation;
use crate::executions::Glimpse;
use crate::vault::Secrets;

const CONTINUATION: &str = include_str!("../samples/continuation-1.json");

fn assert_contains(whole: &Json, part: &Json) {
    match part.as_object() {
        Some(fields) => fields.iter().for_each(|(key, value)| assert_contains(&whole[key], value)),
        None => assert_eq!(whole, part),
    }
}

/// A later release may add fields, but must lose none.
fn read_whole<T: DeserializeOwned + Serialize>(sample: &str) -> T {
    let read: T = serde_json::from_str(sample).unwrap();
    assert_contains(&serde_json::to_value(&read).unwrap(), &sample.parse().unwrap());
    read
}

#[test]
fn a_continuation_is_read_whole_and_names_the_same_execution() {
    assert_eq!(read_whole::<Continuation>(CONTINUATION).request.operation(), "shop-database-hzwjzwrxwh");
}

#[test]
fn a_relay_reads_the_outcome() {
    let glimpse: Glimpse = serde_json::from_str(CONTINUATION).unwrap();
    assert_eq!(glimpse.outcome.unwrap().reason, "The upgrade to 16.8 failed.");
}

#[test]
fn stored_secrets_return_to_their_places() {
    let secrets: Secrets = read_whole(include_str!("../samples/secrets-1.json"));
    let mut properties = read_whole::<Continuation>(CONTINUATION).request.properties;
    secrets.properties.restore(&mut properties);
    assert_eq!(properties["MasterUserPassword"], "second-password");
}
