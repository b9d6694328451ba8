//! What must hold before any green is built. AWS would reject some of these only after building it.

use super::Goal;
use crate::kinds::rds::properties::CLASS;
use crate::kinds::rds::roster::Roster;
use crate::kinds::rds::route::Leg;
use crate::kinds::rds::{Level, Live, RdsKind, classes, is_custom_group};
use crate::model::{Refusal, Unanswered, Value};
use crate::planning::{Context, Draft};
use crate::properties::Changes;

/// For MySQL and for PostgreSQL, the parameter by which green follows blue, and a value that turns it on.
pub(crate) const REPLICATION: [(&str, &str); 2] = [("binlog_format", "ROW"), ("rds.logical_replication", "1")];

/// A green that is about to be built.
pub(crate) struct Prerequisites<'a, K: RdsKind> {
    pub context: &'a Context<'a, K>,
    pub live: &'a Live,
    pub goal: &'a Goal,
    /// These are made first.
    pub changes: &'a Changes,
}

impl<K: RdsKind> Prerequisites<'_, K> {
    /// Refuses, since blue/green needs `what`.
    pub(crate) fn needs(&self, property: &str, what: &str, way_forward: &str, draft: &mut Draft) {
        let refusal = Refusal::new(format!("Blue/green needs {what}"), self.or_in_place(way_forward));
        draft.refuse(refusal.decided_by([property, "UpgradeStrategy"]));
    }

    fn or_in_place(&self, way_forward: &str) -> String {
        let other_way = if self.goal.rebuild.is_empty() { ", or use UpgradeStrategy InPlace" } else { "" };
        format!("{way_forward}{other_way}.")
    }

    /// Blue's value once the changes are made.
    pub(crate) fn blue(&self, key: &str) -> Option<&Value> {
        self.changes.payload.get(key).or(self.live.database.settings.get(key))
    }

    /// The parameter groups of blue, and of green.
    pub(crate) fn groups(&self) -> [Option<&str>; 2] {
        let blue = self.blue(K::GROUP.1).and_then(Value::as_text);
        [blue, self.context.spec.settings.text(K::GROUP.1).or(blue)]
    }

    /// Checks what holds for every kind and engine.
    pub(crate) fn check(&self, legs: &[Leg], roster: &Roster<'_>, draft: &mut Draft) -> Result<(), Unanswered> {
        let context = self.context;
        if let [Leg { to, .. }, _, ..] = legs {
            let what = format!("a route of one hop, but this one leads by way of {to}");
            self.needs("EngineVersion", &what, &format!("Upgrade to {to} first"), draft);
        }
        if self.blue("ManageMasterUserPassword").is_some_and(Value::is_on) {
            let what = "ManageMasterUserPassword to be false";
            self.needs("ManageMasterUserPassword", what, "Declare a MasterUserPassword", draft);
        }
        if self.live.has_cross_region_replica {
            let what = format!("{} without replicas in other Regions", K::INFO.one());
            self.needs("UpgradeStrategy", &what, "Promote or delete them", draft);
        }
        if let [_, Some(group)] = self.groups()
            && context.is_mysql()
            && self.is_on(group, "event_scheduler")?
        {
            // Events that ran on green would write to it, so RDS does not switch over while they can.
            let cause =
                format!("Blue/green needs event_scheduler to be off on green, and {} has it on", name::<K>(group));
            let refusal = Refusal::new(cause, self.or_in_place("Turn it off until after the switchover"));
            draft.refuse(refusal.decided_by([K::GROUP.1]).may_be_stale());
        }
        let Some(Leg { to, .. }) = legs.first() else { return Ok(()) };
        for declared in &roster.additions {
            classes::vet(context, declared, &[to], draft)?;
        }
        for plan in roster.members.iter().filter(|plan| !plan.is_leaving) {
            match plan.declared.as_ref().filter(|_| plan.changes.payload.has(CLASS)) {
                Some(declared) => classes::vet(context, declared, &[to], draft)?,
                None => drop(classes::legs_before_resize(context, plan, &[to], draft)?),
            }
        }
        Ok(())
    }

    /// For a green that follows blue through a log which a parameter turns on.
    pub(crate) fn check_replication(&self, draft: &mut Draft) -> Result<(), Unanswered> {
        let ([for_mysql, for_postgresql], [blue, green]) = (REPLICATION, self.groups());
        let is_mysql = self.context.is_mysql();
        let (parameter, on) = if is_mysql { for_mysql } else { for_postgresql };
        // PostgreSQL replicates logically, which green must be set up for as well.
        for group in blue.into_iter().chain(green.filter(|_| !is_mysql)) {
            if !self.is_on(group, parameter)? {
                let rebooted = if K::GROUP.0 == Level::Cluster { "the members" } else { "the instance" };
                let refusal = Refusal::new(
                    format!("Blue/green needs {parameter} to be on, and {} has it off", name::<K>(group)),
                    format!(
                        "Set {parameter} to {on} in a custom group, in a deployment of its own, and reboot {rebooted}."
                    ),
                );
                draft.refuse(refusal.decided_by([K::GROUP.1]).may_be_stale());
            }
        }
        Ok(())
    }

    fn is_on(&self, group: &str, parameter: &str) -> Result<bool, Unanswered> {
        let parameters = &self.context.kind_facts.parameters;
        let value = if is_custom_group(group) { parameters.ask(&group.into())?.get(parameter) } else { None };
        Ok(value
            .is_some_and(|value| !matches!(value.to_ascii_lowercase().as_str(), "0" | "off" | "false" | "disabled")))
    }
}

fn name<K: RdsKind>(group: &str) -> String {
    format!("the {} parameter group {group}", K::NOUN)
}
