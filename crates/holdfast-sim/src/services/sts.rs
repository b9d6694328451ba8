//! STS, which only says who is calling.

use serde_json::json;

use crate::api::arn;
use crate::cloud::Handler;
use crate::settings::ACCOUNT_ID;

pub(crate) fn handler(action: &str) -> Option<Handler> {
    (action == "GetCallerIdentity").then_some(Handler::Read(|_, _| {
        let arn = arn::global(ACCOUNT_ID, "sts", "assumed-role/simulated/caller");
        Ok(json!({ "Account": ACCOUNT_ID, "Arn": arn, "UserId": "SIMULATED:caller" }))
    }))
}
