//! Which instances belong to which cluster, and whether they can become its `Instances`.

use std::collections::{HashMap, HashSet};

use holdfast_template::{Cause, Node, Resource, Template, Value};

use super::{Source, eligibility, is_blank};

use crate::resources::class::INSTANCE_TYPE;

const CLUSTER_TYPE: &str = "AWS::RDS::DBCluster";
const CLUSTER_PROPERTY: &str = "DBClusterIdentifier";

/// The members of a template's clusters.
pub(super) struct Membership<'t> {
    template: &'t Template,
    by_cluster: HashMap<&'t str, Vec<Resource<'t>>>,
    members: HashSet<&'t str>,
    /// Members whose `DBClusterIdentifier` may name more than one cluster, as a `Fn::If` does.
    uncertain: HashSet<&'t str>,
    /// The resources of which the template reads an attribute.
    read: HashSet<&'t str>,
    /// The resources that each resource depends on.
    /// A cluster also depends on its members, because its twin will contain them.
    dependencies: HashMap<&'t str, Vec<&'t str>>,
}

impl<'t> Membership<'t> {
    pub(super) fn new(source: &Source<'t>) -> Self {
        let template = source.template;
        let of_type = |type_name| template.resources().filter(move |resource| resource.type_name() == type_name);
        let clusters: Vec<_> =
            of_type(CLUSTER_TYPE).map(|cluster| (cluster, source.value(cluster, CLUSTER_PROPERTY))).collect();
        let reads = template.references().into_iter().filter(|reference| reference.reads_attribute());
        let waits_for = |resource: Resource<'t>| resource.depends_on().chain(targets(resource.node())).collect();
        let mut membership = Self {
            template,
            by_cluster: HashMap::new(),
            members: HashSet::new(),
            uncertain: HashSet::new(),
            read: reads.map(|reference| reference.target).collect(),
            dependencies: template.resources().map(|resource| (resource.logical_id(), waits_for(resource))).collect(),
        };
        for member in of_type(INSTANCE_TYPE) {
            let named = source.value(member, CLUSTER_PROPERTY);
            let mentioned: Vec<_> = member.property(CLUSTER_PROPERTY).into_iter().flat_map(targets).collect();
            for (cluster, name) in &clusters {
                let is_certain = is_ref_to(&named, *cluster) || !is_blank(name) && named == *name;
                if is_certain || mentioned.contains(&cluster.logical_id()) {
                    membership.add(member, *cluster, is_certain);
                }
            }
        }
        membership
    }

    fn add(&mut self, member: Resource<'t>, cluster: Resource<'t>, is_certain: bool) {
        self.by_cluster.entry(cluster.logical_id()).or_default().push(member);
        self.dependencies.entry(cluster.logical_id()).or_default().push(member.logical_id());
        if !self.members.insert(member.logical_id()) || !is_certain {
            self.uncertain.insert(member.logical_id());
        }
    }

    pub(super) fn has(&self, member: Resource<'_>) -> bool {
        self.members.contains(member.logical_id())
    }

    pub(super) fn members_of(&self, cluster: Resource<'_>) -> &[Resource<'t>] {
        self.by_cluster.get(cluster.logical_id()).map_or(&[], Vec::as_slice)
    }

    /// Why `member` cannot become an item of `Instances`, if it cannot.
    /// `carries` tells which of its properties the item would keep.
    pub(super) fn obstacle(
        &self,
        member: Resource<'t>,
        cluster: Resource<'t>,
        carries: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let logical_id = member.logical_id();
        if self.read.contains(logical_id) {
            return Some(format!("the template reads an attribute of {logical_id}"));
        }
        if self.uncertain.contains(logical_id) {
            return Some(format!("{logical_id} may belong to another cluster"));
        }
        if let Some(maker) = eligibility::maker(self.template, member) {
            return Some(format!("{maker} {logical_id}"));
        }
        let mut carried = member.properties()?.entries().filter(|entry| carries(entry.key()));
        let circular = carried.find(|entry| self.needs(entry.value(), cluster))?;
        Some(format!("{} of {logical_id} needs the cluster to exist first", circular.key()))
    }

    /// Whether `node` refers to the cluster or a member of it, or to something that waits for one of them.
    pub(super) fn needs(&self, node: &'t Node, cluster: Resource<'t>) -> bool {
        targets(node).any(|target| self.waits_for(target, cluster))
    }

    pub(super) fn waits_for(&self, start: &'t str, cluster: Resource<'t>) -> bool {
        let (mut pending, mut seen) = (vec![start], HashSet::from([start]));
        while let Some(logical_id) = pending.pop() {
            if self.is_part_of(logical_id, cluster) {
                return true;
            }
            pending.extend(self.dependencies.get(logical_id).into_iter().flatten().filter(|next| seen.insert(next)));
        }
        false
    }

    pub(super) fn is_part_of(&self, logical_id: &str, cluster: Resource<'_>) -> bool {
        logical_id == cluster.logical_id()
            || self.members_of(cluster).iter().any(|member| member.logical_id() == logical_id)
    }
}

fn targets(node: &Node) -> impl Iterator<Item = &str> {
    node.references().into_iter().map(|reference| reference.target)
}

fn is_ref_to(value: &Value, resource: Resource<'_>) -> bool {
    let cause = value.as_unknown().and_then(|unknown| unknown.as_cause());
    matches!(cause, Some(Cause::Resource { logical_id, attribute: None }) if logical_id == resource.logical_id())
}
