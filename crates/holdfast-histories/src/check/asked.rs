//! A request and its answer, as CloudFormation saw them.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use holdfast_sim::{Call, Caller, Request, Tags};
use serde_json::Value;

use crate::window::Window;

/// An answer is due about a minute before the deadline. A late event can make the function count from later.
const LAST_MINUTES: Duration = Duration::from_mins(2);

pub(super) const STACK_TAG: &str = "holdfast:stack-id";
pub(super) const LOGICAL_ID_TAG: &str = "holdfast:logical-id";

pub(crate) struct Asked<'a> {
    pub(crate) request: &'a Request,
    /// The first reply, which is the one that counts.
    pub(crate) answer: Option<Answer>,
}

pub(crate) struct Answer {
    pub(crate) at: Duration,
    pub(crate) is_success: bool,
    pub(crate) body: Value,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Verb {
    Create,
    Update,
    Delete,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Kind {
    Cluster,
    Instance,
    Domain,
    Relay,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Instance => "instance",
            Self::Domain => "domain",
            Self::Relay => "relay",
        }
    }

    pub(super) fn name_property(self) -> &'static str {
        match self {
            Self::Cluster => "DBClusterIdentifier",
            Self::Instance => "DBInstanceIdentifier",
            Self::Domain | Self::Relay => "DomainName",
        }
    }

    pub(super) fn is_rds(self) -> bool {
        matches!(self, Self::Cluster | Self::Instance)
    }
}

impl Answer {
    pub(super) fn reason(&self) -> &str {
        self.body["Reason"].as_str().unwrap_or_default()
    }

    /// Only a whole word counts, since the names of members, greens and snapshots start with the cluster's.
    pub(super) fn names(&self, name: &str) -> bool {
        self.reason().split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').any(|word| word == name)
    }

    pub(crate) fn claims_no_change(&self) -> bool {
        self.reason().to_lowercase().contains("nothing was changed")
    }
}

impl<'a> Asked<'a> {
    pub(crate) fn new(request: &'a Request) -> Self {
        let answer = request.replies.first().map(|reply| {
            let body: Value = serde_json::from_str(&reply.body).unwrap_or_default();
            Answer { at: reply.at, is_success: body["Status"] == "SUCCESS", body }
        });
        Self { request, answer }
    }

    fn text(&self, field: &str) -> &'a str {
        self.request.event[field].as_str().unwrap_or_default()
    }

    pub(super) fn id(&self) -> &'a str {
        self.text("RequestId")
    }

    pub(super) fn stack_id(&self) -> &'a str {
        self.text("StackId")
    }

    pub(super) fn logical_id(&self) -> &'a str {
        self.text("LogicalResourceId")
    }

    pub(crate) fn verb(&self) -> Verb {
        match self.text("RequestType") {
            "Create" => Verb::Create,
            "Update" => Verb::Update,
            _ => Verb::Delete,
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self.text("ResourceType") {
            "Custom::RdsCluster" => Kind::Cluster,
            "Custom::RdsInstance" => Kind::Instance,
            "Custom::HoldfastRelay" => Kind::Relay,
            _ => Kind::Domain,
        }
    }

    pub(super) fn properties(&self) -> &'a Value {
        &self.request.event["ResourceProperties"]
    }

    pub(super) fn old_properties(&self) -> &'a Value {
        &self.request.event["OldResourceProperties"]
    }

    pub(super) fn declared_name(&self) -> Option<&'a str> {
        self.properties()[self.kind().name_property()].as_str()
    }

    /// Whether this is an Update that changes the property.
    pub(super) fn edits(&self, property: &str) -> bool {
        self.verb() == Verb::Update && self.properties()[property] != self.old_properties()[property]
    }

    /// The properties of a Create that was refused delete nothing, whatever they say.
    pub(super) fn follows_a_refused_create(&self) -> bool {
        self.text("PhysicalResourceId").starts_with("NotCreated")
    }

    pub(super) fn adopts(&self) -> bool {
        self.properties()["Adopt"] == "true"
    }

    /// A Create or an Update that is no rollback.
    pub(super) fn goes_forward(&self) -> bool {
        self.verb() != Verb::Delete && !self.request.rolling_back
    }

    /// The maintenance window to which an Update must keep.
    pub(super) fn window(&self) -> Option<Window> {
        let is_bound = self.verb() == Verb::Update
            && self.goes_forward()
            && self.properties()["Interruptions"] == "MaintenanceWindow";
        Window::parse(self.properties()["PreferredMaintenanceWindow"].as_str().filter(|_| is_bound)?)
    }

    pub(super) fn success(&self) -> Option<&Answer> {
        self.answer.as_ref().filter(|answer| answer.is_success)
    }

    pub(crate) fn is_at_its_deadline(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.at + LAST_MINUTES >= self.request.deadline)
    }

    /// From when it was sent until it was answered, or timed out.
    pub(super) fn lifetime(&self) -> RangeInclusive<Duration> {
        self.request.at..=self.answer.as_ref().map_or(self.request.deadline, |answer| answer.at)
    }

    pub(super) fn made(&self, call: &Call) -> bool {
        matches!(&call.caller, Caller::Function { request_id, .. } if request_id == self.id())
    }

    pub(super) fn is_for_the_same_resource(&self, other: &Asked<'_>) -> bool {
        (self.stack_id(), self.logical_id()) == (other.stack_id(), other.logical_id())
    }

    /// Whether these tags name the request's resource as the owner.
    pub(super) fn is_named_in(&self, tags: &Tags) -> bool {
        let says = |key: &str, value: &str| tags.get(key).is_some_and(|it| it == value);
        says(STACK_TAG, self.stack_id()) && says(LOGICAL_ID_TAG, self.logical_id())
    }
}

pub(super) fn size_in(properties: &Value) -> Option<u32> {
    properties["AllocatedStorage"].as_str()?.parse().ok()
}

/// `None` if the properties have no list of members or replicas.
pub(super) fn members_in(properties: &Value) -> Option<&Vec<Value>> {
    properties["Instances"].as_array().or(properties["Replicas"].as_array())
}

/// The ids of the members or replicas that these properties declare, each with its declaration.
pub(super) fn declared_members<'a>(properties: &'a Value, database: &str) -> Vec<(String, &'a Value)> {
    let members = members_in(properties).into_iter().flatten();
    members.map(|member| (format!("{database}-{}", member["Name"].as_str().unwrap_or_default()), member)).collect()
}

impl fmt::Display for Asked<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rollback = if self.request.rolling_back { " in a rollback" } else { "" };
        write!(formatter, "the {:?} of {}{rollback}", self.verb(), self.logical_id())
    }
}
