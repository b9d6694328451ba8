//! A twin is the Holdfast resource that takes a native database's place. It starts as a copy of the native text.

use holdfast_core::Members;
use holdfast_core::property::Property;
use holdfast_template::{Child, Draft, Resource};

use super::members::Membership;
use super::names::Names;
use super::properties::{fields, find, is_supported, take_unsupported};
use super::{Error, Kept, Movable, Moved, Note, Source};
use crate::conventions::export::EXPORT;
use crate::conventions::twins::twin_id;
use crate::resources::class::ResourceClass;
use crate::resources::keys::Keys;
use crate::resources::secure_parameters::{NATIVE, OWN};
use crate::resources::{authorship, policies, secure_parameters};

/// Attributes that steer CloudFormation's own handling of a database. `OnDelete` takes their place.
const NATIVE_ATTRIBUTES: [&str; 4] = ["DeletionPolicy", "UpdateReplacePolicy", "UpdatePolicy", "CreationPolicy"];
const CLASS: &str = "DBInstanceClass";
const MEMBER_ID: &str = "DBInstanceIdentifier";

pub(super) struct Twin {
    /// The twin's entry in `Resources`, without `Adopt`.
    pub(super) entry: Child,
    pub(super) moved: Moved,
    pub(super) kept_members: Vec<Kept>,
    /// Its keys that a loop or an included file makes, whose policy cannot be edited.
    pub(super) unwritten_keys: Vec<String>,
    pub(super) notes: Vec<Note>,
}

struct Builder<'a, 't> {
    source: &'a Source<'t>,
    resources: &'a Draft,
    database: Movable<'t>,
    membership: &'a Membership<'t>,
    notes: Vec<Note>,
}

impl Twin {
    pub(super) fn new<'t>(
        source: &Source<'t>,
        template: &Draft,
        database: Movable<'t>,
        membership: &Membership<'t>,
        names: &mut Names<'_>,
    ) -> Result<Self, Error> {
        let Movable { native, resource_type } = database;
        let resources = template.get("Resources").unwrap_or(template);
        let mut builder = Builder { source, resources, database, membership, notes: Vec::new() };
        let logical_id = names.reserve(&twin_id(native.logical_id()));
        let mut entry = builder.database(&logical_id, names)?;

        let (members, kept_members) = match builder.members() {
            Ok(members) => (members, Vec::new()),
            Err(reason) => {
                (&[][..], membership.members_of(native).iter().map(|member| Kept::new(*member, &reason)).collect())
            }
        };
        if let Some(list) = resource_type.info.members.as_ref().filter(|_| !members.is_empty()) {
            let items = members.iter().map(|member| builder.member(*member, list, names));
            properties_of(&mut entry)
                .push(Child::entry(list.property, Draft::list(items.collect::<Result<Vec<_>, _>>()?)));
            builder.inherit_dependencies(entry.value_mut(), members);
        }
        secure_parameters::respell(properties_of(&mut entry), [NATIVE, OWN]);
        let keys = Keys::new(&source.evaluator).of(native, ResourceClass::Native(resource_type));
        let keys = keys.iter().map(|key| key.logical_id().to_owned());
        let (keys, unwritten_keys) = keys.partition(|key| authorship::written(source.template, key).is_some());
        let moved = Moved {
            stack: None,
            logical_id: native.logical_id().to_owned(),
            type_name: resource_type.native,
            twin: logical_id,
            twin_type: resource_type.name,
            members: members.iter().map(|member| member.logical_id().to_owned()).collect(),
            keys,
        };
        Ok(Self { entry, moved, kept_members, unwritten_keys, notes: builder.notes })
    }
}

impl<'a, 't> Builder<'a, 't> {
    fn copy(&self, resource: Resource<'_>) -> Child {
        let logical_id = resource.logical_id();
        self.resources.child(logical_id).cloned().unwrap_or_else(|| Child::entry(logical_id, Draft::map([])))
    }

    fn database(&mut self, logical_id: &str, names: &mut Names<'_>) -> Result<Child, Error> {
        let Movable { native, resource_type } = self.database;
        let mut entry = self.copy(native);
        entry.rename(logical_id);
        let resource = entry.value_mut();
        resource.set_after("", "Type", Draft::text(resource_type.name));
        let on_delete = resource.get("DeletionPolicy").and_then(on_delete);
        let mut dropped = resource.take_where(|attribute| NATIVE_ATTRIBUTES.contains(&attribute.key()));

        let properties = properties_of(&mut entry);
        dropped.extend(self.prune(native, properties, &resource_type.properties));
        let name = resource_type.name_property();
        if !names.is_declared(native, name) {
            set_first(properties, name, names.look_up(native)?);
        }
        if let Some(on_delete) = on_delete {
            properties.push_front(Child::entry("OnDelete", on_delete));
        }
        properties.push_front(Child::entry("ServiceToken", Draft::call("Fn::ImportValue", Draft::text(EXPORT))));
        entry.annotate(dropped.iter().flat_map(Child::comments));
        Ok(entry)
    }

