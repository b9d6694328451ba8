//! `status`: each database's live version, drift and running work, and the leftovers that cost money.

mod databases;
mod groups;
mod leftovers;
mod members;
mod needs;
mod removal;
mod report;
mod roles;
mod search;

use holdfast_aws::{Aws, stacks};
use holdfast_core::stack::StackId;
use holdfast_template::Evaluator;

use self::groups::Groups;
use self::needs::Needs;
pub use self::report::{Database, Drift, Leftover, LeftoverKind, Report, Withheld};
use self::roles::Account;
use crate::application::deployed::Deployed;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no stack named {0}, and nothing that one has left behind\nCheck --profile and --region.")]
    NoSuchStack(String),
    #[error("cannot read the stack's template")]
    Template(#[from] holdfast_template::Error),
    #[error(transparent)]
    Aws(#[from] holdfast_aws::Error),
}

/// Looks at the stack of this name or id and those nested in it, or at what it left if it is deleted.
/// It only reads, and it reads no secret.
pub async fn status(aws: &Aws, stack: &str) -> Result<Report, Error> {
    // The account is read before the stack. A deployment that created something in it then shows as
    // running, or the stack already lists that thing.
    let account = Account::read(aws).await?;
    let name = StackId::new(stack).name().to_owned();
    let existing = Deployed::load(aws, &name).await?;
    // `stack` may be the id of a deleted stack whose name a newer stack now has.
    // The newer stack's databases are not reported, but they must not count as leftovers.
    let deployed = existing.as_ref().filter(|it| stack == name || stack == it.stack.id.as_str());

    let (mut databases, mut needs, mut names) = (Vec::new(), Needs::default(), vec![name.clone()]);
    let mut groups = Groups::default();
    let mut pending = Vec::from_iter(existing.clone().map(|root| (name.clone(), root)));
    while let Some((path, current)) = pending.pop() {
        let template = stacks::parse_returned(&stacks::template_text(aws, &current.stack.id).await?)?;
        let evaluator = Evaluator::new(&template, &stacks::without_doubtful_parameters(&current.stack.inputs));
        needs.add(aws, &current, &evaluator).await?;
        if deployed.is_some() {
            databases.extend(databases::of(aws, &current, &path, &evaluator).await?);
            groups.add(&current, &template);
        }
        for (logical_id, child) in current.children(aws).await?.into_iter().rev() {
            names.extend(deployed.map(|_| child.stack.id.name().to_owned()));
            pending.push((format!("{path}/{logical_id}"), child));
        }
    }
    let (mut leftovers, mut withheld) = leftovers::of_all(aws, &names, &account, &needs).await?;
    if needs.operation.is_none() {
        let (unused, in_use) = groups.forgotten(aws).await?;
        leftovers.extend(unused);
        withheld.extend(in_use);
    }
    if deployed.is_none() && withheld.is_empty() && leftovers.iter().all(|leftover| !leftover.is_of_this_stack) {
        return Err(Error::NoSuchStack(name));
    }
    Ok(Report {
        stack: name,
        stack_status: deployed.map(|deployed| deployed.stack.status.clone()),
        is_well: databases.iter().all(|database| database.drift.is_empty() && database.problems.is_empty()),
        databases,
        leftovers,
        withheld,
    })
}
