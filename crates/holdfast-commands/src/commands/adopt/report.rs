//! What `adopt` found and did.

use holdfast_core::{Members, ResourceType};
use holdfast_template::{Resource, Template, UnevaluatedKind};
use serde::Serialize;

use super::Note;
use crate::application::{self, StackPath, Unread};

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
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Moved {
    /// The nested stack that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    pub logical_id: String,
    #[serde(rename = "type")]
    pub type_name: &'static str,
    /// The logical id that it has from now on.
    pub twin: String,
    pub twin_type: &'static str,
    /// The logical ids that become its `Instances` or `Replicas`.
    pub members: Vec<String>,
    /// The logical ids of its KMS keys, which are retained from now on.
    pub keys: Vec<String>,
}

/// A database or member that stays native.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    /// The nested stack that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    pub logical_id: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// A clause: "it is in a global database".
    pub reason: String,
}

/// A new parameter, for a name that CloudFormation chose.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NameParameter {
    pub name: String,
    /// The nested stack that the resource is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The resource whose physical id it takes.
    pub logical_id: String,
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
    #[error(transparent)]
    Application(#[from] application::Error),
}

impl Adoption {
    /// Says of each finding that it is in this nested stack.
    pub(super) fn place_in(&mut self, path: &StackPath) {
        let stacks = self.moved.iter_mut().map(|it| &mut it.stack).chain(self.kept.iter_mut().map(|it| &mut it.stack));
        for stack in stacks.chain(self.parameters.iter_mut().map(|it| &mut it.stack)) {
            stack.get_or_insert_with(|| path.to_string());
        }
        for note in self.notes.iter_mut().chain(&mut self.problems) {
            note.subject = format!("{path}/{}", note.subject);
        }
    }
}

impl Moved {
    /// How its twin lists members.
    pub fn member_list(&self) -> Option<&'static Members> {
        ResourceType::named(self.twin_type).ok()?.info.members.as_ref()
    }
}

impl Kept {
    pub(super) fn new(resource: Resource<'_>, reason: impl Into<String>) -> Self {
        let (logical_id, type_name) = (resource.logical_id().into(), resource.type_name().into());
        Self { stack: None, logical_id, type_name, reason: reason.into() }
    }
}

impl Note {
    pub(super) fn of_unread(unread: &Unread) -> Self {
        let consequence = match unread.part.kind {
            UnevaluatedKind::NestedStack => "its databases move with its own template",
            _ => "a database or a reference that it adds is not moved",
        };
        Self::new(&format!("line {}", unread.part.span.line), format!("{unread}: {consequence}"))
    }
}
