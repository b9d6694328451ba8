//! Judges the clusters or the instances that no stack lists, and their snapshots.

use std::collections::HashSet;

use holdfast_aws::inventory::{BlueGreen, Database, Snapshot};
use holdfast_core::ownership::{MEMBER, NAME, Owner};
use holdfast_core::rds::{GreenStatus, Status};
use holdfast_core::{KindId, Rebuild};
use jiff::{SignedDuration, Timestamp};

use super::needs::{INSTANCES, Namespace, Needs};
use super::roles::{Inventory, Role, belongs_to};
use super::{LeftoverKind, removal};
use crate::conventions::clones::ENDED_TAG;

/// A rehearsal that is killed cannot tag its clone as ended.
/// The slowest upgrades take hours, so the rehearsal of a clone this old is over.
const LONGEST_REHEARSAL: SignedDuration = SignedDuration::from_hours(48);

pub(super) struct Found {
    pub name: String,
    pub description: String,
    pub is_of_this_stack: bool,
    /// The kind of leftover and the calls that remove it, or else why it is withheld.
    pub verdict: Result<(LeftoverKind, Vec<String>), String>,
}

pub(super) struct Search<'a> {
    pub stack: &'a str,
    pub inventory: &'a Inventory,
    pub needs: &'a Needs,
    /// The stack's databases and members that it or another stack lists.
    pub listed: HashSet<(Namespace, &'a str)>,
    pub now: Timestamp,
}

