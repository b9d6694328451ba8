//! What CloudFormation asks of one database.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::model::stack::OperationStamp;
use crate::model::{Owner, Tags, name};
use crate::properties::Spec;

#[derive(Clone, Debug)]
pub struct Request {
    /// The same for every try of one request, and different for each request.
    pub id: String,
    pub owner: Owner,
    pub operation: OperationStamp,
    pub stack_tags: Tags,
    pub physical_id: Option<String>,
    pub intent: Intent,
    pub spec: Spec,
}

#[derive(Clone, Debug)]
pub enum Intent {
    Create,
    Update { previous: Spec },
    Rollback { failed: Spec },
    Delete(Departure),
}

/// Why a Delete came.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Departure {
    /// The resource left the template, or its nested stack did.
    LeftTemplate,
    StackDeleted,
    CreateRolledBack,
}

impl Request {
    /// Begins the physical id of a Create that failed without a write. No database's name has a capital.
    pub const NOT_CREATED: &str = "NotCreated";

    /// The spec that an update or a rollback leaves.
    pub(crate) fn other_spec(&self) -> Option<&Spec> {
        match &self.intent {
            Intent::Update { previous: other } | Intent::Rollback { failed: other } => Some(other),
            Intent::Create | Intent::Delete(_) => None,
        }
    }

    /// Whether its resource failed to be created, without a write.
    pub fn follows_a_refused_create(&self) -> bool {
        self.physical_id.as_ref().is_some_and(|id| id.starts_with(Self::NOT_CREATED))
    }

    /// The name that the template gives the database, or else the derived one.
    pub fn own_name<K: Kind>(&self) -> String {
        self.spec.name().map_or_else(|| name::derive(&self.owner, K::NAMES), str::to_owned)
    }

    /// Where to look for the database, likeliest first. Never empty.
    ///
    /// A Delete may carry an id that CloudFormation made up for a Create that it did not wait for.
    pub fn candidate_names<K: Kind>(&self) -> Vec<String> {
        let own = self.own_name::<K>();
        match (self.physical_id.clone().filter(|id| K::NAMES.check(id).is_ok()), &self.intent) {
            (Some(id), Intent::Delete(_)) if id != own => vec![id, own],
            (Some(id), _) => vec![id],
            (None, _) => vec![own],
        }
    }
}
