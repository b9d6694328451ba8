//! A change to a domain's settings, which AWS may accept and only later reject.

use super::{Action, ChangeStatus, Context, Live};
use crate::action::MODIFY;
use crate::property::{Changes, Settings, Value};
use crate::{Draft, Refusal, Unanswered};

const ACCESS_CONTROL: &str = "AdvancedSecurityOptions.Enabled";

pub(super) fn plan(context: &Context<'_>, live: &Live, changes: Changes, draft: &mut Draft) -> Result<(), Unanswered> {
    let horizon = context.journal.horizon_of(MODIFY);
    let is_ours = |started: Option<_>| match (horizon, started) {
        (Some(horizon), Some(started)) => started >= horizon,
        (Some(_), None) => !changes.is_empty(),
        (None, _) => false,
    };
    if let Some(change) = live.change.as_ref().filter(|change| is_ours(change.started))
        && let ChangeStatus::Stopped(status) = &change.status
    {
        let rejections = context.kind_facts.rejections.ask(&change.id)?;
        let reason =
            if rejections.is_empty() { change.message.clone().unwrap_or_default() } else { rejections.join(" ") };
        let way_forward =
            if status == "PendingUserInput" { " To pass a warning, add its code to AcceptedWarnings." } else { "" };
        draft.fail(format!(
            "The change to {} was accepted, and then ended as {status}. {reason}{way_forward}",
            context.name
        ));
    } else if !changes.is_empty() {
        draft.act(Action::Modify { domain: context.name.into(), changes });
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
