//! S3, which holds templates and takes the replies of custom resources.

use serde_json::json;

use crate::api::{Answer, ApiError, Input};
use crate::cloud::{Account, Handler};
use crate::cloudformation;

pub(crate) fn handler(action: &str) -> Option<Handler> {
    match action {
        "GetObject" => Some(Handler::Read(get)),
        "PutObject" => Some(Handler::Write(cloudformation::receive_reply)),
        _ => None,
    }
}

fn get(account: &Account, input: Input<'_>) -> Answer {
    let body = account.objects.get(input.required("Path")?);
    let missing = || ApiError::new("NoSuchKey", "The specified key does not exist.").with_status(404);
    Ok(json!({ "Body": body.ok_or_else(missing)? }))
}
