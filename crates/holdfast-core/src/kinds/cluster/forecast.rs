//! The cluster that a template stands for.

use std::collections::BTreeMap;

use super::properties::POSTGRESQL;
use super::{Action, Cluster, Facts, Group, Live};
use crate::kinds::rds::forecast;
use crate::model::{Settings, Tags, Version};
use crate::planning::forecast::{DeclaredDatabase, DeclaredGroup, Foreseeable, Premises};
use crate::planning::{Next, Plan};

impl Foreseeable for Cluster {
    fn anticipate(groups: &BTreeMap<Group, DeclaredGroup>) -> Facts {
        forecast::anticipate::<Self>(groups)
    }

    fn assumed_live(premises: &mut Premises<'_>, old: &DeclaredDatabase) -> Live {
        let mut live = forecast::assumed_live(premises, old);
        if live.members.is_empty() && premises.upgrade().is_some() && !premises.request.spec.settings.has("Instances") {
            premises.assume("the cluster has a member, which neither template declares");
            live.members.push(forecast::member("(undeclared)", &Settings::new(), Tags::new()));
        }
        if let Some(first) = live.members.first_mut() {
            first.is_writer = true;
        }
        live
    }

    fn suppose(premises: &mut Premises<'_>, facts: &mut Facts) -> bool {
        forecast::suppose::<Self>(premises, facts)
    }

    fn review(premises: &mut Premises<'_>, plan: &Plan) {
        let Next::Act(actions) = &plan.next else { return };
        if actions.iter().any(|action| matches!(action, crate::planning::Action::Cluster(Action::Failover { .. }))) {
            premises.assume("the first member is the writer");
        }
    }
}

/// How RDS names a version's family. The two engines share no major version.
pub(super) fn family(version: &Version) -> String {
    match version.numbers() {
        [5, 6, ..] => "aurora5.6".into(),
        [major @ ..9, minor, ..] => format!("aurora-mysql{major}.{minor}"),
        [9, minor, ..] => format!("{POSTGRESQL}9.{minor}"),
        [major, ..] => format!("{POSTGRESQL}{major}"),
        [] => String::new(),
    }
}
