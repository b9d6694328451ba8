//! The master password, whether the template declares it or RDS manages it.

use super::RdsKind;
use crate::model::{Reference, Refusal, Settings, Unanswered};
use crate::planning::{Context, Draft};
use crate::properties::Changes;

const PASSWORD: &str = "MasterUserPassword";
const SHORTEST_PASSWORD: usize = 8;
pub(crate) const MANAGED: &str = "ManageMasterUserPassword";
pub(crate) const SECRET: &str = "MasterUserSecret";

/// RDS would reject it too, but only after an upgrade in the same deployment.
pub(crate) fn vet<K: RdsKind>(context: &Context<'_, K>, settings: &Settings, draft: &mut Draft) {
    let longest = match context.engine() {
        _ if context.is_mysql() => 41,
        "postgres" => 128,
        _ => 99,
    };
    let is_allowed = |letter: char| letter.is_ascii_graphic() && !"/\"'@".contains(letter);
    let is_valid = |text: &str| (SHORTEST_PASSWORD..=longest).contains(&text.len()) && text.chars().all(is_allowed);
    if settings.exposed(PASSWORD).is_some_and(|password| !Reference::occurs_in(&password) && !is_valid(&password)) {
        let predicate =
            format!("must have {SHORTEST_PASSWORD} to {longest} printable ASCII characters, and no space or / \" ' @");
        draft.refuse(Refusal::of(PASSWORD, predicate, ""));
    }
}

/// Leaving a managed password takes the switch and the new password in one call, whichever of them was edited.
pub(crate) fn complete_change<K: RdsKind>(
    context: &Context<'_, K>,
    live: &Settings,
    changes: &mut Changes,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let payload = &mut changes.payload;
    if !live.is_on(MANAGED) {
        return Ok(());
    }
    if payload.has(PASSWORD) {
        payload.insert(MANAGED, false);
    } else if payload.boolean(MANAGED) == Some(false) {
        let declared = Settings::new().with(PASSWORD, context.spec.settings.get(PASSWORD).cloned());
        match declared.resolved(context.facts, draft)?.remove(PASSWORD) {
            Some(password) => payload.insert(PASSWORD, password),
            None => {
                // A rollback goes on, and AWS would reject its other changes along with this one.
                changes.take(MANAGED);
                draft.refuse(Refusal::of(
                    MANAGED,
                    "cannot be turned off without a password",
                    "Declare MasterUserPassword.",
                ));
            }
        }
    }
    Ok(())
}
