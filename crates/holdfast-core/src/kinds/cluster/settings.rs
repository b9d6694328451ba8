//! Turns the changes to a cluster's own settings into calls.

use jiff::Timestamp;

use super::properties::SCALING;
use super::{Action, Context, Live};
use crate::kinds::rds::roles::{self, Role};
use crate::kinds::rds::{logs, passwords};
use crate::model::{Refusal, Settings, Unanswered, Value};
use crate::planning::Draft;
use crate::properties::Changes;

const ROLES: &str = "AssociatedRoles";
const PAUSE: &str = "SecondsUntilAutoPause";

pub(super) fn plan(
    context: &Context<'_>,
    live: &Live,
    mut changes: Changes,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (cluster, settings) = (|| context.name.to_owned(), &live.database.settings);
    let data_api = changes.take("EnableHttpEndpoint");
    let roles = changes.take(ROLES);
    passwords::complete_change(context, settings, &mut changes, draft)?;
    passwords::vet(context, &changes.payload, draft);
    vet_storage_type(context, settings, &mut changes, draft);
    spare_idle_pause(context, settings, &mut changes, draft);
    check_new_roles(context, settings, draft);

    if !changes.is_empty() {
        let (logs_to_enable, logs_to_disable) = logs::changes(&changes.payload, settings);
        draft.act(Action::Modify { cluster: cluster(), changes, logs_to_enable, logs_to_disable });
    }
    if let Some(value) = data_api {
        draft.act(Action::SetDataApi { arn: live.database.arn.clone(), is_enabled: value.is_on() });
    }
    if let Some(Value::List(wanted)) = roles {
        let (leaving, coming) = roles::changes(&wanted, settings.list(ROLES).unwrap_or_default());
        // A feature takes one role, so its old one must go first.
        for Role { arn, feature } in leaving {
            draft.act(Action::RemoveRole { cluster: cluster(), role: arn, feature });
        }
        for Role { arn, feature } in coming {
            draft.act(Action::AddRole { cluster: cluster(), role: arn, feature });
        }
    }
    Ok(())
}

/// A cluster can switch to I/O-Optimized storage once in 30 days.
fn vet_storage_type(context: &Context<'_>, live: &Settings, changes: &mut Changes, draft: &mut Draft) {
    let allowed = live.text("IOOptimizedNextAllowedModificationTime").and_then(|time| time.parse::<Timestamp>().ok());
    if let Some(allowed) = allowed.filter(|allowed| *allowed > context.now)
        && changes.payload.text("StorageType") == Some("aurora-iopt1")
    {
        changes.take("StorageType");
        let predicate = format!("cannot return to aurora-iopt1 before {allowed:.0}, 30 days after it was last chosen");
        draft.refuse(Refusal::of("StorageType", predicate, "Put it back until then."));
    }
}

/// Takes out a pause that the least capacity rules out, since RDS would reject it. Says whether there was one.
pub(super) fn drop_idle_pause(settings: &mut Settings, live: &Settings) -> bool {
    let least = [&*settings, live].into_iter().find_map(|it| it.number(&format!("{SCALING}.MinCapacity")));
    let Some(mut scaling) = settings.object(SCALING).filter(|_| least.is_some_and(|it| it > 0.0)).cloned() else {
        return false;
    };
    let was_there = scaling.remove(PAUSE).is_some();
    settings.insert(SCALING, scaling);
    was_there
}

fn spare_idle_pause(context: &Context<'_>, live: &Settings, changes: &mut Changes, draft: &mut Draft) {
    if drop_idle_pause(&mut context.spec.settings.clone(), live) {
        draft.note(format!("{SCALING}.{PAUSE} has no effect while MinCapacity is above 0."));
        drop_idle_pause(&mut changes.payload, live);
        changes.differences.retain(|difference| !difference.concerns(PAUSE));
    }
}

fn check_new_roles(context: &Context<'_>, live: &Settings, draft: &mut Draft) {
    for role in live.texts("InvalidRoles").unwrap_or_default() {
        let added = Action::AddRole { cluster: context.name.into(), role: role.clone(), feature: None };
        roles::check_added(context, &role, &added.key(), draft);
    }
}
