//! With `Interruptions: MaintenanceWindow`, an update that interrupts service begins inside the window.

use std::time::Duration;

use super::Property::InterruptionsWait;
use super::{Case, Violation, live};
use crate::evidence::Moment;

/// A request that finds the window open may be held up by faults before its first write.
const GRACE: Duration = Duration::from_mins(6);

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let breaches = case.requests.iter().filter_map(|asked| {
        let window = asked.window()?;
        let writes = || case.attempts().map(|(_, moment)| moment).filter(|moment| asked.made(&moment.call));
        let (first, interruption) = (&writes().next()?.call, &writes().find(|moment| interrupts(moment))?.call);
        // A green is built at any time, and only its switchover waits.
        let start = if interruption.action.starts_with("Switchover") { interruption } else { first };
        let detail = format!("{asked} called {} outside {window}, and interrupts service", start.action);
        (!window.admits(start.at, GRACE)).then(|| InterruptionsWait.broken(start.at, detail))
    });
    breaches.collect()
}

/// Whether the call surely stops a database from taking writes.
pub(super) fn interrupts(Moment { call, account }: &Moment) -> bool {
    let has = |name: &str| !call.parameters[name].is_null();
    let is_on_a_source = live::standalone(call, account).is_some_and(|it| it.replication.is_none());
    match call.action.as_str() {
        "FailoverDBCluster" | "SwitchoverBlueGreenDeployment" => true,
        "ModifyDBCluster" => has("EngineVersion"),
        "ModifyDBInstance" => is_on_a_source && (has("EngineVersion") || has("DBInstanceClass")),
        "RebootDBInstance" => is_on_a_source,
        _ => false,
    }
}
