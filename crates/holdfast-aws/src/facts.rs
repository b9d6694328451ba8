//! Answers the questions that every kind's planner may ask.

use aws_sdk_kms::types::KeyState;
use holdfast_core::{Facts, Lookup};

use crate::error::if_found;
use crate::kinds::rds::{describe, instance};
use crate::{Aws, Error, secrets, stacks};

/// Answers a lookup's open question, and says whether it had one.
pub(crate) async fn fill<Q: Clone + Ord, A, F>(
    lookup: &mut Lookup<Q, A>,
    fetch: impl FnOnce(Q) -> F,
) -> Result<bool, Error>
where
    F: Future<Output = Result<A, Error>>,
{
    let Some(question) = lookup.open_question() else { return Ok(false) };
    let answer = fetch(question.clone()).await?;
    lookup.answer(question, answer);
    Ok(true)
}

/// Answers one open question, and says whether there was one.
pub(crate) async fn answer(aws: &Aws, facts: &mut Facts) -> Result<bool, Error> {
    Ok(fill(&mut facts.resources, async |stack| stacks::resources(aws, &stack).await).await?
        || fill(&mut facts.templates, async |stack| stacks::declarations(aws, &stack).await).await?
        || fill(&mut facts.holders, async |id| stacks::holder(aws, &id).await).await?
        || fill(&mut facts.returns, async |(owner, asker)| stacks::may_return(aws, &owner, &asker).await).await?
        || fill(&mut facts.dependents, |id| is_dependent(aws, id)).await?
        || fill(&mut facts.keys, |key| key_arn(aws, key)).await?
        || fill(&mut facts.key_deletions, |key| is_pending_deletion(aws, key)).await?
        || fill(&mut facts.secrets, async |secret| secrets::resolve(aws, &secret).await).await?)
}

async fn is_dependent(aws: &Aws, id: String) -> Result<bool, Error> {
    Ok(describe::instance(aws, &id).await?.is_some_and(|instance| instance::owner(&instance).is_some()))
}

async fn key_arn(aws: &Aws, key: String) -> Result<Option<String>, Error> {
    let answer = if_found(aws.kms().describe_key().key_id(key).send().await)?;
    Ok(answer.and_then(|answer| answer.key_metadata?.arn))
}

/// The answer only feeds a warning. So a key whose policy hides it from the role fails no request.
async fn is_pending_deletion(aws: &Aws, key: String) -> Result<bool, Error> {
    match aws.kms().describe_key().key_id(key).send().await.map_err(Error::from) {
        Ok(answer) => Ok(answer.key_metadata.is_some_and(|key| key.key_state == Some(KeyState::PendingDeletion))),
        Err(error) if error.is_transient() => Err(error),
        Err(_) => Ok(false),
    }
}
