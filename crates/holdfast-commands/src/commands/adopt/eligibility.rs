//! Which databases can move.

use holdfast_core::ResourceType;
use holdfast_core::instance::ENGINES;
use holdfast_template::{Node, Resource, Truth, Value};

use super::members::Membership;
use super::{Kept, Movable, Source, is_blank};
use crate::conventions::twins::twin_id;
use crate::resources::authorship::maker;
use crate::resources::class::{CLUSTER_PROPERTY, DEPENDENCY_PROPERTIES, INSTANCE_TYPE, RESTORE_PROPERTIES};

const GLOBAL_CLUSTER_TYPE: &str = "AWS::RDS::GlobalCluster";

/// Cluster types that Holdfast does not manage. The report names them, since a user might expect them to move.
const OTHER_DATABASE_TYPES: [&str; 3] = ["AWS::DocDB::DBCluster", "AWS::Neptune::DBCluster", "AWS::Redshift::Cluster"];

/// The databases that move, and those that stay. The members of a database that moves are in neither.
pub(super) fn partition<'t>(source: &Source<'t>, membership: &Membership<'t>) -> (Vec<Movable<'t>>, Vec<Kept>) {
    let (mut movable, mut kept) = (Vec::new(), Vec::new());
    for native in source.template.resources().filter(|resource| !membership.has(*resource)) {
        match ResourceType::all().iter().find(|resource_type| resource_type.native == native.type_name()) {
            Some(resource_type) => match obstacle(source, native, resource_type) {
                None => movable.push(Movable { native, resource_type }),
                Some(reason) => {
                    kept.push(Kept::new(native, reason));
                    let reason = format!("its {} {} stays native", resource_type.info.noun, native.logical_id());
                    kept.extend(membership.members_of(native).iter().map(|member| Kept::new(*member, &reason)));
                }
            },
            None if OTHER_DATABASE_TYPES.contains(&native.type_name()) => {
                kept.push(Kept::new(native, "Holdfast manages only RDS, Aurora and OpenSearch"));
            }
            None => {}
        }
    }
    (movable, kept)
}

/// Whether this may be a member or a replica, whose data belongs to another database.
pub(super) fn may_depend(source: &Source<'_>, resource: Resource<'_>) -> bool {
    dependency(source, resource).is_some()
}

/// The property by which an instance may name the database that it belongs to.
fn dependency(source: &Source<'_>, instance: Resource<'_>) -> Option<&'static str> {
    let is_set = |value: &Value| !is_blank(value) && value.as_bool() != Some(false);
    let is_restored =
        RESTORE_PROPERTIES.iter().any(|it| source.value(instance, it).alternatives().into_iter().all(is_set));
    let may_be_set = |property: &&str| source.value(instance, property).alternatives().into_iter().any(is_set);
    DEPENDENCY_PROPERTIES.into_iter().filter(|_| instance.type_name() == INSTANCE_TYPE && !is_restored).find(may_be_set)
}

fn obstacle(source: &Source<'_>, native: Resource<'_>, resource_type: &ResourceType) -> Option<String> {
    let twin =
        source.template.resource(&twin_id(native.logical_id())).filter(|twin| twin.type_name() == resource_type.name);
    if let Some(twin) = twin {
        return Some(format!("{} adopts it already", twin.logical_id()));
    }
    if let Some(maker) = maker(source.template, native) {
        return Some(format!("{maker} it"));
    }
    if source.obstacle.is_some() {
        return source.obstacle.clone();
    }
    let (_, obstacle) = OBSTACLES.iter().find(|(type_name, _)| *type_name == resource_type.native)?;
    obstacle(source, native)
}

type Obstacle = fn(&Source<'_>, Resource<'_>) -> Option<String>;

/// The native types that also make databases which Holdfast does not manage.
const OBSTACLES: [(&str, Obstacle); 2] =
    [("AWS::RDS::DBCluster", cluster_obstacle), (INSTANCE_TYPE, instance_obstacle)];

/// Many instances run an engine that Holdfast does not manage, so an unknown engine stops the move.
fn instance_obstacle(source: &Source<'_>, instance: Resource<'_>) -> Option<String> {
    match dependency(source, instance) {
        Some(CLUSTER_PROPERTY) => return Some("it is not a member of a cluster in this template".into()),
        Some(_) => return Some("it may be a replica, which moves only with a source in this template".into()),
        None => {}
    }
    let engine = source.value(instance, "Engine");
    let is_managed = |side: &Value| {
        let text = side.as_text().filter(|text| !text.is_empty() && !text.starts_with("{{"))?;
        Some(ENGINES.iter().any(|engine| engine.eq_ignore_ascii_case(text)))
    };
    let sides: Vec<_> = engine.alternatives().into_iter().map(is_managed).collect();
    if sides.iter().all(|side| *side == Some(true)) {
        None
    } else if sides.iter().all(|side| *side == Some(false)) {
        Some(format!("its engine is {engine}, not one of {}", ENGINES.join(", ")))
    } else if is_blank(&engine) {
        Some("it declares no Engine; add that, and run adopt again".into())
    } else {
        Some("its engine is not known; --stack or --parameter may tell".into())
    }
}

/// An unknown engine or mode does not stop the move.
/// If it turns out to be unsupported, the provider refuses the first deployment and changes nothing.
fn cluster_obstacle(source: &Source<'_>, cluster: Resource<'_>) -> Option<String> {
    let other_than = |property: &str, is_supported: fn(&str) -> bool| {
        let value = source.value(cluster, property);
        let is_other =
            |one: &&Value| one.as_text().is_some_and(|text| !text.is_empty() && !is_supported(&text.to_lowercase()));
        value.alternatives().iter().all(is_other).then_some(value)
    };
    if let Some(engine) = other_than("Engine", |engine| engine.starts_with("aurora") || engine.starts_with("{{")) {
        return Some(format!("its engine is {engine}, not Aurora"));
    }
    if let Some(mode) = other_than("EngineMode", |mode| mode == "provisioned" || mode.starts_with("{{")) {
        return Some(format!("its EngineMode is {mode}, and only provisioned and Serverless v2 clusters can move"));
    }
    if other_than("ClusterScalabilityType", |scalability| scalability != "limitless").is_some() {
        return Some("it is a Limitless database".into());
    }
    global_obstacle(source, cluster)
}

fn global_obstacle(source: &Source<'_>, cluster: Resource<'_>) -> Option<String> {
    let identifier = source.value(cluster, "GlobalClusterIdentifier");
    let sides = identifier.alternatives();
    if !sides.iter().any(|side| is_blank(side)) {
        return Some("it is in a global database".into());
    }
    if !sides.iter().all(|side| is_blank(side)) {
        return Some("it may be in a global database; --stack or --parameter would tell".into());
    }
    let name = source.value(cluster, "DBClusterIdentifier");
    let has_as_primary = |global: &Resource<'_>| {
        let references = global.property("SourceDBClusterIdentifier").map(Node::references).unwrap_or_default();
        references.iter().any(|reference| reference.target == cluster.logical_id())
            || !is_blank(&name) && source.value(*global, "SourceDBClusterIdentifier") == name
    };
    let mut globals = source.template.resources().filter(|resource| resource.type_name() == GLOBAL_CLUSTER_TYPE);
    let global =
        globals.find(|global| has_as_primary(global) && source.evaluator.exists(*global) != Ok(Truth::False))?;
    Some(format!("it is in the global database {}", global.logical_id()))
}
