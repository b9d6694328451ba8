//! What `adopt` found and did.

use holdfast_template::{Resource, Template, Unevaluated, UnevaluatedKind};
use serde::Serialize;

/// The two templates, and what a person should know before deploying them.
#[derive(Debug, Serialize)]
pub struct Adoption {
    /// The templates, in the order of their deployment.
    #[serde(skip)]
    pub steps: [Template; 2],
    pub moved: Vec<Moved>,
    pub kept: Vec<Kept>,
    /// Parameters that both deployments need.
    pub parameters: Vec<NameParameter>,
    /// What did not carry over, or could not be seen.
    pub notes: Vec<Note>,
    /// Why a deployment would fail.
    pub problems: Vec<Note>,
}

/// A database that moves.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Moved {
    pub logical_id: String,
    #[serde(rename = "type")]
    pub type_name: &'static str,
    /// The logical id that it has from now on.
    pub twin: String,
    pub twin_type: &'static str,
    /// The logical ids that become `Instances`.
    pub members: Vec<String>,
    /// The logical ids of its KMS keys, which are retained from now on.
    pub keys: Vec<String>,
}

/// A database or member that stays native.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    pub logical_id: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// A clause: "it is in a global database".
    pub reason: String,
}

/// A new parameter, for a name that CloudFormation chose.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NameParameter {
    pub name: String,
    /// The resource whose physical id it takes.
    pub logical_id: String,
}

/// A remark on one part of the template.
#[derive(Clone, Debug, Serialize)]
pub struct Note {
    /// The logical id or the line that the remark is about.
    pub subject: String,
    pub message: String,
}

/// Why there are no templates.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the CDK wrote this template, and the next `cdk deploy` would undo the move")]
    Cdk,
    #[error("the template has no database that Holdfast can take over")]
    NothingToMove { kept: Vec<Kept> },
    #[error(
        "the stack has no {type_name} named {logical_id}\nAdopt the template that the stack was last deployed from."
    )]
    NotInStack { logical_id: String, type_name: String },
    #[error("cannot rewrite the template")]
    Rewrite(#[from] holdfast_template::Error),
}

impl Kept {
    pub(super) fn new(resource: Resource<'_>, reason: impl Into<String>) -> Self {
        Self { logical_id: resource.logical_id().into(), type_name: resource.type_name().into(), reason: reason.into() }
    }
}

impl Note {
    pub(super) fn new(subject: &str, message: impl Into<String>) -> Self {
        Self { subject: subject.into(), message: message.into() }
    }

    pub(super) fn of_unevaluated(part: &Unevaluated) -> Self {
        let consequence = match part.kind {
            UnevaluatedKind::NestedStack => "its databases move with its own template",
            _ => "a database or a reference that it adds is not moved",
        };
        Self::new(&format!("line {}", part.span.line), format!("{part}: {consequence}"))
    }
}
