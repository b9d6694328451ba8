//! A change to a domain's settings, which AWS may accept and only later reject.

use super::{Action, ConfigChange, Context, Live, stopped_change};
use crate::model::{Refusal, Settings, Unanswered, Value, WaitReason};
use crate::planning::Draft;
use crate::planning::action::MODIFY;
use crate::properties::Changes;

const ACCESS_CONTROL: &str = "AdvancedSecurityOptions.Enabled";

pub(super) fn plan(context: &Context<'_>, live: &Live, changes: Changes, draft: &mut Draft) -> Result<(), Unanswered> {
    let (name, may_be_hidden) = (context.name, context.has_just_written(MODIFY));
    let is_ours = |change: &&ConfigChange| match (context.journal.horizon_of(MODIFY), change.started) {
        (Some(horizon), Some(started)) => started >= horizon,
        (Some(_), None) => !changes.is_empty() && !may_be_hidden,
        (None, _) => false,
    };
    let ours = live.change.as_ref().filter(is_ours);
    if let Some((change, status)) = ours.and_then(ConfigChange::stopped) {
        let ending = stopped_change::explain(context, change, status, draft)?;
        let way_forward =
            if status == "PendingUserInput" { " To pass a warning, add its code to AcceptedWarnings." } else { "" };
        draft.fail(format!("The change to {name} was accepted, and then ended as {ending}{way_forward}"));
        return Ok(());
    }
    // A new password is no difference once it is sent, so a read from before the call would pass for success.
    if ours.is_none() && may_be_hidden {
        draft.wait(WaitReason::WritesNotShown { database: name.into() });
    }
    if !changes.is_empty() {
        draft.act(Action::Modify { domain: name.into(), changes });
    }
    Ok(())
}

/// The rules that span several properties, and need no look at AWS.
pub(super) fn validate(settings: &Settings) -> Vec<Refusal> {
    let is_off = |path: &&str| settings.get(path) == Some(&Value::Boolean(false));
    let needed = [
        "EncryptionAtRestOptions.Enabled",
        "NodeToNodeEncryptionOptions.Enabled",
        "DomainEndpointOptions.EnforceHTTPS",
    ];
    let missing = needed.into_iter().filter(is_off).filter(|_| settings.is_on(ACCESS_CONTROL));
    let mut problems: Vec<_> =
        missing.map(|path| Refusal::of(ACCESS_CONTROL, format!("needs {path} to be true"), "")).collect();

    let user = "AdvancedSecurityOptions.MasterUserOptions";
    let is_known =
        |key| settings.get(&format!("{user}.{key}")).is_some_and(|value| !matches!(value, Value::Unknown(_)));
    if is_known("MasterUserARN") && is_known("MasterUserName") {
        problems.push(Refusal::of(user, "has both MasterUserARN and MasterUserName", "Keep one of them."));
    }
    problems
}
