//! Which instances are members or replicas of which database, and whether they can become entries of its twin.

use std::collections::{HashMap, HashSet};

use holdfast_core::{Members, ResourceType};
use holdfast_template::{Cause, Node, Reference, Resource, Template, Value};

use super::{Movable, Source, eligibility, is_blank};
use crate::resources::authorship;

/// The members of a template's databases. An instance's members are its read replicas.
pub(super) struct Membership<'t> {
    template: &'t Template,
    by_database: HashMap<&'t str, Vec<Resource<'t>>>,
    members: HashSet<&'t str>,
    /// Members that may name more than one database, as with a `Fn::If`.
    uncertain: HashSet<&'t str>,
    /// Every reference to an attribute.
    reads: Vec<Reference<'t>>,
    /// The resources that each resource depends on.
    /// A database also depends on its members, because its twin will contain them.
    dependencies: HashMap<&'t str, Vec<&'t str>>,
}

impl<'t> Membership<'t> {
    pub(super) fn new(source: &Source<'t>) -> Self {
        let template = source.template;
        let waits_for = |resource: Resource<'t>| resource.depends_on().chain(targets(resource.node())).collect();
        let mut membership = Self {
            template,
            by_database: HashMap::new(),
            members: HashSet::new(),
            uncertain: HashSet::new(),
            reads: template.references().into_iter().filter(Reference::reads_attribute).collect(),
            dependencies: template.resources().map(|resource| (resource.logical_id(), waits_for(resource))).collect(),
        };
        for resource_type in ResourceType::all() {
            resource_type.info.members.iter().for_each(|members| membership.find(source, resource_type, members));
        }
        membership
    }

    fn find(&mut self, source: &Source<'t>, resource_type: &ResourceType, members: &Members) {
        let of_type = |type_name| source.template.resources().filter(move |it| it.type_name() == type_name);
        let databases = of_type(resource_type.native).filter(|database| !eligibility::may_depend(source, *database));
        let databases: Vec<_> = databases.map(|it| (it, source.value(it, resource_type.name_property()))).collect();
        for member in of_type(members.native).filter(|member| eligibility::may_depend(source, *member)) {
            let named = source.value(member, members.owner_property);
            let mentioned: Vec<_> = member.property(members.owner_property).into_iter().flat_map(targets).collect();
            for (database, name) in &databases {
                let is_certain = refers_to(&named, *database) || !is_blank(name) && named == *name;
                if is_certain || mentioned.contains(&database.logical_id()) {
                    self.add(member, *database, is_certain);
                }
            }
        }
    }

    fn add(&mut self, member: Resource<'t>, database: Resource<'t>, is_certain: bool) {
        self.by_database.entry(database.logical_id()).or_default().push(member);
        self.dependencies.entry(database.logical_id()).or_default().push(member.logical_id());
        if !self.members.insert(member.logical_id()) || !is_certain {
            self.uncertain.insert(member.logical_id());
        }
    }

    pub(super) fn has(&self, member: Resource<'_>) -> bool {
        self.members.contains(member.logical_id())
    }

    pub(super) fn members_of(&self, database: Resource<'_>) -> &[Resource<'t>] {
        self.by_database.get(database.logical_id()).map_or(&[], Vec::as_slice)
    }

    /// Why `member` cannot become an entry of the twin, if it cannot.
    /// `carries` tells which of its properties the entry would keep.
    pub(super) fn obstacle(
        &self,
        member: Resource<'t>,
        Movable { native, resource_type }: Movable<'t>,
        carries: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let (logical_id, noun) = (member.logical_id(), resource_type.info.noun);
        let given = resource_type.info.members.as_ref()?.attributes;
        let mut read = self.reads.iter().filter(|it| it.target == logical_id).map(|it| it.attribute);
        if let Some(lost) = read.find(|attribute| attribute.is_none_or(|name| !given.contains(&name))) {
            return Some(format!("the template reads {} of {logical_id}", lost.unwrap_or("an attribute")));
        }
        if self.uncertain.contains(logical_id) {
            return Some(format!("{logical_id} may belong to another {noun}"));
        }
        if let Some(maker) = authorship::maker(self.template, member) {
            return Some(format!("{maker} {logical_id}"));
        }
        let mut carried = member.properties()?.entries().filter(|entry| carries(entry.key()));
        let circular = carried.find(|entry| self.needs(entry.value(), native))?;
        Some(format!("{} of {logical_id} needs the {noun} to exist first", circular.key()))
    }

    /// Whether `node` refers to the database or a member of it, or to something that waits for one of them.
    pub(super) fn needs(&self, node: &'t Node, database: Resource<'t>) -> bool {
        targets(node).any(|target| self.waits_for(target, database))
    }

    pub(super) fn waits_for(&self, start: &'t str, database: Resource<'t>) -> bool {
        let (mut pending, mut seen) = (vec![start], HashSet::from([start]));
        while let Some(logical_id) = pending.pop() {
            if self.is_part_of(logical_id, database) {
                return true;
            }
            pending.extend(self.dependencies.get(logical_id).into_iter().flatten().filter(|next| seen.insert(next)));
        }
        false
    }

    pub(super) fn is_part_of(&self, logical_id: &str, database: Resource<'_>) -> bool {
        logical_id == database.logical_id()
            || self.members_of(database).iter().any(|member| member.logical_id() == logical_id)
    }
}

fn targets(node: &Node) -> impl Iterator<Item = &str> {
    node.references().into_iter().map(|reference| reference.target)
}

/// Whether the value is the database's name, or an instance's ARN, by which a replica may name its source.
fn refers_to(value: &Value, database: Resource<'_>) -> bool {
    let cause = value.as_unknown().and_then(|unknown| unknown.as_cause());
    matches!(cause, Some(Cause::Resource { logical_id, attribute })
        if logical_id == database.logical_id() && attribute.as_deref().is_none_or(|it| it == "DBInstanceArn"))
}
