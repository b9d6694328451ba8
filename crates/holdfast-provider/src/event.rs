//! A request as CloudFormation sends it.

use holdfast_core::ownership::Owner;
use holdfast_core::property::conceal;
use holdfast_core::stack::StackId;
use holdfast_core::{RELAY_TYPE, ResourceType, name};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::delivery::ResponseUrl;
use crate::vault::Secrets;
use crate::{Error, relay};

/// CloudFormation's limit, and its default.
const LONGEST_TIMEOUT: i64 = 3600;
const LONGEST_EXECUTION_NAME: usize = 80;

/// The part of a request that may be seen in an execution's history. This is a stored format.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Event {
    /// `None` for a type that the protocol does not have.
    pub request_type: Option<RequestType>,
    pub request_id: String,
    pub stack_id: StackId,
    pub logical_id: String,
    pub physical_id: Option<String>,
    pub resource_type: String,
    pub properties: Json,
    pub old_properties: Json,
    /// Some of the properties' values are in the vault.
    pub has_concealed: bool,
    pub timeout_seconds: i64,
    /// When CloudFormation signed the `ResponseURL`, if that says.
    pub signed: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub(crate) enum RequestType {
    Create,
    Update,
    Delete,
}

pub(crate) fn is_request(input: &Json) -> bool {
    input.get("ResponseURL").is_some() || input.get("RequestType").is_some()
}

impl Event {
    /// Splits a request into its open part and its secrets. Only a request that cannot be answered is an error.
    pub(crate) fn read(mut input: Json) -> Result<(Self, Secrets), Error> {
        let url = ResponseUrl::new(input["ResponseURL"].as_str().unwrap_or_default()).map_err(Error::Unanswerable)?;
        let text = |key: &str| input[key].as_str().filter(|text| !text.is_empty()).map(String::from);
        let timeouts = [&input["ServiceTimeout"], &input["ResourceProperties"]["ServiceTimeout"]];
        let timeout = timeouts.into_iter().filter_map(|it| it.as_i64().or_else(|| it.as_str()?.parse().ok())).min();
        let mut event = Self {
            request_type: RequestType::deserialize(&input["RequestType"]).ok(),
            request_id: text("RequestId").unwrap_or_default(),
            stack_id: StackId::new(text("StackId").unwrap_or_default()),
            logical_id: text("LogicalResourceId").unwrap_or_default(),
            physical_id: text("PhysicalResourceId"),
            resource_type: text("ResourceType").unwrap_or_default(),
            timeout_seconds: timeout
                .filter(|seconds| (1..=LONGEST_TIMEOUT).contains(seconds))
                .unwrap_or(LONGEST_TIMEOUT),
            signed: url.signed(),
            has_concealed: false,
            properties: input["ResourceProperties"].take(),
            old_properties: input["OldResourceProperties"].take(),
        };
        let declared = match ResourceType::named(&event.resource_type) {
            Ok(resource_type) => resource_type.properties.as_slice(),
            Err(_) if event.is_for_relay() => relay::properties(),
            Err(_) => &[],
        };
        let (properties, old_properties) =
            (conceal(declared, &mut event.properties), conceal(declared, &mut event.old_properties));
        event.has_concealed = !properties.is_empty() || !old_properties.is_empty();
        Ok((event, Secrets { url, properties, old_properties }))
    }

    /// What the request lacks, if it is too broken to work on.
    pub(crate) fn missing_field(&self) -> Option<&'static str> {
        let fields = [
            ("RequestType", self.request_type.is_none()),
            ("RequestId", self.request_id.is_empty()),
            ("StackId", self.stack_id.as_str().is_empty()),
            ("LogicalResourceId", self.logical_id.is_empty()),
        ];
        fields.into_iter().find_map(|(name, is_missing)| is_missing.then_some(name))
    }

    pub(crate) fn is(&self, request_type: RequestType) -> bool {
        self.request_type == Some(request_type)
    }

    pub(crate) fn is_for_relay(&self) -> bool {
        self.resource_type == RELAY_TYPE
    }

    pub(crate) fn owner(&self) -> Owner {
        Owner { stack: self.stack_id.clone(), logical_id: self.logical_id.clone() }
    }

    pub(crate) fn timeout(&self) -> SignedDuration {
        SignedDuration::from_secs(self.timeout_seconds)
    }

    /// The name of the request's execution. Every copy of one request has the same. A stored format.
    pub(crate) fn operation(&self) -> String {
        let readable = format!("{}-{}", self.stack_id.name(), self.logical_id);
        name::compose(&readable, &[self.stack_id.as_str(), &self.logical_id, &self.request_id], LONGEST_EXECUTION_NAME)
    }

    /// One line of the log. `kind` is a word to filter by.
    pub(crate) fn log(&self, kind: &str, message: &str) {
        tracing::info!(
            stack = self.stack_id.name(),
            logicalId = self.logical_id,
            requestId = self.request_id,
            operation = self.operation(),
            kind,
            message,
        );
    }
}
