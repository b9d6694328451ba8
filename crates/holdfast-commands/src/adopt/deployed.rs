//! What the deployed stack knows and its template does not.

use holdfast_aws::{Aws, stacks};
use holdfast_core::stack::Listed;
use holdfast_template::Inputs;

use super::Error;

/// The stack's parameters, and its resources with their physical ids. Nothing is written.
pub async fn read_stack(aws: &Aws, name: &str) -> Result<(Inputs, Vec<Listed>), Error> {
    let stack = stacks::describe(aws, name).await?.ok_or_else(|| Error::NoStack(name.to_owned()))?;
    Ok((stack.inputs, stacks::resources(aws, &stack.id).await?))
}
