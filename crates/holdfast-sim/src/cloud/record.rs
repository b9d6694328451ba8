//! What happened, as data. Times count from the start of the simulation.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::api::{ApiError, Service};
use crate::cloudformation::{ResourceStatus, StackStatus};

/// Everything that a simulation has seen.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The events that a person would want to read. Passwords are masked.
    pub timeline: Vec<Entry>,
    /// Every call that reached a service, with its parameters in the clear.
    pub calls: Vec<Served>,
    /// Every custom resource request, with its replies.
    pub requests: Vec<Request>,
    pub outages: Vec<Outage>,
    /// The values and defaults of the `NoEcho` parameters of every deployment, nested and rejected ones included.
    pub no_echo_values: BTreeSet<String>,
}

impl Record {
    /// The writes to RDS and OpenSearch that were accepted from the SDK.
    pub fn database_writes(&self) -> impl Iterator<Item = &Call> {
        self.calls
            .iter()
            .filter(|served| served.error.is_none())
            .map(|served| &served.call)
            .filter(|call| call.caller.uses_the_sdk() && call.service.holds_databases() && call.is_write())
    }
}

/// One line of the timeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub at: Duration,
    pub event: Event,
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Stack {
        stack: String,
        status: StackStatus,
        reason: Option<String>,
    },
    Resource {
        stack: String,
        logical_id: String,
        resource_type: String,
        status: ResourceStatus,
        reason: Option<String>,
    },
    /// A write to a database through the SDK. `parameters` leaves out the one that names `subject`.
    Write {
        service: Service,
        action: String,
        subject: String,
        parameters: Map<String, Value>,
        error: Option<ApiError>,
    },
    /// AWS finished something.
    Aws {
        subject: String,
        message: String,
    },
    /// The simulator made something up, or does not behave as AWS would.
    Warning(String),
}

/// A call to AWS, to the function (`Lambda`, `Invoke`) or to a `ResponseURL` (`S3`, `PutObject`).
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub at: Duration,
    pub caller: Caller,
    pub service: Service,
    pub action: String,
    /// Named as in AWS's API model. The query protocol's scalars are strings.
    pub parameters: Value,
}

impl Call {
    /// Whether the call is meant to change something.
    pub fn is_write(&self) -> bool {
        !["Describe", "Download", "Get", "List"].iter().any(|verb| self.action.starts_with(verb))
    }
}

/// Who makes a call.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Caller {
    /// The function, while it works on the custom resource request with this id.
    Function {
        request_id: String,
        in_execution: bool,
    },
    /// Any other user of the SDK, such as a command.
    Client,
    CloudFormation,
    StepFunctions,
    /// A test, through [`Cloud::call`](crate::Cloud::call).
    Outsider,
}

impl Caller {
    pub(crate) fn uses_the_sdk(&self) -> bool {
        matches!(self, Self::Function { .. } | Self::Client)
    }
}

/// A call, and the error that it got, if any.
#[derive(Clone, Debug, PartialEq)]
pub struct Served {
    pub call: Call,
    pub error: Option<ApiError>,
}

/// A request from CloudFormation to the function.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub at: Duration,
    /// When CloudFormation stops waiting.
    pub deadline: Duration,
    pub rolling_back: bool,
    pub event: Value,
    /// CloudFormation acts only on the first reply.
    pub replies: Vec<Reply>,
}

/// A body that was put to a `ResponseURL`.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub at: Duration,
    pub body: String,
}

/// A time in which a database took no writes.
#[derive(Clone, Debug, PartialEq)]
pub struct Outage {
    /// The identifier of the cluster or the standalone instance.
    pub cluster: String,
    pub from: Duration,
    pub lasting: Duration,
    pub cause: OutageCause,
}

/// Why a database took no writes.
#[derive(Clone, Copy, Debug, Eq, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutageCause {
    Upgrade,
    Resize,
    Reboot,
    Failover,
    Switchover,
}

impl std::fmt::Display for OutageCause {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
