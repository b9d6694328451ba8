//! The custom resource protocol, from CloudFormation's side.

use std::collections::BTreeMap;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Outcome;
use crate::api::arn::SERVICE_TOKEN;
use crate::api::{Answer, ApiError, Input, text_of, time};
use crate::cloud::{Cloud, Job, Reply, Request};
use crate::cloudformation::StackResource;
use crate::cloudformation::operation::Operation;
use crate::services::rds::Engine;
use crate::settings::REGION;

/// These types go to the function whatever their `ServiceToken`, so that a template with a real ARN can be simulated.
const TYPES: [&str; 5] = [
    "Custom::ElasticsearchDomain",
    "Custom::HoldfastRelay",
    "Custom::OpenSearchDomain",
    "Custom::RdsCluster",
    "Custom::RdsInstance",
];

/// CloudFormation's limits: `ServiceTimeout` in seconds, which is also its default, and the bytes in a reply and in a
/// physical id.
const LONGEST_TIMEOUT: u64 = 3600;
const LARGEST_REPLY: usize = 4096;
const LONGEST_ID: usize = 1024;
/// How long a `ResponseURL` is valid.
const URL_LIFETIME: Duration = Duration::from_hours(2);

pub(super) fn is_for_the_function(resource: &StackResource) -> bool {
    TYPES.contains(&resource.resource_type.as_str()) || resource.properties["ServiceToken"] == SERVICE_TOKEN
}

/// A reply that CloudFormation accepts.
struct Response {
    outcome: Outcome,
    physical_id: String,
    data: BTreeMap<String, String>,
}

pub(super) async fn provision(
    operation: &Operation,
    resource: &mut StackResource,
    old: Option<&StackResource>,
) -> Outcome {
    if let Some(old) = old.filter(|old| old.properties["ServiceToken"] != resource.properties["ServiceToken"]) {
        resource.properties = old.properties.clone();
        return Err("Modifying service token is not allowed.".to_owned()).into();
    }
    let timeout = match timeout(resource) {
        Ok(timeout) => timeout,
        Err(reason) => {
            resource.properties = old.unwrap_or(resource).properties.clone();
            return Err(reason).into();
        }
    };
    assume_version(&mut operation.world.cloud(), Input(&resource.properties));
    let event = json!({ "RequestType": if old.is_some() { "Update" } else { "Create" } });
    match ask(operation, resource, old, event, timeout).await {
        Ok(Response { outcome, physical_id, data }) => {
            resource.physical_id = Some(physical_id);
            if outcome.succeeded {
                resource.attributes = data;
            }
            outcome
        }
        Err(reason) => {
            super::assign_missing_id(operation, resource);
            Err(reason).into()
        }
    }
}

pub(super) async fn delete(operation: &Operation, resource: &StackResource) -> Outcome {
    let timeout = timeout(resource).unwrap_or(Duration::from_secs(LONGEST_TIMEOUT));
    let response = ask(operation, resource, None, json!({ "RequestType": "Delete" }), timeout).await;
    response.map_or_else(|reason| Err(reason).into(), |response| response.outcome)
}

fn timeout(resource: &StackResource) -> Result<Duration, String> {
    let properties = Input(&resource.properties);
    properties.required("ServiceToken").map_err(|_| "A custom resource needs a ServiceToken.")?;
    let seconds = properties.text("ServiceTimeout").map_or(Some(LONGEST_TIMEOUT), |text| text.parse().ok());
    let seconds = seconds.filter(|seconds| (1..=LONGEST_TIMEOUT).contains(seconds));
    seconds
        .map(Duration::from_secs)
        .ok_or_else(|| format!("ServiceTimeout must be from 1 to {LONGEST_TIMEOUT} seconds."))
}

/// Adds the declared version to the catalogue if it is unknown. This must happen before the function looks it up,
/// because a read call cannot change the account.
fn assume_version(cloud: &mut Cloud, properties: Input<'_>) {
    let Some(version) = properties.text("EngineVersion").or(properties.text("ElasticsearchVersion")) else { return };
    match properties.text("Engine").and_then(Engine::parse) {
        Some(engine) => cloud.assume_rds_version(engine, version),
        None => cloud.assume_domain_version(version),
    }
}

