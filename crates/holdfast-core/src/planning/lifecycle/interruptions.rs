//! With `Interruptions: MaintenanceWindow`, an update that interrupts service begins only inside the window.

use jiff::SignedDuration;

use crate::model::{Database, Occasion, Refusal, Unanswered, WaitReason, Window};
use crate::planning::action::SWITCH_OVER;
use crate::planning::{Context, Draft, Kind};

const PROPERTY: &str = "Interruptions";
const WINDOW: &str = "PreferredMaintenanceWindow";
/// The request began its work inside the window, and so runs to its end.
const BEGUN: &str = "begun-in-window";
const DEFAULT_TIMEOUT: i64 = 3600;
/// A request or a relay ends this long before CloudFormation would give up on it.
const MARGIN: SignedDuration = SignedDuration::from_mins(1);

/// Holds back or refuses the drafted actions, if they would interrupt service outside the window.
pub(super) fn keep_to_window<K: Kind>(
    context: &Context<'_, K>,
    database: &Database,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let interruptions: Vec<_> = draft.actions.iter().filter(|it| it.interrupts()).map(|it| it.key()).collect();
    let is_bound =
        context.spec.settings.text(PROPERTY) == Some("MaintenanceWindow") && !context.journal.has_mark(BEGUN);
    if !is_bound || interruptions.is_empty() || draft.waiting.is_some() {
        return Ok(());
    }
    // A green is built at any time, and only its switchover waits.
    let is_building = interruptions == [SWITCH_OVER] && draft.actions[0].key() != SWITCH_OVER;
    let text = context.spec.settings.text(WINDOW).or(database.settings.text(WINDOW));
    if context.facts.occasion == Occasion::Forecast {
        let named = text.map(|text| format!(", {text} UTC")).unwrap_or_default();
        draft.note(format!("This interrupts service, and so waits for the maintenance window{named}, or is refused."));
        return Ok(());
    }
    let Some((text, window)) = text.and_then(|text| Some((text, Window::parse(text)?))) else {
        let way_forward = format!("Declare {WINDOW}, such as sun:03:00-sun:04:00.");
        draft.refuse(Refusal::of(PROPERTY, "needs a maintenance window", way_forward).decided_by([WINDOW]));
        return Ok(());
    };
    let Some(opens) = window.next_opening(context.now) else {
        if !is_building {
            draft.mark(BEGUN);
        }
        if context.facts.occasion == Occasion::Preview {
            let closes = window.next_closing(context.now);
            draft.note(format!(
                "The maintenance window, {text} UTC, closes at {closes}. An update that is not ready to write \
                 by then waits for the next, or is refused."
            ));
        }
        return Ok(());
    };
    let opening = format!("the maintenance window of {}, {text} UTC, opens at {opens}", context.name);
    if opens > context.journal.started() + time_allowed(context)? {
        let hold = if interruptions == [SWITCH_OVER] {
            " Switchover Hold builds green now, and leaves the switch for then."
        } else {
            ""
        };
        let refusal = Refusal::new(
            format!("This update interrupts service, and {opening}, after this deployment's deadline"),
            format!("Deploy then, add relays that reach it, or set {PROPERTY} to Anytime.{hold}"),
        );
        draft.refuse(refusal.decided_by([PROPERTY, WINDOW]));
    } else if !is_building {
        draft.wait(WaitReason::Window(opening));
    }
    Ok(())
}

/// The request's own timeout, and those of the relays that follow it.
fn time_allowed<K: Kind>(context: &Context<'_, K>) -> Result<SignedDuration, Unanswered> {
    let owner = &context.request.owner;
    let relays = context.facts.templates.ask(&owner.stack)?.relays_after(&owner.logical_id);
    let timeouts = relays.iter().map(|relay| relay.literals["ServiceTimeout"].as_str().and_then(|it| it.parse().ok()));
    let timeouts = timeouts.chain([context.spec.settings.integer("ServiceTimeout")]);
    Ok(timeouts.map(|seconds| SignedDuration::from_secs(seconds.unwrap_or(DEFAULT_TIMEOUT)) - MARGIN).sum())
}
