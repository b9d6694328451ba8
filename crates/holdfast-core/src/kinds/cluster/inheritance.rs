//! The settings that a cluster imposes on its members.

use super::{Context, DeclaredMember, Live};
use crate::model::{Refusal, Settings, Value};
use crate::planning::Draft;

const MINOR_UPGRADES: &str = "AutoMinorVersionUpgrade";
const INTERVAL: &str = "MonitoringInterval";
const INSIGHTS: &str = "EnablePerformanceInsights";

/// Refuses each value of a member that AWS would reject, or would pass on to the cluster. `prefix` leads to it.
pub(super) fn contradictions(cluster: &Settings, member: &Settings, prefix: &str) -> Vec<Refusal> {
    let known = |settings: &Settings, key| settings.get(key).filter(|value| !value.holds_unknown()).cloned();
    let contradiction = |key| {
        let (shared, own) = known(cluster, key).zip(known(member, key))?;
        // A cluster without monitoring of its own leaves that to its members.
        (shared != own && shared != Value::Integer(0)).then(|| {
            let predicate = format!("is {own}, but the cluster's is {shared}, and RDS keeps the two the same");
            Refusal::of(&format!("{prefix}{key}"), predicate, "Declare it on the cluster only.").decided_by([key])
        })
    };
    [MINOR_UPGRADES, INTERVAL].into_iter().filter_map(contradiction).collect()
}

/// A member's declared settings, without those that its cluster overrides. They are checked against the live cluster
/// wherever the template does not declare the cluster's.
pub(super) fn effective_settings(
    context: &Context<'_>,
    live: Option<&Live>,
    member: &DeclaredMember<'_>,
    draft: &mut Draft,
) -> Settings {
    let declared = &context.spec.settings;
    let undeclared =
        |key| live.and_then(|live| live.database.settings.get(key)).filter(|_| !declared.has(key)).cloned();
    let live_interval = Settings::new().with(INTERVAL, undeclared(INTERVAL));
    let mut settings = member.settings.clone();
    for refusal in contradictions(&live_interval, member.settings, &format!("{}.", member.path)) {
        // A rollback goes on after a refusal, and must not send these.
        settings.remove(INTERVAL);
        settings.remove("MonitoringRoleArn");
        draft.refuse(refusal);
    }

    let key = "PerformanceInsightsEnabled";
    let has_insights = declared.is_on(key) || undeclared(key).is_some_and(|value| value.is_on());
    if has_insights && settings.boolean(INSIGHTS) == Some(false) {
        settings.remove(INSIGHTS);
        draft.note(format!("{}.{INSIGHTS} has no effect while the cluster has Performance Insights.", member.path));
    }
    settings
}
