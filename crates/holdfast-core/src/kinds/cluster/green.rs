//! A green cluster: what Aurora asks before it builds one, and the call.

use super::properties::CLUSTER_GROUP;
use super::{Action, Cluster, Context, Groups, Live};
use crate::kinds::rds::green::prerequisites::Prerequisites;
use crate::kinds::rds::green::{self, Goal};
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::route::Leg;
use crate::model::{Unanswered, Value};
use crate::planning::Draft;

pub(super) fn check(
    green: &Prerequisites<'_, Cluster>,
    legs: &[Leg],
    roster: &Roster<'_>,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    if roster.declared().next().is_none() {
        let what = "Instances, since a switchover replaces native members behind CloudFormation's back";
        green.needs("Instances", what, "Declare them", draft);
    }
    green.check(legs, roster, draft)?;
    if green.blue("BacktrackWindow").is_some_and(Value::is_on) {
        green.needs(
            "BacktrackWindow",
            "a BacktrackWindow of 0, since green would lose Backtrack",
            "Set it to 0",
            draft,
        );
    }
    if !green.changes.payload.has(CLUSTER_GROUP) && !green.context.journal.has_attempted() {
        for member in green.live.members.iter().filter(|member| member.cluster_group_needs_reboot) {
            let what = format!("its parameters in effect, but {} waits for a reboot", member.id);
            green.needs(CLUSTER_GROUP, &what, "Reboot it", draft);
        }
    }
    green.check_replication(draft)
}

pub(super) fn build(
    context: &Context<'_>,
    live: &Live,
    goal: &Goal,
    groups: Groups,
    draft: &mut Draft,
) -> Result<(), Unanswered> {
    let (source_arn, version, rebuild) = (live.database.arn.clone(), goal.version.clone(), goal.rebuild.clone());
    let is_upgrade = goal.is_upgrade;
    let action =
        |name, tags| Action::BuildGreen { name, source_arn, version, is_upgrade, groups, rebuild, tags }.into();
    green::build(context, goal, action, draft)?;
    let tables = if context.is_mysql() { "" } else { "large objects, unlogged tables, schema changes, " };
    draft.note(format!(
        "Green does not get blue's {tables}autoscaling policies or undeclared roles, and IAM authentication policies \
         need its new resource id."
    ));
    Ok(())
}
