//! Which native instances belong to which database.

use super::declaration::Declaration;
use super::directory::spelling;
use super::edit::Edit;
use super::presence::Presence;
use super::update::Update;
use crate::resources::class::{CLUSTER_PROPERTY, ResourceClass, SOURCE_PROPERTY};

impl<'t> Edit<'t> {
    /// The cluster that a member names, if one of the templates declares it.
    /// Of a native cluster and the twin that adopts it, this is the one that stays.
    pub(super) fn cluster_of(&self, member: &Declaration<'_>) -> Option<&Update<'t>> {
        let name = spelling(member.at(CLUSTER_PROPERTY));
        let named = self.directory.in_new(&name).chain(self.directory.in_old(&name));
        let mut clusters = named.filter(|it| {
            ResourceClass::of(it.type_name())
                .and_then(ResourceClass::resource_type)
                .and_then(|it| it.info.members.as_ref())
                .is_some_and(|members| members.owner_property == CLUSTER_PROPERTY)
        });
        clusters.find_map(|cluster| self.update(cluster.logical_id()))
    }

    /// The instances that were deployed as members of this cluster.
    pub(super) fn native_members(&self, cluster: &str) -> impl Iterator<Item = &Update<'t>> {
        let members = self.linked_to(cluster, CLUSTER_PROPERTY);
        let was_member = |it: &&Update<'_>| it.was_deployed() && it.before.as_ref().is_some_and(Declaration::is_member);
        members.filter_map(|member| self.update(member.logical_id())).filter(was_member)
    }

    /// The instances that were deployed as replicas of this instance.
    pub(super) fn native_replicas(&self, source: &str) -> impl Iterator<Item = &Update<'t>> {
        let replicas = self.linked_to(source, SOURCE_PROPERTY).filter_map(|it| self.update(it.logical_id()));
        replicas.filter(|it| it.was_deployed() && it.before.as_ref().is_some_and(Declaration::is_replica))
    }
}

impl Update<'_> {
    /// Whether the stack may have had the resource before the deployment.
    pub(super) fn was_deployed(&self) -> bool {
        !matches!(self.condition.presence, Presence::Absent | Presence::Arrives) && !self.condition.is_switched_off
    }
}