    /// The members, if all of them can become entries of the twin.
    fn members(&self) -> Result<&'a [Resource<'t>], String> {
        let members = self.membership.members_of(self.database.native);
        // A member's name is no obstacle: if it depends on the database, the physical id is looked up instead.
        let carries = |name: &str| name != MEMBER_ID && find(self.member_properties(), name).is_some_and(is_supported);
        let obstacle = members.iter().find_map(|member| self.membership.obstacle(*member, self.database, carries));
        obstacle.map_or(Ok(members), Err)
    }

    fn member_properties(&self) -> &'static [Property] {
        let resource_type = self.database.resource_type;
        let list = resource_type.info.members.as_ref().and_then(|it| find(&resource_type.properties, it.property));
        list.map_or(&[], |list| fields(&list.shape))
    }

    fn member(&mut self, member: Resource<'t>, list: &Members, names: &mut Names<'_>) -> Result<Child, Error> {
        let database = self.database.native;
        let mut native = self.copy(member);
        let mut instance = Draft::map(properties_of(&mut native).take_where(|_| true));
        let mut dropped = vec![native];
        dropped.extend(instance.take(list.owner_property));
        dropped.extend(self.prune(member, &mut instance, self.member_properties()));
        // A native replica without a class gets its source's, and an entry of `Replicas` must declare one.
        if instance.get(CLASS).is_none()
            && let Some(class) = properties_of(&mut self.copy(database)).get(CLASS)
        {
            instance.push(Child::entry(CLASS, class.clone()));
        }

        let needs_database = member.property(MEMBER_ID).is_some_and(|name| self.membership.needs(name, database));
        if needs_database || !names.is_declared(member, MEMBER_ID) {
            match names.is_switched_off(member) {
                true => dropped.extend(instance.take(MEMBER_ID)),
                false => set_first(&mut instance, MEMBER_ID, names.look_up(member)?),
            }
        }
        instance.push_front(Child::entry("Name", Draft::text(member.logical_id())));

        let mut item = Child::item(match member.condition().filter(|name| database.condition() != Some(name)) {
            Some(condition) => choice(Draft::text(condition), instance, no_value()),
            None => instance,
        });
        item.annotate(dropped.iter().flat_map(Child::comments));
        Ok(item)
    }

    /// Removes and notes the properties that Holdfast does not take. Their live values stay as they are.
    fn prune(&mut self, resource: Resource<'_>, properties: &mut Draft, declared: &[Property]) -> Vec<Child> {
        let dropped = take_unsupported(properties, declared);
        if !dropped.is_empty() {
            let paths: Vec<_> = dropped.iter().map(|(path, _)| path.as_str()).collect();
            self.notes.push(Note::new(resource.logical_id(), format!("not carried over: {}", paths.join(", "))));
        }
        dropped.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Adds the members' `DependsOn` to the twin.
    /// A dependency is left out if it would form a cycle, or if a condition may keep it out of the stack.
    fn inherit_dependencies(&mut self, twin: &mut Draft, members: &[Resource<'t>]) {
        let database = self.database.native;
        let mut listed: Vec<_> = database.depends_on().collect();
        for (member, dependency) in
            members.iter().flat_map(|member| member.depends_on().map(move |name| (member, name)))
        {
            if listed.contains(&dependency) || self.membership.is_part_of(dependency, database) {
                continue;
            }
            let condition = self.source.template.resource(dependency).and_then(Resource::condition);
            if self.membership.waits_for(dependency, database)
                || condition.is_some() && condition != database.condition()
            {
                self.notes.push(Note::new(member.logical_id(), format!("not carried over: DependsOn {dependency}")));
                continue;
            }
            match twin.get_mut("DependsOn").filter(|_| !listed.is_empty()) {
                Some(names) => names.push(Child::item(Draft::text(dependency))),
                None => twin.set_after("Type", "DependsOn", Draft::list([Child::item(Draft::text(dependency))])),
            }
            listed.push(dependency);
        }
    }
}

/// A resource's `Properties`, which are added if it has none.
pub(super) fn properties_of(entry: &mut Child) -> &mut Draft {
    entry.value_mut().get_or_insert("Properties")
}

fn set_first(properties: &mut Draft, name: &str, value: Draft) {
    match properties.get_mut(name) {
        Some(old) => old.replace(value),
        None => properties.push_front(Child::entry(name, value)),
    }
}

/// The `OnDelete` for a native `DeletionPolicy`: `Retain` wherever the policy may retain.
/// Otherwise there is none, and Holdfast's default keeps the data.
fn on_delete(policy: &Draft) -> Option<Draft> {
    let sides: Vec<_> = policy.get("Fn::If").into_iter().flat_map(Draft::children).map(Child::value).collect();
    match (policy.as_text(), &sides[..]) {
        (Some(text), _) => policies::retains(text).then(|| Draft::text("Retain")),
        (None, [condition, if_true, if_false]) => match (on_delete(if_true), on_delete(if_false)) {
            (if_true, if_false) if if_true == if_false => if_true,
            (if_true, if_false) => {
                Some(choice((*condition).clone(), if_true.unwrap_or_else(no_value), if_false.unwrap_or_else(no_value)))
            }
        },
        (None, _) => (policy.as_call().is_some() && *policy != no_value()).then(|| Draft::text("Retain")),
    }
}

fn choice(condition: Draft, if_true: Draft, if_false: Draft) -> Draft {
    Draft::call("Fn::If", Draft::list([condition, if_true, if_false].map(Child::item)))
}

fn no_value() -> Draft {
    Draft::call("Ref", Draft::text("AWS::NoValue"))
}
