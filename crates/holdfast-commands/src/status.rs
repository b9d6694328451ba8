//! `status`: each database's live version, drift and running work, and the leftovers that cost money.

mod databases;
mod leftovers;
mod report;

use holdfast_aws::{Aws, stacks};
use holdfast_core::stack::StackId;
use holdfast_template::{Evaluator, Template};

pub use self::report::{Database, Drift, Leftover, LeftoverKind, Report};
use crate::deployed::Deployed;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no stack named {0}, and nothing that one has left behind\nCheck --profile and --region.")]
    NoSuchStack(String),
    #[error("cannot read the stack's template")]
    Template(#[from] holdfast_template::Error),
    #[error(transparent)]
    Aws(#[from] holdfast_aws::Error),
}

/// Looks at the stack of this name or id, or at what it left if it is deleted. It only reads, and it reads no secret.
pub async fn status(aws: &Aws, stack: &str) -> Result<Report, Error> {
    let name = StackId::new(stack).name().to_owned();
    let deployed = Deployed::load(aws, stack).await?;
    let mut databases = Vec::new();
    if let Some(deployed) = &deployed {
        let template = Template::parse(&stacks::template_text(aws, &deployed.stack.id).await?)?;
        databases = databases::of(aws, deployed, &Evaluator::new(&template, &deployed.stack.inputs)).await?;
    }
    let leftovers = leftovers::of(aws, &name, deployed.as_ref().map_or(&[], |it| &it.resources)).await?;
    if deployed.is_none() && leftovers.iter().all(|leftover| !leftover.is_of_this_stack) {
        return Err(Error::NoSuchStack(name));
    }
    Ok(Report {
        stack: name,
        stack_status: deployed.map(|deployed| deployed.stack.status),
        is_well: databases.iter().all(|database| database.drift.is_empty() && database.problems.is_empty()),
        databases,
        leftovers,
    })
}
