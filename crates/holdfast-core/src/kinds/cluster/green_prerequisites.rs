//! What must hold before a green is built. AWS would reject some of these only after building it.

use super::properties::CLUSTER_GROUP;
use super::{Context, Live};
use crate::kinds::rds::green::REPLICATION;
use crate::kinds::rds::properties::CLASS;
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::route::Leg;
use crate::kinds::rds::{classes, is_custom_group};
use crate::model::{Refusal, Unanswered, Value};
use crate::planning::Draft;
use crate::properties::Changes;

const OR_IN_PLACE: &str = "or use UpgradeStrategy InPlace.";

/// `changes` and the roster's are made before green is built.
pub(super) fn check(
    context: &Context<'_>,
    live: &Live,
    legs: &[Leg],
    changes: &Changes,
    roster: &Roster<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let Some(first) = legs.first() else { return Ok(()) };
    let mut needs = |property: &str, what: String, way_forward: &str| {
        let refusal = Refusal::new(format!("Blue/green needs {what}"), format!("{way_forward}, {OR_IN_PLACE}"));
        draft.refuse(refusal.decided_by([property, "UpgradeStrategy"]));
    };
    let will_have = |key| changes.payload.get(key).or(live.database.settings.get(key)).is_some_and(Value::is_on);
    if legs.len() > 1 {
        needs(
            "EngineVersion",
            format!("a route of one hop, but this one leads by way of {}", first.to),
            &format!("Upgrade to {} first", first.to),
        );
    }
    if roster.declared().next().is_none() {
        needs(
            "Instances",
            "Instances, since a switchover replaces native members behind CloudFormation's back".into(),
            "Declare them",
        );
    }
    if will_have("ManageMasterUserPassword") {
        needs(
            "ManageMasterUserPassword",
            "ManageMasterUserPassword to be false".into(),
            "Declare a MasterUserPassword",
        );
    }
    if will_have("BacktrackWindow") {
        needs("BacktrackWindow", "a BacktrackWindow of 0, since green would lose Backtrack".into(), "Set it to 0");
    }
    if live.has_cross_region_replica {
        needs("UpgradeStrategy", "a cluster without replicas in other Regions".into(), "Promote or delete them");
    }
    if changes.payload.get(CLUSTER_GROUP).is_none() && !context.journal.has_attempted() {
        for member in live.members.iter().filter(|member| member.cluster_group_needs_reboot) {
            needs(
                CLUSTER_GROUP,
                format!("its parameters in effect, but {} waits for a reboot", member.id),
                "Reboot it",
            );
        }
    }

    let blue_group = changes.payload.text(CLUSTER_GROUP).or(live.database.settings.text(CLUSTER_GROUP));
    // PostgreSQL replicates logically, which green must be set up for as well.
    let green_group = context.spec.settings.text(CLUSTER_GROUP).filter(|_| !context.is_mysql());
    for group in blue_group.into_iter().chain(green_group) {
        check_replication(context, group, draft)?;
    }
    if let Some(group) = context.spec.settings.text(CLUSTER_GROUP).or(blue_group).filter(|_| context.is_mysql()) {
        check_event_scheduler(context, group, draft)?;
    }
    for declared in &roster.additions {
        classes::vet(context, declared, &[&first.to], draft)?;
    }
    for plan in roster.members.iter().filter(|plan| !plan.is_leaving) {
        match plan.declared.as_ref().filter(|_| plan.changes.payload.has(CLASS)) {
            Some(declared) => classes::vet(context, declared, &[&first.to], draft)?,
            None => drop(classes::legs_before_resize(context, plan, &[&first.to], draft)?),
        }
    }
    Ok(())
}

fn check_replication(context: &Context<'_>, group: &str, draft: &mut Draft) -> Result<(), Unanswered> {
    let [for_mysql, for_postgresql] = REPLICATION;
    let (parameter, on) = if context.is_mysql() { for_mysql } else { for_postgresql };
    if !is_on(context, group, parameter)? {
        draft.refuse(
            Refusal::new(
                format!("Blue/green needs {parameter} to be on, and the cluster parameter group {group} has it off"),
                format!(
                    "Set {parameter} to {on} in a custom group, in a deployment of its own, and reboot the members."
                ),
            )
            .decided_by([CLUSTER_GROUP]),
        );
    }
    Ok(())
}

/// Events that ran on green would write to it, so RDS does not switch over while they can.
fn check_event_scheduler(context: &Context<'_>, group: &str, draft: &mut Draft) -> Result<(), Unanswered> {
    if is_on(context, group, "event_scheduler")? {
        let refusal = Refusal::new(
            format!(
                "Blue/green needs event_scheduler to be off on green, and the cluster parameter group {group} has it on"
            ),
            format!("Turn it off until after the switchover, {OR_IN_PLACE}"),
        );
        draft.refuse(refusal.decided_by([CLUSTER_GROUP]));
    }
    Ok(())
}

fn is_on(context: &Context<'_>, group: &str, parameter: &str) -> Result<bool, Unanswered> {
    let value =
        if is_custom_group(group) { context.kind_facts.parameters.ask(&group.into())?.get(parameter) } else { None };
    Ok(value.is_some_and(|value| !matches!(value.to_ascii_lowercase().as_str(), "0" | "off" | "false" | "disabled")))
}
