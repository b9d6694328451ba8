//! What `--stack` adds: the deployed stacks, and what `plan` says of the first deployment.

use std::collections::HashMap;

use anyhow::Context;
use holdfast_aws::Aws;
use holdfast_commands::adopt::{Note, Rewritten};
use holdfast_commands::application::StackPath;
use holdfast_commands::deployed::Deployed;
use holdfast_commands::plan::{self, Verdict};

use crate::arguments::load_stack;

pub(super) struct Account {
    aws: Aws,
    /// The stack, and those nested in it at any depth.
    pub(super) stacks: HashMap<StackPath, Deployed>,
}

impl Account {
    pub(super) async fn load(aws: Aws, name: &str) -> anyhow::Result<Self> {
        let (mut stacks, mut pending) = (HashMap::new(), vec![(StackPath::default(), load_stack(&aws, name).await?)]);
        while let Some((path, stack)) = pending.pop() {
            let children = stack.children(&aws).await.with_context(|| format!("cannot read the stacks in {name}"))?;
            pending.extend(children.into_iter().map(|(logical_id, child)| (path.child(&logical_id), child)));
            stacks.insert(path, stack);
        }
        Ok(Self { aws, stacks })
    }

    /// Why the live databases would refuse the twins of one stack.
    pub(super) async fn differences(&self, rewritten: &Rewritten<'_>) -> Result<Vec<Note>, holdfast_aws::Error> {
        let Rewritten { stack, first_expanded, twins, .. } = rewritten;
        let Some(deployed) = self.stacks.get(&stack.path).filter(|_| !twins.is_empty()) else { return Ok(Vec::new()) };
        let report = plan::live(&self.aws, deployed, &stack.template, (first_expanded, stack.inputs.clone())).await?;
        let mut notes = Vec::new();
        for entry in report.resources {
            if entry.verdict == Verdict::Refused && twins.contains(&entry.logical_id) {
                let subject = stack.path.child(&entry.logical_id).to_string();
                notes.extend(entry.reasons.into_iter().map(|message| Note { subject: subject.clone(), message }));
            }
        }
        Ok(notes)
    }
}
