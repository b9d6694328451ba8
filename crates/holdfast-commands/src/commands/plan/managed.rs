//! The request that CloudFormation will send for one of Holdfast's resources, if it sends one.

use holdfast_core::forecast::{DeclaredDatabase, Surroundings};
use holdfast_core::name::NameRule;
use holdfast_core::ownership::Owner;
use holdfast_core::property::Settings;
use holdfast_core::stack::{OperationStamp, StackId};
use holdfast_core::{Departure, Intent, KindId, NAME, Request, ResourceType, Spec};

use super::declaration::Declaration;
use super::edit::Edit;
use super::native::survivor;
use super::presence::Presence;
use super::uncertainty::Uncertainty;
use super::update::Update;
use super::{Entry, Survivor, Verdict, surroundings};
use crate::resources::class::ResourceClass;
use crate::resources::spec::spec_of;

/// The id of every request that is only planned.
const REQUEST_ID: &str = "plan";
/// A time at which no real operation began, so that no live database counts as created by the planned one.
const OPERATION: OperationStamp = OperationStamp(1);
const OFFLINE_STACK: &str = "arn:aws:cloudformation:::stack/stack/0";

/// Everything that the planner needs to plan one request.
pub(super) struct PlannerInput {
    pub request: Request,
    /// The database's name, or a placeholder if that is unknown.
    pub name: String,
    /// The database as the old template has it.
    pub sketch: Option<DeclaredDatabase>,
    pub around: Surroundings,
    /// There is no live database to read: its name is unknown, or its condition keeps it out of the stack.
    pub is_hypothetical: bool,
}

/// The planner's input for this resource. `None` if `entry` already has its verdict.
pub(super) fn prepare(
    edit: &Edit<'_>,
    update: &Update<'_>,
    resource_type: &'static ResourceType,
    entry: &mut Entry,
) -> Option<PlannerInput> {
    let read = |declaration: &Declaration<'_>| spec(edit, resource_type, declaration);
    let (intent, spec) = match (&update.condition.presence, &update.before, &update.after) {
        (Presence::Arrives, _, Some(after)) => (Intent::Create, read(after)),
        (Presence::Leaves, Some(before), _) if gets_a_delete(edit, before, entry) => {
            (Intent::Delete(Departure::LeftTemplate), read(before))
        }
        (Presence::Stays, Some(before), Some(after)) if gets_an_update(edit, update, entry) => {
            (Intent::Update { previous: read(before) }, read(after))
        }
        _ => return None,
    };
    let source = edit.adoptions.source_of(update.logical_id).and_then(|source| edit.update(source.logical_id()));
    let is_create = matches!(intent, Intent::Create);
    if let Some(part) = source.filter(|it| is_create && it.before.iter().chain(&it.after).all(|it| !it.holds_data())) {
        entry.refuse(format!(
            "It adopts {}, which is a member or a replica. Declare that in the Instances of its cluster, or in the \
             Replicas of its source.",
            part.logical_id
        ));
        return None;
    }
    let known_name = entry.name.clone().or_else(|| edit.name_of(source?.logical_id));
    let is_hypothetical =
        update.condition.is_switched_off || (is_create && known_name.is_none() && spec.settings.has(NAME));
    let name = known_name.clone().unwrap_or_else(|| placeholder_name(update.logical_id, &resource_type.info.names));
    let request = Request {
        id: REQUEST_ID.into(),
        owner: owner(edit, update.logical_id),
        operation: OPERATION,
        stack_tags: edit.stack.map(|it| it.stack.tags.clone()).unwrap_or_default(),
        physical_id: known_name.filter(|_| !is_create || spec.adopts()),
        intent,
        spec,
    };

    let sketch = match &request.intent {
        Intent::Create if request.spec.adopts() => Some(adopted(edit, &request.spec, source)),
        Intent::Create => None,
        Intent::Update { previous } => Some(DeclaredDatabase {
            spec: previous.clone(),
            owner: Some(request.owner.clone()),
            native_members: native_members(edit, update.logical_id, resource_type.kind),
        }),
        _ => Some(DeclaredDatabase {
            spec: request.spec.clone(),
            owner: Some(request.owner.clone()),
            native_members: Vec::new(),
        }),
    };
    if is_create && request.spec.adopts() && (edit.stack.is_none() || is_hypothetical) {
        let which = source.map_or_else(|| "exists".into(), |source| format!("is the one of {}", source.logical_id));
        entry.assumptions.push(format!("the database that it adopts {which}, and agrees with the template"));
    }
    let around = surroundings::of(edit, update, &request, &name, entry);
    Some(PlannerInput { request, name, sketch, around, is_hypothetical })
}

