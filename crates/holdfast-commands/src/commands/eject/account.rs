//! What only AWS can tell about a stack's databases. Nothing here writes.

use std::collections::HashMap;

use holdfast_aws::{Aws, Error, Service};
use holdfast_core::ownership::{MEMBER, Owner};
use holdfast_core::stack::OperationStamp;
use holdfast_core::{Departure, Intent, Request, ResourceType, Tags, Version, with_kind};

use crate::application::deployed::Deployed;

/// A deployed stack, and the databases that its Holdfast resources stand for.
#[derive(Debug)]
pub struct Account {
    pub stack: Deployed,
    /// By logical id. A database that is gone is missing.
    pub(super) databases: HashMap<String, Live>,
}

#[derive(Debug)]
pub(super) struct Live {
    pub name: String,
    pub version: Version,
    /// The id that each adopted member has kept, by its `Name`.
    pub kept_ids: HashMap<String, String>,
    pub holds_green: bool,
}

impl Account {
    pub async fn read(aws: &Aws, stack: Deployed) -> Result<Self, Error> {
        let mut databases = HashMap::new();
        for listed in stack.resources.iter().filter(|listed| !listed.physical_id.is_empty()) {
            let Ok(resource_type) = ResourceType::named(&listed.type_name) else { continue };
            // The database is read as for the Delete that the last step sends.
            let request = Request {
                id: String::new(),
                owner: Owner { stack: stack.stack.id.clone(), logical_id: listed.logical_id.clone() },
                operation: OperationStamp(aws.now().as_millisecond()),
                stack_tags: Tags::new(),
                physical_id: Some(listed.physical_id.clone()),
                intent: Intent::Delete(Departure::LeftTemplate),
                spec: resource_type.parse(&serde_json::json!({})),
            };
            let live = with_kind!(resource_type.kind, K => observe::<K>(aws, &request, &listed.physical_id).await?);
            databases.extend(live.map(|live| (listed.logical_id.clone(), live)));
        }
        Ok(Self { stack, databases })
    }
}

async fn observe<K: Service>(aws: &Aws, request: &Request, name: &str) -> Result<Option<Live>, Error> {
    let Some(live) = K::observe(aws, request, name).await? else { return Ok(None) };
    let rds = K::in_rds(&live);
    let members = rds.into_iter().flat_map(|rds| &rds.members);
    Ok(Some(Live {
        name: name.into(),
        version: K::database(&live).version.clone(),
        kept_ids: members.filter_map(|member| Some((member.tags.get(MEMBER)?.clone(), member.id.clone()))).collect(),
        holds_green: rds.and_then(|rds| rds.deployment.as_ref()).is_some_and(|deployment| deployment.holds_green()),
    }))
}
