//! The way from a resource up to its root stack.

use holdfast_core::Facts;
use holdfast_core::ownership::Owner;

use super::{declarations, describe, held, resources, summaries};
use crate::{Aws, Error};

/// Gives `facts` the root above a resource that is being created, and the templates on the way there.
///
/// A stale template would still declare a database that is leaving. But it would not yet declare the new resource or
/// its nested stack, so while reads `may_lag`, such a template is an error that waiting mends. So is a list of resources
/// without the new one, which may be from before the leaving database had an id.
pub(crate) async fn trace(aws: &Aws, new: &Owner, may_lag: bool, facts: &mut Facts) -> Result<(), Error> {
    if may_lag {
        let listed = summaries(aws, &new.stack).await?;
        if listed.iter().all(|it| it.logical_resource_id() != Some(&new.logical_id)) {
            return Err(Error::incomplete("ListStackResources", &format!("{} yet", new.logical_id)));
        }
        facts.resources.answer(new.stack.clone(), held(listed));
    }
    let (mut stack, mut logical_id) = (new.stack.clone(), Some(new.logical_id.clone()));
    loop {
        let (described, template) = (describe(aws, stack.as_str()).await?, declarations(aws, &stack).await?);
        let is_current = described.is_some() && logical_id.is_some_and(|id| !matches!(template.get(&id), Ok(None)));
        if may_lag && !is_current {
            return Err(Error::incomplete("GetTemplate", &format!("{} yet", new.logical_id)));
        }
        facts.templates.answer(stack.clone(), template);
        let Some(parent) = described.and_then(|it| it.parent) else {
            facts.root = Some(stack);
            return Ok(());
        };
        let listed = resources(aws, &parent).await?;
        logical_id = listed.iter().find(|it| it.physical_id == stack.as_str()).map(|it| it.logical_id.clone());
        facts.resources.answer(parent.clone(), listed);
        stack = parent;
    }
}
