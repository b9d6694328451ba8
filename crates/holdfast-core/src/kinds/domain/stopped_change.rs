//! A creation or a change that AWS accepted and then stopped, as when it fails validation.

use super::{Action, ConfigChange, Context, Live};
use crate::model::{Refusal, Unanswered, WaitReason};
use crate::planning::{Draft, Mode};
use crate::properties::Change;

/// How a change ended, such as `ValidationFailed. AWS says: The subnets are full.`
pub(super) fn explain(
    context: &Context<'_>,
    change: &ConfigChange,
    status: &str,
    draft: &mut Draft,
) -> Result<String, Unanswered> {
    let rejections = context.kind_facts.rejections.ask(&change.id)?;
    // The reason comes from a second read, which may lag behind the first.
    if rejections.is_empty() && status != "Cancelled" {
        context.wait_for_a_second_read(WaitReason::RejectionNotExplained, draft);
    }
    let reason = if rejections.is_empty() { change.message.clone() } else { Some(rejections.join(" ")) };
    let reason = reason.map_or("AWS gives no reason".into(), |reason| format!("AWS says: {reason}"));
    Ok(format!("{status}. {}.", reason.trim_end_matches('.')))
}

/// Nothing can be made of a domain whose creation stopped, so the request ends here.
pub(super) fn give_up_on_creation(
    context: &Context<'_>,
    (change, status): (&ConfigChange, &str),
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (name, ending) = (context.name, explain(context, change, status, draft)?);
    if context.mode == Mode::Create {
        draft.fail(format!("The creation of {name} was accepted, and then ended as {ending}"));
    } else {
        draft.refuse(Refusal::new(
            format!("{name} never became active, since its creation ended as {ending}"),
            format!("Mend the cause, run `aws opensearch delete-domain --domain-name {name}`, and deploy again."),
        ));
    }
    Ok(())
}

/// Cancels the stopped change that keeps the domain busy, if it is in this request's way.
pub(super) fn unblock(context: &Context<'_>, live: &Live, has_work: bool, draft: &mut Draft) {
    let Some((change, status)) = live.blocking_change() else { return };
    let name = context.name;
    let cancel = Action::CancelChange { domain: name.into(), change: change.id.clone() };
    if context.has_just_written(&cancel.key()) {
        draft.wait(WaitReason::WritesNotShown { database: name.into() });
    } else if (has_work || edits_a_setting(context)) && !context.journal.has_written(&cancel.key()) {
        draft.act(cancel);
    } else {
        // AWS also lets a new change replace the stopped one, so the request goes on.
        draft.note(format!("{name} shows as Modifying, because of a change that ended as {status}."));
    }
}

/// Then the stopped change may be the very one that this request retries or rolls back, even if nothing differs.
fn edits_a_setting(context: &Context<'_>) -> bool {
    let properties = context.spec.resource_type.properties.iter();
    let mut settings = properties.filter(|it| !matches!(it.change, Change::Instruction | Change::Planned));
    settings.any(|it| context.spec.settings.entry(it.key) != context.previous.settings.entry(it.key))
}
