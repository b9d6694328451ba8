//! What the planner would learn of the stack in the middle of the deployment.

use std::collections::BTreeMap;

use holdfast_aws::stacks;
use holdfast_core::forecast::{DeclaredGroup, Surroundings};
use holdfast_core::rds::{Group, Level, declared_members};
use holdfast_core::stack::{Declarations, Declared, Listed};
use holdfast_core::{Intent, Request};
use holdfast_template::Value;

use super::changes::{NEW, resource_in};
use super::declaration::Declaration;
use super::edit::Edit;
use super::native::survivor;
use super::presence::{Condition, Presence};
use super::uncertainty::Uncertainty;
use super::update::Update;
use super::{Entry, Survivor};
use crate::resources::class::{ALIAS_TYPE, INSTANCE_TYPE, KEY_TYPES, ResourceClass};
use crate::resources::native::{CLUSTER_GROUP_TYPE, MEMBER_GROUP_TYPE, OPTION_GROUP_TYPE};

/// The types that the planner follows by name, besides keys, parameter groups and option groups.
const FOLLOWED_TYPES: [&str; 2] = ["AWS::EC2::SecurityGroup", "AWS::RDS::DBSubnetGroup"];
/// The planner gives one refusal for each database that leaves, and three are enough to explain the problem.
const DEPARTURES_TO_NAME: usize = 3;

/// Puts a name such as `<Key>` in place of an id that is not known, so that the planner can follow it.
pub(super) fn with_placeholders(edit: &Edit<'_>, value: &Value) -> Value {
    if let Some(items) = value.as_list() {
        return Value::list(items.iter().map(|item| with_placeholders(edit, item)));
    }
    if let Some(entries) = value.as_map() {
        return Value::map(entries.iter().map(|(key, entry)| (key.clone(), with_placeholders(edit, entry))));
    }
    let is_followed = |name: &&str| {
        let (side, logical_id) = name.strip_prefix(NEW).map_or((edit.old, *name), |logical_id| (edit.new, logical_id));
        side.template().resource(logical_id).is_some_and(|resource| match resource.type_name() {
            CLUSTER_GROUP_TYPE | MEMBER_GROUP_TYPE | OPTION_GROUP_TYPE => {
                edit.stack.is_none() || edit.update(logical_id).is_some_and(|it| declared_group(it).family.is_some())
            }
            type_name => KEY_TYPES.contains(&type_name) || FOLLOWED_TYPES.contains(&type_name),
        })
    };
    // Against a live stack, only new resources get placeholders.
    // An existing one would be looked up in AWS, which would not find the placeholder.
    let name = resource_in(value).filter(|name| edit.stack.is_none() || name.starts_with(NEW));
    name.filter(is_followed).map_or_else(|| value.clone(), |name| format!("<{name}>").into())
}

/// What the planner would read of the stack while it handles `request`, for the database called `name`.
pub(super) fn of(
    edit: &Edit<'_>,
    update: &Update<'_>,
    request: &Request,
    name: &str,
    entry: &mut Entry,
) -> Surroundings {
    let mut around = Surroundings::default();
    let Some(after) = update.after.as_ref().filter(|_| !matches!(request.intent, Intent::Delete(_))) else {
        return around;
    };
    let class = ResourceClass::Holdfast(request.spec.resource_type);
    let id_of = |logical_id| with_placeholders(edit, &edit.value_after(logical_id, None)).as_text().map(str::to_owned);

    // Offline, only what bears on this database is listed, so that a plan stays linear in the size of the template.
    let mut listed = holders(edit, update, request, name);
    for other in edit.departures(class).take(DEPARTURES_TO_NAME) {
        let name = edit.name_of(other.logical_id).unwrap_or_else(|| format!("<{}>", other.logical_id));
        listed.entry(other.logical_id).or_insert(name);
    }
    for (logical_id, name) in listed.iter().filter(|_| edit.stack.is_none()) {
        let before = edit.update(logical_id).and_then(|it| it.before.as_ref());
        around.facts.dependents.answer(name.clone(), before.is_some_and(|it| !it.holds_data()));
    }
    let keys = edit.new_keys.of(after.resource, class);
    listed.extend(keys.iter().filter_map(|key| Some((key.logical_id(), id_of(key.logical_id())?))));
    listed.keys().for_each(|logical_id| flag_unknown_retention(edit, logical_id, entry));
    for held in edit.stack.iter().flat_map(|stack| &stack.resources) {
        listed.entry(&held.logical_id).or_insert_with(|| held.physical_id.clone());
    }

    // A group that the database is about to leave is still attached when its own edit takes effect.
    let former =
        update.before.iter().filter(|_| edit.stack.is_some()).flat_map(|it| edit.old.dependencies(it.resource));
    let former = former
        .filter(|it| matches!(it.type_name(), CLUSTER_GROUP_TYPE | MEMBER_GROUP_TYPE))
        .map(|it| edit.compare(it.logical_id()));
    let edited: Vec<_> = former.filter(Update::may_change).collect();
    let current = edit.new.dependencies(after.resource).into_iter().filter_map(|it| edit.update(it.logical_id()));
    for needed in edited.iter().chain(current) {
        let is_as_aws_has_it =
            edit.stack.is_some() && needed.changes.is_empty() && matches!(needed.condition.presence, Presence::Stays);
        let Some(name) = id_of(needed.logical_id).filter(|_| !is_as_aws_has_it) else { continue };
        let level = match needed.type_name() {
            CLUSTER_GROUP_TYPE => Level::Cluster,
            MEMBER_GROUP_TYPE => Level::Member,
            OPTION_GROUP_TYPE => Level::Option,
            ALIAS_TYPE => {
                around.facts.keys.answer(name, keys.first().and_then(|key| id_of(key.logical_id())));
                continue;
            }
            _ => continue,
        };
        around.groups.insert(Group { level, name: name.to_lowercase() }, declared_group(needed));
    }

    let declarations = listed.keys().filter_map(|&id| Some((id.to_owned(), declared(edit, id)?)));
    let declarations = declarations.chain(relays(edit, request)).collect();
    let listed = listed.into_iter().filter_map(|(logical_id, physical_id)| {
        let resource = [edit.old, edit.new].into_iter().find_map(|side| side.template().resource(logical_id))?;
        Some(Listed { logical_id: logical_id.into(), type_name: resource.type_name().into(), physical_id })
    });
    around.facts.resources.answer(request.owner.stack.clone(), listed.collect());
    around.facts.templates.answer(request.owner.stack.clone(), Declarations::Read(declarations));
    around
}

