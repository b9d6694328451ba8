//! What `status` says of a database in RDS beyond its drift: its green, its members or replicas, and their groups.

use holdfast_aws::stacks;
use holdfast_core::ownership::MEMBER;
use holdfast_core::rds::{self, DeclaredMember, Member, declared_members, is_custom_group};
use holdfast_core::{Spec, instance};

use super::Database;
use crate::application::deployed::Deployed;

/// The properties that name a group, each with what messages call it.
const GROUPS: [(&str, &str); 3] = [
    ("DBClusterParameterGroupName", "parameter"),
    ("DBParameterGroupName", "parameter"),
    ("OptionGroupName", "option"),
];

pub(super) struct Members<'a> {
    pub deployed: &'a Deployed,
    pub spec: &'a Spec,
    pub live: &'a rds::Live,
    /// `None` for a cluster.
    pub instance: Option<&'a instance::Live>,
}

impl Members<'_> {
    pub(super) fn inspect(&self, found: &mut Database) {
        let declared = declared_members(self.spec, &self.live.database.name);
        self.inspect_green(found);
        self.inspect_members(&declared, found);
        // During an upgrade, and beside a green, the old groups are still attached and no longer declared.
        if !self.is_deploying() && self.live.deployment.is_none() {
            self.inspect_groups(&declared, found);
        }
    }

    fn inspect_green(&self, found: &mut Database) {
        let Self { live, spec, .. } = self;
        if let Some(deployment) = live.deployment.as_ref().filter(|deployment| deployment.holds_green()) {
            let (noun, rebuild, status) =
                (spec.resource_type.info.noun, &live.pending.green, deployment.status.as_str());
            let version = deployment.version.as_ref().map(|version| format!(" on {version}")).unwrap_or_default();
            let comma = if rebuild.is_empty() { "" } else { "," };
            let endpoint = deployment.green.as_ref().and_then(|green| green.endpoint.as_ref());
            let place = endpoint.map(|endpoint| format!(" at {endpoint}")).unwrap_or_default();
            found.running.push(format!("a green {noun}{version}{rebuild}{comma} is {status}{place}"));
        }
        let awaited = spec.version().filter(|wanted| live.database.version.against(wanted).is_lt());
        let is_held = spec.settings.text("Switchover") == Some("Hold") && !self.is_deploying();
        if let Some(wanted) = awaited.filter(|_| is_held && live.deployment.is_none()) {
            let version = &live.database.version;
            found.notes.push(format!("No green on {wanted} waits. Declare {version}, then raise it to build another."));
        }
    }

    fn inspect_members(&self, declared: &[DeclaredMember<'_>], found: &mut Database) {
        let Some(kind) = &self.spec.resource_type.info.members else { return };
        let (name, noun) = (&self.live.database.name, kind.noun);
        match self.instance {
            Some(instance) if instance.source.own_group_needs_reboot => {
                found.notes.push(format!("{name} waits for a reboot to apply its parameters."));
            }
            None if self.live.status.is_available() && !self.live.members.iter().any(|member| member.is_writer) => {
                found.notes.push(format!("{name} has no writer."));
            }
            _ => {}
        }
        for member @ Member { id, .. } in self.members() {
            let is_declared = is_among(declared, member);
            if !is_declared && self.spec.settings.list(kind.property).is_some() && !self.holds(id) {
                found.notes.push(format!("The {noun} {id} is not in the template."));
            }
            if member.cluster_group_needs_reboot || member.own_group_needs_reboot {
                found.notes.push(format!("The {noun} {id} waits for a reboot to apply its parameters."));
            }
            let fault = self.instance.and_then(|live| live.replicas.get(id)?.broken_replication());
            if let Some(fault) = fault.filter(|_| !self.is_deploying()) {
                let list = if is_declared { &mut found.problems } else { &mut found.notes };
                list.push(format!("The {noun} {id} {fault}."));
            }
        }
    }

    fn inspect_groups(&self, declared: &[DeclaredMember<'_>], found: &mut Database) {
        let database = &self.live.database;
        let members = self.members().map(|member| (&member.id, &member.settings));
        for (holder, settings) in [(&database.name, &database.settings)].into_iter().chain(members) {
            for (property, sort) in GROUPS {
                let Some(group) = settings.text(property).filter(|group| is_custom_group(group)) else { continue };
                let mut declarations = declared.iter().map(|it| it.settings).chain([&self.spec.settings]);
                if !declarations.any(|it| it.text(property) == Some(group)) && !self.holds(group) {
                    found.notes.push(format!(
                        "{holder} uses the {sort} group {group}, which the stack neither holds nor names. A rollback \
                         forgets a group that is in use. Name it in the template, or import it."
                    ));
                }
            }
        }
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        self.live.members.iter().filter(|member| !member.is_autoscaled())
    }

    fn is_deploying(&self) -> bool {
        stacks::is_running(&self.deployed.stack.status)
    }

    fn holds(&self, physical_id: &str) -> bool {
        self.deployed.resources.iter().any(|listed| listed.physical_id.eq_ignore_ascii_case(physical_id))
    }
}

/// An adopted member's id may have left the template. Its tag then holds the `Name` that it goes by.
fn is_among(declared: &[DeclaredMember<'_>], member: &Member) -> bool {
    declared.iter().any(|it| it.id == member.id || member.tags.get(MEMBER).is_some_and(|name| name == it.name))
}
