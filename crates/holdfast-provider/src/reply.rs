//! The body of the answer to CloudFormation.

use std::collections::BTreeMap;

use holdfast_core::{Request, ResourceType, name};
use serde::Serialize;

use crate::Continuation;
use crate::event::RequestType;
use crate::verdict::Verdict;

/// CloudFormation rejects a longer body.
const LONGEST_BODY: usize = 4096;
const CUT: &str = "… (the log has the rest)";
/// A rollback succeeds even when it cannot see the database.
const UNOBSERVED: &str = "The database could not be observed, so its attributes are empty until its next update.";

/// A null anywhere would make it invalid, so what is absent is left out.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Reply<'a> {
    status: &'a str,
    #[serde(skip_serializing_if = "String::is_empty")]
    reason: String,
    physical_resource_id: String,
    stack_id: &'a str,
    request_id: &'a str,
    logical_resource_id: &'a str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    data: BTreeMap<String, String>,
}

pub(crate) fn body(state: &Continuation, verdict: &Verdict) -> String {
    let event = &state.request;
    let has_data = verdict.is_success && !event.is(RequestType::Delete);
    let is_blind = has_data && !event.is_for_relay() && state.attributes.values.is_empty();
    let reason = if is_blind { format!("{} {UNOBSERVED}", verdict.reason) } else { verdict.reason.clone() };
    let mut reply = Reply {
        status: if verdict.is_success { "SUCCESS" } else { "FAILED" },
        reason: String::new(),
        physical_resource_id: physical_id(state, verdict),
        stack_id: event.stack_id.as_str(),
        request_id: &event.request_id,
        logical_resource_id: &event.logical_id,
        data: if has_data { data(state) } else { BTreeMap::new() },
    };
    let mut kept = reason.len().min(LONGEST_BODY);
    loop {
        reply.reason = if kept == reason.len() {
            reason.clone()
        } else {
            format!("{}{CUT}", &reason[..reason.floor_char_boundary(kept)])
        };
        // CloudFormation does not show the reason for a success.
        if has_data {
            reply.data.insert("Notes".into(), reply.reason.clone());
        }
        let body = serde_json::json!(reply).to_string();
        if body.len() <= LONGEST_BODY || kept == 0 {
            return body;
        }
        // An escape takes up to six bytes, and the text may stand twice. So a twelfth of the excess is never too much.
        kept = kept.saturating_sub((body.len() - LONGEST_BODY).div_ceil(12));
    }
}

/// It never changes, since another id would make CloudFormation delete the first.
fn physical_id(state: &Continuation, verdict: &Verdict) -> String {
    let event = &state.request;
    // A refused Create must not point at the database whose name was taken.
    let is_made = verdict.is_success || state.may_have_written();
    let database = state.journal.as_ref().and_then(|journal| journal.name.clone()).filter(|_| is_made);
    event.physical_id.clone().or(database).unwrap_or_else(|| {
        let prefix = if event.is_for_relay() { "Relay" } else { Request::NOT_CREATED };
        format!("{prefix}-{}", name::hash(&[event.stack_id.as_str(), &event.logical_id], 10))
    })
}

/// Every attribute, since reading one that is missing fails the stack.
fn data(state: &Continuation) -> BTreeMap<String, String> {
    let event = &state.request;
    let mut data = state.attributes.values.clone();
    if let (true, Ok(resource_type)) = (data.is_empty(), ResourceType::named(&event.resource_type)) {
        let name = event.physical_id.as_deref().unwrap_or_default();
        data = (resource_type.unobserved_attributes)(&resource_type.parse(&event.properties), name).values;
    }
    let given = event.properties["Operation"].as_str().unwrap_or_default();
    data.insert("Operation".into(), if event.is_for_relay() { given.into() } else { event.operation() });
    data
}