impl Search<'_> {
    pub(super) fn database(&self, database: &Database, role: Role<'_>) -> Option<Found> {
        let name = &database.name;
        if self.is_listed(self.namespace(), name) {
            return None;
        }
        let verdict = self.judge(database, role);
        let info = self.inventory.kind.info();
        let (noun, one) = (info.noun, info.one());
        let description = match role {
            Role::Own if verdict.is_ok() => format!("a retained {noun}"),
            Role::Own => format!("{one} that the stack does not list"),
            Role::Clone { source } => format!("a rehearsal's clone of {source}"),
            Role::Green(deployment) => format!("a green {noun} of {}", deployment.source),
            Role::Blue { original } => format!("the former {noun} behind {original}"),
            Role::Unknown { original } => format!("{one} with the tags of {original}"),
        };
        Some(Found { name: name.clone(), description, is_of_this_stack: true, verdict })
    }

    fn judge(&self, database: &Database, role: Role<'_>) -> Result<(LeftoverKind, Vec<String>), String> {
        let owner = Owner::named_in(&database.tags).filter(|_| matches!(role, Role::Own));
        self.needs.check_unneeded(self.namespace(), &database.name, owner.as_ref())?;
        // A restore to a point in time names an instance by its resource id.
        self.needs.check_unneeded(self.namespace(), &database.resource_id, None)?;
        if let Some(member) = database.members.iter().find(|member| self.is_listed(INSTANCES, member)) {
            let noun = self.inventory.kind.info().members.as_ref().map_or("member", |members| members.noun);
            return Err(format!("a stack lists its {noun} {member}"));
        }
        let exists = |name| self.inventory.database(name).is_some();
        let (kind, deployment, is_proved_copy) = match role {
            Role::Own if database.tags.contains_key(MEMBER) => {
                return Err("it was adopted as a replica, which the template may still declare".into());
            }
            Role::Own if self.inventory.kind == KindId::Instance => (LeftoverKind::RetainedInstance, None, false),
            Role::Own => (LeftoverKind::RetainedCluster, None, false),
            Role::Clone { source } => (LeftoverKind::Clone, None, exists(source)),
            Role::Green(deployment) => (LeftoverKind::Green, Some(deployment), exists(&deployment.source)),
            Role::Blue { original } => {
                self.check_serving(original)?;
                (LeftoverKind::Blue, self.inventory.switched_from(&database.name), false)
            }
            Role::Unknown { original } => {
                return Err(format!("it may be {original} under a new name, a former blue, or somebody's own copy"));
            }
        };
        match role {
            Role::Green(deployment) => self.check_abandoned(database, deployment)?,
            _ => self.check_unused(database)?,
        }
        self.check_replicas(database)?;
        Ok((kind, removal::of_database(self.inventory, database, deployment, is_proved_copy)))
    }

    pub(super) fn snapshot(&self, snapshot: &Snapshot) -> Option<Found> {
        let Snapshot { name, cluster: source, version, status, taken, .. } = snapshot;
        let (what, is_of_this_stack) = self.inventory.purpose_of(self.stack, snapshot)?;
        let version = version.as_ref().map(|version| format!(" on {version}")).unwrap_or_default();
        let when = taken.map(|time| format!(", taken {}", time.strftime("%F"))).unwrap_or_default();
        let whose = if is_of_this_stack { "" } else { ", which may have been in another stack" };
        // While work runs on its database, a snapshot may be needed to undo that work.
        let verdict = (self.needs.check_unneeded(Namespace::Snapshots(self.inventory.kind), name, None))
            .and_then(|()| check_at_rest(name, status))
            .and_then(|()| self.inventory.database_behind(snapshot).map_or(Ok(()), |it| self.check_unused(it)))
            .and_then(|()| self.check_serving(source))
            .map(|()| (LeftoverKind::Snapshot, removal::of_snapshot(self.inventory.kind, name)));
        let description = format!("{what} of {source}{version}{whose}{when}");
        Some(Found { name: name.clone(), description, is_of_this_stack, verdict })
    }

    fn namespace(&self) -> Namespace {
        Namespace::Databases(self.inventory.kind)
    }

    fn is_listed(&self, namespace: Namespace, name: &str) -> bool {
        self.needs.lists(namespace, name) || self.listed.contains(&(namespace, name))
    }

    /// The database that the stack lists under this name must be well. Until then, any copy may be the last good one.
    fn check_serving(&self, name: &str) -> Result<(), String> {
        match self.inventory.database(name) {
            _ if !self.needs.lists(self.namespace(), name) => Ok(()),
            None => Err(format!("the stack lists {name}, which does not exist")),
            Some(serving) if !serving.status.is_available() => Err(format!("{name} is {}", serving.status)),
            Some(serving) if serving.tags.get(NAME) != Some(&serving.name) => {
                Err(format!("{name} has not been adopted"))
            }
            Some(_) => Ok(()),
        }
    }

    /// Fails with the reason if an upgrade, a blue/green deployment, a rehearsal or other work is using this database.
    fn check_unused(&self, database: &Database) -> Result<(), String> {
        let Database { name, tags, created, .. } = database;
        if let Some(deployment) = self.inventory.open_deployment(name) {
            return Err(format!("{name} is part of the blue/green deployment {}", deployment.id));
        }
        let is_clone = matches!(self.inventory.role_of(self.stack, database), Some(Role::Clone { .. }));
        let is_old = created.is_some_and(|created| self.now.duration_since(created) > LONGEST_REHEARSAL);
        if is_clone && !tags.contains_key(ENDED_TAG) && !is_old {
            return Err("its rehearsal may still be running".into());
        }
        // An instance shows as available while its replicas take their hops.
        for each in self.replicas(database).filter_map(|id| self.inventory.database(id)).chain([database]) {
            if each.has_pending_upgrade {
                return Err(format!("{} has an upgrade pending", each.name));
            }
            check_at_rest(&each.name, &each.status)?;
        }
        Ok(())
    }

    /// An instance's replicas are removed with it, so each must be the stack's, and have none of its own.
    fn check_replicas(&self, database: &Database) -> Result<(), String> {
        let is_ours = |replica: &Database| belongs_to(self.stack, &replica.tags) && replica.members.is_empty();
        match self.replicas(database).find(|id| !self.inventory.database(id).is_some_and(is_ours)) {
            Some(id) => Err(format!("somebody else may depend on its replica {id}")),
            None => Ok(()),
        }
    }

    fn replicas<'d>(&self, database: &'d Database) -> impl Iterator<Item = &'d String> + use<'d> {
        let is_instance = self.inventory.kind == KindId::Instance;
        database.members.iter().filter(move |_| is_instance)
    }

    /// Fails with the reason if a template waits for this green, or AWS is working on it.
    fn check_abandoned(&self, green: &Database, deployment: &BlueGreen) -> Result<(), String> {
        let BlueGreen { source, status, tags, .. } = deployment;
        if self.is_listed(self.namespace(), source) {
            if !Rebuild::from_tags(tags).is_empty() {
                return Err(format!("the template waits for it. To remove it, declare the live settings of {source}"));
            }
            let wants_no_upgrade =
                |blue: &Database| self.needs.wants_no_upgrade(self.namespace(), source, &blue.version);
            if !self.inventory.database(source).is_some_and(wants_no_upgrade) {
                return Err(format!("the template waits for it. To remove it, declare the live version of {source}"));
            }
        }
        match status {
            GreenStatus::Available | GreenStatus::SwitchoverFailed | GreenStatus::Broken(_) => {
                check_at_rest(&green.name, &green.status)
            }
            _ => Err(format!("its blue/green deployment is {}", status.as_str())),
        }
    }
}

fn check_at_rest(name: &str, status: &Status) -> Result<(), String> {
    if status.is_available() || status.is_stuck() { Ok(()) } else { Err(format!("{name} is {status}")) }
}
