//! STS, which only says who is calling.

use serde_json::json;

use crate::api::Handler;
use crate::settings::ACCOUNT_ID;

pub(crate) fn handler(action: &str) -> Option<Handler> {
    (action == "GetCallerIdentity").then_some(Handler::Read(|_, _| {
        let arn = format!("arn:aws:sts::{ACCOUNT_ID}:assumed-role/simulated/caller");
        Ok(json!({ "Account": ACCOUNT_ID, "Arn": arn, "UserId": "SIMULATED:caller" }))
    }))
}