async fn ask(
    operation: &Operation,
    resource: &StackResource,
    old: Option<&StackResource>,
    mut event: Value,
    timeout: Duration,
) -> Result<Response, String> {
    let stack_id = operation.stack(|stack| stack.id.clone());
    let index = {
        let mut cloud = operation.world.cloud();
        let rolling_back = cloud.account.is_undoing(&cloud.account.stacks[operation.index]);
        let request_id = cloud.random_uuid();
        let url = response_url(&mut cloud, &format!("{stack_id}|{}|{request_id}", resource.logical_id));
        let fields = [
            ("LogicalResourceId", Some(resource.logical_id.as_str().into())),
            ("OldResourceProperties", old.map(|old| Value::clone(&old.properties))),
            ("PhysicalResourceId", resource.physical_id.as_deref().map(Value::from)),
            ("RequestId", Some(request_id.into())),
            ("ResourceProperties", Some(Value::clone(&resource.properties))),
            ("ResourceType", Some(resource.resource_type.as_str().into())),
            ("ResponseURL", Some(url.into())),
            ("ServiceToken", resource.properties.get("ServiceToken").cloned()),
            ("StackId", Some(stack_id.into())),
        ];
        fields
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .for_each(|(name, value)| event[name] = value);
        let at = cloud.elapsed();
        cloud.record.requests.push(Request {
            at,
            deadline: at + timeout,
            rolling_back,
            event: event.clone(),
            replies: Vec::new(),
        });
        cloud.jobs.push_back(Job::Invoke(event.clone()));
        cloud.record.requests.len() - 1
    };
    let reply = pin!(operation.world.until(|cloud| cloud.record.requests[index].replies.first().cloned()));
    match select(reply, operation.world.wait(timeout)).await {
        Either::Left((reply, _)) => parse(&reply.body, &event),
        Either::Right(_) => Err("CloudFormation did not receive a response from your Custom Resource.".to_owned()),
    }
}

/// The path is escaped more than necessary, so that tests catch a client that normalises the URL.
fn response_url(cloud: &mut Cloud, key: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-');
    format!(
        "https://cloudformation-custom-resource-response-{}.s3.amazonaws.com/{}?X-Amz-Algorithm=AWS4-HMAC-SHA256\
         &X-Amz-Date={}&X-Amz-Expires={}&X-Amz-SignedHeaders=host&X-Amz-Signature={:032x}",
        REGION.replace('-', ""),
        utf8_percent_encode(key, ESCAPED),
        format_args!("{:.15}Z", time::iso(cloud.account.now).replace(['-', ':'], "")),
        URL_LIFETIME.as_secs(),
        cloud.random.u128(..),
    )
}

/// S3 takes any body, provided that the URL is right to the byte and has not expired.
pub(crate) fn receive_reply(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let (url, at) = (input.required("Url")?, cloud.elapsed());
    let request = cloud.record.requests.iter_mut().rfind(|request| request.event["ResponseURL"] == url);
    let request = request
        .ok_or_else(|| ApiError::new("SignatureDoesNotMatch", "The signature does not match.").with_status(403))?;
    if at > request.at + URL_LIFETIME {
        return Err(ApiError::new("AccessDenied", "Request has expired").with_status(403));
    }
    request.replies.push(Reply { at, body: input.text("Body").unwrap_or_default().to_owned() });
    cloud.notify();
    Ok(json!({}))
}

fn parse(body: &str, event: &Value) -> Result<Response, String> {
    if body.len() > LARGEST_REPLY {
        return Err("Response object is too long.".to_owned());
    }
    let reply: Value = serde_json::from_str(body).map_err(|_| "Response is not valid JSON")?;
    let physical_id = reply["PhysicalResourceId"].as_str().filter(|id| (1..=LONGEST_ID).contains(&id.len()));
    let physical_id = physical_id.ok_or("Invalid PhysicalResourceId")?.to_owned();
    let invalid = |why: &str| Err(format!("Invalid Response object: {why}"));
    if let Some(name) =
        ["StackId", "RequestId", "LogicalResourceId"].into_iter().find(|name| reply[name] != event[name])
    {
        return invalid(&format!("{name} is not the request's"));
    }
    let data = reply["Data"].as_object().into_iter().flatten();
    if reply.as_object().into_iter().flatten().chain(data.clone()).any(|(_, value)| value.is_null()) {
        return invalid("it has a null");
    }
    let reason = reply["Reason"].as_str().filter(|reason| !reason.is_empty()).map(str::to_owned);
    let succeeded = match reply["Status"].as_str() {
        Some("SUCCESS") => true,
        Some("FAILED") if reason.is_some() => false,
        _ => return invalid("Status must be SUCCESS, or FAILED with a Reason"),
    };
    Ok(Response {
        outcome: Outcome { succeeded, reason },
        physical_id,
        data: data.map(|(name, value)| (name.clone(), text_of(value))).collect(),
    })
}