/// The other resources that stand for the database or one of its declared members, with the names that they hold.
fn holders<'t>(edit: &Edit<'t>, update: &Update<'_>, request: &Request, name: &str) -> BTreeMap<&'t str, String> {
    let source = edit.adoptions.source_of(update.logical_id);
    let members = declared_members(&request.spec, name).into_iter().filter_map(|member| {
        let namesake = edit.old.template().resource(member.name).filter(|it| it.type_name() == INSTANCE_TYPE);
        let unnamed = namesake.map(|it| it.logical_id()).filter(|it| source.is_some() && edit.name_of(it).is_none());
        Some((edit.adoptions.instance_named(&member.id).or(unnamed)?, member.id))
    });
    let sources = std::iter::successors(source, |source| edit.adoptions.source_of(source.logical_id()));
    sources.map(|source| (source.logical_id(), name.to_owned())).chain(members).collect()
}

/// How the new template declares a resource. `None` if the resource leaves the stack.
fn declared(edit: &Edit<'_>, logical_id: &str) -> Option<Declared> {
    let leaves = matches!(Condition::of(edit, logical_id).presence, Presence::Leaves);
    let resource = edit.new.template().resource(logical_id).filter(|_| !leaves)?;
    let policy = edit.new.deletion_policy(resource);
    Some(Declared {
        type_name: resource.type_name().into(),
        is_retained: matches!(survivor(&policy, Survivor::Nothing), Survivor::Database | Survivor::Unknown),
        is_lost_in_a_rollback: policy.is_ok_and(|it| it.as_text() == Some("RetainExceptOnCreate")),
        ..Declared::default()
    })
}

/// The new template's relays as the provider will read them, where they decide whether the window opens in time.
fn relays(edit: &Edit<'_>, request: &Request) -> BTreeMap<String, Declared> {
    let new = edit.place.new.filter(|_| edit.stack.is_some() && request.spec.settings.has("Interruptions"));
    match new.map(|new| stacks::declared_in(edit.new.template(), &new.stack.inputs)) {
        Some(Declarations::Read(all)) => all.into_iter().filter(|(_, it)| it.follows.is_some()).collect(),
        _ => BTreeMap::new(),
    }
}

fn flag_unknown_retention(edit: &Edit<'_>, logical_id: &str, entry: &mut Entry) {
    let policy = edit.new.template().resource(logical_id).map(|resource| edit.new.deletion_policy(resource));
    if let Some(policy) = policy.filter(|policy| survivor(policy, Survivor::Nothing) == Survivor::Unknown) {
        entry.mark_unknown(
            Uncertainty::new(format!("It is refused unless {logical_id} is retained"), &policy).explain(edit),
        );
    }
}

fn declared_group(group: &Update<'_>) -> DeclaredGroup {
    let Some(after) = &group.after else { return DeclaredGroup::default() };
    let parameters = match after.at("Parameters") {
        none if none.is_absent() => Some(BTreeMap::new()),
        some => some.as_map().and_then(|it| it.iter().map(|(key, value)| Some((key.clone(), text(value)?))).collect()),
    };
    DeclaredGroup { family: family(after), parameters }
}

/// An option group has no `Family`. Its engine and major version spell one, as in `mysql8.0`.
fn family(group: &Declaration<'_>) -> Option<String> {
    let of_options = || Some(text(group.at("EngineName"))?.to_lowercase() + group.at("MajorEngineVersion").as_text()?);
    text(group.at("Family")).or_else(of_options)
}

fn text(value: &Value) -> Option<String> {
    value.as_text().map(str::to_owned)
}