fn gets_a_delete(edit: &Edit<'_>, before: &Declaration<'_>, entry: &mut Entry) -> bool {
    let policy = edit.deletion_policy(before.resource);
    let kept_because = match survivor(&policy, Survivor::Nothing) {
        _ if edit.adoptions.is_adopted(&entry.logical_id) => "another resource adopts it",
        Survivor::Database => "its DeletionPolicy says so",
        by_policy => {
            let on_delete = before.at("OnDelete");
            let may_remove = !on_delete.is_absent() && on_delete.as_text() != Some("Retain");
            let deciding = policy.iter().chain([on_delete, before.at("Adopt")]);
            if may_remove && (by_policy == Survivor::Unknown || !deciding.clone().all(|value| value.is_known())) {
                entry.mark_unknown(Uncertainty::new("It leaves, and may be deleted", deciding).explain(edit));
            }
            return entry.is_safe;
        }
    };
    (entry.verdict, entry.survivor) = (Verdict::Retain, Some(Survivor::Database));
    entry.reasons.push(format!("The database keeps running, since {kept_because}."));
    false
}

fn gets_an_update(edit: &Edit<'_>, update: &Update<'_>, entry: &mut Entry) -> bool {
    update.replacement.uncertainties.iter().for_each(|uncertainty| entry.mark_unknown(uncertainty.explain(edit)));
    match update.changes.iter().find(|change| change.path == "ServiceToken") {
        Some(token) if token.is_certain => {
            entry.refuse("CloudFormation refuses a change of ServiceToken. Put it back.")
        }
        Some(token) => entry.mark_unknown(
            Uncertainty::new("ServiceToken may change, which CloudFormation refuses", [&token.old, &token.new])
                .explain(edit),
        ),
        None => {}
    }
    entry.is_safe && update.may_change()
}

fn spec(edit: &Edit<'_>, resource_type: &'static ResourceType, declaration: &Declaration<'_>) -> Spec {
    spec_of(resource_type, &surroundings::with_placeholders(edit, &declaration.properties))
}

fn owner(edit: &Edit<'_>, logical_id: &str) -> Owner {
    let stack = edit.stack.map_or_else(|| StackId::new(OFFLINE_STACK), |it| it.stack.id.clone());
    Owner { stack, logical_id: logical_id.into() }
}

/// A placeholder for an unknown database name. It must be a valid name, because members' ids are derived from it.
fn placeholder_name(logical_id: &str, rule: &NameRule) -> String {
    let name = format!("name-of-{}", logical_id.to_ascii_lowercase());
    let name: String = name.chars().take(rule.longest_derived).collect();
    if rule.check(&name).is_ok() { name } else { "name-of-database".into() }
}

/// The assumed state of the database that `twin` adopts.
/// It has the source's settings, and the twin's where the source declares none.
fn adopted(edit: &Edit<'_>, twin: &Spec, source: Option<&Update<'_>>) -> DeclaredDatabase {
    let mut sketch = DeclaredDatabase { spec: twin.clone(), owner: None, native_members: Vec::new() };
    if let Some((source, before)) = source.and_then(|source| Some((source, source.before.as_ref()?)))
        && let Some(class) = ResourceClass::of(before.resource.type_name())
        && let Some(resource_type) = class.resource_type()
    {
        let declared = spec(edit, resource_type, before).settings;
        declared.iter().for_each(|(key, value)| sketch.spec.settings.insert(key, value.clone()));
        sketch.owner = class.is_custom().then(|| owner(edit, source.logical_id));
    }
    sketch
}

/// The native members of a cluster, or the native replicas of an instance, that stay in the stack.
fn native_members(edit: &Edit<'_>, database: &str, kind: KindId) -> Vec<(String, Settings)> {
    let is_there = |member: &&Update<'_>| {
        matches!(member.condition.presence, Presence::Stays) && !member.condition.is_switched_off
    };
    let (members, keys): (Vec<_>, &[_]) = match kind {
        KindId::Instance => (
            edit.native_replicas(database).collect(),
            &["DBInstanceClass", "DBParameterGroupName", "EngineVersion", "OptionGroupName"],
        ),
        _ => (edit.native_members(database).collect(), &["DBInstanceClass", "DBParameterGroupName"]),
    };
    let members = members.into_iter().filter(is_there).filter_map(|member| {
        let declared = surroundings::with_placeholders(edit, &member.before.as_ref()?.properties);
        let text = |key| Some((key, declared.get(key).filter(|it| !it.is_secret())?.as_text()?.to_lowercase()));
        let settings = keys.iter().copied().filter_map(text).collect();
        Some((edit.name_of(member.logical_id).unwrap_or_else(|| member.logical_id.to_lowercase()), settings))
    });
    members.collect()
}
